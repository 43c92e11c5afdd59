"""Every picture and board fills whatever room it is given, on every kind of terminal."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from core.catalog import GAMES
from tests.core.test_playouts import RULES, SEEDS, playout
from tui.catalog import ui_of
from tui.drawing.terminal import Depth, Terminal
from tui.drawing.theme import THEMES, Look

TERMINALS = st.builds(Terminal, st.sampled_from(Depth), st.booleans())
LOOKS = st.builds(Look.of, st.sampled_from(list(THEMES)), TERMINALS)


@pytest.mark.parametrize("game", GAMES)
@given(st.integers(1, 40), st.integers(1, 20), LOOKS)
@example(14, 4, Look.of("evening", Terminal()))
def test_a_picture_fills_any_card(game, width, height, look):
    canvas = ui_of(game).picture(width, height, look)
    assert [len(row) for row in canvas.rows] == [width] * height


@given(RULES, SEEDS, st.integers(1, 130), st.integers(1, 45), LOOKS)
def test_a_board_fills_any_window(rules, seed, width, height, look):
    match = playout(rules, seed)
    view = ui_of(rules.name).view(match.positions[0])
    view.aids = view.numbers = bool(seed % 2)
    for position in (match.positions[len(match.moves) // 2], match.position):
        view.show(position)
        view.steerable = position.outcome is None
        assert [len(row) for row in view.paint(width, height, look).rows] == [width] * height
