from random import Random

import numba

from core.games.omok.engine.corrections import corrected, update_corrections
from core.games.omok.engine.layout import DECIDED, MAX_ESTIMATE, NOWHERE, PLY, WIN
from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.setup import cell_of
from core.games.omok.engine.weights import shipped
from core.games.omok.rules import Omok
from core.model.grid import Point

ENDING = [(8, 8), (7, 9), (8, 9)]


@numba.njit
def after_learning(s, times, guess, score, alpha, beta):
    for _ in range(times):
        corrected(s, guess)
        update_corrections(s, 3 * PLY, score, alpha, beta)
    return corrected(s, guess)


def at(points, searcher=None):
    searcher = searcher or Searcher(15, "freestyle", shipped("freestyle"))
    searcher.go_to([cell_of(Point(*point), 15) for point in points])
    return searcher


def test_an_error_is_learned_and_carries_over_only_to_the_same_ending():
    searcher = at([(1, 1), (15, 1), *ENDING])
    learned = after_learning(searcher.state, 200, 0, 100, -WIN, WIN)
    assert 60 < learned <= 100
    at([(1, 2), (15, 2), *ENDING], searcher)
    assert after_learning(searcher.state, 0, 0, 0, 0, 0) == learned
    at([*ENDING, (1, 2), (15, 2)], searcher)
    assert after_learning(searcher.state, 0, 0, 0, 0, 0) == 0


def test_a_bound_teaches_only_if_the_estimate_breaks_it():
    s = at(ENDING).state
    assert after_learning(s, 50, 100, 20, 9, 10) == 100
    assert after_learning(s, 50, -100, 5, 9, 10) == -100
    assert after_learning(s, 50, 0, DECIDED + 1, 9, 10) == 0
    assert after_learning(s, 50, 100, 5, 9, 10) < 100


def test_a_correction_neither_overflows_nor_leaves_the_range_of_estimates():
    s = at(ENDING).state
    assert 100 < after_learning(s, 5000, 0, 20_000, -WIN, WIN) < 1000
    assert after_learning(s, 0, MAX_ESTIMATE, 0, 0, 0) == MAX_ESTIMATE


def test_what_a_search_learned_is_forgotten_even_after_passes():
    used, fresh = at([]), at([])
    used.go_to(Random(0).sample([cell_of(point, 15) for point in Omok().points()], 8))
    used.deepen(5000)
    results = []
    for searcher in (used, fresh):
        searcher.forget(1 << 14)
        searcher.go_to([cell_of(Point(8, 8), 15), NOWHERE, cell_of(Point(3, 9), 15), NOWHERE])
        results.append((searcher.deepen(20_000), searcher.nodes))
    assert results[0] == results[1]
