import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.mastermind.pencil import WHOLE_CODE, Pencil
from core.games.mastermind.rules import Mastermind

RULES = Mastermind(pegs=3, colors=4)


@given(st.lists(st.tuples(st.integers(WHOLE_CODE, 2), st.integers(0, 3))))
def test_marks_are_read_as_they_were_written(turns):
    pencil = Pencil(RULES)
    for slot, color in turns:
        pencil.turn(slot, color)
    assert Pencil.read(RULES, pencil.written()) == pencil
    assert set(pencil.marks) == {spot for spot in turns if turns.count(spot) % 3}


def test_a_slot_shows_what_is_in_or_else_what_is_left():
    pencil = Pencil.read(RULES, ["rG", "o", "Y", ""])
    assert [pencil.candidates(slot) for slot in range(3)] == [{2, 3}, {2}, {1, 2, 3}]
    assert not Pencil.read(RULES, ["G"]).candidates(0)


@pytest.mark.parametrize("written", [None, "rg", 3, {"r": 1}, [7, "c?"], ["", "", "", "", "r"]])
def test_marks_that_make_no_sense_are_dropped(written):
    assert not Pencil.read(RULES, written).marks
