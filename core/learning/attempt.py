"""One person's go at a puzzle."""

import datetime
from dataclasses import dataclass

from core.model.text import counted
from core.storage.documents import Topic


@dataclass
class Attempt:
    tries: int = 0
    hints: int = 0
    solved: bool = False
    gave_up: bool = False

    @property
    def over(self) -> bool:
        return self.solved or self.gave_up

    def count(self, *, right: bool) -> None:
        """A try ends with a wrong move, or with the right one on the puzzle's last turn."""
        if not self.over:
            self.tries, self.solved = self.tries + 1, right

    def merged(self, before: "Attempt", after: "Attempt") -> "Attempt":
        """With what another window did between `before` and `after`, unless this one is over."""
        if self.over:
            return self
        tries = self.tries + after.tries - before.tries
        return Attempt(tries, max(self.hints, after.hints), after.solved, after.gave_up)

    @property
    def summary(self) -> str:
        tries = counted(self.tries, "try", "tries")
        if not self.solved:
            return "gave up" if self.gave_up else f"{tries} so far" if self.tries else "not tried"
        hints = {0: "no hints", 1: "with a hint"}.get(self.hints, f"with {self.hints} hints")
        return f"solved in {tries}, {hints}"

    @property
    def rank(self) -> tuple[bool, int, int]:
        """The best attempts sort first."""
        return not self.solved, self.hints, self.tries

    @property
    def marks(self) -> str:
        """One for each try."""
        misses = self.tries - 1 if self.solved else self.tries
        return "×" * min(misses, 9) + ("●" if self.solved else "")

    def shareable(self, game: str, date: datetime.date) -> str:
        """Gives nothing away."""
        marks = self.marks.replace("×", "x").replace("●", "O")
        return f"Parlour {game.title()} {date}: {self.summary} [{marks or '-'}]"


def topic_of(game: str, date: datetime.date) -> Topic[Attempt]:
    return Topic(f"puzzle {game} {date}", Attempt)
