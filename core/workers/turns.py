"""A semaphore whose queue has an order of its own."""

import asyncio
import bisect
import time
from operator import itemgetter


class Turns:
    def __init__(self, places: int) -> None:
        self._free = places
        self._queue: list[tuple[float, asyncio.Future[None]]] = []

    @property
    def all_taken(self) -> bool:
        return not self._free

    async def acquire(self, handicap: float = 0) -> None:
        """Waits as if it had arrived `handicap` seconds later, so nobody waits forever."""
        if self._free:
            self._free -= 1
            return
        called = asyncio.get_running_loop().create_future()
        bisect.insort(self._queue, (time.monotonic() + handicap, called), key=itemgetter(0))
        try:
            await called
        except asyncio.CancelledError:
            if not called.cancelled():  # Its turn had just come.
                self.release()
            raise

    def release(self) -> None:
        while self._queue:
            _, called = self._queue.pop(0)
            if not called.cancelled():
                called.set_result(None)
                return
        self._free += 1
