"""A breaker's own notes on which colors are in or out. Nothing checks them, so they are no aid."""

from dataclasses import dataclass, field
from typing import Self

from core.games.mastermind.pegs import INITIALS
from core.games.mastermind.rules import Mastermind

WHOLE_CODE = -1
"""The slot number of a mark that is about the whole code."""


@dataclass
class Pencil:
    rules: Mastermind
    marks: dict[tuple[int, int], bool] = field(default_factory=dict)
    """By slot and color: whether it is ruled in, or else out."""

    @property
    def places(self) -> range:
        return range(WHOLE_CODE, self.rules.pegs)

    def turn(self, slot: int, color: int) -> None:
        """From unmarked to out, to in, and back."""
        if self.marks.get((slot, color)):
            del self.marks[slot, color]
        else:
            self.marks[slot, color] = (slot, color) in self.marks

    def erase(self, slot: int) -> None:
        self.marks = {spot: is_in for spot, is_in in self.marks.items() if spot[0] != slot}

    def mark(self, slot: int, color: int) -> bool | None:
        """A color that is out of the whole code is out of each slot that says nothing else."""
        inherited = False if self.marks.get((WHOLE_CODE, color)) is False else None
        return self.marks.get((slot, color), inherited)

    def candidates(self, slot: int) -> frozenset[int]:
        """Those ruled in, or failing that, those not ruled out. Empty if nothing is marked."""
        marks = {color: self.mark(slot, color) for color in range(self.rules.colors)}
        left = frozenset(color for color, mark in marks.items() if mark is None)
        ruled_in = frozenset(color for color, mark in marks.items() if mark)
        return ruled_in or (left if len(left) < len(marks) else frozenset())

    def written(self) -> list[str]:
        """The whole code, and then each slot, as in "Gro": a capital is in, and the rest out."""
        words = dict.fromkeys(self.places, "")
        for (slot, color), is_in in sorted(self.marks.items()):
            words[slot] += INITIALS[color].upper() if is_in else INITIALS[color]
        return list(words.values())

    @classmethod
    def read(cls, rules: Mastermind, written: object) -> Self:
        """What can't be read is dropped: the game is whole without it."""
        pencil, words = cls(rules), written if isinstance(written, list) else []
        for slot, word in zip(pencil.places, map(str, words), strict=False):
            for color, initial in enumerate(INITIALS[: rules.colors]):
                if initial in word.lower():
                    pencil.marks[slot, color] = initial not in word
        return pencil
