"""The tablebases that this process holds: the usual cookie's, and the latest others that fit."""

import threading
from dataclasses import dataclass, field

from core.games.chomp.engine import disk_cache
from core.games.chomp.engine.tablebase import CORES, Tablebase, build
from core.games.chomp.reasoning.sizes import TABLEBASE_LIMIT, USUAL_BOX, Box
from core.workers.thinking import Control, Progress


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
        if tablebase := disk_cache.load(box):
            return tablebase
        with disk_cache.turn_to_build(box, control):
            if tablebase := disk_cache.load(box):
                return tablebase
            if tablebase := build(box, control, threads):
                disk_cache.save(tablebase)
            return tablebase


CACHE = TablebaseCache()
