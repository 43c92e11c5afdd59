"""Grades a move against the best one."""

from dataclasses import dataclass

from core.coaching.advice import Grade
from core.games.omok.rules import Move
from core.model.grid import Point
from core.workers.thinking import Value

# The most winning chance that a move can give away and still get each grade.
GOOD_ENOUGH = 0.08
_ALLOWANCES = {Grade.BEST: 0, Grade.GOOD: GOOD_ENOUGH, Grade.INACCURACY: 0.18, Grade.MISTAKE: 1}


@dataclass(frozen=True)
class Prospect:
    """What a move leads to, for the player who makes it."""

    variation: tuple[Move, ...]
    """Starts with the move."""
    chance: float
    value: Value = Value.UNKNOWN
    plies: int | None = None
    """Where a win or loss is proved, the most stones until five."""
    assumed: bool = False
    """As the best move: its loss is proved, but not that every other move loses too."""

    @property
    def move(self) -> Move:
        return self.variation[0]

    @property
    def moves_to_five(self) -> int:
        """In a proved win, the most moves that the winner needs."""
        return ((self.plies or 0) + 1) // 2

    def stone(self, index: int) -> Point:
        stone = self.variation[index]
        assert isinstance(stone, Point)
        return stone


def grade(played: Prospect, best: Prospect) -> Grade:
    """By the search alone: only a proof makes a blunder, and a lost position excuses all."""
    if played.move == best.move:
        return Grade.BEST
    if played.value is best.value is Value.LOSS:
        return Grade.BEST if (played.plies or 0) >= (best.plies or 0) else Grade.GOOD
    if played.value is best.value is Value.WIN:
        if (played.plies or 0) <= (best.plies or 0):
            return Grade.BEST
        return Grade.INACCURACY if best.plies == 1 else Grade.GOOD
    if best.value is Value.WIN or played.value is Value.LOSS:
        return Grade.BLUNDER
    slip = best.chance - played.chance
    return next(grade for grade, most in _ALLOWANCES.items() if slip <= most)
