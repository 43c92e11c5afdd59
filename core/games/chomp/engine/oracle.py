"""Solves plain positions outright, however long it takes and as far as memory allows."""

from core.games.chomp.engine.cache import TablebaseCache
from core.games.chomp.engine.sweep import Sweep, sweep
from core.games.chomp.engine.tablebase import Tablebase
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.scoring import Scoring
from core.games.chomp.reasoning.shapes import Shape, is_within
from core.games.chomp.reasoning.sizes import USUAL_BOX, Box, needs_tablebase, require_solvable
from core.workers.thinking import Control


class Oracle:
    """It keeps what it has worked out, so the positions within an earlier one cost nothing."""

    def __init__(self, *, on_disk: bool) -> None:
        self._tablebases = TablebaseCache(on_disk=on_disk)
        self._swept: Sweep | None = None

    def knowledge(self, shape: Shape, control: Control) -> Knowledge | None:
        """None if it is stopped."""
        solved = self._solve(shape, control)
        return Knowledge(Scoring.of_plain(shape), solved.gain) if solved else None

    def _solve(self, shape: Shape, control: Control) -> Tablebase | Sweep | None:
        box = Box.around(shape)
        if USUAL_BOX.covers(box) or self._tablebases.held(box):
            return self._tablebases.fetch(box, control)
        if self._swept and is_within(shape, self._swept.shape):
            return self._swept
        self._swept = None  # Its memory is needed.
        require_solvable(shape)
        if needs_tablebase(shape):
            return self._tablebases.fetch(box, control)
        self._swept = sweep(shape, Scoring.of_plain(shape), control)
        return self._swept
