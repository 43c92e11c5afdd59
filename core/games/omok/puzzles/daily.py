"""The daily puzzle: a forced win that turned up in a game, proved against every defense.

A date seeds the games, and nothing here uses the engine, a clock or an evaluation,
so the puzzle is the same for everyone.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import count, islice
from random import Random
from typing import NamedTuple

from core.coaching.advice import Puzzle
from core.games.omok.puzzles.forced_wins import (
    FreestyleProofs,
    OutOfWork,
    Proofs,
    Prover,
    Sides,
    after,
    bit_of,
    forks,
    lacking,
    played,
    points_in,
    variation,
)
from core.games.omok.puzzles.posing import forced_win
from core.games.omok.puzzles.sparring import Position, sparring
from core.games.omok.rules import Board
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


def daily(date: date, control: Control, salt: str = "") -> Puzzle:
    """Raises OutOfWork if it is stopped."""
    day, rng = WEEK[date.weekday()], Random(f"{salt} {date}" if salt else date.toordinal())
    for game in count(1):
        control.report(Progress(f"game {game}"))
        positions = islice(sparring(rng), _FEWEST_STONES - 1, None)
        for board, sides in _rash_threes(positions, day.moves) if day.under_threat else positions:
            if control.stopped:
                raise OutOfWork
            with suppress(OutOfWork):
                if _suits(sides, day, control) and (puzzle := _proved(board, sides, day, control)):
                    return puzzle
    raise AssertionError("The games never run out.")


def _rash_threes(positions: Iterable[Position], moves: int) -> Iterator[Position]:
    """Where a player makes an open three, not seeing that the other has a win by fours."""
    for board, sides in positions:
        waiting = Sides(sides.theirs, sides.ours)
        with suppress(OutOfWork):
            prover = Prover(_STEPS_TO_SPOT, Control(), vcf_only=True)
            if prover.wins(waiting, moves) and not prover.wins(waiting, moves - 1):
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
    proofs = FreestyleProofs(prover)
    if not (solutions := _solutions(board, sides, day, proofs)):
        return None
    match = Match.start(board.rules, 0, map(str, board.placed))
    return forced_win(match, solutions, variation(proofs, board, day.moves))


def _solutions(board: Board, sides: Sides, day: Day, proofs: Proofs) -> list[Point]:
    """Every first move that wins in time, or none if they are too many for the day."""
    decoys, solutions = lacking(sides.ours, 2), []
    for point in proofs.winning_moves(board, day.moves):
        solutions.append(point)
        decoys &= ~bit_of(point, board.rules.size)
        if len(solutions) > day.most_solutions or decoys.bit_count() < day.decoys:
            return []
    return solutions
