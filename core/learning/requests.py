"""What someone asks to work on, by a command or on a screen."""

import datetime
from dataclasses import dataclass

from core.learning.lessons import Lesson


@dataclass(frozen=True)
class DaysPuzzle:
    game: str
    date: datetime.date


@dataclass(frozen=True)
class Lessons:
    game: str = ""
    first: Lesson | None = None
    """Without one, the first that isn't done."""


@dataclass(frozen=True)
class PracticeRequest:
    """Practice. With a seed, the puzzles don't depend on anyone's progress."""

    game: str
    rating: int | None = None
    theme: str = ""
    seed: int | None = None
    count: int | None = None
    streak: bool = False
    """Whether it runs to the first miss, instead of in sets."""
    everything: bool = False

    @property
    def asks_for_more(self) -> bool:
        """Whether it goes beyond the rules and themes that the player has met."""
        return self.everything or bool(self.theme) or (self.rating, self.seed) != (None, None)


SeriesRequest = DaysPuzzle | Lessons | PracticeRequest
