from dataclasses import dataclass, replace
from typing import ClassVar

from core.model.game import IllegalMove, Outcome, UnreadableMove, require_range


@dataclass(frozen=True)
class Nim:
    name: ClassVar[str] = "nim"
    seats: ClassVar[tuple[str, str]] = ("First", "Second")

    sticks: int = 10

    def __post_init__(self):
        require_range("Sticks", self.sticks, range(1, 31))

    def start(self, seed):
        return Pile(self.sticks)

    def describe(self):
        return (f"{self.sticks} sticks",)


@dataclass(frozen=True)
class Pile:
    sticks: int
    turn: int = 0
    in_setup = False

    @property
    def outcome(self):
        return None if self.sticks else Outcome(1 - self.turn, "last", "took the last stick")

    def parse(self, text):
        if text.strip() not in ("1", "2", "3"):
            raise UnreadableMove("Take 1, 2 or 3 sticks.")
        return int(text)

    def play(self, move):
        if move > self.sticks:
            raise IllegalMove(f"Only {self.sticks} left.")
        return replace(self, sticks=self.sticks - move, turn=1 - self.turn)

    def seen_by(self, seat):
        return self

    def random_move(self, rng):
        return rng.randint(1, min(3, self.sticks))

    def __str__(self):
        return f"[{'|' * self.sticks}]"
