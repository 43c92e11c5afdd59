"""Holds a bot to a share of the machine's memory, processes and disk."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import psutil

from core.bots.family import Family
from core.bots.workspace import MOST_FILES
from core.system import limit_process, nameless_files, peak_memory

MOST_PROCESSES = 16
MOST_THREADS = 128
FILE_MEGABYTES = 64
DISK_MEGABYTES, NEW_FILES = 256, 2000
RUNTIME_MEGABYTES = 128
"""Allowed on top of a bot's own memory, for the interpreter or the JVM."""

_POLL_SECONDS = 0.1


class Watchdog:
    def __init__(self, family: Family, megabytes: int, scratch: Path) -> None:
        self._family, self._megabytes, self._scratch = family, megabytes, scratch
        self._given = list(_sizes_in(scratch))
        self._watching: asyncio.Task[None] | None = None
        self.complaint = ""
        """A phrase on the limit that the bot broke, once it has been stopped for it."""

    def watch(self, pid: int, stop: Callable[[], None], *, cap_memory: bool) -> None:
        """`stop` is called if a limit is broken. With `cap_memory`, allocations fail first."""
        data_bytes = self._megabytes << 20 if cap_memory else None
        limit_process(pid, data_bytes=data_bytes, file_bytes=FILE_MEGABYTES << 20)
        self._watching = asyncio.create_task(self._watch(stop))

    def check(self) -> str:
        """Measure its processes now, and return the complaint if there is one."""
        self.complaint = self.complaint or self._excess()
        return self.complaint

    def end_all(self) -> None:
        if self._watching:
            self._watching.cancel()
        self._family.end_all()

    async def _watch(self, stop: Callable[[], None]) -> None:
        while not self.complaint:  # No event tells of another process's growth.
            await asyncio.sleep(_POLL_SECONDS)
            self.complaint = self.check() or self._excess_on_disk()
        stop()

    def _excess(self) -> str:
        living, resident, peak, threads = self._family.living(), 0, 0, 0
        if len(living) > MOST_PROCESSES:
            return f"ran more than {MOST_PROCESSES} processes"
        for process in living:
            with suppress(psutil.Error):
                resident += process.memory_info().rss
                peak = max(peak, peak_memory(process.pid))
                threads += process.num_threads()
        if threads > MOST_THREADS:
            return f"ran more than {MOST_THREADS} threads"
        if max(resident, peak) >> 20 > self._megabytes + RUNTIME_MEGABYTES:
            return f"used more than {self._megabytes} MB of memory"
        return ""

    def _excess_on_disk(self) -> str:
        nameless = {
            number: size
            for process in self._family.living()
            for number, size in nameless_files(process.pid).items()
        }
        found = chain(nameless.values(), _sizes_in(self._scratch))
        try:
            sizes = list(islice(found, MOST_FILES + 2 * NEW_FILES))
        except (OSError, RecursionError):
            return "made a folder on the disk that can't be read"
        if len(sizes) - len(self._given) > NEW_FILES:
            return f"put more than {NEW_FILES:,} files on the disk"
        if sum(sizes) - sum(self._given) >> 20 > DISK_MEGABYTES:
            return f"put more than {DISK_MEGABYTES} MB on the disk"
        return ""


def _sizes_in(folder: Path | os.DirEntry[str]) -> Iterator[int]:
    """Of every file and folder, except those that go while we look."""
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                yield entry.stat(follow_symlinks=False).st_size
            if entry.is_dir(follow_symlinks=False):
                yield from _sizes_in(entry)
