"""The daily puzzle: a forced win that turned up in a game, proved against every defense.

A date seeds the games, and nothing here uses the engine, a clock or an evaluation,
so the puzzle is the same for everyone.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import count, islice
from random import Random
from typing import NamedTuple

from core.games.omok.coach.wording import fitting, kinds
from core.games.omok.puzzles.forced_wins import (
    OutOfWork,
    Prover,
    Sides,
    bit_of,
    blocked,
    forks,
    lacking,
    played,
    point_of,
    points_in,
    urgent_first,
)
from core.games.omok.puzzles.sparring import Position, after, sparring
from core.games.omok.rules import Board
from core.games.omok.threats import made_by
from core.learning.coaching import Puzzle
from core.model.grid import Point
from core.model.match import Match
from core.workers.thinking import Control, Progress

_FEWEST_STONES = 12
_STEPS_TO_SPOT, _STEPS_TO_PROVE = 300, 30_000


class Day(NamedTuple):
    moves: int
    vcf: bool
    """Whether continuous fours win. If not it is a VCT: a three has several answers to read."""
    most_solutions: int
    decoys: int
    """The fewest fours that must be on offer and not be solutions."""
    under_threat: bool = False
    """Whether the other side must threaten an open four. That also keeps a long proof small."""


WEEK = (
    Day(2, vcf=True, most_solutions=1, decoys=1),
    Day(3, vcf=True, most_solutions=1, decoys=2),
    Day(3, vcf=False, most_solutions=1, decoys=2),
    Day(4, vcf=True, most_solutions=2, decoys=3),
    Day(4, vcf=False, most_solutions=3, decoys=1),
    Day(5, vcf=True, most_solutions=5, decoys=1, under_threat=True),
    Day(5, vcf=True, most_solutions=4, decoys=4, under_threat=True),
)


def daily(date: date, control: Control) -> Puzzle:
    """Raises OutOfWork if it is stopped."""
    day, rng = WEEK[date.weekday()], Random(date.toordinal())
    for game in count(1):
        control.report(Progress(f"game {game}"))
        positions = islice(sparring(rng), _FEWEST_STONES - 1, None)
        for board, sides in _rash_threes(positions, day) if day.under_threat else positions:
            if control.stopped:
                raise OutOfWork
            with suppress(OutOfWork):
                if _suits(sides, day, control) and (puzzle := _proved(board, sides, day, control)):
                    return puzzle
    raise AssertionError("The games never run out.")


def _rash_threes(positions: Iterable[Position], day: Day) -> Iterator[Position]:
    """Where a player makes an open three, not seeing that the other has a win by fours."""
    for board, sides in positions:
        waiting = Sides(sides.theirs, sides.ours)
        with suppress(OutOfWork):
            prover = Prover(_STEPS_TO_SPOT, Control(), vcf_only=True)
            if prover.wins(waiting, day.moves) and not prover.wins(waiting, day.moves - 1):
                tries = points_in(lacking(sides.ours, 3) & ~lacking(sides.ours, 2))
                threes = (point for point in tries if forks(played(sides.ours, point, 2)))
                for point in islice(threes, 2):
                    yield after(board, sides, point)


def _suits(sides: Sides, day: Day, control: Control) -> bool:
    """A quick look. A win that takes long to spot is passed over."""
    if lacking(sides.theirs, 1) or lacking(sides.ours, 2).bit_count() < day.decoys:
        return False
    vcf = Prover(_STEPS_TO_SPOT, control, vcf_only=True).wins(sides, day.moves)
    if vcf != day.vcf:
        return False
    return vcf or Prover(_STEPS_TO_SPOT, control).wins(sides, day.moves)


def _proved(board: Board, sides: Sides, day: Day, control: Control) -> Puzzle | None:
    """The puzzle, if there is no quicker win and its solutions fit the day."""
    prover = Prover(_STEPS_TO_PROVE, control)
    quick = Prover(_STEPS_TO_PROVE, control, vcf_only=day.under_threat)
    # A win that only the defender's futile fours drag out is easier than its length says.
    if quick.wins(Sides(sides.ours, set()), day.moves - 1) or prover.wins(sides, day.moves - 1):
        return None
    if not (solutions := _solutions(board, sides, day, prover)):
        return None
    return _posed(board, day.moves, solutions, prover)


def sequel(puzzle: Puzzle, move: str, control: Control) -> Puzzle:
    """What is left after a right move and the longest defense. Raises OutOfWork if stopped."""
    board, left, prover = puzzle.match.position, puzzle.turns - 1, Prover(sys.maxsize, control)
    assert isinstance(board, Board)
    attack = board.rules.read_point(move)
    board = board.play(attack).play(_defense(board, attack, left, prover))
    return _posed(board, left, list(_wins(board, left, prover)), prover)


def _posed(board: Board, moves: int, solutions: list[Point], prover: Prover) -> Puzzle:
    variation = tuple(_principal_variation(board, prover, moves))
    return Puzzle(
        Match.start(board.rules, 0, map(str, board.placed)),
        f"win in {moves}",
        tuple(map(str, solutions)),
        _hint(board, variation),
        _explanation(board, variation),
        tuple(map(str, variation)),
        turns=moves,
    )


def _solutions(board: Board, sides: Sides, day: Day, prover: Prover) -> list[Point]:
    """Every first move that wins in time, or none if they are too many for the day."""
    decoys, solutions = lacking(sides.ours, 2), []
    for point in _wins(board, day.moves, prover):
        solutions.append(point)
        decoys &= ~bit_of(point, board.rules.size)
        if len(solutions) > day.most_solutions or decoys.bit_count() < day.decoys:
            return []
    return solutions


def _wins(board: Board, moves: int, prover: Prover) -> Iterator[Point]:
    """Each move that makes five within `moves`, the most forcing first."""
    sides = Sides.of(board)
    for point in urgent_first(_empty_points(board), sides.ours):
        if prover.wins_with(sides, point, moves):
            yield point_of(point, board.rules.size)


def _defense(board: Board, attack: Point, left: int, prover: Prover) -> Point:
    """A reply to `attack` after which the winner needs all of the `left` moves."""
    sides, bit = Sides.of(board), bit_of(attack, board.rules.size)
    ours, theirs = played(sides.ours, bit), blocked(sides.theirs, bit)
    return next(
        point_of(reply, board.rules.size)
        for reply in urgent_first(_empty_points(board) ^ bit, ours)
        if not prover.wins(Sides(blocked(ours, reply), played(theirs, reply)), left - 1)
    )


def _empty_points(board: Board) -> int:
    size = board.rules.size
    return sum(bit_of(point, size) for point in board.rules.points() if point not in board.stones)


def _principal_variation(board: Board, prover: Prover, moves: int) -> Iterator[Point]:
    """The win, against a defense that holds out to the last move."""
    for left in reversed(range(moves)):
        yield (attack := next(_wins(board, left + 1, prover)))
        if left:
            yield (reply := _defense(board, attack, left, prover))
            board = board.play(attack).play(reply)


def _hint(board: Board, variation: tuple[Point, ...]) -> str:
    if len(variation) == 1:
        return "Look for a line that lacks one stone."
    made = made_by(board, variation[0])
    threatened = forks(Sides.of(board).theirs)
    danger = f"{board.color.other.label} has a threat too. " if threatened else ""
    if not made:
        return f"{danger}You can start with a move that makes no three or four."
    return f"{danger}Start with a move that makes {kinds(made)}."


def _explanation(board: Board, variation: tuple[Point, ...]) -> str:
    """The first move, and the double threat that ends the game."""
    if len(variation) == 1:
        return "One more stone makes five."
    before_last = board
    for point in variation[:-3]:
        before_last = before_last.play(point)
    ending = f"{variation[-3]} makes {kinds(made_by(before_last, variation[-3]))}"
    if before_last is board:
        return f"{ending}. {board.color.other.label} can't block both ways to five."
    made = made_by(board, variation[0])
    start = f"{variation[0]} makes {kinds(made)}" if made else f"{variation[0]} prepares the attack"
    return fitting(f"{start}. After the best defense, {ending}.", f"{start}, and no defense holds.")
