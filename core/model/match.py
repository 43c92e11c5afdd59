"""A game so far: its rules and moves, and every position they led through. Immutable."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from core.model.game import IllegalMove, Outcome, Position, Rules

Opening = tuple[str, ...]
"""Moves that a game starts from."""

RECORDED = "recorded"
"""The reason for a result that a record gives without one."""


@dataclass(frozen=True)
class Match:
    rules: Rules
    seed: int
    positions: tuple[Position[Any], ...] = field(repr=False, compare=False)
    """`positions[n]` is the position before `moves[n]`; the last is the current one."""
    moves: tuple[str, ...] = ()
    ruling: Outcome | None = None
    """An ending from outside the rules: a resignation, a forfeit, an agreed draw."""

    @classmethod
    def start(cls, rules: Rules, seed: int = 0, moves: Iterable[str] = ()) -> Self:
        match = cls(rules, seed, (rules.start(seed),))
        for move in moves:
            match = match.play(move)
        return match

    @property
    def position(self) -> Position[Any]:
        return self.positions[-1]

    @property
    def outcome(self) -> Outcome | None:
        return self.ruling or self.position.outcome

    @property
    def setup_length(self) -> int:
        """How many of the first moves were secret preparations."""
        return sum(position.in_setup for position in self.positions[:-1])

    def play(self, text: str) -> Self:
        if self.outcome:
            raise IllegalMove("The game is over.")
        move = self.position.parse(text)
        after = self.position.play(move)
        return replace(self, positions=(*self.positions, after), moves=(*self.moves, str(move)))

    def rewound(self, length: int) -> Self:
        """The match as it stood after its first `length` moves."""
        positions, moves = self.positions[: length + 1], self.moves[:length]
        return replace(self, positions=positions, moves=moves, ruling=None)

    def ended(self, ruling: Outcome) -> Self:
        return replace(self, ruling=ruling)
