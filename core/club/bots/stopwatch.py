"""Budgets a bot's time in one game, and learns what the line adds to each move."""

import time

from core.table.clock import Clock

_FIRST_LAG, _LAG_WEIGHT = 0.1, 0.3
_LEAST_SECONDS = 0.02


class Stopwatch:
    def __init__(self, clock: tuple[float, float] | None, most: float | None) -> None:
        """`clock` is the allowance and the increment, and `most` a cap on any budget."""
        self._clock, self._most = clock, most
        self._lag = _FIRST_LAG
        self._given = self._began = 0.0
        self._expected: float | None = None

    def start(self, seconds_left: float) -> None:
        if self._expected is not None:
            self._lag += _LAG_WEIGHT * (max(0, self._expected - seconds_left) - self._lag)
        self._given, self._began, self._expected = seconds_left, time.monotonic(), None

    def stop(self) -> None:
        if self._clock:
            self._expected = self.left + self._clock[1]

    def budget(self) -> float | None:
        """None leaves it to the program's own habit."""
        if self._clock is None:
            return self._most and min(self._most, self.left / 2)
        share = Clock.fresh(self.left, self._clock[1]).budget(0, 0) - self._lag
        return max(_LEAST_SECONDS, min(share, self._most or share))

    @property
    def left(self) -> float:
        return self._given - (time.monotonic() - self._began)
