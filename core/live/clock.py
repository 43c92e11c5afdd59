"""A game clock with an increment. It is told the time, and never reads it."""

from dataclasses import dataclass, replace
from typing import Self

from core.model.record import Record

_MOVES_AHEAD = 25
"""A program spends its time as if this many moves were always left."""


@dataclass(frozen=True)
class Clock:
    allowance: float
    """Each seat's seconds at the start."""
    increment: float
    banked: tuple[float, float]
    """Each seat's seconds when the clock was last switched."""
    running: int | None = None
    since: float = 0

    @classmethod
    def fresh(cls, allowance: float, increment: float) -> Self:
        return cls(allowance, increment, (allowance, allowance))

    @classmethod
    def kept_in(cls, record: Record) -> Self | None:
        kept = record.table.get("clock")
        return cls(kept["allowance"], kept["increment"], tuple(kept["banked"])) if kept else None

    def keep_in(self, record: Record) -> Record:
        """As it stood when it was last switched."""
        kept = {"allowance": self.allowance, "increment": self.increment, "banked": self.banked}
        return replace(record, table={**record.table, "clock": kept})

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

    def credited(self, seat: int) -> Self:
        banked = list(self.banked)
        banked[seat] += self.increment
        return replace(self, banked=(banked[0], banked[1]))
