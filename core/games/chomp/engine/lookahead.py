"""Counts treats a few bites ahead, for cookies too large to solve: alpha-beta, richest bite first.

Its answer is an estimate. It knows who wins once the poison is eaten, and nothing of the fight to
avoid eating it.
"""

from typing import Any

import numba
import numpy as np

from core.games.chomp.reasoning.scoring import Scoring, State
from core.games.chomp.rules import SIDES
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel, stop_flag
from core.workers.thinking import Control

LONGEST = SIDES[-1]
DEEPEST = 8
DECIDED = 200
"""A finished game counts for this much more than its lead."""
TRIED = -(1 << 30)
# Beyond these few, bites are tried as they come: by then a cut-off is unlikely.
SORTED_BITES = 6

SEARCH = np.dtype(
    [
        ("nodes", np.int64),
        ("budget", np.int64),
        ("sums", np.int64, (LONGEST, LONGEST + 1)),
        # One row for each depth that remains to be searched.
        ("lengths", np.int64, (DEEPEST + 1, LONGEST)),
        ("bites", np.int64, (DEEPEST + 1, LONGEST * LONGEST)),
        ("worths", np.int64, (DEEPEST + 1, LONGEST * LONGEST)),
        ("from_column", np.int64, (LONGEST,)),
    ]
)


@helper
def _list_bites(search: Any, depth: int) -> int:
    """List each bite with its worth, the poison last, and return how many there are."""
    count = 0
    for col in range(LONGEST):
        search.from_column[col] = 0
    for row in range(LONGEST - 1, -1, -1):
        length = search.lengths[depth, row]
        for col in range(length - 1, -1, -1):
            search.from_column[col] += search.sums[row, length] - search.sums[row, col]
            search.bites[depth, count] = row * LONGEST + col
            search.worths[depth, count] = search.from_column[col]
            count += 1
    search.nodes += count
    return count


@helper
def _richest(search: Any, depth: int, count: int) -> int:
    best = 0
    for index in range(1, count):
        if search.worths[depth, index] > search.worths[depth, best]:
            best = index
    return best


@helper
def _bite(search: Any, depth: int, index: int) -> None:
    row, col = divmod(search.bites[depth, index], LONGEST)
    for other in range(LONGEST):
        length = search.lengths[depth, other]
        search.lengths[depth - 1, other] = length if other < row else min(length, col)


@kernel(numba.int64(numba.from_dtype(SEARCH)[::1], *[numba.int64] * 4, STOP_FLAG), _nrt=False)
def _search(searches: Any, depth: int, lead: int, alpha: int, beta: int, stop: StopFlag) -> int:
    search = searches[0]
    count = _list_bites(search, depth) - 1
    final = lead + search.worths[depth, count]
    best: int = final + (DECIDED if final > 0 else -DECIDED)
    if depth == 1 and count:
        return max(best, lead + search.worths[depth, _richest(search, depth, count)])
    # The first few turns, numbered below zero, each take the richest bite not yet tried.
    # The later turns go through the rest in the order of the list.
    for turn in range(-min(SORTED_BITES, count), count):
        if best >= beta or search.nodes > search.budget or is_stopped(stop):
            break
        index = _richest(search, depth, count) if turn < 0 else turn
        worth = search.worths[depth, index]
        if worth != TRIED:
            search.worths[depth, index] = TRIED
            _bite(search, depth, index)
            theirs = _search(searches, depth - 1, -lead - worth, -beta, -max(alpha, best), stop)
            best = max(best, -theirs)
    return best


class Lookahead:
    def __init__(self, scoring: Scoring, budget: int, control: Control) -> None:
        self._searches = np.zeros(1, SEARCH)
        self._search = self._searches[0]
        self._search["budget"] = budget
        self._search["sums"][: len(scoring.sums), : len(scoring.sums[0])] = scoring.sums
        self._stop = stop_flag(control)

    @property
    def nodes(self) -> int:
        return int(self._search["nodes"])

    def foresee(self, state: State, depth: int, bound: int) -> int | None:
        if depth == 0:
            return state.lead
        self._search["lengths"][depth] = state.shape + (0,) * (LONGEST - len(state.shape))
        # Most bites are refuted, and it is quicker to ask only whether this one is.
        lead = _search(self._searches, depth, state.lead, bound - 1, bound, self._stop)
        if lead < bound:
            lead = _search(self._searches, depth, state.lead, TRIED, lead + 1, self._stop)
        return None if self.nodes > self._search["budget"] or self._stop[0] else lead
