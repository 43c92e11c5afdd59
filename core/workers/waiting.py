"""Waiting for threads in a way that Ctrl+C always ends."""

from collections.abc import Collection, Iterator
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

Result = TypeVar("Result")

_GLANCE_SECONDS = 0.1


def as_finished(jobs: Collection[Future[Result]]) -> Iterator[Future[Result]]:
    """Each job as it ends.

    A signal that lands on another thread, or just before a wait begins, doesn't end that wait.
    Python handles it only once the main thread runs again, so this wakes now and then.
    """
    ended: SimpleQueue[Future[Result]] = SimpleQueue()
    for job in jobs:
        job.add_done_callback(ended.put)
    left = len(jobs)
    while left:
        with suppress(Empty):
            yield ended.get(timeout=_GLANCE_SECONDS)
            left -= 1
