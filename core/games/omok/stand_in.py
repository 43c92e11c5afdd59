"""Omok by eye, in plain Python: the engine's stand-in while it compiles, and its first two levels.

A point is worth the rows of five that it could still be part of, for either color, and much more
for each stone already in them. A beginner does the same, but doesn't look along every line.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from core.games.omok.rules import Board, Choice
from core.games.omok.shapes import DIRECTIONS, FIVE, Direction, Stone
from core.model.grid import Point
from core.workers.thinking import Control, Decision, Limit

# By the stones already in a row of five. Fives are looked for separately.
_OWN_WORTH = (1, 6, 40, 280, 0)
_THEIR_WORTH = (1, 5, 30, 260, 0)
_OPEN_FOUR_WORTH = 5000
_NEARBY = 2


class Eye(NamedTuple):
    straight_lapse: float
    """The chance, on each move, of not looking along the rows; and likewise the columns."""
    diagonal_lapse: float
    whim: float
    """The share by which it may misjudge a point."""


_EYES = {1: Eye(0.35, 0.6, 0.5), 2: Eye(0.08, 0.2, 0.3)}
_KEEN = Eye(0, 0, 0.1)
_LAPSE_ON_A_FOUR = 0.3
"""A four is harder to overlook than a three."""


def think(position: Board, limit: Limit, seed: int, control: Control) -> Decision:
    rng = Random(f"{seed} {len(position.placed)}")
    if position.choices:
        return Decision(Choice.WHITE)  # White moves next, and has a stone less to answer for.
    if position.black_seat is None:
        return Decision(str(rng.choice(scattered_points(position))))
    return Decision(str(pick(position, rng, limit.level)))


def pick(board: Board, rng: Random, level: int) -> Point:
    """An allowed point. It always takes a five, and from level 3 up always blocks one."""
    eye = _EYES.get(level, _KEEN)
    alertness = {direction: _alertness(eye, direction, rng) for direction in DIRECTIONS}
    points = _points_nearby(board)
    own, theirs = board.shapes(board.color), board.shapes(board.color.other)
    if win := next(filter(own.five, points), None):
        return win
    for point in points:
        row = theirs.five(point)
        if row and alertness[_direction_of(row)] >= _LAPSE_ON_A_FOUR and board.allows(point):
            return point
    watched = [direction for direction in DIRECTIONS if alertness[direction] >= 1]
    worth = {p: _worth(board, p, watched) * (1 + eye.whim * rng.uniform(-1, 1)) for p in points}
    ranked = sorted(points, key=worth.__getitem__, reverse=True)
    return next(filter(board.allows, ranked + board.rules.points()))


def _alertness(eye: Eye, direction: Direction, rng: Random) -> float:
    """On this turn. Below 1, the other side's stones in that direction go unnoticed."""
    lapse = eye.diagonal_lapse if all(direction) else eye.straight_lapse
    roll = rng.random()
    return roll / lapse if lapse else 1 + roll


def scattered_points(board: Board) -> list[Point]:
    """Where Swap2's opening stones go: close enough to matter to each other."""
    anchor = board.placed[0] if board.placed else board.rules.center
    near = [point for point in board.rules.points() if _apart(point, anchor) <= FIVE - 1]
    return [point for point in near if board.allows(point) and not _makes_three(board, point)]


def _makes_three(board: Board, point: Point) -> bool:
    rows = (row for direction in DIRECTIONS for row in _rows_through(board, point, direction))
    return any(row.count(board.color) >= 2 for row in rows)


def _apart(point: Point, other: Point) -> int:
    return max(abs(point.row - other.row), abs(point.col - other.col))


def _direction_of(row: tuple[Point, ...]) -> Direction:
    return row[1].row - row[0].row, row[1].col - row[0].col


def _points_nearby(board: Board) -> list[Point]:
    span, side = range(-_NEARBY, _NEARBY + 1), range(1, board.rules.size + 1)
    near = {
        Point(p.row + down, p.col + across)
        for p in board.placed
        for down in span
        for across in span
    }
    points = sorted(p for p in near - board.stones.keys() if p.row in side and p.col in side)
    return points or [board.rules.center]


def _rows_through(board: Board, point: Point, direction: Direction) -> Iterator[list[Stone | None]]:
    side = range(1, board.rules.size + 1)
    cells = (
        Point(point.row + direction[0] * n, point.col + direction[1] * n)
        for n in range(1 - FIVE, FIVE)
    )
    line = [board.stones.get(cell) for cell in cells if cell.row in side and cell.col in side]
    return (line[start : start + FIVE] for start in range(len(line) - FIVE + 1))


def _worth(board: Board, point: Point, watched: list[Direction]) -> float:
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
            if not own and direction in watched:
                total += _THEIR_WORTH[theirs]
                if theirs == 3:
                    their_fours += 1
        if own_fours > 1:
            total += 4 * _OPEN_FOUR_WORTH
        if their_fours > 1:
            total += _OPEN_FOUR_WORTH
    return total
