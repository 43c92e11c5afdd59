"""What a move does on the board: the facts that hints and verdicts are made of."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from core.games.omok.geometry import DIRECTIONS, Direction, distance, fives_through
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.games.omok.threats import Threat, made_by, threats
from core.model.grid import Point

Stones = tuple[Point, ...]


class Fork(NamedTuple):
    """A point where one stone makes two or more threats."""

    point: Point
    threats: tuple[Threat, ...]


@dataclass(frozen=True)
class Effects:
    board: Board
    """Before the move."""
    point: Point
    five: Stones
    made: tuple[Threat, ...]
    stopped: tuple[Threat, ...]
    """The other side's threats that are gone afterwards."""
    left: tuple[Threat, ...]
    """The other side's threats that are still there, as they were before."""
    forestalled: Fork | None
    """A fork that the stone takes from the other side. None if that side already has a threat."""
    prepared: Fork | None
    """A fork that the stone sets up. None if it makes a threat at once, or leaves one standing."""
    joins: tuple[Stones, ...]
    """Own stones that share a still open row of five with the point: by direction, most first."""
    hinders: tuple[Stones, ...]
    """The same for the other side's stones."""

    @classmethod
    def of(cls, board: Board, point: Point) -> Self:
        after, enemy = board.play(point), board.color.other
        dangers = [threat for threat in threats(board) if threat.color is enemy]
        later = threats(after)
        left = [old for old in dangers if any(_lives_on(old, new) for new in later)]
        made = () if after.five else made_by(board, point)
        return cls(
            board,
            point,
            after.five,
            made,
            tuple(threat for threat in dangers if threat not in left),
            tuple(left),
            None if dangers else _fork_near(point, enemy, present=board, absent=after),
            None if made or left else _fork_near(point, board.color, present=after, absent=board),
            _in_line(board, point, board.color),
            _in_line(board, point, enemy),
        )

    @property
    def enemy(self) -> str:
        return self.board.color.other.label

    @property
    def barred_block(self) -> Point | None:
        """The one point that would stop this stone's four, if it is forbidden to the other side."""
        fives = {gap for threat in self.made if threat.is_four for gap in threat.gaps}
        if len(fives) != 1:
            return None
        (block,) = fives
        return None if self.board.play(self.point).allows(block) else block

    @property
    def ignored(self) -> Threat | None:
        """A three or four that the stone neither answers nor outruns, though a block was there."""
        if self.five or not self.left or any(t.is_four for t in self.stopped):
            return None
        danger = self.left[0]
        if not danger.is_four and (self.stopped or any(t.is_four for t in self.made)):
            return None
        if danger.kind == "open four" or self.point in danger.gaps:
            return None
        return danger if any(map(self.board.allows, danger.gaps)) else None

    @property
    def is_forced(self) -> bool:
        """Whether every other move loses at once."""
        own_fours = [t for t in threats(self.board) if t.color is self.board.color and t.is_four]
        fives = {gap for t in (*self.stopped, *self.left) if t.is_four for gap in t.gaps}
        return fives == {self.point} and not own_fours


def _lives_on(old: Threat, new: Threat) -> bool:
    return old.is_four == new.is_four and old.overlaps(new)


def _fork_near(point: Point, color: Stone, present: Board, absent: Board) -> Fork | None:
    """A fork in line with `point` that `color` has on one board and not on the other."""
    size = present.rules.size
    rows = (row for direction in DIRECTIONS for row in fives_through(point, direction, size))
    empty = {each for row in rows for each in row} - present.stones.keys()
    for fork in sorted(empty, key=lambda each: (each != point, each)):
        made = _double_threat(present, fork, color)
        if made and (fork == point or not _double_threat(absent, fork, color)):
            return Fork(fork, made)
    return None


def _double_threat(board: Board, point: Point, color: Stone) -> tuple[Threat, ...]:
    made = made_by(board, point, color)
    return made if len(made) > 1 and not board.shapes(color).ban(point) else ()


def _in_line(board: Board, point: Point, color: Stone) -> tuple[Stones, ...]:
    def fullest(direction: Direction) -> Stones:
        rows = fives_through(point, direction, board.rules.size)
        held = (tuple(p for p in row if p in board.stones) for row in rows)
        unblocked = (row for row in held if all(board.stones[p] is color for p in row))
        return max(unblocked, key=len, default=())

    def weight(stones: Stones) -> tuple[int, int]:
        return -len(stones), min(distance(point, stone) for stone in stones)

    return tuple(sorted(filter(None, map(fullest, DIRECTIONS)), key=weight))
