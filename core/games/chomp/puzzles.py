"""The daily Chomp puzzle: a position with only one winning bite.

Each weekday has a kind of position that no other has, and goes through more than a year's worth
in a fixed order. They are small enough to prove without the compiled engine.
"""

import datetime
import hashlib
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from core.games.chomp.coach import hints
from core.games.chomp.coach.motifs import motif_in
from core.games.chomp.reasoning.analysis import Analysis, worked_out
from core.games.chomp.reasoning.scoring import Move, Scoring, State
from core.games.chomp.reasoning.shapes import Shape, transposed
from core.games.chomp.rules import Chomp, Cookie
from core.learning.coaching import Puzzle
from core.model.match import Match
from core.workers.thinking import Control

GOAL = "the only winning bite"
_LARGEST = Chomp(rows=8, cols=8)


class Day(NamedTuple):
    cells: range
    left: range
    """The cells that the winning bite leaves: the more, the more there is to work out."""
    by_sight: bool = False
    """Whether the winning bite leaves one of the motifs."""


WEEK = (
    Day(range(5, 13), range(3, 12), by_sight=True),
    Day(range(13, 18), range(5, 17), by_sight=True),
    Day(range(13, 22), range(6, 13)),
    Day(range(17, 24), range(13, 17)),
    Day(range(21, 28), range(17, 21)),
    Day(range(25, 31), range(21, 25)),
    Day(range(30, 36), range(25, 35)),
)


def daily(date: datetime.date, control: Control) -> Puzzle:
    week, weekday = divmod(date.toordinal() - 1, 7)  # The first day of year 1 is a Monday.
    scoring = Scoring.of(_LARGEST.start(0))
    analysis = Analysis(scoring, worked_out(scoring))
    choices = positions_for(WEEK[weekday], analysis)
    shape, win = choices[week % len(choices)]
    match = _leading_to(shape)
    cookie, motif = match.position, motif_in(scoring, win.after)
    assert isinstance(cookie, Cookie)
    why = motif.why if motif else hints.why_lost(cookie, scoring, win.after)
    return Puzzle(
        match,
        GOAL,
        solutions=(str(win.bite),),
        hint=motif.nudge if motif else f"Look {hints.where(cookie, win.bite)}.",
        explanation=f"Bite {win.bite}. {why}",
        line=analysis.principal_variation(win),
    )


def positions_for(day: Day, analysis: Analysis) -> list[tuple[Shape, Move]]:
    """Of a position and its mirror image, only one counts."""
    found = []
    for shape in _shapes(_LARGEST.rows, _LARGEST.cols):
        if sum(shape) not in day.cells or _place(transposed(shape)) < _place(shape):
            continue
        match list(analysis.winning(State(shape))):
            case [win] if sum(win.after.shape) in day.left:
                if day.by_sight == bool(motif_in(analysis.scoring, win.after)):
                    found.append((shape, win))
    return sorted(found, key=lambda each: _place(each[0]))


def _place(shape: Shape) -> bytes:
    """An order that looks random and is the same everywhere."""
    return hashlib.sha256(bytes(shape)).digest()


def _shapes(rows: int, cols: int) -> Iterator[Shape]:
    for top in range(1, cols + 1):
        yield (top,)
        if rows > 1:
            yield from ((top, *rest) for rest in _shapes(rows - 1, top))


def _leading_to(shape: Shape) -> Match:
    """A game that bites each notch of the shape out of a whole cookie."""
    notches = enumerate(pairwise(shape), 2)
    bites = [f"{row},{length + 1}" for row, (above, length) in notches if length < above]
    return Match.start(Chomp(len(shape), shape[0]), moves=reversed(bites))
