"""Tablebases on disk. Any of them can be rebuilt, so no fault here is an error.

A file is 32-bit words: a checksum, the spans, and the tails. The checksum covers the box's
size too, so a renamed file is not believed. The number at the end of the name is the format.
"""

import re
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from core.games.chomp.engine.sieve import Numbers
from core.games.chomp.engine.tablebase import Tablebase
from core.games.chomp.reasoning.sizes import TABLEBASE_LIMIT, USUAL_BOX, Box
from core.storage.paths import cache_dir
from core.workers.thinking import Control

DISK_LIMIT = 4 * TABLEBASE_LIMIT
_ENDING = "-1.table"
_NAME = re.compile(rf"([1-9][0-9]?)x([1-9][0-9]?){re.escape(_ENDING)}")
_PATIENCE_SECONDS = 60
_GLANCE_SECONDS = 0.02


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
