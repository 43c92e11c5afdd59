"""Holds a bot to a share of the machine's memory and processes."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress

import psutil

from core.system import limit_process

MOST_PROCESSES = 16
MOST_THREADS = 128
FILE_MEGABYTES = 64
RUNTIME_MEGABYTES = 128
"""Allowed on top of a bot's own memory, for the interpreter or the JVM."""

_POLL_SECONDS = 0.1
_SWEEPS = 50
_TAG = "PARLOUR_BOT"


class Watchdog:
    """Keeps count of one bot's processes, including those that have left their parent.

    Make it before the bot starts, and start the bot with its `environment`: that has a tag, which
    whatever the bot starts inherits.
    """

    def __init__(self, megabytes: int) -> None:
        self._megabytes = megabytes
        self._tag = os.urandom(8).hex()
        self._strangers = set(psutil.pids())
        self._family: dict[int, psutil.Process] = {}
        self._watching: asyncio.Task[None] | None = None
        self.complaint = ""
        """A phrase on the limit that the bot broke, once it has been stopped for it."""

    @property
    def environment(self) -> dict[str, str]:
        """The variables to add to the bot's: the tag, and one thread for NumPy."""
        one_thread = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
        return {**one_thread, _TAG: self._tag}

    def watch(self, pid: int, stop: Callable[[], None], *, cap_memory: bool) -> None:
        """`stop` is called if a limit is broken. With `cap_memory`, allocations fail first."""
        data_bytes = self._megabytes << 20 if cap_memory else None
        limit_process(pid, data_bytes=data_bytes, file_bytes=FILE_MEGABYTES << 20)
        with suppress(psutil.Error):
            self._family[pid] = psutil.Process(pid)
        self._watching = asyncio.create_task(self._watch(stop))

    def check(self) -> str:
        """Measure now, and return the complaint if there is one."""
        self.complaint = self.complaint or self._excess()
        return self.complaint

    def end_all(self) -> None:
        if self._watching:
            self._watching.cancel()
        # A process may be starting another just as it is killed, so look again until none is left.
        for _ in range(_SWEEPS):
            if not (living := self._living()):
                return
            for process in living:
                with suppress(psutil.Error):
                    process.kill()
                del self._family[process.pid]

    async def _watch(self, stop: Callable[[], None]) -> None:
        while not self.check():  # noqa: ASYNC110 (No event tells of another process's growth.)
            await asyncio.sleep(_POLL_SECONDS)
        stop()

    def _excess(self) -> str:
        living, resident, threads = self._living(), 0, 0
        if len(living) > MOST_PROCESSES:
            return f"ran more than {MOST_PROCESSES} processes"
        for process in living:
            with suppress(psutil.Error):
                resident += process.memory_info().rss
                threads += process.num_threads()
        if threads > MOST_THREADS:
            return f"ran more than {MOST_THREADS} threads"
        if resident >> 20 > self._megabytes + RUNTIME_MEGABYTES:
            return f"used more than {self._megabytes} MB of memory"
        return ""

    def _living(self) -> list[psutil.Process]:
        present = set(psutil.pids())
        self._strangers &= present  # A number that has been given up can come back as the bot's.
        for pid in sorted(present - self._strangers - self._family.keys()):
            self._identify(pid)
        self._family = {pid: each for pid, each in self._family.items() if _is_alive(each)}
        return list(self._family.values())

    def _identify(self, pid: int) -> None:
        try:
            process = psutil.Process(pid)
            is_child = process.ppid() in self._family
            if is_child or (environment := process.environ()).get(_TAG) == self._tag:
                self._family[pid] = process
            elif environment:  # It is empty for a moment while a program starts.
                self._strangers.add(pid)
        except psutil.Error:
            self._strangers.add(pid)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
