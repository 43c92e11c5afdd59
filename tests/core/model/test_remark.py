import ast
import pickle
from pathlib import Path
from string import Formatter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.mastermind.pegs import Code
from core.model.game import IllegalMove
from core.model.grid import Point
from core.model.remark import (
    BoardColumn,
    BoardRow,
    Coordinates,
    Notated,
    Reader,
    Remark,
    Seat,
    say,
    series_of,
    spaced,
)

ROOT = Path(__file__).parents[3]
THREE = say("a three on {} and in {}", BoardRow(2), BoardColumn(3), marks=[Point(2, 2)])
REMARK = say("Lets {} make {} at {}, of {:,}.", Seat(1), THREE, Point(2, 3), 1296)


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (Reader(), "Lets the opponent make a three on row 2 and in column 3 at 2,3, of 1,296."),
        (
            Reader(Coordinates(lettered_rows=15), ("Ada", "You")),
            "Lets you make a three on row 14 and in column c at c14, of 1,296.",
        ),
        (
            Reader(Coordinates(origin=0), ("You", "Pip")),
            "Lets Pip make a three on row 1 and in column 2 at 1,2, of 1,296.",
        ),
    ],
)
def test_one_remark_is_worded_for_each_reader(reader, text):
    assert reader.text(REMARK) == text


def test_a_remark_marks_what_its_phrases_mark_unless_it_is_told_otherwise():
    assert REMARK.marks == (Point(2, 2),)
    assert say("{}.", THREE, marks=[Point(9, 9)]).marks == (Point(9, 9),)


@pytest.mark.parametrize(
    ("seat", "to_them", "of_them"),
    [
        (Seat(0, verb="win", capital=True), "You win", "ada wins"),
        (Seat(0, verb="guess"), "you guess", "ada guesses"),
        (Seat(0, verb="have"), "you have", "ada has"),
        (Seat(0, possessive=True), "your", "ada's"),
    ],
)
def test_a_verb_agrees_with_its_player(seat, to_them, of_them):
    assert [Reader(names=(name, "")).word(seat) for name in ("You", "ada")] == [to_them, of_them]


@pytest.mark.parametrize(
    ("start", "text"), [("it", "It"), (Point(8, 8), "h8"), (Seat(0), "ada"), (Seat(1), "You")]
)
def test_only_our_own_words_get_a_capital(start, text):
    reader = Reader(Coordinates(lettered_rows=15), ("ada", "You"))
    assert reader.text(spaced(start, "won").capitalized()) == f"{text} won"


@given(st.text() | st.sampled_from(["{}", "{0.__class__}", "8,8", "[red]row 3"]))
def test_a_persons_text_stays_as_it_is(text):
    reader = Reader(Coordinates(lettered_rows=15))
    assert reader.text(say("<{}>", say("{}!", text))) == f"<{text}!>"


def test_lists_and_lines_keep_their_moves():
    codes = [Code((0, 1)), Code((1, 0)), Code((2, 2))]
    assert series_of(codes, "or").parts == (
        Notated("ro"),
        ", ",
        Notated("or"),
        " or ",
        Notated("yy"),
    )
    assert str(series_of(codes[:1])) == str(spaced("", codes[0], Remark())) == "ro"


def test_the_values_survive_a_worker_and_the_store():
    assert pickle.loads(pickle.dumps(IllegalMove(REMARK))).words == REMARK
    assert msgspec.json.decode(msgspec.json.encode(REMARK), type=Remark) == REMARK


def test_every_template_is_a_literal_with_a_gap_for_each_value():
    """mypy takes any string for a LiteralString, and many sentences are rarely reached."""
    sources = (path for package in ("core", "tui") for path in (ROOT / package).rglob("*.py"))
    texts = {path: path.read_text(encoding="utf-8") for path in sources}
    calls = [
        (f"{path}:{node.lineno}", node.args)
        for path, text in texts.items()
        if "core.model.remark" in text
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say"
    ]
    assert len(calls) > 100
    for where, (template, *values) in calls:
        assert isinstance(template, ast.Constant), where
        gaps = [gap for _, gap, _, _ in Formatter().parse(template.value) if gap is not None]
        assert gaps == [""] * len(values), where
