"""Omok by eye, in plain Python: the engine's stand-in while it compiles, and its first two levels.

A point is worth the rows of five that it could still be part of, for either color, and much more
for each stone already in them. A beginner does the same, but doesn't look along every line,
and takes a broken three for a pair and a stray stone.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from random import Random
from typing import NamedTuple

from core.games.omok import opening_play
from core.games.omok.geometry import (
    DIRECTIONS,
    Direction,
    fives_through,
    is_on_board,
)
from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import Stone
from core.model.grid import Point
from core.workers.thinking import Control, Decision, Limit

# By the stones already in a row of five. Fives are looked for separately.
_OWN_WORTH = (1, 6, 40, 280, 0)
_THEIR_WORTH = (1, 5, 30, 260, 0)
_OPEN_FOUR_WORTH = 5000
_NEARBY = 2
# For judging an opening: a row of five by its stones, for the color to move and for the other.
_MOVERS_ROW = (0, 8, 60, 400, 0, 0)
_WAITERS_ROW = (0, 8, 45, 130, 0, 0)
_TEMPO = 150


class Lapses(NamedTuple):
    """How a level goes wrong."""

    straight: float
    """The chance, on each move, of not looking along the rows; and likewise the columns."""
    diagonal: float
    gap: float
    """The chance of not seeing that stones with a gap between them belong together."""
    noise: float
    """The share by which it may misjudge a point."""


_LAPSES = {1: Lapses(0.3, 0.6, 0.75, 0.6), 2: Lapses(0.05, 0.15, 0.35, 0.3)}
_NO_LAPSES = Lapses(0, 0, 0, 0.1)


class Noticed(NamedTuple):
    """What it notices of the other side's stones on one move."""

    directions: list[Direction]
    sees_gaps: bool


def think(position: Board, limit: Limit, seed: int, control: Control) -> Decision:
    rng = Random(f"{seed} {len(position.placed)}")
    if position.stage:
        return opening_play.decide(position, _Eye(position.rules), 0, rng)
    return Decision(str(pick(position, rng, limit.level)))


def pick(board: Board, rng: Random, level: int) -> Point:
    """An allowed point. It always takes a five, and always blocks one."""
    lapses, points = _LAPSES.get(level, _NO_LAPSES), _points_nearby(board)
    for color in (board.color, board.color.other):
        fives = filter(board.shapes(color).five, points)
        if urgent := next(filter(board.allows, fives), None):
            return urgent
    noticed = _noticed(lapses, rng)
    worth = {p: _worth(board, p, noticed) * (1 + lapses.noise * rng.uniform(-1, 1)) for p in points}
    ranked = sorted(points, key=worth.__getitem__, reverse=True)
    return next(filter(board.allows, ranked + board.rules.points()))


def _noticed(lapses: Lapses, rng: Random) -> Noticed:
    chances = {d: lapses.diagonal if all(d) else lapses.straight for d in DIRECTIONS}
    directions = [direction for direction, chance in chances.items() if rng.random() >= chance]
    return Noticed(directions, sees_gaps=rng.random() >= lapses.gap)


class _Eye:
    """An `opening_play.Appraiser` that counts each color's open rows of five."""

    stopped = False

    def __init__(self, rules: Omok) -> None:
        self._rules = rules

    def score(self, stones: tuple[Point, ...], nodes: int) -> int:
        mover, size = len(stones) % 2, self._rules.size
        own, theirs = (
            Counter(row for point in stones[color::2] for row in _rows_at(point, size))
            for color in (mover, 1 - mover)
        )
        return (
            _TEMPO
            + sum(_MOVERS_ROW[count] for row, count in own.items() if row not in theirs)
            - sum(_WAITERS_ROW[count] for row, count in theirs.items() if row not in own)
        )

    def liked(self, stones: tuple[Point, ...]) -> list[Point]:
        nearby = _points_nearby(Board(self._rules, stones))
        return sorted(nearby, key=lambda point: self.score((*stones, point), 0))


@cache
def _rows_at(point: Point, size: int) -> list[tuple[Point, ...]]:
    """The rows of five through a point, each by its first two points."""
    return [row[:2] for direction in DIRECTIONS for row in fives_through(point, direction, size)]


def _points_nearby(board: Board) -> list[Point]:
    span, size = range(-_NEARBY, _NEARBY + 1), board.rules.size
    near = {
        Point(p.row + down, p.col + across)
        for p in board.placed
        for down in span
        for across in span
    }
    points = sorted(p for p in near - board.stones.keys() if is_on_board(p, size))
    return points or [board.rules.center]


def _rows_through(board: Board, point: Point, direction: Direction) -> Iterator[list[Stone | None]]:
    for row in fives_through(point, direction, board.rules.size):
        yield list(map(board.stones.get, row))


def _worth(board: Board, point: Point, noticed: Noticed) -> float:
    mine, others = board.color, board.color.other
    total = 0.0
    for direction in DIRECTIONS:
        own_fours = their_fours = 0
        for row in _rows_through(board, point, direction):
            own, theirs = row.count(mine), row.count(others)
            if not theirs:
                total += _OWN_WORTH[own]
                if own == 3:
                    own_fours += 1
            if not own and direction in noticed.directions:
                if not noticed.sees_gaps:
                    theirs = _longest_run(row, others)
                total += _THEIR_WORTH[theirs]
                if theirs == 3:
                    their_fours += 1
        if own_fours > 1:
            total += 4 * _OPEN_FOUR_WORTH
        if their_fours > 1:
            total += _OPEN_FOUR_WORTH
    return total


def _longest_run(row: list[Stone | None], color: Stone) -> int:
    return max((len(list(run)) for stone, run in groupby(row) if stone is color), default=0)
