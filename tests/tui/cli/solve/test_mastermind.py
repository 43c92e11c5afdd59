import json
import sys

import pytest

from tui.cli import main


@pytest.fixture
def solve(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["parlour", "solve", "mastermind", *words])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code or 0, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "rows",
    [
        ["rrrr:1,0", "orog:0,4"],
        ["rrrr:1,0 orog:0,4"],
        ["RRRR:", "(1,", "0),", "O R O G:0 4"],
    ],
)
def test_the_best_guess(solve, rows):
    code, out, err = solve(*rows, "--json")
    assert (code, json.loads(out), err) == (
        0,
        {"guess": "goro", "remaining": 2, "proved": True},
        "",
    )


def test_the_answer_in_words(solve):
    assert solve("rrrr:1,0", "orog:0,4")[1] == "Guess goro (proved best).\n2 codes fit.\n"
    assert solve("--strategy")[1].startswith("11,228 guesses for 2,401 secrets: 4.676 on average")


def test_a_huge_game_gets_an_exact_count_and_no_false_proof(solve):
    answer = json.loads(solve("--pegs", "8", "--colors", "10", "--no-repeats", "--json")[1])
    assert (answer["remaining"], answer["proved"]) == (1814400, False)
    assert len(set(answer["guess"])) == 8


def test_a_strategy_from_a_position(solve):
    tree = {"guess": "goro", "next": {"2,2": {"guess": "rogo", "next": {}}}}
    plan = json.loads(solve("rrrr:1,0", "orog:0,4", "--strategy", "--json")[1])
    assert plan == {"total": 3, "worst": 2, "proved": True, "tree": tree}


def test_fresh_never_opens_the_book(solve, monkeypatch):
    monkeypatch.setattr(
        "core.games.mastermind.reasoning.book._read", lambda _: pytest.fail("read the book")
    )
    assert json.loads(solve("rroy:0,3", "--fresh", "--json")[1])["proved"]


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("rrrr:1,0 gggg:1,0 rrrr:2,0", 1, "guesses 1 (rrrr:1,0) and 3 (rrrr:2,0) together"),
        ("royg:3,1 --strategy", 1, "No code fits guess 1 (royg:3,1)."),
        ("quux:1,0", 1, "r red, o orange"),
        ("rrrr", 1, "not a guess and its feedback"),
        ("rrrr:4,1", 1, "4,1 can't be feedback"),
        ("--no-repeats rroy:1,0", 1, "repeats a color"),
        ("rrrr:1,0 " * 21, 1, "at most 20 guesses"),
        ("--pegs 6 --strategy", 1, "up to 50,000 codes"),
        ("--pegs 9", 2, "Pegs must be from 2 to 8"),
    ],
)
def test_bad_input_gets_one_clear_line(solve, words, code, message):
    status, out, err = solve(*words.split())
    assert (status, out, err.count("\n")) == (code, "", 1)
    assert message in err
