"""The daily puzzle: a forced win that turned up in a game, proved against every defense.

A date seeds the games, and nothing here uses the engine, a clock or an evaluation,
so the puzzle is the same for everyone.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import count, islice
from random import Random
from typing import NamedTuple

from core.ai.thinking import Control, Progress
from core.coaching import Puzzle
from core.games.omok.forced_wins import (
    OutOfWork,
    Prover,
    Sides,
    bit_of,
    blocked,
    forks,
    lacking,
    played,
    point_of,
    urgent_first,
)
from core.games.omok.rules import Board
from core.games.omok.sparring import sparring
from core.games.omok.threats import made_by
from core.games.omok.wording import kinds
from core.grid import Point
from core.match import Match

_FEWEST_STONES = 12
_STEPS_TO_SPOT_FOURS, _STEPS_TO_SPOT_THREES, _STEPS_TO_PROVE = 250, 900, 30_000


class Day(NamedTuple):
    moves: int
    opens_with_four: bool
    most_solutions: int
    decoys: int
    """The fewest fours that must be on offer and not be solutions."""
    under_threat: bool = False
    """Whether the other side must threaten an open four. That also keeps a long proof small."""


WEEK = (
    Day(2, opens_with_four=True, most_solutions=1, decoys=1),
    Day(3, opens_with_four=True, most_solutions=1, decoys=1),
    Day(3, opens_with_four=False, most_solutions=1, decoys=2),
    Day(4, opens_with_four=True, most_solutions=2, decoys=2),
    Day(4, opens_with_four=False, most_solutions=3, decoys=0),
    Day(5, opens_with_four=True, most_solutions=4, decoys=1, under_threat=True),
    Day(5, opens_with_four=True, most_solutions=3, decoys=4, under_threat=True),
)


def daily(date: date, control: Control) -> Puzzle:
    """Raises OutOfWork if it is stopped."""
    day, rng = WEEK[date.weekday()], Random(date.toordinal())
    for game in count(1):
        control.report(Progress(f"game {game}"))
        for board, sides in islice(sparring(rng), _FEWEST_STONES - 1, None):
            if control.stopped:
                raise OutOfWork
            with suppress(OutOfWork):
                if _suits(sides, day, control) and (puzzle := _proved(board, sides, day, control)):
                    return puzzle
    raise AssertionError("The games never run out.")


def _suits(sides: Sides, day: Day, control: Control) -> bool:
    """A quick look. A win that takes long to spot is passed over."""
    if lacking(sides.theirs, 1) or (day.under_threat and not forks(sides.theirs)):
        return False
    # Where fours abound, one of them can usually be played first without harm.
    spare_fours = lacking(sides.ours, 2).bit_count() - day.decoys
    if spare_fours < day.opens_with_four or (spare_fours > 0 and not day.opens_with_four):
        return False
    prover = Prover(_STEPS_TO_SPOT_FOURS if day.opens_with_four else _STEPS_TO_SPOT_THREES, control)
    return not prover.wins(sides, min(day.moves - 1, 3)) and prover.wins(sides, day.moves)


def _proved(board: Board, sides: Sides, day: Day, control: Control) -> Puzzle | None:
    """The puzzle, if there is no quicker win and its solutions fit the day."""
    prover, size = Prover(_STEPS_TO_PROVE, control), board.rules.size
    if prover.wins(sides, day.moves - 1):
        return None
    fours, solutions = lacking(sides.ours, 2), []
    for point in urgent_first(_empty_points(board), sides.ours):
        if prover.wins_with(sides, point, day.moves):
            solutions.append(point)
            if len(solutions) > day.most_solutions or (point & fours and not day.opens_with_four):
                return None
    decoys = fours & ~sum(solutions)
    if decoys.bit_count() < day.decoys or (day.opens_with_four and decoys == fours):
        return None
    line = tuple(_main_line(board, prover, day.moves))
    return Puzzle(
        Match.start(board.rules, 0, map(str, board.placed)),
        f"win in {day.moves}",
        tuple(str(point_of(point, size)) for point in solutions),
        _hint(board, line[0], sides),
        _explanation(board, line),
        tuple(map(str, line)),
    )


def _empty_points(board: Board) -> int:
    size = board.rules.size
    return sum(bit_of(point, size) for point in board.rules.points() if point not in board.stones)


def _main_line(board: Board, prover: Prover, moves: int) -> Iterator[Point]:
    """The win, against a defense that holds out to the last move."""
    sides, empty, size = Sides.of(board), _empty_points(board), board.rules.size
    for left in reversed(range(moves)):
        options = urgent_first(empty, sides.ours)
        attack = next(point for point in options if prover.wins_with(sides, point, left + 1))
        yield point_of(attack, size)
        if not left:
            return
        ours, theirs = played(sides.ours, attack), blocked(sides.theirs, attack)
        for reply in urgent_first(empty ^ attack, ours):
            sides = Sides(blocked(ours, reply), played(theirs, reply))
            if not prover.wins(sides, left - 1):
                break
        yield point_of(reply, size)
        empty ^= attack | reply


def _hint(board: Board, first: Point, sides: Sides) -> str:
    made = made_by(board, first)
    danger = f"{board.color.other.label} has a threat too. " if forks(sides.theirs) else ""
    if not made:
        return f"{danger}You can start with a move that makes no three or four."
    return f"{danger}Start with a move that makes {kinds(made)}."


def _explanation(board: Board, line: tuple[Point, ...]) -> str:
    """The first move, and the double threat that ends the game."""
    before_last = board
    for point in line[:-3]:
        before_last = before_last.play(point)
    ending = f"{line[-3]} makes {kinds(made_by(before_last, line[-3]))}"
    if before_last is board:
        return f"{ending}. {board.color.other.label} can't block both ways to five."
    made = made_by(board, line[0])
    start = f"{line[0]} makes {kinds(made)}" if made else f"{line[0]} prepares the attack"
    return f"{start}. No defense holds: in the longest, {ending}."
