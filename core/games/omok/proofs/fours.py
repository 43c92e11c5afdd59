"""Wins by continuous fours, and the moves that parry them. Importing it loads the engine."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import DECIDED, NOWHERE
from core.games.omok.engine.searcher import Result, Searcher
from core.games.omok.engine.setup import cell_of
from core.games.omok.engine.threats import keep_parries, vcf
from core.games.omok.rules import Omok

_NODES = 2000


@contextmanager
def fours_only(searcher: Searcher, bar: int = DECIDED) -> Iterator[None]:
    """Meanwhile a VCF is nothing but fours, and has to score above `bar`."""
    s = searcher.state
    s["fours_only"], s["vcf_bar"] = True, bar
    try:
        yield
    finally:
        s["fours_only"], s["vcf_bar"] = False, DECIDED


def quickest_vcf(searcher: Searcher) -> Result | None:
    """For the player to move."""
    found = None
    while True:
        with fours_only(searcher, found.score if found else DECIDED):
            score = vcf(searcher.state, NOWHERE, searcher.nodes + _NODES)
        if not score:
            return found
        found = Result(searcher.best_cell(), score, 0)


def threatened_vcf(searcher: Searcher) -> Result | None:
    """The opponent's, if the player to move passed."""
    searcher.play(NOWHERE)
    threat = quickest_vcf(searcher)
    searcher.undo()
    return threat


def parries(searcher: Searcher, threat: Result | None = None) -> list[int]:
    """The allowed moves that aren't seen to lose to fours: at all, or as quickly as `threat`."""
    cells = _cells(searcher.size).copy()
    with fours_only(searcher, threat.score - 1 if threat else DECIDED):
        kept = keep_parries(searcher.state, cells, _NODES)
    return list(map(int, cells[:kept]))


@cache
def _cells(size: int) -> NDArray[np.int64]:
    return np.array([cell_of(point, size) for point in Omok(size).points()], np.int64)
