"""The daily Chomp puzzle: a position with only one winning bite.

Each weekday has a kind of position that no other has, and goes through more than a year's worth
in a fixed order. They are small enough to prove without the compiled engine.
"""

import datetime
import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from core.coaching.advice import Puzzle
from core.games.chomp.coach.motifs import motif_in
from core.games.chomp.puzzles.posing import analysis_of, leading_to, winning_bite
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.scoring import State
from core.games.chomp.reasoning.shapes import Shape, transposed
from core.games.chomp.rules import Chomp
from core.workers.thinking import Control

LARGEST = Chomp(rows=8, cols=8)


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


def daily(date: datetime.date, control: Control, salt: str = "") -> Puzzle:
    week, weekday = divmod(date.toordinal() - 1, 7)  # The first day of year 1 is a Monday.
    knowledge = analysis_of(LARGEST.start(0))
    choices = positions_for(WEEK[weekday], knowledge)
    shape = choices[week % len(choices)]
    if salt:
        # There are few enough that another order alone would now and then give the same one.
        choices.sort(key=lambda each: _place(each, salt))
        own, opposite = (choices[(week + step) % len(choices)] for step in (0, len(choices) // 2))
        shape = opposite if own == shape else own
    return winning_bite(leading_to(shape), knowledge)


def positions_for(day: Day, knowledge: Knowledge) -> list[Shape]:
    """Of a position and its mirror image, only one counts."""
    found = []
    for shape in shapes_within(LARGEST.rows, LARGEST.cols):
        if sum(shape) not in day.cells or _place(transposed(shape)) < _place(shape):
            continue
        match list(knowledge.winning(State(shape))):
            case [win] if sum(win.after.shape) in day.left:
                if day.by_sight == bool(motif_in(knowledge.scoring, win.after)):
                    found.append(shape)
    return sorted(found, key=_place)


def _place(shape: Shape, salt: str = "") -> bytes:
    """An order that looks random and is the same everywhere."""
    return hashlib.sha256(salt.encode() + bytes(shape)).digest()


def shapes_within(rows: int, cols: int) -> Iterator[Shape]:
    for top in range(1, cols + 1):
        yield (top,)
        if rows > 1:
            yield from ((top, *rest) for rest in shapes_within(rows - 1, top))
