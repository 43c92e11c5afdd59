"""A game clock with an increment.

A `Clock` is told the time and never reads it. A `Timekeeper` runs one in real time.
"""

import asyncio
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from msgspec import structs

from core.model.game import BadOption
from core.model.record import Record, StoredClock
from core.model.text import quoted

_MINUTES, _INCREMENTS = range(1, 181), range(181)

_MOVES_AHEAD = 25
"""A program spends its time as if this many moves were always left."""
_TICK_SECONDS = 0.1
_USUAL_LATENESS = 0.02
"""Even on an idle machine, a timer can be this late."""
_VISIBLE_LATENESS = 0.5
"""Less than this isn't worth a repaint, which would add to the load that caused it."""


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


class Timekeeper:
    """While a clock runs, a timer ticks. If a tick is late, the event loop was too busy to take
    a move as well, so the player to move gets that time back.
    """

    def __init__(self, clock: Clock | None, on_change: Callable[[], None]) -> None:
        """`on_change` is called when time has run out, or a visible amount was given back."""
        self.clock = clock
        self._on_change = on_change
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0
        self._is_paused = self._is_closed = False

    @property
    def is_running(self) -> bool:
        return self.clock is not None and self.clock.running is not None

    @property
    def has_run_out(self) -> bool:
        clock = self.clock
        if clock is None or clock.running is None:
            return False
        return clock.left(clock.running, time.monotonic()) == 0

    def start(self, seat: int) -> None:
        if self.clock and not (self.is_running or self._is_paused or self._is_closed):
            self.clock = self.clock.switched(seat, time.monotonic())
            self._schedule_tick()

    def stop(self) -> None:
        if self.clock and self._timer:
            self._timer.cancel()
            self._timer = None
            self._refund_lateness()
            self.clock = self.clock.switched(None, time.monotonic())

    def close(self) -> None:
        """Stop for good, even if a save that is under way would start the clock again."""
        self.stop()
        self._is_closed = True

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The clock stands still inside, and then runs on if it was running."""
        seat = self.clock.running if self.clock else None
        self.stop()
        self._is_paused = True
        try:
            yield
        finally:
            self._is_paused = False
            if seat is not None:
                self.start(seat)

    def _schedule_tick(self) -> None:
        self._due = time.monotonic() + _TICK_SECONDS
        self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        refunded = self._refund_lateness()
        self._schedule_tick()
        if refunded > _VISIBLE_LATENESS or self.has_run_out:
            self._on_change()

    def _refund_lateness(self) -> float:
        late = time.monotonic() - self._due
        if self.clock is None or late < _USUAL_LATENESS:
            return 0
        self.clock = replace(self.clock, since=self.clock.since + late)
        return late
