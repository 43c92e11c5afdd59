"""How a set of puzzles, or a streak, went."""

from typing import NamedTuple

from core.learning.lessons import Lesson
from core.learning.practice import Score


class PracticeSummary(NamedTuple):
    headline: str
    results: list[bool]
    """Whether each puzzle was solved, in order."""
    standing: str
    """What became of the rating, or of the best streak."""
    by_theme: dict[str, Score]
    """By the theme's title."""
    occasion: str
    """What there is to celebrate, if anything."""
    advice: str
    lesson: Lesson | None
    """The one that the advice is about."""

    @property
    def lines(self) -> list[str]:
        themes = [f"  {title}: {score}" for title, score in self.by_theme.items()]
        told = [self.headline, *themes, self.standing, self.occasion, self.advice]
        return [line for line in told if line]
