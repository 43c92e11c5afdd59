"""A tablebase of every P-position in a box, and how it is built on several cores."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from core.games.chomp.engine.sieve import CHOOSE, PLAN, Numbers, Words, sift
from core.games.chomp.reasoning.scoring import POISON_WORTH
from core.games.chomp.reasoning.shapes import Shape, transposed
from core.games.chomp.reasoning.sizes import WORD_STEPS, Box
from core.system import usable_cores
from core.workers.jit import stop_flag
from core.workers.thinking import Control, Progress

CORES = min(usable_cores(), 8)
# Memory that is never written to costs nothing, so there is room for a poor estimate.
_SPARE = 2


@dataclass(frozen=True, eq=False)
class Tablebase:
    box: Box
    spans: Numbers
    """[head]: the start and the count of its P-positions in `lost`."""
    lost: Numbers
    """The tails of the P-positions."""

    def gain(self, shape: Shape) -> int | None:
        """On a plain cookie, all that can be gained or lost is the poison."""
        if (loses := self.is_p_position(shape)) is None:
            return None
        return POISON_WORTH if loses else -POISON_WORTH

    def is_p_position(self, shape: Shape) -> bool | None:
        """Whether the player to move loses. None if the shape is outside the box."""
        if len(shape) > shape[0]:
            if not self.box.covers(Box.around(shape)):
                return None
            shape = transposed(shape)
        rows, cols = self.box
        if len(shape) > rows or shape[0] > cols:
            return None
        steps_down = sum(1 << (cols - length + row) for row, length in enumerate(shape))
        outline = (1 << (cols + len(shape))) - 1 - steps_down
        tail, head = divmod(outline, len(self.spans))
        start, count = self.spans[head].tolist()
        return bool(np.count_nonzero(self.lost[start : start + count] == tail))


def build(box: Box, control: Control, threads: int = CORES) -> Tablebase | None:
    """None if it is stopped. The box's rows and columns must add up to six or more."""
    plan, shuffles = _plan(box), _shuffles(box.tail_steps)
    spans = np.zeros((1 << box.head_steps, 2), np.uint32)
    lost = np.empty(_SPARE * box.expected_lost, np.uint32)
    filled = np.zeros(1, np.int64)
    own, *others = (_scratch(box) for _ in range(threads))
    stop, done = stop_flag(control), 0
    with ThreadPoolExecutor(threads) as executor:
        for heads in _waves(box):
            work = (plan, shuffles, spans, lost, filled, heads, np.zeros(1, np.int64))
            helping = [executor.submit(sift, *work, *scratch, stop) for scratch in others]
            sift(*work, *own, stop)
            for helper in helping:
                if not helper.cancel():
                    helper.result()
            if control.stopped:
                return None
            if filled[0] > len(lost):
                raise MemoryError(f"The {box} tablebase is far larger than its estimate.")
            done += int(CHOOSE[box.tail_steps, box.cols - np.bitwise_count(heads)].sum())
            control.report(Progress(f"solving {box}", done / box.positions))
    return Tablebase(box, spans, lost[: filled[0]])


def _plan(box: Box) -> np.ndarray[tuple[int], np.dtype[np.void]]:
    counts = CHOOSE[box.tail_steps]
    return np.array([(box.cols, box.head_steps, box.tail_steps, counts.cumsum() - counts)], PLAN)


def _shuffles(steps: int) -> Numbers:
    """Every tail, sorted by its number of ones and then by value."""
    shuffles = np.zeros(1 << steps, np.uint32)
    start, end = 0, 1
    for ones in range(steps):
        earlier, start = shuffles[start:end], end
        for last in range(ones, steps):
            count = CHOOSE[last, ones]
            shuffles[end : end + count] = earlier[:count] | (1 << last)
            end += count
    return shuffles


def _scratch(box: Box) -> tuple[Words, Numbers, Words]:
    tails = 1 << box.tail_steps
    won = np.zeros(tails >> WORD_STEPS, np.int64)
    return won, np.empty(tails, np.uint32), np.empty(box.tail_steps + 1, np.int64)


def _waves(box: Box) -> list[Numbers]:
    """The heads that occur, in groups that depend only on earlier groups.

    A bite moves the outline's downward steps toward its end. So the sum of their distances from
    the end of the head falls with every bite that changes the head, and heads are grouped by it.
    """
    steps = box.head_steps
    heads = np.arange(1 << steps, dtype=np.uint32)
    ones = np.bitwise_count(heads)
    heads = heads[(steps - box.rows <= ones) & (ones <= box.cols)]
    distance = np.zeros(len(heads), np.uint16)
    for step in range(steps):
        distance[(heads & (1 << step)) == 0] += steps - step
    waves = np.split(heads[np.argsort(distance, kind="stable")], np.bincount(distance).cumsum())
    return [wave for wave in waves if len(wave)]
