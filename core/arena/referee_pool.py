"""Shares independent jobs out among referees, each on a thread of its own.

The players are processes, so a thread only waits for them.
"""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

from core.arena.referee import Referee
from core.spec import GameSpec
from core.workers.waiting import as_finished

Result = TypeVar("Result")
RefereeJob = Callable[[Referee], Coroutine[Any, Any, Result]]


class _RefereeLoop:
    """A referee with an event loop of its own, which runs on whichever thread calls `do`."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._loop = asyncio.new_event_loop()
        self._stopped = False
        self._task: asyncio.Task[Any] | None = None

    def do(self, job: RefereeJob[Result]) -> Result:
        """Raises CancelledError if it is stopped first."""
        task = self._loop.create_task(job(self._referee))
        self._task = task
        if self._stopped:
            task.cancel()
        return self._loop.run_until_complete(task)

    def stop(self) -> None:
        """Any thread may call this."""
        self._stopped = True
        self._loop.call_soon_threadsafe(lambda: self._task and self._task.cancel())

    def close(self) -> None:
        self._loop.run_until_complete(self._referee.close())
        self._loop.close()


class RefereePool:
    def __init__(self, spec: GameSpec, size: int, *, confined: bool = True) -> None:
        self._referees = [_RefereeLoop(Referee(spec, confined=confined)) for _ in range(size)]
        self._idle: SimpleQueue[_RefereeLoop] = SimpleQueue()
        for referee in self._referees:
            self._idle.put(referee)
        self._executor = ThreadPoolExecutor(size, "referee")

    def each(self, jobs: Iterable[RefereeJob[Result]]) -> Iterator[Result]:
        """Their results, as they come."""
        submitted = [self._executor.submit(self._do, job) for job in jobs]
        return (future.result() for future in as_finished(submitted))

    def close(self) -> None:
        """Abandon whatever is unfinished, and end every process."""
        self._executor.shutdown(wait=False, cancel_futures=True)
        for referee in self._referees:
            referee.stop()
        self._executor.shutdown()
        for referee in self._referees:
            referee.close()

    def _do(self, job: RefereeJob[Result]) -> Result:
        referee = self._idle.get()
        try:
            return referee.do(job)
        finally:
            self._idle.put(referee)
