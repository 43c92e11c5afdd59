"""Keeps tablebases: in memory the usual cookie's and the latest others that fit, and more on disk.

Any of them can be rebuilt, so no fault on disk is an error. A file is 32-bit words: a checksum, the
spans, and the tails. The checksum covers the box's size too, so a renamed file is not believed. The
number at the end of the name is the format.
"""

import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from core.games.chomp.engine.sieve import Numbers
from core.games.chomp.engine.tablebase import CORES, Tablebase, build
from core.games.chomp.reasoning.sizes import TABLEBASE_LIMIT, USUAL_BOX, Box
from core.storage.paths import cache_dir
from core.workers.thinking import Control, Progress

DISK_LIMIT = 4 * TABLEBASE_LIMIT
_ENDING = "-1.table"
_NAME = re.compile(rf"([1-9][0-9]?)x([1-9][0-9]?){re.escape(_ENDING)}")
_PATIENCE_SECONDS = 60
_GLANCE_SECONDS = 0.02


@dataclass
class BackgroundBuild:
    """A tablebase that is being fetched in the background."""

    box: Box
    fraction: float = 0
    done: threading.Event = field(default_factory=threading.Event)

    def note_progress(self, progress: Progress) -> None:
        self.fraction = progress.fraction or 0


class TablebaseCache:
    def __init__(self, *, on_disk: bool = True) -> None:
        self._on_disk = on_disk
        self._usual: Tablebase | None = None
        self._larger: list[Tablebase] = []
        self._pending: BackgroundBuild | None = None

    def held(self, box: Box) -> Tablebase | None:
        tablebases = filter(None, (self._usual, *self._larger))
        return next((each for each in tablebases if each.box.covers(box)), None)

    def fetch(self, box: Box, control: Control, threads: int = CORES) -> Tablebase | None:
        """A tablebase that covers `box`, which must fit in memory. None if it is stopped."""
        if USUAL_BOX.covers(box):
            self._usual = self._usual or self._load_or_build(USUAL_BOX, control, threads)
            return self._usual
        if tablebase := self.held(box):
            return tablebase
        self._make_room(box)
        if tablebase := self._load_or_build(box, control, threads):
            # A stored tablebase may be larger than the one asked for.
            self._make_room(tablebase.box)
            self._larger = [*self._larger, tablebase]
        return tablebase

    def _make_room(self, box: Box) -> None:
        room = TABLEBASE_LIMIT - box.expected_bytes
        while self._larger and sum(each.box.expected_bytes for each in self._larger) > room:
            self._larger = self._larger[1:]

    def build_in_background(self, box: Box) -> BackgroundBuild:
        """Starts to fetch a tablebase, or returns the fetch that is already under way.

        The thread outlives the job that asked, since the next move will want the tablebase too.
        """
        if self._pending is None or self._pending.done.is_set():
            self._pending = BackgroundBuild(box)
            threading.Thread(target=self._fill, args=(self._pending,), daemon=True).start()
        return self._pending

    def _fill(self, pending: BackgroundBuild) -> None:
        try:
            # One core is left to the search and the screen.
            self.fetch(pending.box, Control(pending.note_progress), max(1, CORES - 1))
        finally:
            pending.done.set()

    def _load_or_build(self, box: Box, control: Control, threads: int) -> Tablebase | None:
        if not (self._on_disk and box.fits):
            return build(box, control, threads)
        if tablebase := load(box):
            return tablebase
        with turn_to_build(box, control):
            if tablebase := load(box):
                return tablebase
            if tablebase := build(box, control, threads):
                save(tablebase)
            return tablebase


CACHE = TablebaseCache()


def path_of(box: Box) -> Path:
    return cache_dir() / "chomp" / f"{box}{_ENDING}"


def load(box: Box) -> Tablebase | None:
    """The smallest sound tablebase that covers `box`."""
    with suppress(OSError):
        for stored in [box] if box == USUAL_BOX else _stored_over(box):
            if tablebase := _read(stored):
                return tablebase
    return None


def _stored_over(box: Box) -> list[Box]:
    names = (_NAME.fullmatch(path.name) for path in path_of(box).parent.iterdir())
    boxes = (Box(int(name[1]), int(name[2])) for name in names if name)
    return sorted((each for each in boxes if each.covers(box)), key=lambda each: each.positions)


def _read(box: Box) -> Tablebase | None:
    path, split = path_of(box), 1 + (2 << box.head_steps)
    if path.stat().st_size <= 2 * TABLEBASE_LIMIT:
        words = np.fromfile(path, np.uint32)
        if len(words) > split and words[0] == _checksum(box, words[1:]):
            with suppress(OSError):
                path.touch()
            return Tablebase(box, words[1:split].reshape(-1, 2), words[split:])
    path.unlink()
    return None


def _checksum(box: Box, *parts: Numbers) -> int:
    checksum = zlib.crc32(f"{box} {box.head_steps}".encode())
    for part in parts:
        checksum = zlib.crc32(part.data, checksum)
    return checksum


def save(tablebase: Tablebase) -> None:
    with suppress(OSError):
        path = path_of(tablebase.box)
        path.parent.mkdir(exist_ok=True)
        partial = path.with_suffix(".part")
        checksum = np.array([_checksum(tablebase.box, tablebase.spans, tablebase.lost)], np.uint32)
        try:
            with partial.open("wb") as file:
                file.writelines(part.data for part in (checksum, tablebase.spans, tablebase.lost))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        _remove_least_used(path.parent)


def _remove_least_used(folder: Path) -> None:
    size = 0
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime_ns):
        size += path.stat().st_size
        if size > DISK_LIMIT and path.suffix != ".lock":
            path.unlink()


@contextmanager
def turn_to_build(box: Box, control: Control) -> Iterator[None]:
    """Wait while another process builds this tablebase, but not for ever: it may be suspended."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            lock = FileLock(path_of(box).with_suffix(".lock"))
            while not (lock.is_locked or control.stopped or time.monotonic() > give_up):
                with suppress(Timeout):
                    held.enter_context(lock.acquire(_GLANCE_SECONDS, _GLANCE_SECONDS))
        yield
