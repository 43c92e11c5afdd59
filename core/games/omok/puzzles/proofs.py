"""Who makes five within so many moves, on a real board, under freestyle or Renju."""

import math
from collections.abc import Iterator
from typing import Protocol

from core.games.omok.puzzles.forced_wins import (
    OutOfWork,
    Prover,
    Sides,
    Windows,
    bit_of,
    blocked,
    lacking,
    played,
    point_of,
    points_in,
    urgent_first,
    within,
)
from core.games.omok.puzzles.sparring import after
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.model.grid import Point
from core.workers.thinking import Control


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
