from hypothesis import given

from core.games.chomp.reasoning.scoring import PER_POINT, Scoring, State
from core.games.chomp.reasoning.shapes import (
    count_within,
    has_equal_arms,
    is_step,
    is_within,
    shape_of,
    transposed,
)
from tests.core.games.chomp import brute

SHAPES = list(brute.shapes_in(5, 5))


def test_counting_positions_agrees_with_listing_them():
    for shape in SHAPES:
        assert count_within(shape) == 1 + sum(is_within(other, shape) for other in SHAPES)
    assert count_within((20,) * 10) == 30_045_015


def test_transposing_gives_the_column_heights():
    assert transposed((5, 3, 3)) == (3, 3, 3, 1, 1)
    assert all(transposed(transposed(shape)) == shape for shape in SHAPES)


def test_every_pattern_is_lost():
    patterns = [shape for shape in SHAPES if has_equal_arms(shape) or is_step(shape)]
    assert len(patterns) == 11
    assert not any(brute.wins(brute.plain(*shape)) for shape in patterns)


@given(brute.cookies())
def test_the_engines_moves_are_those_of_the_rules(cookie):
    moves = dict(Scoring.of(cookie).moves(State.of(cookie)))
    assert sorted(moves) == cookie.cells()
    for bite, state in moves.items():
        after = cookie.play(bite)
        assert state.shape == shape_of(after.lengths)
        if after.outcome:
            assert (state.lead > 0) == (after.outcome.winner == after.turn)
        else:
            assert state.lead == PER_POINT * brute.lead(after)
