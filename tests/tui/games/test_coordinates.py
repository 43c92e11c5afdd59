"""The setting that writes Omok's points as h8."""

import pytest

from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.model.match import Match
from tui.games.omok.view import OmokView


def lettered(size=15):
    view = OmokView(Omok(size).start(0))
    view.letters = True
    return view


@pytest.mark.parametrize("size", [7, 15, 20])
def test_every_point_is_read_back_as_it_is_written(size):
    view = lettered(size)
    for point in map(str, Omok(size).points()):
        assert "," not in view.label(point) and view.read(view.label(point)) == point


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ("h8", "h8 is already taken."),
        ("8,8", "h8 is already taken."),
        ("h20", "h20 is off the board, which runs from a15 to o1."),
        ("h0", "h0 is off the board, which runs from a15 to o1."),
        ("16,16", "16,16 is off the board, which runs from a15 to o1."),
        ("0,3", "0,3 is off the board, which runs from a15 to o1."),
        ("40,40", "40,40 is off the board, which runs from a15 to o1."),
        ("8,8,8", '"8,8,8" is not a point. Type column and row, as in e14.'),
    ],
)
def test_a_bad_move_is_refused_in_letters(typed, refusal):
    with pytest.raises(Refusal) as raised:
        Match.start(Omok(), 0, ["8,8"]).play(typed)
    assert lettered().reader().text(raised.value.words) == refusal
