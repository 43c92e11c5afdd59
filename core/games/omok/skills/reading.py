"""Exact reading of fours under any rule set, at any length, and without the engine."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple, Self

from core.games.omok.geometry import DIRECTIONS, FIVE
from core.games.omok.puzzles.forced_wins import OutOfWork, bit_of, point_of, points_in, union
from core.games.omok.rules import Board
from core.games.omok.shapes import RULE_SETS, Shapes, Stone
from core.model.grid import Point

Line = tuple[Point, ...]
"""The winner's moves and the forced replies, up to a five or to a four that may not be blocked."""

_ANY_LENGTH = 200


class Lines(NamedTuple):
    """A board with its stones as bit sets, whose rows have a spare bit that no line can cross."""

    board: Board
    own: int
    theirs: int

    @classmethod
    def of(cls, board: Board) -> Self:
        width, colors = board.rules.size + 1, (board.color, board.color.other)
        own, theirs = (union(bit_of(at, width) for at in board.stones_of(it)) for it in colors)
        return cls(board, own, theirs)

    def play(self, point: Point) -> "Lines":
        own = self.own | bit_of(point, self.board.rules.size + 1)
        return Lines(self.board.play(point), self.theirs, own)

    def fives(self, color: Stone) -> list[Point]:
        """A full row of five may be part of an overline, so the rules have the last word."""
        gaps = self.gaps(color, 1)
        return gaps and list(filter(self.board.shapes(color).five, gaps))

    def gaps(self, color: Stone, count: int) -> list[Point]:
        """The empty points of each row of five that `color` holds but for one of them, or two."""
        size, stones = self.board.rules.size, self.own if color is self.board.color else self.theirs
        empty, found = _all_points(size) & ~(self.own | self.theirs), 0
        for step in (1, size, size + 1, size + 2):
            shifts = range(0, FIVE * step, step)
            none, one, two = -1, 0, 0  # Where the rows begin that have so many gaps so far.
            for shift in shifts:
                held, gap = stones >> shift, empty >> shift
                none, one, two = none & held, one & held | none & gap, two & held | one & gap
            if starts := one if count == 1 else two:
                found |= union(starts << shift for shift in shifts)
        return [point_of(bit, size + 1) for bit in points_in(found & empty)]


@cache
def _all_points(size: int) -> int:
    return union(bit_of(Point(*at), size + 1) for at in product(range(1, size + 1), repeat=2))


class FoursReader:
    """Raises OutOfWork once it has tried `steps` fours, which is the same on every machine."""

    def __init__(self, steps: int | None) -> None:
        self._steps = steps
        self._failed: dict[tuple[int, int], int] = {}
        """The most moves within which each position is known to have no win."""

    def win(self, lines: Lines, moves: int = _ANY_LENGTH) -> Line:
        """A win by continuous fours for the player to move, or nothing."""
        if fives := lines.fives(lines.board.color):
            return (fives[0],)
        if moves > self._failed.get(key := (lines.own, lines.theirs), 1):
            for four, blocked in self._fours(lines):
                if blocked is None:
                    return (four,)
                if rest := self.win(blocked, moves - 1):
                    return (four, blocked.board.placed[-1], *rest)
            self._failed[key] = moves
        return ()

    def quickest_win(self, lines: Lines, most: int) -> Line:
        return next(filter(None, (self.win(lines, moves) for moves in range(2, most + 1))), ())

    def winning_fours(self, lines: Lines) -> list[Point]:
        """For a player who has no five to make."""
        return [four for four, blocked in self._fours(lines) if not blocked or self.win(blocked)]

    def all_lose(self, lines: Lines, but: Collection[Point] = ()) -> bool:
        """Whether each other move allows five or an open four, at once or after more fours."""
        board, other = lines.board, lines.board.color.other
        if len(blocks := lines.fives(other)) > 1:
            return True
        fours, shapes = dict(self._fours(lines)), board.shapes(other)
        threes = product(lines.gaps(other, 2), DIRECTIONS)
        openings = [each for each in threes if shapes.opens_four(*each)]
        for point in blocks or board.rules.points():
            if point not in fours and board.allows(point):
                stones = {**board.stones, point: board.color}
                shapes = Shapes(stones, board.rules.size, other, RULE_SETS[board.rules.rule][other])
                if not any(at != point and shapes.opens_four(at, way) for at, way in openings):
                    return False
        others = (blocked for four, blocked in fours.items() if four not in but)
        return all(blocked and self.all_lose(blocked) for blocked in others)

    def _fours(self, lines: Lines) -> Iterator[tuple[Point, Lines | None]]:
        """Each four that leaves the opponent no five, with the position once it is blocked.

        That is None if the block is forbidden.
        """
        board = lines.board
        blocks = lines.fives(board.color.other)
        for four in lines.gaps(board.color, 2):
            if blocks not in ([], [four]) or not board.allows(four):
                continue
            if self._steps is not None:
                self._steps -= 1
                if self._steps < 0:
                    raise OutOfWork
            made = lines.play(four)
            if ends := made.fives(board.color):
                reply = next(filter(made.board.allows, ends), None)
                yield four, reply and made.play(reply)
