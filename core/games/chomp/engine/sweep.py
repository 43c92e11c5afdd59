"""Solves every position within one shape, treats and all, in a few steps for each.

Positions are numbered by their row lengths, top row first, so those that share their upper rows
form one block. A position's `take` is its worth plus the mover's gain. Whatever the mover leaves
of it the other player takes, so: take = 2 * worth - the least take that a bite leaves.

The bites in a row are not tried one by one. As the row grows a cell at a time, `carry` keeps the
least take that they leave, for each way the lower rows can be, and whole blocks are compared.
"""

from dataclasses import dataclass
from operator import getitem
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.chomp.reasoning.scoring import Scoring
from core.games.chomp.reasoning.shapes import Shape, is_within, transposed
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel, stop_flag
from core.workers.thinking import Control

Takes = NDArray[np.int16]

LONGEST = 30
NO_BITE = np.iinfo(np.int16).max
ROW = np.dtype(
    [
        ("length", np.int64),
        ("carry_at", np.int64),
        # By the row's length: its worth, the start of its block, and that block's size.
        ("worth", np.int64, (LONGEST + 1,)),
        ("start", np.int64, (LONGEST + 1,)),
        ("size", np.int64, (LONGEST + 1,)),
    ]
)


@helper
def _copy(target: Takes, to: int, source: Takes, start: int, size: int) -> None:
    for index in range(size):
        target[np.uint64(to + index)] = source[np.uint64(start + index)]


@helper
def _lower(target: Takes, to: int, source: Takes, start: int, size: int) -> None:
    for index in range(size):
        at = np.uint64(to + index)
        target[at] = min(target[at], source[np.uint64(start + index)])


@helper
def _widen(rows: Any, row: int, length: int, carry: Takes) -> None:
    """The lower rows may now reach `length`. A bite in `row` takes those new cells with it."""
    source = target = rows[row].carry_at
    for index in range(row + 1, len(rows)):
        lower = rows[index]
        if lower.length < length:
            break
        source += lower.start[length - 1]
        target += lower.start[length]
        _copy(carry, target, carry, source, lower.size[length - 1])


@helper
def _sweep_last_row(last: Any, longest: int, block: int, worth: int, takes: Takes) -> None:
    least = NO_BITE
    for length in range(min(longest, last.length) + 1):
        at = np.uint64(block + length)
        take = 2 * (worth + last.worth[length]) - min(least, takes[at])
        takes[at] = take
        least = min(least, take)


@helper
def _sweep_first_column(rows: Any, row: int, block: int, worth: int, takes: Takes) -> None:
    """A block in which no row from `row` down is longer than one cell."""
    least = NO_BITE
    for end in range(row, len(rows) + 1):
        at = np.uint64(block + end - row)
        take = 2 * worth - min(least, takes[at])
        takes[at] = take
        least = min(least, take)
        if end < len(rows):
            worth += rows[end].worth[1]


@kernel(
    numba.void(numba.from_dtype(ROW)[::1], *[numba.int64] * 4, *[numba.int16[::1]] * 2, STOP_FLAG),
    _nrt=False,
)
def _sweep_block(
    rows: Any,
    row: int,
    longest: int,
    block: int,
    worth: int,
    takes: Takes,
    carry: Takes,
    stop: StopFlag,
) -> None:
    """The block comes with the least take left by bites in the rows above, which hold `worth`."""
    this = rows[row]
    takes[block] = 2 * worth - takes[block] if row else 0
    carry[this.carry_at] = takes[block]
    for length in range(1, min(longest, this.length) + 1):
        if is_stopped(stop):
            return
        inner, size = block + this.start[length], this.size[length]
        _widen(rows, row, length, carry)
        if row:
            _lower(takes, inner, carry, this.carry_at, size)
        else:
            _copy(takes, inner, carry, this.carry_at, size)
        so_far = worth + this.worth[length]
        if row + 2 == len(rows):
            _sweep_last_row(rows[row + 1], length, inner, so_far, takes)
        elif length == 1:
            _sweep_first_column(rows, row + 1, inner, so_far, takes)
        else:
            _sweep_block(rows, row + 1, length, inner, so_far, takes, carry, stop)
        _lower(carry, this.carry_at, takes, inner, size)


@dataclass(frozen=True, eq=False)
class Sweep:
    shape: Shape
    scoring: Scoring
    turned: bool
    starts: list[list[int]]
    takes: Takes

    def gain(self, shape: Shape) -> int | None:
        if not is_within(shape, self.shape):
            return None
        number = sum(map(getitem, self.starts, transposed(shape) if self.turned else shape))
        return int(self.takes[number]) - self.scoring.total(shape)


def sweep(shape: Shape, scoring: Scoring, control: Control) -> Sweep | None:
    """None if it is stopped."""
    sums = np.array(scoring.sums)
    turned = len(shape) > len(transposed(shape))  # Few long rows are quicker than many short ones.
    if turned:
        sums = np.pad(np.diff(sums).T, ((0, 0), (1, 0))).cumsum(axis=1)
    rows = _number(transposed(shape) if turned else shape, sums)
    top = rows[0]
    takes = np.empty(top["size"][: top["length"] + 1].sum(), np.int16)
    carry = np.empty(rows[-1]["carry_at"] + 1, np.int16)
    _sweep_block(rows, 0, LONGEST, 0, 0, takes, carry, stop_flag(control))
    if control.stopped:
        return None
    return Sweep(shape, scoring, turned, rows["start"].tolist(), takes)


def _number(shape: Shape, sums: NDArray[np.int64]) -> Any:
    rows = np.zeros(max(len(shape), 2), ROW)
    rows["length"][: len(shape)] = shape
    rows["worth"][: len(shape), : sums.shape[1]] = sums[: len(shape)]
    sizes = np.ones(LONGEST + 1, np.int64)
    for row in rows[::-1]:
        row["size"] = sizes
        up_to = np.where(np.arange(LONGEST + 1) <= row["length"], sizes, 0).cumsum()
        row["start"][1:], sizes = up_to[:-1], up_to
    largest = rows["size"][:, -1]
    rows["carry_at"] = largest.cumsum() - largest
    return rows
