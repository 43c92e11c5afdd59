"""A game so far: its rules and moves, and every position they led through. Immutable."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from core.model.game import (
    FOUL,
    BadRecord,
    Composable,
    IllegalMove,
    Outcome,
    Position,
    Refusal,
    Rules,
)
from core.model.remark import Words, say

Opening = tuple[str, ...]
"""Moves that a game starts from."""

MAX_MOVES = 2000
"""More than any board holds. Only passes and corrections in Mastermind could go on for ever."""

RECORDED = "recorded"
"""The reason for a result that a record gives without one."""


@dataclass(frozen=True)
class Match:
    rules: Rules
    seed: int
    positions: tuple[Position, ...] = field(repr=False, compare=False)
    """`positions[n]` is the position before `moves[n]`; the last is the current one."""
    moves: tuple[str, ...] = ()
    ruling: Outcome | None = None
    """An ending from outside the rules: a resignation, a forfeit, an agreed draw."""
    given: int = 0
    """How many moves, after any secret ones, were set up and not played."""

    @classmethod
    def start(cls, rules: Rules, seed: int = 0, moves: Iterable[str] = ()) -> Self:
        match = cls(rules, seed, (rules.start(seed),))
        for move in moves:
            match = match.play(move)
        return match

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def outcome(self) -> Outcome | None:
        return self.ruling or self.position.outcome

    @property
    def setup_length(self) -> int:
        """How many of the first moves were secret preparations."""
        return sum(position.in_setup for position in self.positions[:-1])

    @property
    def played_from(self) -> int:
        """The index of the first move that was neither secret nor given."""
        return self.setup_length + self.given

    def is_numbered(self, move: str) -> bool:
        return not isinstance(self.position, Composable) or self.position.is_numbered(move)

    def last_number(self, more: Iterable[str] = ()) -> int:
        """The number of the latest move that has one, after `more` moves. It is 0 at the start."""
        return sum(map(self.is_numbered, (*self.moves[self.setup_length :], *more)))

    def number_at(self, index: int) -> int:
        return self.rewound(index + 1).last_number()

    def play(self, text: str) -> Self:
        self._require_unfinished()
        move = self.position.parse(text)
        return self._after(str(move), self.position.play(move))

    def replay(self, text: str) -> Self:
        """Like `play`, for a move of a record or an analysis: it may be a pass or a foul."""
        self._require_unfinished()
        return self._after(*replayed(self.position, text))

    def as_far_as_legal(self, moves: Iterable[str]) -> Self:
        """Replays the moves that come before the first illegal one."""
        match = self
        with suppress(Refusal):
            for move in moves:
                match = match.replay(move)
        return match

    def set_up(self, moves: Sequence[str]) -> Self:
        """A match that has not begun, with these moves as given; or raise BadRecord."""
        match = self
        for number, text in enumerate(moves, 1):
            try:
                match = match._put(text, last=number == len(moves))
            except Refusal as refusal:
                raise BadRecord(str(refusal), number) from refusal
        return replace(match, given=len(moves))

    def rewound(self, length: int) -> Self:
        """The match as it stood after its first `length` moves."""
        positions, moves = self.positions[: length + 1], self.moves[:length]
        given = max(0, min(self.given, length - self.setup_length))
        return replace(self, positions=positions, moves=moves, ruling=None, given=given)

    def ended(self, ruling: Outcome) -> Self:
        return replace(self, ruling=ruling)

    def _put(self, text: str, *, last: bool) -> Self:
        position = self.position
        if not isinstance(position, Composable):
            return self.play(text)
        move = position.parse(text)
        return self._after(str(move), position.put(move, last=last))

    def _after(self, move: str, position: Position) -> Self:
        return replace(self, positions=(*self.positions, position), moves=(*self.moves, move))

    def _require_unfinished(self) -> None:
        if self.ruling or self.position.outcome:
            raise _game_over(self.position)


def replayed(position: Position, text: str) -> tuple[str, Position]:
    """A recorded move in standard notation, and the position after it."""
    if position.outcome:
        raise _game_over(position)
    move = position.parse(text)
    after = position.replay(move) if isinstance(position, Composable) else position.play(move)
    return str(move), after


def fault_of(position: Position, text: str) -> Words:
    """Why a recorded move can't be played. It is empty if the move is legal."""
    try:
        replayed(position, text)
    except Refusal as refusal:
        return refusal.words
    return ""


def _game_over(position: Position) -> IllegalMove:
    # Whoever played on after a foul didn't see it.
    if position.outcome and position.outcome.reason == FOUL:
        return IllegalMove(say("The game is over: {}.", position.outcome.detail))
    return IllegalMove("The game is over.")
