"""A panel of referees, each on a thread of its own, that shares out independent jobs.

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
Duty = Callable[[Referee], Coroutine[Any, Any, Result]]


class _Desk:
    """A referee with an event loop of its own, which runs on whichever thread calls `do`."""

    def __init__(self, spec: GameSpec) -> None:
        self._referee = Referee(spec)
        self._loop = asyncio.new_event_loop()
        self._stopped = False
        self._task: asyncio.Task[Any] | None = None

    def do(self, duty: Duty[Result]) -> Result:
        """Raises CancelledError if the desk is stopped first."""
        task = self._loop.create_task(duty(self._referee))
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


class Panel:
    def __init__(self, spec: GameSpec, size: int) -> None:
        self._desks = [_Desk(spec) for _ in range(size)]
        self._idle: SimpleQueue[_Desk] = SimpleQueue()
        for desk in self._desks:
            self._idle.put(desk)
        self._executor = ThreadPoolExecutor(size, "referee")

    def each(self, duties: Iterable[Duty[Result]]) -> Iterator[Result]:
        """Their results, as they come."""
        submitted = [self._executor.submit(self._do, duty) for duty in duties]
        return (job.result() for job in as_finished(submitted))

    def close(self) -> None:
        """Abandon whatever is unfinished, and end every process."""
        self._executor.shutdown(wait=False, cancel_futures=True)
        for desk in self._desks:
            desk.stop()
        self._executor.shutdown()
        for desk in self._desks:
            desk.close()

    def _do(self, duty: Duty[Result]) -> Result:
        desk = self._idle.get()
        try:
            return desk.do(duty)
        finally:
            self._idle.put(desk)
