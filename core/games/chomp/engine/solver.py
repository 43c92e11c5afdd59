"""Gathers exact knowledge from tablebases and sweeps: within a limit for a game, or outright."""

from collections.abc import Callable, Iterator
from typing import ClassVar

from core.games.chomp.engine.cache import CACHE, BackgroundBuild, TablebaseCache
from core.games.chomp.engine.sweep import Sweep, sweep
from core.games.chomp.engine.tablebase import Tablebase
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.levels import Style
from core.games.chomp.reasoning.scoring import Scoring
from core.games.chomp.reasoning.shapes import Shape, count_within, is_within, shape_of
from core.games.chomp.reasoning.sizes import (
    SWEEP_LIMIT,
    USUAL_BOX,
    Box,
    needs_tablebase,
    require_solvable,
)
from core.games.chomp.rules import Cookie
from core.workers.thinking import FULL_STRENGTH, Control, Limit, Progress

_PART_LIMIT = 3_000_000
"""The most positions in one of the sweeps that survey a cookie too large to solve."""
_GLANCE_SECONDS = 0.01


class Solver:
    latest: ClassVar[Sweep | None] = None
    """The last sweep of a whole position, which serves for the rest of its game."""

    def __init__(self, cookie: Cookie, control: Control) -> None:
        self.scoring = Scoring.of(cookie)
        self.shape = shape_of(cookie.lengths)
        self.nodes = 0
        self.note = ""
        self._box = Box.around(self.shape)
        self._control = control
        self._tablebase: Tablebase | None = None
        self._sweeps: list[Sweep] = []

    def gain(self, shape: Shape) -> int | None:
        for source in filter(None, (self._tablebase, *self._sweeps)):
            if (gain := source.gain(shape)) is not None:
                return gain
        return None

    def study(self, style: Style, limit: Limit, seconds: float | None) -> Knowledge:
        """Works out what a level may know. If `seconds` is None, it waits for a tablebase."""
        if self.scoring.plain:
            self._tablebase = CACHE.fetch(USUAL_BOX, self._control)
        with self._control.deadline(seconds):
            if limit.level < FULL_STRENGTH or limit.nodes is not None:
                self._survey(style.horizon, min(limit.nodes or SWEEP_LIMIT, SWEEP_LIMIT))
            elif seconds is None or not self.wants_tablebase():
                self._solve_or_survey()
            else:
                self._survey_until(CACHE.build_in_background(self._box))
        return style.knowing(self.scoring, self.gain)

    def wants_tablebase(self) -> bool:
        if not (self.scoring.plain and self._box.fits) or CACHE.held(self._box):
            return False
        return count_within(self.shape) > SWEEP_LIMIT

    def _solve_or_survey(self) -> None:
        if self.scoring.plain and (CACHE.held(self._box) or self.wants_tablebase()):
            self._tablebase = CACHE.fetch(self._box, self._control)
        elif count_within(self.shape) <= SWEEP_LIMIT:
            self._sweep_whole()
        else:
            self._survey(sum(self.shape), SWEEP_LIMIT)
        if self.gain(self.shape) is None:
            self.note = "Too large to solve yet, so the computer searches."

    def _sweep_whole(self) -> None:
        swept = Solver.latest
        if not (swept and swept.scoring == self.scoring and is_within(self.shape, swept.shape)):
            Solver.latest = swept = None  # Its memory is needed.
            self._control.report(Progress("solving"))
            Solver.latest = swept = self._sweep(self.shape)
        self._sweeps = [swept] if swept else []

    def _sweep(self, shape: Shape) -> Sweep | None:
        swept = sweep(shape, self.scoring, self._control)
        self.nodes += len(swept.shares) if swept else 0
        return swept

    def _survey_until(self, pending: BackgroundBuild) -> None:
        self._survey(sum(self.shape), SWEEP_LIMIT, lambda: CACHE.held(self._box) is not None)
        while not (self._control.stopped or CACHE.held(self._box)):
            if pending.done.wait(_GLANCE_SECONDS):
                if pending.box.covers(self._box):
                    break
                pending = CACHE.build_in_background(self._box)
            self._control.report(Progress(f"solving {pending.box}", pending.fraction))
        if tablebase := CACHE.held(self._box):
            self._tablebase = tablebase
        else:
            self.note = (
                f"Building the {pending.box} table ({pending.fraction:.0%}). "
                "Until then the computer searches."
            )

    def _survey(self, cells: int, budget: int, enough: Callable[[], bool] = lambda: False) -> None:
        """Solve what the bites leave, wherever that is small enough."""
        each = min(budget, _PART_LIMIT)

        def is_small(shape: Shape) -> bool:
            return sum(shape) <= cells and count_within(shape) <= each

        parts = [self.shape] if is_small(self.shape) else _largest_leftovers(self.shape, is_small)
        for part in parts:
            if self._control.stopped or enough():
                return
            if self.gain(part) is None and self.nodes + count_within(part) <= budget:
                self._sweeps += filter(None, [self._sweep(part)])
                self._control.report(Progress(f"{self.nodes:,} positions"))


def _largest_leftovers(shape: Shape, is_small: Callable[[Shape], bool]) -> Iterator[Shape]:
    """The largest small shapes that one bite can leave. Every other small one lies within these."""
    col = 0
    for row in reversed(range(len(shape))):
        largest = None
        while col < shape[row]:
            left = shape_of((*shape[:row], *(min(length, col) for length in shape[row:])))
            if not is_small(left):
                break
            largest, col = left, col + 1
        if largest:
            yield largest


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
