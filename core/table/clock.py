"""A game clock with an increment. It is told the time, and never reads it."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from msgspec import structs

from core.model.game import BadOption
from core.model.record import Record
from core.model.table_state import StoredClock
from core.model.text import quoted

_MINUTES, _INCREMENTS = range(1, 181), range(181)

_MOVES_AHEAD = 25
"""A program spends its time as if this many moves were always left."""


@dataclass(frozen=True)
class Clock:
    allowance: float
    """Each seat's seconds at the start."""
    increment: float
    banked: tuple[float, float]
    """Each seat's seconds when the clock was last switched."""
    history: tuple[tuple[float, float], ...] = ()
    """Both clocks as each move was made, before its increment. A takeback returns to these."""
    running: int | None = None
    since: float = 0

    @classmethod
    def fresh(cls, allowance: float, increment: float) -> Self:
        return cls(allowance, increment, (allowance, allowance))

    @classmethod
    def kept_in(cls, record: Record) -> Self | None:
        kept = record.table.clock
        return cls(kept.allowance, kept.increment, kept.banked, kept.history) if kept else None

    def keep_in(self, record: Record) -> Record:
        """As it stood when it was last switched."""
        kept = StoredClock(self.allowance, self.increment, self.banked, self.history)
        return replace(record, table=structs.replace(record.table, clock=kept))

    def restarted(self) -> Self:
        return self.fresh(self.allowance, self.increment)

    def left(self, seat: int, now: float) -> float:
        spent = now - self.since if seat == self.running else 0
        return max(0, self.banked[seat] - spent)

    def budget(self, seat: int, now: float) -> float:
        """The seconds that a program should plan to spend on its move."""
        left = self.left(seat, now)
        return min(left / _MOVES_AHEAD + self.increment / 2, left / 8)

    def switched(self, seat: int | None, now: float) -> Self:
        """Run for `seat` from now on, or stand still."""
        return replace(self, banked=(self.left(0, now), self.left(1, now)), running=seat, since=now)

    def noted(self) -> Self:
        """With its reading added to the history, to the millisecond."""
        reading = round(self.banked[0], 3), round(self.banked[1], 3)
        return replace(self, history=(*self.history, reading))

    def taken_back(self, moves: int) -> Self:
        """As it stood before the latest `moves`, as far as its history reaches."""
        kept = max(0, len(self.history) - moves)
        history, undone = self.history[:kept], self.history[kept:]
        first, second = undone[0] if undone else self.banked
        # If a loss on time is taken back, the loser gets the time that they began the turn with.
        at_start = history[-1] if history else (self.allowance, self.allowance)
        return replace(self, banked=(first or at_start[0], second or at_start[1]), history=history)

    def credited(self, seat: int) -> Self:
        banked = list(self.banked)
        banked[seat] += self.increment
        return replace(self, banked=(banked[0], banked[1]))


class TimeControl(NamedTuple):
    minutes: float
    increment: int
    """Seconds added for each move."""

    @classmethod
    def read(cls, text: str) -> "TimeControl":
        found = re.fullmatch(r"([0-9]{1,3})(?:\+([0-9]{1,3}))?", text.replace(" ", ""))
        if not found or int(found[1]) not in _MINUTES or int(found[2] or 0) not in _INCREMENTS:
            raise BadOption(
                f"A clock is {_MINUTES[0]} to {_MINUTES[-1]} minutes, plus up to {_INCREMENTS[-1]} "
                f"seconds a move, as in 5+3, not {quoted(text)}."
            )
        return cls(int(found[1]), int(found[2] or 0))

    def timed(self, record: Record) -> Record:
        return Clock.fresh(60 * self.minutes, self.increment).keep_in(record)

    def __str__(self) -> str:
        return f"{self.minutes:g}+{self.increment}"
