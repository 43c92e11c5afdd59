"""Exact answers to "can the player to move make five within N moves?".

Under freestyle, `Prover` answers. It uses no evaluation, so no tuning of the engine changes what it
says. A player's *windows* are the rows of five that hold no enemy stone, each kept as a bit set of
the points it still lacks. Only windows that can be filled in time matter, and near the end of a
search there are few.

The defender passes first (a null move). If the attack fails even then, it fails. If it wins, its
proof comes with a *relevance zone*: the points where an extra enemy stone could spoil it. Only
those need trying.

Under the other rule sets, `BruteProofs` tries every reply.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import or_
from typing import NamedTuple, Protocol, Self

from core.games.omok.geometry import FIVE, all_fives
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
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


def after(board: Board, sides: Sides, point: int) -> tuple[Board, Sides]:
    turned = Sides(blocked(sides.theirs, point), played(sides.ours, point))
    return board.play(point_of(point, board.rules.size)), turned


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


class Proofs(Protocol):
    """Exact answers. Any of them may raise OutOfWork."""

    reach: int
    """The longest win that it settles in a moment."""

    def wins(self, board: Board, moves: int) -> bool:
        """Whether the player to move makes five within `moves`."""

    def winning_moves(self, board: Board, moves: int) -> Iterator[Point]:
        """Each move that does, the most forcing first."""

    def defenses(self, board: Board, attack: Point, left: int) -> Iterator[Point]:
        """Each reply to `attack` after which there is no five within `left` more moves."""


def proofs_for(board: Board, steps: int, control: Control) -> Proofs:
    if board.rules.rule == "freestyle":
        return FreestyleProofs(Prover(steps, control))
    return BruteProofs(steps, control)


def variation(proofs: Proofs, board: Board, moves: int) -> tuple[Point, ...]:
    """A win that needs all of `moves`, against a defense that holds out to the last."""
    line: list[Point] = []
    for left in reversed(range(moves)):
        line.append(attack := next(proofs.winning_moves(board, left + 1)))
        if left:
            line.append(reply := next(proofs.defenses(board, attack, left - 1)))
            board = board.play(attack).play(reply)
    return tuple(line)


def quickest_win(proofs: Proofs, board: Board) -> tuple[Point, ...]:
    """Its variation, or nothing if there is none within reach."""
    for moves in range(1, proofs.reach + 1):
        if proofs.wins(board, moves):
            return variation(proofs, board, moves)
    return ()


def empty_points(board: Board) -> int:
    size = board.rules.size
    return sum(bit_of(point, size) for point in board.rules.points() if point not in board.stones)


class FreestyleProofs:
    reach = 4

    def __init__(self, prover: Prover) -> None:
        self._prover = prover

    def wins(self, board: Board, moves: int) -> bool:
        return self._prover.wins(Sides.of(board), moves)

    def winning_moves(self, board: Board, moves: int) -> Iterator[Point]:
        sides = Sides.of(board)
        for point in urgent_first(empty_points(board), sides.ours):
            if self._prover.wins_with(sides, point, moves):
                yield point_of(point, board.rules.size)

    def defenses(self, board: Board, attack: Point, left: int) -> Iterator[Point]:
        sides, bit = Sides.of(board), bit_of(attack, board.rules.size)
        ours, theirs = played(sides.ours, bit), blocked(sides.theirs, bit)
        for reply in urgent_first(empty_points(board) ^ bit, ours):
            if not self._prover.wins(Sides(blocked(ours, reply), played(theirs, reply)), left):
                yield point_of(reply, board.rules.size)


class BruteProofs:
    """For any rule set. A far stone can lift a ban or make one, so it tries every reply."""

    reach = 3

    def __init__(self, steps: int, control: Control) -> None:
        self._steps = steps
        self._control = control

    def wins(self, board: Board, moves: int) -> bool:
        return self._attack(board, _sides(board, moves), moves)

    def winning_moves(self, board: Board, moves: int) -> Iterator[Point]:
        sides = _sides(board, moves)
        for point in _legal(board, empty_points(board), sides.ours):
            if self._wins_with(board, sides, point, moves):
                yield point_of(point, board.rules.size)

    def defenses(self, board: Board, attack: Point, left: int) -> Iterator[Point]:
        board, sides = after(board, _sides(board, left + 1), bit_of(attack, board.rules.size))
        size, urgent = board.rules.size, lacking(sides.theirs, 2)

        def naturalness(reply: int) -> tuple[bool, float]:
            """Blocks sort first and then nearby points, as a person would try them."""
            return not reply & urgent, math.dist(attack, point_of(reply, size))

        for reply in sorted(_legal(board, empty_points(board), sides.theirs), key=naturalness):
            if not self._attack(*after(board, sides, reply), left):
                yield point_of(reply, size)

    def _attack(self, board: Board, sides: Sides, moves: int) -> bool:
        if board.five or not moves:
            return False
        if _fives(board, sides.ours, board.color):
            return True
        if moves == 1 or not lacking(sides.ours, moves):
            return False
        tries = _fives(board, sides.theirs, board.color.other)
        tries = tries or (lacking(sides.ours, 2) if moves == 2 else empty_points(board))
        legal = _legal(board, tries, sides.ours)
        return any(self._wins_with(board, sides, point, moves) for point in legal)

    def _wins_with(self, board: Board, sides: Sides, point: int, moves: int) -> bool:
        self._steps -= 1
        if self._steps < 0 or self._control.stopped:
            raise OutOfWork
        board, sides = after(board, sides, point)
        if board.five:
            return True
        if moves == 1 or _fives(board, sides.ours, board.color):
            return False
        # Against a four only the block matters. If that is forbidden, no reply is left to try.
        replies = _fives(board, sides.theirs, board.color.other) or empty_points(board)
        legal = _legal(board, replies, sides.theirs)
        return all(self._attack(*after(board, sides, reply), moves - 1) for reply in legal)


def _sides(board: Board, moves: int) -> Sides:
    return Sides(*(within(windows, moves) for windows in Sides.of(board)))


def _legal(board: Board, points: int, urgent: Windows) -> Iterator[int]:
    size = board.rules.size
    return (point for point in urgent_first(points, urgent) if board.allows(point_of(point, size)))


def _fives(board: Board, windows: Windows, color: Stone) -> int:
    """A window that fills up may be part of an overline, so the rules have the last word."""
    if not (points := lacking(windows, 1)):
        return 0
    shapes = board.shapes(color)
    return sum(each for each in points_in(points) if shapes.five(point_of(each, board.rules.size)))
