"""The compiled board against the rules, which are the definition."""

from itertools import product
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.omok.engine import layout, patterns
from core.games.omok.engine.forbidden import _is_foul
from core.games.omok.engine.setup import cell_of
from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import RULE_SETS, Stone
from tests.core.games.omok.diagrams import crowded
from tests.core.games.omok.engine.positions import fives, searcher_at


def flags_at(searcher, board, point):
    both = int(searcher.state["flags"][cell_of(point, board.rules.size)])
    return both >> layout.FLAG_BITS * board.color & layout.FLAG_MASK


@pytest.mark.parametrize("rule", RULE_SETS)
def test_fives_and_forbidden_points_agree_with_the_rules(rule):
    rng, forbidden = Random(rule), 0
    for number in range(120):
        size, color = (7, 12, 20)[number // 40], Stone(number % 2)
        board = crowded(rng, rule, size, rng.randint(8, 20), color)
        with searcher_at(board) as searcher:
            winning = fives(board, color)
            for point in set(board.rules.points()) - set(board.placed):
                flags = flags_at(searcher, board, point)
                assert bool(flags & layout.FIVE) == (point in winning)
                banned = flags & layout.MAYBE_FORBIDDEN and _is_foul(
                    searcher.state, cell_of(point, size)
                )
                assert bool(banned) == (point in board.forbidden)
            forbidden += len(board.forbidden)
    assert (forbidden > 50) == (rule in ("korean", "renju"))


@pytest.mark.parametrize("rule", RULE_SETS)
def test_a_four_is_flagged_exactly_where_a_stone_threatens_five(rule):
    rng, seen = Random(rule), set()
    for number in range(40):
        board = crowded(rng, rule, 8, rng.randint(6, 12), Stone(number % 2))
        if fives(board, board.color):
            continue
        with searcher_at(board) as searcher:
            for point in filter(board.allows, board.rules.points()):
                ways = len(fives(Board(board.rules, (*board.placed, point)), board.color))
                flags = flags_at(searcher, board, point)
                assert bool(flags & layout.FOUR) == (ways > 0)
                if not flags & layout.MAYBE_FORBIDDEN:
                    assert bool(flags & layout.OPEN_FOUR) == (ways > 1)
                seen.add(min(ways, 2))
    assert seen == {0, 1, 2}


@pytest.mark.parametrize("restrictions", [RULE_SETS["korean"][0], RULE_SETS["renju"][0]])
def test_a_refuge_outlasts_any_enemy_stones_and_one_own(restrictions):
    """The steps of the argument in `has_refuge`, over every line that there is."""
    views, empty_lines = patterns._views(layout.REACH), 0
    for left, right in product(views, views):
        if patterns.shape(left, right, restrictions) != patterns.NOTHING:
            continue
        empty_lines += 1
        for index in range(len(left)):
            if not left[index]:
                assert patterns.shape(left[:index], right, restrictions) == patterns.NOTHING
                assert (
                    patterns.shape(patterns._with_stone(left, index), right, restrictions)
                    != patterns.FOUL
                )
    assert empty_lines > 100
    for one_shape in set(range(8)) - {patterns.FOUL}:
        assert not patterns._flags((0, 0, 0, one_shape), restrictions) & layout.MAYBE_FORBIDDEN
    for shapes in product(range(8), repeat=4):
        assert bool(patterns._flags(shapes, restrictions) & layout.NEAR) == any(shapes)


@given(st.sampled_from(list(RULE_SETS)), st.integers(7, 20), st.randoms(use_true_random=False))
def test_lifting_stones_restores_everything(rule, size, rng):
    board = crowded(Random(rng.random()), rule, size, 6)
    fields = ("flags", "stones", "rays", "patterns", "shapes", "key", "count")
    with searcher_at(board) as searcher:
        before = {name: np.copy(searcher.state[name]) for name in fields}
        empty = [cell_of(p, size) for p in board.rules.points() if p not in board.stones]
        Random(rng.random()).shuffle(empty)
        searcher.go_to(searcher.cells + empty)
        searcher.go_to(searcher.cells[: len(board.placed)])
        for name in fields:
            assert np.array_equal(searcher.state[name], before[name]), name


@given(st.integers(0, 9), st.integers(0, 9), st.sampled_from(Stone), st.randoms())
def test_any_stones_and_either_side_to_move_can_be_set_up(blacks, whites, color, rng):
    rules = Omok(9, "renju")
    points = rng.sample(rules.points(), blacks + whites)
    stones = dict(zip(points, [Stone.BLACK] * blacks + [Stone.WHITE] * whites, strict=True))
    board = SimpleNamespace(rules=rules, stones=stones, color=color)
    with searcher_at(board) as searcher:
        s = searcher.state
        assert s["count"] % 2 == color
        assert s["full_at"] - s["count"] == 81 - len(stones)
        for point in rules.points():
            assert s["stones"][cell_of(point, 9)] == stones.get(point, layout.EMPTY)
        key = s["key"]
        searcher.play(layout.NOWHERE)
        assert s["key"] != key
        searcher.undo()
        assert s["key"] == key
