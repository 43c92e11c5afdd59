"""The tables that this process holds: the usual cookie's, and the latest others that fit."""

import threading
from dataclasses import dataclass, field

from core.games.chomp.engine import shelf
from core.games.chomp.engine.table import CORES, Table, build
from core.games.chomp.reasoning.sizes import TABLE_LIMIT, USUAL_BOX, Box
from core.workers.thinking import Control, Progress


@dataclass
class Order:
    """A table that is being fetched in the background."""

    box: Box
    fraction: float = 0
    done: threading.Event = field(default_factory=threading.Event)

    def note_progress(self, progress: Progress) -> None:
        self.fraction = progress.fraction or 0


class Library:
    def __init__(self, *, on_disk: bool = True) -> None:
        self._on_disk = on_disk
        self._usual: Table | None = None
        self._larger: list[Table] = []
        self._order: Order | None = None

    def held(self, box: Box) -> Table | None:
        tables = (self._usual, *self._larger)
        return next((table for table in tables if table and table.box.covers(box)), None)

    def fetch(self, box: Box, control: Control, threads: int = CORES) -> Table | None:
        """A table that covers `box`, which must fit in memory. None if it is stopped."""
        if USUAL_BOX.covers(box):
            self._usual = self._usual or self._load_or_build(USUAL_BOX, control, threads)
            return self._usual
        if table := self.held(box):
            return table
        self._make_room(box)
        if table := self._load_or_build(box, control, threads):
            self._make_room(table.box)  # A stored table may be larger than the one asked for.
            self._larger = [*self._larger, table]
        return table

    def _make_room(self, box: Box) -> None:
        room = TABLE_LIMIT - box.expected_bytes
        while self._larger and sum(table.box.expected_bytes for table in self._larger) > room:
            self._larger = self._larger[1:]

    def order(self, box: Box) -> Order:
        """Fetch a table in the background, unless one is on its way: then that order comes back.

        It outlives the job that asked, since the next move will want it too.
        """
        if self._order is None or self._order.done.is_set():
            self._order = Order(box)
            threading.Thread(target=self._fill, args=(self._order,), daemon=True).start()
        return self._order

    def _fill(self, order: Order) -> None:
        try:
            # One core is left to the search and the screen.
            self.fetch(order.box, Control(order.note_progress), max(1, CORES - 1))
        finally:
            order.done.set()

    def _load_or_build(self, box: Box, control: Control, threads: int) -> Table | None:
        if not self._on_disk:
            return build(box, control, threads)
        if table := shelf.load(box):
            return table
        with shelf.turn_to_build(box, control):
            if table := shelf.load(box):
                return table
            if table := build(box, control, threads):
                shelf.save(table)
            return table


LIBRARY = Library()
