import re
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from core.arena.entrants import entrant_from
from core.arena.referee import RefereePool
from core.catalog import GAMES
from core.marking.marker import Marker
from core.marking.scheme import Scheme, Weights
from core.marking.students import Download, read_class
from core.model.game import Refusal
from tests.support.classroom import bot, write_files
from tests.support.programs import EXAMPLES, FIRST_EMPTY, LAST_COLUMN, is_gone, wait_until

GIVES_UP = bot("return 'no'")


@pytest.fixture
def mark(tmp_path):
    def mark(bots, opponent=GIVES_UP, game="omok", options=(), **changes):
        """Returns the marks by name, and how many games were played."""
        files = {f"class/{name}/bot.py": source for name, source in bots.items()}
        write_files(tmp_path, {**files, "model.py": opponent})
        spec, rules = GAMES[game], GAMES.rules_for(game, dict(options))
        against = (entrant_from(f"bot:{tmp_path / 'model.py'}", spec, rules),)
        scheme = replace(Scheme(spec, rules, against, False, 2, 60, 256, 0), **changes)
        languages = scheme.programs.bots.languages
        students, _ = read_class(Download(tmp_path / "class"), tmp_path / "unpacked", languages)
        with closing(RefereePool(spec, 2)) as referees:
            marker = Marker(scheme, tmp_path / "games", referees, lambda _: None)
            return {each.student.name: each for each in marker.mark(students)}, marker.played

    return mark


def test_everyone_has_the_same_openings_with_both_colors(mark):
    marks, played = mark({"s1": bot(), "s2": bot(LAST_COLUMN), "s3": "oops("}, games=4)
    one, two = (
        [(each.seat, each.game.pairing.start.moves) for each in marks[name].played]
        for name in ("s1", "s2")
    )
    assert one == two
    assert [seat for seat, _ in one] == [0, 1, 0, 1]
    assert one[0][1] == one[1][1] != one[2][1] == one[3][1]
    assert [(each.rank, each.points) for each in marks.values()] == [(1, 4), (1, 4), (3, 0)]
    assert played == 8


def test_only_what_has_changed_is_played_again(mark, tmp_path):
    assert mark({"s1": bot(), "s2": bot("1 / 0")})[1] == 4
    marks, played = mark({})
    assert played == 0
    assert marks["s2"].problem == (
        "Forfeited 1 of 2 games. It crashed with ZeroDivisionError: division by zero"
        " (bot.py, line 2)."
    )
    marks, played = mark({"s2": bot()})
    assert (played, marks["s2"].points) == (2, 2)
    write_files(tmp_path, {"class/s1/report.pdf": "%PDF"})
    next(tmp_path.glob("games/s1/*-1.json")).write_text('{"marking": ')
    assert mark({})[1] == 1
    assert mark({}, opponent=bot("return 'never'"))[1] == 4


CHOMP = {"game": "chomp", "options": {"rows": 3, "cols": 4}, "positions": 2}
NIBBLES = 'def get_next_bite(rows): return f"{len(rows)},{rows[-1]}"'
SOLVES = (EXAMPLES / "chomp" / "endgame.py").read_text()


def test_the_weights_share_out_the_mark_and_a_skill_that_has_none_is_not_asked(mark):
    weights = Weights(1, 3, {"the-l": 0, "square": 0, "last-bites": 2})
    only_two_rows = SOLVES.replace("if sum(rows) <= 30", "if len(rows) == 2 and sum(rows) < 8")
    bots = {"all": SOLVES, "none": NIBBLES, "some": only_two_rows, "broken": "oops("}
    marks, _ = mark(bots, "def get_next_bite(rows): return '1,1'", weights=weights, **CHOMP)
    assert [marks[name].mark for name in ("all", "none", "broken")] == [100, 25, 0]
    assert [marks[name].margin > 0 for name in ("all", "none", "broken")] == [True, True, False]
    last_bites, two_rows = marks["some"].skills.values()
    assert (last_bites.worth, two_rows) == (50, (25, 1, 1))
    assert marks["some"].mark == 50 + 25 * last_bites.score


def test_a_half_is_rounded_up_in_a_mark(mark):
    marks, _ = mark({"none": NIBBLES}, opponent="def get_next_bite(rows): return 'no'", **CHOMP)
    rounded = [replace(marks["none"], games_worth=it).mark for it in (6.25, 81.25, 8.35, 8.349)]
    assert rounded == [6.3, 81.3, 8.4, 8.3]


def test_each_position_meets_a_fresh_bot_and_is_asked_only_once(mark, tmp_path):
    remembers = SOLVES.replace(
        "    rows = tuple(rows)\n", "    rows = tuple(rows)\n    open('asked', 'x')\n"
    )
    marks, _ = mark({"s1": remembers}, NIBBLES, **CHOMP)
    assert marks["s1"].solved == marks["s1"].asked > 4
    sheet = tmp_path / "games/s1/answers.jsonl"
    first, second, _, *rest = sheet.read_text().splitlines()
    poison = re.sub(r'"move": "[^"]*"', '"move": "1,1"', first)
    sheet.write_text("\n".join([poison, second[:-9], *rest]))
    marks, played = mark({}, NIBBLES, **CHOMP)
    assert ([each.answer.move for each in marks["s1"].missed], played) == (["1,1"], 0)
    assert len(sheet.read_text().splitlines()) == marks["s1"].asked
    assert not mark({"s1": SOLVES}, NIBBLES, **CHOMP)[0]["s1"].missed


def test_a_round_robin_adds_the_classmates_who_can_play(mark):
    marks, _ = mark({"s1": bot(), "s2": GIVES_UP, "s3": "oops("}, round_robin=True)
    assert [list(each.against.items())[1:] for each in marks.values()] == [
        [("s2", 2)],
        [("s1", 0)],
        [],
    ]
    assert [each.games for each in marks.values()] == [4, 4, 0]
    assert all(each.fault.detail.startswith("s2 made") for each in marks["s2"].forfeits)


def test_an_opponent_that_cannot_start_stops_the_run(mark):
    with pytest.raises(Refusal, match=r"The opponent .* SyntaxError"):
        mark({"s1": bot()}, opponent="oops(")


def test_a_code_scores_for_fewer_guesses_than_the_opponent_took(mark):
    def guessing(order):
        return f"def get_next_guess(history, pegs, colors): return {order}.split()[len(history)]"

    order = "rr ro or oo"
    bots = {"same": guessing(repr(order)), "back": guessing(repr(order[::-1]))}
    small = {"pegs": 2, "colors": 2}
    marks, _ = mark(bots, bots["same"], "mastermind", small, games=3)
    secrets = [each.game.pairing.start.moves[0] for each in marks["back"].played]
    usual = [order.split().index(secret) + 1 for secret in secrets]
    back = [order[::-1].split().index(secret) + 1 for secret in secrets]
    assert (marks["same"].guesses, marks["back"].guesses) == (usual, back)
    assert marks["same"].points == 1.5
    assert marks["back"].points == sum(
        1 if ours < theirs else 0.5 if ours == theirs else 0
        for ours, theirs in zip(back, usual, strict=True)
    )


@pytest.mark.posix
def test_each_game_has_a_fresh_copy_and_little_of_our_environment(mark, tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHERS_SETTING", "1")
    top = """
        import os
        assert "TEACHERS_SETTING" not in os.environ
        open("litter", "x"), open(os.path.expanduser("~/litter"), "x"), os.remove(__file__)
    """
    marks, _ = mark({"s1": bot(FIRST_EMPTY, top)})
    assert (marks["s1"].problem, marks["s1"].points) == (None, 2)
    assert [path.name for path in tmp_path.glob("*/s1/*.py")] == ["bot.py", "bot.py"]
    assert not any(tmp_path.rglob("litter"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a file")
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("b'x' * (400 << 20); hoard = b'y' * (400 << 20); time.sleep(50)", "256 MB"),
        ("[os.fork() for _ in range(5)]; time.sleep(50)", "16 processes"),
        ("file = open('big', 'wb'); file.seek(70 << 20); file.write(b'x'); file.close()", "large"),
    ],
)
def test_a_bot_that_breaks_a_limit_forfeits_and_is_told_which(mark, body, words):
    marks, _ = mark({"s1": bot(body, "import os, time")}, games=1)
    assert words in marks["s1"].problem


def test_a_flood_of_prints_is_cut_short_and_costs_no_game(mark, tmp_path):
    marks, _ = mark({"s1": bot("print('x' * 999 + '\\n' * 9999)" + FIRST_EMPTY)}, games=1)
    assert marks["s1"].points == 1
    assert sum(path.stat().st_size for path in tmp_path.glob("games/*/*")) < 2000


@pytest.mark.posix
def test_a_process_that_has_left_the_bots_group_ends_with_the_game(mark, tmp_path):
    body = """
        start = "import os, time; os.setsid(); os.fork() or print(os.getpid()) or time.sleep(50)"
        starter = subprocess.Popen([sys.executable, "-uc", start], stdout=subprocess.PIPE)
        raise Exception(f"pid={int(starter.stdout.readline())}", starter.wait())
    """
    marks, _ = mark({"s1": bot(body, "import subprocess, sys")}, games=1)
    wait_until(lambda: is_gone(int(re.search(r"pid=(\d+)", marks["s1"].problem)[1])))


def test_one_that_is_late_five_times_running_loses_the_rest_unasked(mark, tmp_path):
    bots, changes = {"s1": bot(), "s2": bot("while True: pass")}, {"seconds": 0.05, "games": 6}
    marks, played = mark(bots, bot(), round_robin=True, **changes)
    assert (played, marks["s2"].points, marks["s2"].games) == (6 + 5, 0, 12)
    assert marks["s1"].against["s2"] == 6
    assert marks["s2"].problem.startswith(
        "It was late five times running, and wasn't asked again, which lost it 7 games."
        " It took more than 0.05 s to move"
    )
    next(tmp_path.glob("games/s2/*-3.json")).unlink()
    again, played = mark({}, bot(), round_robin=True, **changes)
    assert (played, again["s2"].points, again["s2"].forfeit_count) == (1, 0, 12)


@pytest.fixture
def allow(monkeypatch):
    """Each game and position costs a bot one second, of so many."""
    monkeypatch.setattr("core.arena.referee._seconds_of", lambda bots: dict.fromkeys(bots, 1))
    return lambda seconds: monkeypatch.setattr(Scheme, "allowance", seconds)


def test_one_that_has_had_all_its_time_is_marked_on_its_whole_rounds(mark, allow):
    allow(3)
    marks, _ = mark({"s1": bot(FIRST_EMPTY)}, games=6)
    assert (marks["s1"].mark, marks["s1"].games, marks["s1"].problem) == (100, 2, None)
    assert "4 of its games and positions were left out" in marks["s1"].notes[0]
    again, played = mark({}, games=6)
    assert (played, again["s1"].games) == (0, 2)


def test_being_slow_spares_a_bot_no_opponent_and_no_theme(mark, allow):
    allow(2)
    slow = mark({"s1": SOLVES}, "def get_next_bite(rows): return 'no'", **CHOMP)[0]["s1"]
    assert (slow.points, slow.games) == (1, 2)
    assert [(part.score, part.of) for part in slow.skills.values()][:2] == [(1, 1), (0, 1)]
    assert "before its first round ended, which lost it 1 game and" in slow.problem
