"""Plain play and the other commands, through pipes."""

import json
import re
import subprocess
from contextlib import closing

import pytest

from core.catalog import GAMES
from core.storage.documents import Topic
from core.storage.store import HOME, Store
from tests.support.terminal import PARLOUR, parlour, run
from tui.cli.commands import COMMANDS, build

pytestmark = pytest.mark.usefixtures("compiled")


def play(*words, typed=()):
    done = run(*words, typed="".join(f"{line}\n" for line in typed))
    assert (done.returncode, done.stderr) == (0, "") and "\x1b" not in done.stdout
    return done.stdout.splitlines()


def stored():
    return [json.loads(line) for line in run("export").stdout.splitlines()]


def test_the_worked_mastermind_example():
    typed = ["quux", "rrrr", "\ufeffOROG\r", "o o o o", "gorr", "gorb", "goro"]
    lines = play("mastermind", "--secret", "goro", "--breaker", "Ada", typed=typed)
    answers = [line for line in lines if re.fullmatch(r"\d exact, \d misplaced", line)]
    assert [(a[0], a[9]) for a in answers] == list(zip("102334", "040000", strict=True))
    assert any("quux" in line and "i indigo" in line for line in lines)
    assert lines[-1] == "Ada wins: broke the code goro in 6 guesses"
    assert stored()[0]["moves"] == ["rrrr", "orog", "oooo", "gorr", "gorb", "goro"]


def test_plain_play_and_review_follow_the_coordinates_setting_but_json_does_not():
    with closing(Store(GAMES)) as store:
        store.write_note(HOME, Topic("preferences", dict), {"letters": True})
    typed = ["b2", "b2", "z9", "a8", "c2", "a9", "d2", "a10", "e2", "a12", "f2"]
    lines = play("omok", "--black", "You", "--white", "Bo", typed=typed)
    assert {"You play b2", "b2 is already taken.", "Bo plays a8"} <= set(lines)
    assert "z9 is off the board, which runs from a15 to o1." in lines
    assert lines[-1] == "You win: five in a row"
    assert lines[-3].split()[:3] == ["2", ".", "X"] and lines[-17].split()[:2] == ["a", "b"]
    game = run("export").stdout
    text = run("review", "-", typed=game).stdout
    assert re.search(r"9\. f2 .* Makes five on row 2\.", text) and not re.search(r"\d,\d", text)
    last = json.loads(run("review", "-", "--json", typed=game).stdout)["moves"][-1]
    assert (last["move"], last["comment"]) == ("14,6", "Makes five on row 14.")


def test_the_secret_is_shown_only_when_asked_for_or_at_the_end():
    words = ("mastermind", "--secret", "goro", "--guesses", 1)
    assert "goro" in "".join(play(*words, "--show-secret"))
    for typed in ("rrrr", "resign"):
        *during, last = play(*words, typed=[typed])
        assert "goro" not in "".join(during) and last.endswith("the secret was goro")


def test_the_computer_breaks_a_code_kept_in_the_head():
    words = ("mastermind", "--pegs", 2, "--colors", 2, "--breaker", "computer:8")
    lines = play(*words, typed=["", "1,1", "1:2,0"])
    assert any(line.startswith("No code fits row 1") for line in lines)
    assert lines[-1].startswith("Computer wins: broke the code")


def test_chomp_refuses_three_ways_and_names_the_winner():
    words = ("chomp", "--rows", 2, "--cols", 3, "--origin", 0, "--first", "Ada", "--second", "Bo")
    lines = play(*words, typed=["one two", "-1,0", "(0, 1)", "1 1", "9" * 9000, "1,0", "0,0"])
    assert lines[5:7] == [" 0  *  .  .", " 1  .  .  ."]
    for message in ("not two whole numbers", "runs from 0,0 to 1,2", "1,1 is already eaten"):
        assert any(message in line for line in lines)
    assert lines[-1] == "Bo wins: Ada ate the poison"
    assert stored()[0]["moves"] == ["1,2", "2,1", "1,1"]


def test_the_computer_replies_before_the_end_of_input_saves_the_game():
    play("omok", "--white", "computer:1", typed=["H8"])
    assert stored()[0]["moves"][0] == "8,8" and len(stored()[0]["moves"]) == 2
    lines = play("resume", typed=["undo", "redo", "hint", "undo", "1,1", "resign"])
    assert any(line.startswith("Try ") for line in lines)
    assert lines[-1] == "Computer wins: Player resigned"
    (game,) = stored()
    assert (game["moves"][0], game["reason"], game["assisted"]) == ("1,1", "resigned", True)


@pytest.mark.parametrize(
    "words",
    [
        ("omok", "--size", 9, "--black", "computer:2", "--white", "computer:3"),
        ("chomp", "--treats", "--first", "computer:2", "--second", "computer:3"),
        ("mastermind", "--breaker", "computer:3", "--maker", "computer"),
    ],
)
def test_a_seed_repeats_a_game(words):
    first, again, other = (play(*words, "--seed", seed) for seed in (5, 5, 6))
    assert first == again != other


def test_a_plain_secret_is_not_echoed_between_two_people():
    with parlour("mastermind", "--plain", "--maker", "Bo", "--breaker", "Ada") as terminal:
        terminal.until("Bo, your secret code")
        terminal.press("goro", "enter")
        terminal.until("Ada, guess 1")
        terminal.press("rrrr", "enter")
        assert "guess 1 of 10: rrrr" in terminal.until("1 exact, 0 misplaced")
        assert b"goro" not in terminal.output and b"\x1b" not in terminal.output


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (("mastermind", "--pegs", 9), 2, "from 2 to 8"),
        (("mastermind", "--pegs", "many"), 2, "--pegs"),
        (("mastermind", "--secret", "quux"), 2, "--secret"),
        (("chomp", "--first", "pbrain:x"), 2, "can't play Chomp"),
        (("omok", "--rule", "\x1b[31m"), 2, "renju"),
        (("omok", "--white", "computer:9"), 2, "1 to 8"),
        (("omok", "--white", "bot:missing.py"), 1, "missing.py"),
        (("omok", "--sise", 9), 2, "--sise"),
        (("chess",), 2, "chess"),
        (("puzzle", "omok", "--date", "today"), 2, "2026-12-25"),
        (("resume",), 1, "no unfinished game"),
        ((), 2, "needs a terminal"),
    ],
)
def test_a_bad_option_gets_one_clear_line(words, status, cause):
    done = run(*words)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr and done.stderr[:-1].isprintable()


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_every_command_has_help_with_examples(command, capsys):
    words = [*filter(None, [command]), "--help"]
    build(words)(words, standalone_mode=False)
    assert re.search(r"Examples?:\s+parlour", capsys.readouterr().out)


def test_version_and_completion(monkeypatch):
    assert re.fullmatch(r"parlour \d+\.\d+\.\d+\n", run("--version").stdout)
    for name, value in {"COMP_WORDS": "parlour omok --rule r", "COMP_CWORD": "3"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("_PARLOUR_COMPLETE", "complete_bash")
    assert subprocess.check_output([PARLOUR], text=True).split() == ["renju"]


def test_an_exported_game_can_be_reviewed_and_counts_in_the_stats():
    play("chomp", "--rows", 2, "--cols", 2, "--second", "computer:8", typed=["1,2", "1,1"])
    verdicts = json.loads(run("review", "-", "--json", typed=run("export").stdout).stdout)["moves"]
    first = verdicts[0]
    assert (first["verdict"], first["best"], first["proved"]) == ("blunder", "2,2", True)
    assert [each["move"] for each in verdicts] == ["1,2", "2,1", "1,1"]
    assert json.loads(run("stats", "--json").stdout)["chomp"]["levels"]["8"]["losses"] == 1
    text = run("review", "-", typed=run("export").stdout).stdout
    assert text.count("2,2") == 1 and "proved" not in text
    assert re.search(r"To take it, run:\n  parlour learn chomp --lesson \d+\n", text)


def test_a_review_blames_the_move_that_lost_and_the_threat_that_was_ignored():
    record = {
        "game": "omok",
        "moves": ["8,8", "7,7", "8,9", "7,10", "8,7", "1,1", "8,6", "8,5", "8,10"],
    }
    printed = run("review", "-", "--json", typed=json.dumps(record)).stdout
    moves, summary = (json.loads(printed)[key] for key in ("moves", "summary"))
    assert [moves[number - 1]["verdict"] for number in (4, 6)] == ["blunder", "inaccuracy"]
    assert moves[5]["findable"] and summary["key_moves"] == [4, 6]
    assert summary["deciding_move"] == next(m["number"] for m in moves if m["standing"] >= 0.75)
    assert summary["accuracy"][0] > summary["accuracy"][1]
    assert run("review", "-", "--json", typed=json.dumps(record)).stdout == printed


def test_stats_give_no_rating_before_a_rated_game():
    play("chomp", "--rows", 1, "--cols", 2, "--second", "Bo", typed=["1,2", "1,1"])
    assert "Chomp: 1 game" in (words := run("stats").stdout) and "no rating yet" in words


def test_a_puzzle_is_the_same_on_every_run_and_its_rows_give_its_solution():
    words = ("puzzle", "mastermind", "--date", "2026-12-25")
    puzzle = json.loads(printed := run(*words, "--json").stdout)
    assert run(*words, "--json").stdout == printed
    sizes = [f"--{name}={puzzle['options'][name]}" for name in ("pegs", "colors")]
    solved = json.loads(run("solve", "mastermind", *sizes, *puzzle["moves"], "--json").stdout)
    assert (solved["remaining"], [solved["guess"]]) == (1, puzzle["solutions"])
    assert play(*words, typed=["hint", *puzzle["solutions"]])[-1].endswith("with a hint [O]")


def test_a_plain_omok_puzzle_is_played_to_five_in_a_row():
    words = ("puzzle", "omok", "--date", "2026-12-22")
    first, *rest = json.loads(run(*words, "--json").stdout)["line"][::2]
    assert play(*words, typed=[first, "15,15", *rest])[-1].endswith("2 tries, no hints [xO]")
