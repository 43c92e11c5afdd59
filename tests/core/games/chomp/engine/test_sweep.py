from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.chomp.engine.lookahead import DECIDED, Lookahead
from core.games.chomp.engine.sweep import sweep
from core.games.chomp.reasoning.knowledge import worked_out
from core.games.chomp.reasoning.levels import UNBOUNDED
from core.games.chomp.reasoning.scoring import PER_POINT, Scoring, State
from core.games.chomp.reasoning.shapes import is_within
from core.games.chomp.rules import Chomp
from core.workers.thinking import Control
from tests.core.games.chomp import brute


@given(brute.cookies(treats=[True]))
def test_treats_agree_with_brute_force_in_every_position(cookie):
    whole = State.of(cookie).shape
    swept = sweep(whole, Scoring.of(cookie), Control())
    for shape in brute.shapes_in(cookie.rules.rows, cookie.rules.cols):
        if not is_within(shape, whole):
            assert swept.gain(shape) is None
            continue
        lengths = shape + (0,) * (cookie.rules.rows - len(shape))
        won, points = brute.result(replace(cookie, lengths=lengths, scores=(0, 0)))
        assert abs(swept.gain(shape) - PER_POINT * points) == 1
        assert (swept.gain(shape) > 0) == won


@pytest.mark.parametrize(
    "shape", [(30, 2, *[1] * 20), (9, 7, 7, 4, 2, 2, 2, 1, 1, 1, 1), (2,) * 30]
)
def test_long_and_ragged_shapes_agree_with_trying_every_bite(shape):
    scoring = Scoring.of(Chomp(30, 30, treats=True).start(2))
    swept, gain = sweep(shape, scoring, Control()), worked_out(scoring)
    for _, left in scoring.moves(State(shape)):
        assert swept.gain(left.shape) == gain(left.shape)


def test_the_worked_example():
    scoring = Scoring(sums=((0, -3, 1), (0, 1, 3)), plain=False)
    assert sweep((2, 2), scoring, Control()).shares.tolist() == [0, -3, 1, 4, 2, 4]


def minimax(scoring, state, depth):
    if not state.shape:
        return state.lead + (DECIDED if state.lead > 0 else -DECIDED)
    if depth == 0:
        return state.lead
    return max(-minimax(scoring, after, depth - 1) for _, after in scoring.moves(state))


@given(brute.cookies(treats=[True]), st.integers(1, 4))
def test_looking_ahead_agrees_with_plain_minimax(cookie, depth):
    scoring, state = Scoring.of(cookie), State.of(cookie)
    lookahead = Lookahead(scoring, 10**9, Control())
    assert lookahead.foresee(state, depth, UNBOUNDED) == minimax(scoring, state, depth)
