"""Runs a table's clock in real time, and keeps Parlour's own delays off it."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from core.table.clock import Clock

_TICK_SECONDS = 0.1
_USUAL_LATENESS = 0.02
"""Even on an idle machine, a timer can be this late."""
_VISIBLE_LATENESS = 0.5
"""Less than this isn't worth a repaint, which would add to the load that caused it."""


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
