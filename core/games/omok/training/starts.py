"""Where self-play games begin: from scattered stones, after an opening rule, or in the middle game.

Each kind is drawn again and again until the engine finds that it leaves both sides a chance.
"""

from collections.abc import Callable
from random import Random

from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.setup import cell_of, point_of
from core.games.omok.opening_rules import OPENING_RULES, Duty, OpeningStep
from core.games.omok.rules import Omok
from core.model.grid import Point

TABLE_ENTRIES = 1 << 15
_SCATTERED_STONES = range(2, 10)
_JUDGING_NODES, _FAIR_SCORE = (10, 300), 220
_TRIES = 200
_OPENING_CHOICES, _BRANCHES = 40, 8

Start = Callable[[Searcher, Random], None]
"""Puts some stones on the searcher's empty board."""


def scattered(searcher: Searcher, rng: Random) -> None:
    """A few stones in a patch somewhere on the board."""
    size = searcher.size
    row, col, spread = rng.randint(2, size - 1), rng.randint(2, size - 1), rng.randint(2, 5)
    patch = [
        cell_of(Point(r, c), size)
        for r in range(max(1, row - spread), min(size, row + spread) + 1)
        for c in range(max(1, col - spread), min(size, col + spread) + 1)
    ]
    searcher.go_to(rng.sample(patch, rng.choice(_SCATTERED_STONES)))


def by_opening_rule(searcher: Searcher, rng: Random) -> None:
    """The stones of an opening rule that goes with this board, natural ones more often than not."""
    size, is_renju = searcher.size, (searcher.size, searcher.rule) == (15, "renju")
    rule = rng.choice([each for each in OPENING_RULES.values() if each.is_renju == is_renju])
    rules, steps = Omok(size), list(rule.start.steps)
    while steps:
        step = steps.pop(0)
        if step.detour and rng.random() < 0.5:
            steps = list(step.detour)
        if step.duty not in (Duty.PLACE, Duty.KEEP):
            continue
        liked = searcher.liked_moves(_OPENING_CHOICES) if searcher.cells else []
        natural = [cell for cell in liked if step.allows(point_of(cell, size), rules.center)]
        if natural:
            searcher.play(natural[int(rng.triangular(0, len(natural), 0))])
        else:
            searcher.play(_any_allowed(searcher, step, rules, rng))


def _any_allowed(searcher: Searcher, step: OpeningStep, rules: Omok, rng: Random) -> int:
    allowed = (cell_of(at, rules.size) for at in rules.points() if step.allows(at, rules.center))
    return rng.choice([cell for cell in allowed if cell not in searcher.cells])


def branching_from(game: list[int], searcher: Searcher, rng: Random) -> None:
    """The middle of an earlier game, and then any of the natural moves."""
    searcher.go_to(game[: rng.randint(len(game) // 4, len(game) * 3 // 4)])
    if not searcher.is_forced() and (liked := searcher.liked_moves(_BRANCHES)):
        searcher.play_with_blocks(rng.choice(liked))


def fair_start(searcher: Searcher, rng: Random, start: Start) -> list[int]:
    """A young network may find nothing fair, and then gets the last position that was drawn."""
    searcher.forget(TABLE_ENTRIES)
    for _ in range(_TRIES):
        searcher.go_to([])
        start(searcher, rng)
        if not searcher.is_forced() and all(
            abs(searcher.deepen(nodes).score) < _FAIR_SCORE for nodes in _JUDGING_NODES
        ):
            break
    return list(searcher.cells)
