import csv
import json
import re
import signal
import subprocess
import sys

import pytest

from core.catalog import GAMES
from core.model.record import Record
from tests.support.classroom import UNCONFINED_IF_NEED_BE, write_files
from tests.support.programs import (
    EXAMPLES,
    FIRST_EMPTY,
    LAST_COLUMN,
    heard_by,
    wait_until,
    write_bot,
    write_brain,
)
from tests.support.terminal import PARLOUR, parlour, run

SLOW_MACHINE = ("--time", "20", *UNCONFINED_IF_NEED_BE)


@pytest.fixture(autouse=True)
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path / "row.py", FIRST_EMPTY)
    write_bot(tmp_path / "column.py", LAST_COLUMN)
    write_bot(tmp_path / "broken.py", "print('here goes')\nreturn 1 / 0")


def arena(*arguments):
    done = run("arena", *arguments, *SLOW_MACHINE, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def tallies(report):
    return {
        row["player"]: (row["wins"], row["draws"], row["losses"]) for row in report["standings"]
    }


def records(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.glob("games/*.json"))]


def test_a_broken_bot_loses_its_games_and_the_run_goes_on():
    done = run("arena", "bot:./row.py", "bot:broken.py", "bot:column.py", "--games", 4)
    assert done.returncode == 0
    rows = [line.split() for line in done.stdout.splitlines() if "bot:" in line]
    assert [row[1:6] for row in rows[:3]] == [
        ["bot:./row.py", "6", "0", "2", "0"],
        ["bot:column.py", "6", "0", "2", "0"],
        ["bot:broken.py", "0", "0", "8", "8"],
    ]
    assert [row[2:] for row in rows[3:]] == [["-", "2", "4"], ["2", "-", "4"], ["0", "0", "-"]]
    assert "2 games repeated" in done.stdout
    assert done.stderr.count("return 1 / 0") == 1
    assert "here goes" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_each_opening_is_played_with_both_colors_by_one_engine_process(tmp_path):
    (tmp_path / "book.txt").write_text("0,0, 1,0\n-1,2\n")
    brain = write_brain(tmp_path / "toy")
    players = ["pbrain:toy,nodes=9", "bot:column.py"]
    arena(*players, "--games", 5, "--openings", "book.txt", "--out", "out", "--jobs", 1)
    games = records(tmp_path / "out")
    assert [game["players"][0] for game in games] == [*players, *players, players[0]]
    assert [game["moves"][0] for game in games] == ["8,8", "8,8", "10,7", "10,7", "8,8"]
    assert all(Record.from_json(game, GAMES).match.position.five for game in games)
    assert [game["given"] for game in games] == [2, 2, 1, 1, 2]
    assert (heard_by(brain).count("START 15"), heard_by(brain).count("RESTART")) == (1, 4)


def test_a_folder_gives_a_spreadsheet_in_which_names_stay_text(tmp_path):
    names = ["=1+1", "007", "김 'a',[b]" if sys.platform == "win32" else '김 "a",[b]', "-2"]
    for name in names:
        write_bot(tmp_path / "class" / f"{name}.py", FIRST_EMPTY if name == "007" else "oops")
    (tmp_path / "class" / "_helper.py").touch()
    report = arena("class", "--games", 2, "--out", "out")
    assert report["standings"][0]["player"] == "bot:class/007.py"
    with (tmp_path / "out" / "standings.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {row["player"] for row in rows} == {f"bot:class/{name}.py" for name in names}
    assert (rows[0]["wins"], rows[0]["vs bot:class/-2.py"]) == ("6", "2.0")
    assert len(records(tmp_path / "out")) == 12
    assert "NameError" in (tmp_path / "out" / "games" / "00001.log").read_text()


@pytest.mark.parametrize(("order", "accepted"), [(1, "H1"), (-1, "H0")])
def test_sprt_stops_a_decided_match(tmp_path, order, accepted):
    players = ["bot:row.py", "bot:broken.py"][::order]
    report = arena(*players, "--sprt", "--sprt-bounds", "-200,200", "--out", "out")
    assert report["sprt"]["accepted"] == accepted
    assert 6 <= report["games"] == len(records(tmp_path / "out")) < 200


@pytest.mark.posix
@pytest.mark.parametrize("stop", [signal.SIGINT, 9], ids=["SIGINT", "SIGKILL"])
def test_an_interrupted_run_resumes_without_replaying(tmp_path, stop):
    top = f"""
    import pathlib, time
    here = pathlib.Path({str(tmp_path)!r})
    while (here / "out/games/00002.json").exists() and not (here / ".go").exists(): time.sleep(0.01)
    """
    write_bot(tmp_path / "gated.py", FIRST_EMPTY, top)
    arguments = ["bot:gated.py", "bot:column.py", "--games", "4", "--out", "out", "--jobs", "1"]
    command = [PARLOUR, "arena", *arguments, *SLOW_MACHINE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as first:
        wait_until((tmp_path / "out" / "games" / "00002.json").exists)
        first.send_signal(stop)
        assert b"Traceback" not in first.communicate()[1]
    assert first.returncode == (1 if stop == signal.SIGINT else -stop)
    kept = records(tmp_path / "out")
    (tmp_path / ".go").touch()
    assert tallies(arena(*arguments)) == {"bot:gated.py": (2, 0, 2), "bot:column.py": (2, 0, 2)}
    assert records(tmp_path / "out")[:2] == kept


def test_a_folder_takes_more_games_but_not_other_settings(tmp_path):
    arguments = ["bot:row.py", "bot:column.py", "--out", "out"]
    arena(*arguments, "--games", 2)
    (tmp_path / "out" / "games" / "00002.json").write_text('{"winner": ')
    assert arena(*arguments, "--games", 3)["games"] == len(records(tmp_path / "out")) == 3
    done = run("arena", *arguments, *SLOW_MACHINE, "--rule", "renju")
    assert (done.returncode, "differs in its rule" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, "from 2"),
        (["Ada"], 2, "not a program"),
        (["bot:typo.py"], 1, "no bot at typo.py"),
        (["bot:row.py", "--time", "nan"], 2, "--time"),
        (["bot:row.py", "bot:row.py", "--sprt"], 2, "two players"),
        (["bot:row.py", "--sprt-bounds", "5,0"], 2, "rising"),
        (["bot:row.py", "--openings", "none.txt"], 1, "none.txt"),
        (["bot:row.py", "--out", "row.py"], 1, "row.py"),
    ],
)
def test_mistakes_get_one_line(arguments, status, words):
    done = run("arena", "bot:row.py", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert words in done.stderr


def test_a_terminal_shows_the_standings_while_the_computer_plays():
    with parlour("arena", "computer:3", "bot:row.py", "--games", 1000, *SLOW_MACHINE) as terminal:
        terminal.until(lambda text: re.search(r"1 +computer:3 +[1-9].*/1000 games", text, re.S))
        terminal.press("ctrl+c")
        assert terminal.wait() == 1
        assert "Stopped after" in terminal.text


def test_equal_points_share_a_rank_and_bots_that_cannot_load_score_nothing(tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.py").write_text("oops(")
    rows = arena("bot:a.py", "bot:b.py", "bot:row.py", "--games", 1)["standings"]
    assert [(row["rank"], row["points"]) for row in rows] == [(1, 2), (2, 0), (2, 0)]


def test_a_seed_repeats_the_games_of_bots_that_use_random(tmp_path):
    player = f"bot:{EXAMPLES / 'neighbor.py'}"
    for out, seed in (("a", 1), ("b", 1), ("c", 2)):
        arena(player, player, "--games", 1, "--seed", seed, "--out", out)
    a, b, c = (records(tmp_path / out)[0]["moves"] for out in "abc")
    assert a == b != c


def test_a_run_resumes_although_a_bot_has_written_into_the_folder(tmp_path):
    for name in ("a", "b"):
        write_bot(tmp_path / "class" / f"{name}.py", FIRST_EMPTY, "open('notes.py', 'w')")
    arena("class", "--games", 1, "--out", "out", "--unconfined")
    assert (tmp_path / "class" / "notes.py").exists()
    assert tallies(arena("class", "--games", 2, "--out", "out")) == {
        "bot:class/a.py": (1, 0, 1),
        "bot:class/b.py": (1, 0, 1),
    }


def test_mastermind_bots_all_break_the_same_codes(tmp_path):
    (tmp_path / "stuck.py").write_text("def get_next_guess(*_): return 'rrr'")
    players = ["bot:stuck.py", f"bot:{EXAMPLES / 'mastermind' / 'fitting.py'}"]
    options = ["--game", "mastermind", "--pegs", 3, "--games", 3, "--out", "out"]
    best, worst = arena(*players, *options)["standings"]
    assert (best["player"], best["games"], best["solved"], worst["solved"]) == (players[1], 3, 3, 0)
    games = records(tmp_path / "out")
    assert [game["setup"] for game in games[::2]] == [game["setup"] for game in games[1::2]]
    assert best["mean"] == pytest.approx(sum(len(g["moves"]) for g in games[1::2]) / 3, abs=1e-3)


def test_a_chomp_bot_that_solves_the_cookie_wins_whenever_it_is_first():
    player = f"bot:{EXAMPLES / 'chomp' / 'endgame.py'}"
    report = arena(player, player, "--game", "chomp", "--rows", 4, "--cols", 5, "--games", 2)
    assert [(row["wins"], row["forfeits"]) for row in report["standings"]] == [(1, 0), (1, 0)]


def ids_in(folder):
    return [game["id"] for game in records(folder)]


def test_only_a_changed_bots_games_are_played_again(tmp_path):
    arguments = ["bot:row.py", "bot:column.py", "bot:broken.py", "--games", 1, "--out", "out"]
    arena(*arguments)
    before = ids_in(tmp_path / "out")
    write_bot(tmp_path / "broken.py", FIRST_EMPTY)
    assert [row["forfeits"] for row in arena(*arguments)["standings"]] == [0, 0, 0]
    assert set(ids_in(tmp_path / "out")) & set(before) == {before[0]}
    assert not any(tmp_path.glob("out/games/*.log"))


def test_the_report_tells_of_games_played_again_and_of_a_tie(tmp_path):
    command = ["arena", "bot:row.py", "bot:broken.py", "--games", 2, "--out", "out", *SLOW_MACHINE]
    first = run(*command)
    assert "bot:row.py leads by" in first.stdout and "has changed" not in first.stderr
    write_bot(tmp_path / "broken.py", FIRST_EMPTY)
    second = run(*command)
    assert "A program has changed, so playing 2 games again." in second.stderr
    assert "The two are level (95% interval" in second.stdout


def test_a_folders_codes_are_secret_and_stay_the_same_when_it_resumes(tmp_path):
    write_files(tmp_path, {"class/a.py": "def get_next_guess(*_): pass"})

    def codes(out, games):
        arena("class", "--game", "mastermind", "--games", games, "--out", out)
        return [game["setup"] for game in records(tmp_path / out)]

    assert codes("a", 3) == codes("a", 4)[:3] != codes("b", 3)


def test_a_table_that_is_not_its_own_is_never_replaced(tmp_path):
    (tmp_path / "standings.csv").write_text("mine")
    done = run("arena", "bot:row.py", "bot:column.py", "--out", ".")
    assert (done.returncode, (tmp_path / "standings.csv").read_text()) == (1, "mine")


@pytest.mark.parametrize("name", ["tools.py", "book.txt"])
def test_a_bots_helpers_and_data_count_as_the_bot(tmp_path, name):
    write_files(tmp_path, {"tools.py": "BOOK = open('book.txt').read()", "book.txt": ""})
    write_bot(tmp_path / "row.py", FIRST_EMPTY, "import tools")
    arguments = ["bot:row.py", "bot:column.py", "--games", 1, "--out", "out"]
    assert [row["forfeits"] for row in arena(*arguments)["standings"]] == [0, 0]
    before = ids_in(tmp_path / "out")
    (tmp_path / "unrelated.txt").touch()
    arena(*arguments)
    assert ids_in(tmp_path / "out") == before
    (tmp_path / name).write_text("# changed")
    arena(*arguments)
    assert ids_in(tmp_path / "out") != before
