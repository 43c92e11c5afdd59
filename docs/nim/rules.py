"""Take one, two or three sticks. Whoever takes the last one wins."""

from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar, Self

from core.model.game import IllegalMove, Outcome, UnreadableMove, require_range


@dataclass(frozen=True)
class Nim:
    name: ClassVar[str] = "nim"
    seats: ClassVar[tuple[str, str]] = ("First", "Second")

    sticks: int = 10

    def __post_init__(self) -> None:
        require_range("Sticks", self.sticks, range(1, 31))

    def start(self, seed: int) -> "Pile":
        return Pile(self.sticks)

    def describe(self) -> tuple[str, ...]:
        return (f"{self.sticks} sticks",)


@dataclass(frozen=True)
class Pile:
    sticks: int
    turn: int = 0
    in_setup = False

    @property
    def outcome(self) -> Outcome | None:
        return None if self.sticks else Outcome(1 - self.turn, "last", "took the last stick")

    def parse(self, text: str) -> int:
        if text.strip() not in ("1", "2", "3"):
            raise UnreadableMove("Take 1, 2 or 3 sticks.")
        return int(text)

    def play(self, move: int) -> Self:
        if move > self.sticks:
            raise IllegalMove(f"Only {self.sticks} left.")
        return replace(self, sticks=self.sticks - move, turn=1 - self.turn)

    def seen_by(self, seat: int | None) -> Self:
        return self

    def random_move(self, rng: Random) -> int:
        return rng.randint(1, min(3, self.sticks))

    def __str__(self) -> str:
        return f"[{'|' * self.sticks}]"
