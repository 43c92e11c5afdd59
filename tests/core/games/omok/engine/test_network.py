from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games.omok.engine.network import evaluate
from core.games.omok.engine.ordering import list_moves
from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.setup import cell_of, point_of
from core.games.omok.engine.weights import playable, shipped, trainable
from core.games.omok.rules import Omok
from core.games.omok.shapes import RULE_SETS
from core.model.grid import Point

# A move, and then the score and favorite reply that ratings against these levels rest on.
RELEASED = [
    ((8, 8), -184, None),
    ((7, 9), 329, None),
    ((8, 9), -245, "8,7"),
    ((3, 3), 642, "9,8"),
    ((9, 10), -702, "8,10"),
    ((8, 7), 847, "9,8"),
    ((6, 8), -562, "7,8"),
    ((7, 7), 938, "7,8"),
]


def opinion(searcher):
    return evaluate(searcher.state), searcher.liked_moves(10)


@pytest.mark.parametrize("prepare", [dict, lambda weights: weights | playable(trainable(weights))])
def test_the_lower_levels_network_keeps_its_judgement(prepare):
    searcher = Searcher(15, "freestyle", prepare(shipped("levels-3-to-7")))
    for move, score, reply in RELEASED:
        searcher.play(cell_of(Point(*move), 15))
        # Its layers were floats, and are now rounded to 16 bits.
        assert evaluate(searcher.state) == pytest.approx(score, rel=0.02)
        assert reply in (None, str(point_of(searcher.liked_moves(1)[0], 15)))


@settings(max_examples=20)
@given(st.sampled_from(list(RULE_SETS)), st.integers(7, 20), st.integers())
def test_what_the_network_saw_before_leaves_no_trace(rule, size, seed):
    rng, cells = Random(seed), [cell_of(point, size) for point in Omok(size).points()]
    used, fresh = (Searcher(size, rule, shipped(rule)) for _ in range(2))
    position = rng.sample(cells, rng.randint(1, 30))
    for other in (position, rng.sample(cells, len(cells) - 1), position[:-1], position[::-1]):
        used.go_to(other)
        evaluate(used.state)
    used.go_to(position)
    fresh.go_to(position)
    assert opinion(used) == opinion(fresh)


def test_a_strict_listing_is_not_mistaken_for_an_ordinary_one():
    used, fresh = (Searcher(15, "freestyle", shipped("freestyle")) for _ in range(2))
    for searcher in (used, fresh):
        searcher.go_to([cell_of(Point(*point), 15) for point, *_ in RELEASED[:4]])
    used.state["strict"] = True
    list_moves(used.state)
    assert used.state["moves_left"][4] == 15 * 15 - 4
    assert opinion(used) == opinion(fresh)


@pytest.mark.parametrize("rule", RULE_SETS)
@pytest.mark.parametrize("size", range(7, 21))
def test_a_position_and_its_reflections_score_alike(rule, size):
    searcher, scores = Searcher(size, rule, shipped(rule)), set()
    points = [(3, 4), (4, 6), (5, 5), (2, 7), (6, 4)]
    for image in (Point, lambda row, col: Point(col, row), lambda r, c: Point(size + 1 - r, c)):
        searcher.go_to([cell_of(image(*point), size) for point in points])
        scores.add(evaluate(searcher.state))
    assert len(scores) == 1


@pytest.mark.parametrize("rule", ["freestyle", "exact"])
def test_the_colors_are_judged_alike_if_the_rule_treats_them_so(rule):
    searcher = Searcher(15, rule, shipped(rule))
    cells = [cell_of(Point(*point), 15) for point, *_ in RELEASED[:5]]
    searcher.go_to(cells)
    score = evaluate(searcher.state)
    searcher.go_to([0, *cells])
    assert evaluate(searcher.state) == score != 0
