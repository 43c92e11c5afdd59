"""The setting that writes Omok's points as h8."""

import pytest

from core.games.omok.rules import Omok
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
    ("sentence", "shown"),
    [
        ("After 7,9, White has 15,1 and 1,15.", "After i9, White has a1 and o15."),
        ("-4,8 is off the board", "h20 is off the board"),
        ("At most 16,384 bytes, in 1,000 games.", "At most 16,384 bytes, in 1,000 games."),
        ("Type row,col, as in 2,5.", "Type row,col, as in 2,5."),
    ],
)
def test_only_the_points_of_a_sentence_change(sentence, shown):
    assert lettered().worded(sentence) == shown
