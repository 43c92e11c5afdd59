"""Shares a long run of small jobs among the free cores, for a caller with no event loop."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from core.system import free_cores
from core.workers.pool import Pool
from core.workers.thinking import Control
from core.workers.waiting import as_finished

Result = TypeVar("Result")

_FEW = 4
"""So many jobs are done sooner than workers would start."""
_MOST_WORKERS = 8
"""One caller can't take in the results of more."""
_AHEAD = 40
"""Jobs to hand out before waiting for the oldest, so that workers go on while the caller works."""


def spread(jobs: Iterable[Callable[[], Result]]) -> Generator[Result, None, None]:
    """Each job's result, in order. The jobs and their results must be fit to pickle."""
    rest = iter(jobs)
    first = list(islice(rest, _FEW + 1))
    if len(first) <= _FEW or (cores := free_cores()) == 1:
        yield from (job() for job in chain(first, rest))
        return
    with _workers(min(cores, _MOST_WORKERS)) as (pool, loop):
        started: deque[Future[Result]] = deque()
        for job in chain(first, rest):
            started.append(asyncio.run_coroutine_threadsafe(pool.run(partial(_run, job)), loop))
            if len(started) > _AHEAD:
                yield next(as_finished([started.popleft()])).result()
        while started:
            yield next(as_finished([started.popleft()])).result()


def _run(job: Callable[[], Result], control: Control) -> Result:
    return job()


@contextmanager
def _workers(count: int) -> Iterator[tuple[Pool, asyncio.AbstractEventLoop]]:
    async def close() -> None:
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        await asyncio.sleep(0)  # The jobs hear of it, and hand their workers back.
        await pool.close()

    pool, loop = Pool(count), asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield pool, loop
    finally:
        asyncio.run_coroutine_threadsafe(close(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
