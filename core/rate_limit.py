"""A token bucket: it allows a burst, and then a steady rate."""

import time


class RateLimit:
    def __init__(self, burst: float, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._since = burst, time.monotonic()

    def spend(self, amount: float) -> float:
        """Returns the seconds until it is out of debt. The debt is at most one burst."""
        now = time.monotonic()
        refilled = min(self._burst, self._left + (now - self._since) * self._per_second)
        self._left, self._since = max(-self._burst, refilled - amount), now
        return max(0, -self._left / self._per_second)

    def try_spend(self, amount: float) -> bool:
        """Spends it only if that needs no debt."""
        self.spend(0)
        return self._left >= amount and not self.spend(amount)
