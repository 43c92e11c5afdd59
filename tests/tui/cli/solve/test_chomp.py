import io
import json
import sys
from types import SimpleNamespace

import psutil
import pytest

from tui.cli import main


@pytest.fixture
def solve(monkeypatch, capsys):
    def run(*words, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["parlour", "solve", "chomp", *words])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.mark.parametrize("fresh", [[], ["--fresh"]])
def test_the_usual_cookie(solve, fresh):
    answer = '{"value": "win", "move": "7,11", "winning_moves": ["7,11"], "proved": true}\n'
    assert solve("--json", *fresh) == (0, answer, "")


def test_a_readable_answer_lists_every_winning_bite(solve):
    assert "wins, by biting 4,9 or 5,6" in solve("--rows", "8", "--cols", "10")[1]
    assert "wins, by biting 6,5 or 9,4" in solve("--rows", "10", "--cols", "8")[1]
    assert "loses" in solve("5,4")[1]
    assert "only the poison is left" in solve("1")[1]


@pytest.mark.parametrize("words", [["4,4,4"], ["4", "4", "4"], ["[4, 4, 4]"], ["4,4,4,0,0"]])
def test_a_position_is_its_row_lengths(solve, words):
    assert json.loads(solve(*words, "--json")[1])["winning_moves"] == ["2,3"]


def test_a_lost_position_has_no_winning_moves_but_still_a_move(solve):
    answer = {"value": "loss", "move": "1,1", "winning_moves": [], "proved": True}
    assert json.loads(solve("1", "--json")[1]) == answer


def test_a_thin_position_on_the_largest_cookie_is_solved(solve):
    assert json.loads(solve("30," + "1," * 20, "--json")[1])["winning_moves"] == ["1,22"]


@pytest.mark.parametrize(
    ("words", "bites"),
    [
        (["--rows", "1", "--cols", "500"], ["1,2"]),
        (["--rows", "2", "--cols", "500"], ["2,500"]),
        (["--rows", "500", "--cols", "2"], ["500,2"]),
        (["500" + ",1" * 399], ["1,401"]),
        (["500" + ",1" * 499], []),
    ],
)
def test_steps_and_equal_arms_hold_on_cookies_too_long_to_play(solve, words, bites):
    assert json.loads(solve(*words, "--json")[1])["winning_moves"] == bites


def test_free_memory_sets_the_limit(solve, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**9))
    message = "would take about 2,498 MB of memory, and about 1,000 MB is free"
    assert message in solve("--rows", "20")[2]
    out = solve("-", "--json", stdin=b"2,1\n" + b"20," * 20 + b"\n40,40\n")[1]
    first, refused, last = map(json.loads, out.splitlines())
    assert (first["value"], last["move"]) == ("loss", "2,40")
    assert message in refused["error"]


def test_a_dash_answers_each_line_even_after_a_bad_one(solve):
    lines = b"\xef\xbb\xbf5,5\r\n\r\n3,4\n\xff\r2,1"
    code, out, err = solve("-", "--json", stdin=lines)
    answers = [json.loads(line) for line in out.splitlines()]
    assert [answer.get("value") for answer in answers] == ["win", None, None, "loss"]
    assert code == 1
    assert "line 3: Row 2 has 4 cells" in err


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["five"], 1, "is not a position"),
        (["5,,3"], 1, "is not a position"),
        (["3,0,1"], 1, "Row 3 has 1 cell"),
        (["0"], 1, "Nothing is left"),
        (["501"], 1, "doesn't fit a 500x500 cookie"),
        (["--rows", "2", "3,3,3"], 1, "doesn't fit"),
        (["--rows", "0"], 2, "Rows must be from 1 to 500"),
        (["--cols", "501"], 2, "Columns must be from 1 to 500"),
        (["--rows", "500", "--cols", "500"], 1, "would take over 10,000 TB"),
        (["--rows", "30", "--cols", "30"], 1, "too large to solve"),
    ],
)
def test_refusals_are_one_line(solve, words, code, message):
    result = solve(*words)
    assert result[:2] == (code, "")
    assert message in result[2]
    assert result[2].count("\n") == 1
