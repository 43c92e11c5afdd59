"""A game clock with an increment. It is told the time, and never reads it."""

from dataclasses import dataclass, replace
from typing import Self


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

    def left(self, seat: int, now: float) -> float:
        spent = now - self.since if seat == self.running else 0
        return max(0, self.banked[seat] - spent)

    def switched(self, seat: int | None, now: float) -> Self:
        """Run for `seat` from now on, or stand still."""
        return replace(self, banked=(self.left(0, now), self.left(1, now)), running=seat, since=now)

    def credited(self, seat: int) -> Self:
        banked = list(self.banked)
        banked[seat] += self.increment
        return replace(self, banked=(banked[0], banked[1]))
