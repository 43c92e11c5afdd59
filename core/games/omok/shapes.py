"""Fives, fours and threes on an Omok board, and the points that a rule set forbids.

This is the definition. The engine has a fast version of its own, tested against this one.
"""

from collections.abc import Mapping
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import NamedTuple

from core.games.omok.geometry import DIRECTIONS, FIVE, Direction, is_on_board, row_along
from core.model.grid import Point


class Stone(IntEnum):
    BLACK = 0
    WHITE = 1

    @property
    def other(self) -> "Stone":
        return Stone(1 - self)

    @property
    def label(self) -> str:
        return self.name.title()


class Ban(StrEnum):
    DOUBLE_THREE = "a double three"
    DOUBLE_FOUR = "a double four"
    OVERLINE = "six or more in a row"


class Restrictions(NamedTuple):
    """Whether six in a row wins for one color under a rule set, and what it may not make."""

    overline_wins: bool
    bans: frozenset[Ban] = frozenset()


_FREE = Restrictions(overline_wins=True)
_EXACT = Restrictions(overline_wins=False)
_KOREAN = Restrictions(overline_wins=False, bans=frozenset({Ban.DOUBLE_THREE}))
RULE_SETS: dict[str, tuple[Restrictions, Restrictions]] = {
    "freestyle": (_FREE, _FREE),
    "exact": (_EXACT, _EXACT),
    "korean": (_KOREAN, _KOREAN),
    "renju": (Restrictions(overline_wins=False, bans=frozenset(Ban)), _FREE),
}


class Shapes:
    """The shapes of one color. Each question is about a stone of that color on `point`."""

    def __init__(
        self, stones: Mapping[Point, Stone], size: int, color: Stone, rules: Restrictions
    ) -> None:
        self._own = {point for point, stone in stones.items() if stone == color}
        self._stones = stones
        self._size = size
        self._restrictions = rules

    def add(self, point: Point) -> None:
        """Follow a stone of this color that has been added to `stones`."""
        self._own.add(point)

    def five(self, point: Point) -> tuple[Point, ...]:
        """The winning row through `point`, or nothing."""
        for direction, near in _lines_through(point):
            if len(self._own & near) >= FIVE - 1 and self.wins(run := self.run(point, direction)):
                return run
        return ()

    def ban(self, point: Point) -> Ban | None:
        """Why the empty `point` is forbidden. A move that makes five never is."""
        bans = self._restrictions.bans
        if not bans:
            return None
        # Even a three needs two more stones close by on its line.
        lines = {d: n for d, near in _lines_through(point) if (n := len(self._own & near)) >= 2}
        # Two threes take four of them, and so does any shape that is forbidden on one line.
        if sum(lines.values()) < FIVE - 1 or self.five(point):
            return None
        crowded = [d for d, neighbors in lines.items() if neighbors >= 3]
        if Ban.OVERLINE in bans and any(len(self.run(point, d)) > FIVE for d in crowded):
            return Ban.OVERLINE
        self._own.add(point)
        try:
            if Ban.DOUBLE_FOUR in bans and sum(len(self._fours(point, d)) for d in crowded) > 1:
                return Ban.DOUBLE_FOUR
            if len(lines) > 1 and sum(self._is_three(point, d) for d in lines) > 1:
                return Ban.DOUBLE_THREE
            return None
        finally:
            self._own.remove(point)

    def wins(self, run: tuple[Point, ...]) -> bool:
        return len(run) == FIVE or (len(run) > FIVE and self._restrictions.overline_wins)

    def _is_empty(self, point: Point) -> bool:
        is_taken = point in self._stones or point in self._own
        return not is_taken and is_on_board(point, self._size)

    def run(self, point: Point, direction: Direction) -> tuple[Point, ...]:
        """The unbroken row through `point`, in order."""
        (row, col), (down, across) = point, direction
        first = last = 0
        while (row + down * (first - 1), col + across * (first - 1)) in self._own:
            first -= 1
        while (row + down * (last + 1), col + across * (last + 1)) in self._own:
            last += 1
        if first == last:
            return (point,)
        return row_along(point, direction, first, last)

    def gaps(self, point: Point, direction: Direction) -> list[Point]:
        """The empty points at the two ends of the row through `point`."""
        run = self.run(point, direction)
        ends = row_along(run[0], direction, -1, len(run))
        return [end for end in (ends[0], ends[-1]) if self._is_empty(end)]

    def _fours(self, point: Point, direction: Direction) -> set[frozenset[Point]]:
        """The sets of four stones on this line that one more makes five. An open four is one."""
        rows = ((gap, self.run(gap, direction)) for gap in self.gaps(point, direction))
        return {frozenset(run) - {gap} for gap, run in rows if self.wins(run)}

    def _is_three(self, point: Point, direction: Direction) -> bool:
        return any(self.opens_four(gap, direction) for gap in self.gaps(point, direction))

    def opens_four(self, point: Point, direction: Direction) -> bool:
        """Whether the empty `point` is an allowed move, short of a five, to an open four."""
        if len(self.run(point, direction)) != FIVE - 1:
            return False
        self._own.add(point)
        ends = [self.wins(self.run(gap, direction)) for gap in self.gaps(point, direction)]
        self._own.remove(point)
        return ends == [True, True] and not self.five(point) and self.ban(point) is None


@lru_cache(maxsize=512)
def _lines_through(point: Point) -> tuple[tuple[Direction, frozenset[Point]], ...]:
    """In each direction, the points that could share a five with `point`."""
    return tuple((d, frozenset(row_along(point, d, 1 - FIVE, FIVE - 1))) for d in DIRECTIONS)
