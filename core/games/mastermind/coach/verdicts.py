"""Grades a guess against the best one."""

from dataclasses import dataclass

from core.coaching.advice import Grade
from core.games.mastermind.pegs import Code

_GRADES = ((0.15, Grade.GOOD), (0.35, Grade.INACCURACY), (0.75, Grade.MISTAKE))
"""Each is for a loss below its number."""


@dataclass(frozen=True)
class Comparison:
    guess: Code
    best: Code
    loss: float
    """From 0 to 1: guesses added on average, or near the end, the share of the chance to win."""
    proved: bool
    lost_win: bool
    codes: int
    """How many fitted before the guess."""
    parts: tuple[int, ...]
    """How many secrets give each feedback to the guess; in a huge game, of a sample."""
    best_parts: tuple[int, ...]

    @property
    def sampled(self) -> bool:
        return sum(self.parts) < self.codes


def grade(comparison: Comparison) -> Grade:
    if comparison.lost_win:
        return Grade.BLUNDER
    if not comparison.loss:
        return Grade.BEST
    return next((grade for bound, grade in _GRADES if comparison.loss < bound), Grade.BLUNDER)
