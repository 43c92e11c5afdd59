"""An exact answer to "can the player to move make five within N moves?", for freestyle.

It uses no evaluation, so no tuning of the engine changes what it says. A player's *windows* are
the rows of five that hold no enemy stone, each kept as a bit set of the points it still lacks. Only
windows that can be filled in time matter, and near the end of a search there are few.

The defender passes first (a null move). If the attack fails even then, it fails. If it wins, its
proof comes with a *relevance zone*: the points where an extra enemy stone could spoil it. Only
those need trying.
"""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import or_
from typing import NamedTuple, Self

from core.games.omok.geometry import FIVE, all_fives
from core.games.omok.rules import Board
from core.model.grid import Point
from core.workers.thinking import Control

Windows = set[int]
Zones = list[int]
"""After k passes a proof needs k zones: for one extra stone, for two, and so on."""


class OutOfWork(Exception):
    """The search was stopped, or needed more steps than it was given."""


class Sides(NamedTuple):
    """The windows of the attacker and of the defender."""

    ours: Windows
    theirs: Windows

    @classmethod
    def of(cls, board: Board) -> Self:
        size, turn = board.rules.size, board.color
        own, other = (
            union(bit_of(point, size) for point in board.stones_of(color))
            for color in (turn, turn.other)
        )
        return cls(
            {row & ~own for row in _rows(size) if not row & other},
            {row & ~other for row in _rows(size) if not row & own},
        )


class Prover:
    """Counts its steps, so that it gives up at the same point on every machine."""

    def __init__(self, steps: int, control: Control, vcf_only: bool = False) -> None:
        self.steps = steps
        self._vcf_only = vcf_only
        self._control = control
        self._failed: set[tuple[frozenset[int], frozenset[int], int]] = set()

    def wins(self, sides: Sides, moves: int) -> bool:
        """Whether the attacker, to move, makes five within `moves`."""
        ours, theirs = within(sides.ours, moves), within(sides.theirs, moves - 1)
        return self._attack(ours, theirs, moves, 0) is not None

    def wins_with(self, sides: Sides, point: int, moves: int) -> bool:
        """The same, when the first of the moves is on `point`."""
        if point in sides.ours:
            return True
        ours, theirs = played(sides.ours, point, moves - 1), blocked(sides.theirs, point, moves - 1)
        return self._defend(ours, theirs, moves - 1, 0) is not None

    def _attack(self, ours: Windows, theirs: Windows, moves: int, passes: int) -> Zones | None:
        self.steps -= 1
        if self.steps < 0 or self._control.stopped:
            raise OutOfWork
        if fives := lacking(ours, 1):
            return [fives & -fives] * passes
        if moves < 2:
            return None
        key = frozenset(ours), frozenset(theirs), moves
        if key in self._failed:
            return None
        left, attacks = moves - 1, _attacks(ours, theirs, moves)
        if self._vcf_only:
            attacks &= lacking(ours, 2)
        for point in urgent_first(attacks, ours):
            after = played(ours, point, left), blocked(theirs, point, left + passes)
            if (zones := self._defend(*after, left, passes)) is not None:
                return [zone | point for zone in zones]
        if moves > 3:
            self._failed.add(key)
        return None

    def _defend(self, ours: Windows, theirs: Windows, moves: int, passes: int) -> Zones | None:
        """The defender moves, and then the attacker has `moves` left."""
        if lacking(theirs, 1) or (forks(theirs) and not lacking(ours, 1)):
            return None
        unanswered = self._attack(ours, theirs, moves, passes + 1)
        if unanswered is None:
            return None
        replies, *zones = unanswered
        for point in urgent_first(replies, ours):
            after = blocked(ours, point, moves), played(theirs, point, moves - 1 + passes)
            answered = self._attack(*after, moves, passes)
            if answered is None:
                return None
            zones = list(map(or_, zones, answered))
        # With enough extra stones, the defender would make five here.
        return [zone | lacking(theirs, 1 + extra) for extra, zone in enumerate(zones, 1)]


def _attacks(ours: Windows, theirs: Windows, moves: int) -> int:
    """Every move that could be the only way to win. A point in no window is just a pass."""
    if must_block := lacking(theirs, 1):
        return must_block
    if moves == 2:
        return forks(ours)
    if forks(theirs):
        return lacking(ours, 2) | lacking(theirs, 2)
    return union(ours) | lacking(theirs, moves - 1)


def urgent_first(points: int, windows: Windows) -> Iterator[int]:
    if points.bit_count() > 1:
        for urgent in (
            lacking(windows, 1),
            forks(windows),
            lacking(windows, 2),
            lacking(windows, 3),
        ):
            yield from points_in(points & urgent)
            points &= ~urgent
    yield from points_in(points)


def lacking(windows: Windows, most: int) -> int:
    """The points of the windows that lack at most `most` stones."""
    points = 0
    for window in windows:
        if window.bit_count() <= most:
            points |= window
    return points


def forks(windows: Windows) -> int:
    """The points that make an open four or two fours."""
    once = twice = 0
    for window in windows:
        if window.bit_count() == 2:
            twice |= once & window
            once |= window
    return twice


def played(windows: Windows, point: int, most: int = FIVE) -> Windows:
    others = ~point
    return {rest for window in windows if (rest := window & others).bit_count() <= most}


def blocked(windows: Windows, point: int, most: int = FIVE) -> Windows:
    return {window for window in windows if not window & point and window.bit_count() <= most}


def within(windows: Windows, moves: int) -> Windows:
    return blocked(windows, 0, moves)


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def points_in(points: int) -> Iterator[int]:
    while points:
        yield (lowest := points & -points)
        points ^= lowest


def bit_of(point: Point, size: int) -> int:
    return 1 << ((point.row - 1) * size + point.col - 1)


def point_of(bit: int, size: int) -> Point:
    row, col = divmod(bit.bit_length() - 1, size)
    return Point(row + 1, col + 1)


@cache
def _rows(size: int) -> tuple[int, ...]:
    return tuple(union(bit_of(point, size) for point in row) for row in all_fives(size))
