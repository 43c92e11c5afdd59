"""Solves every position within one shape, treats and all, in a few steps for each.

A position's `share` is what the player to move eats of its worth, with best play. The other player
eats the rest, so: share = worth - the least share that a bite leaves. For a cookie of 2x2:

    -3  4       number      0     1     2     3     4     5
     1  2       rows        -     1    1,1    2    2,1   2,2
                worth       0    -3    -2     1     2     4
                least       -     0    -3    -3     0     0
                share       0    -3     1     4     2     4

Positions are numbered by their row lengths, top row first. Every bite then leads to a lower number
(this is retrograde analysis), and those that share their upper rows form one block, as 3 to 5 do.

The bites in a row are not tried one by one. As the row grows a cell at a time, `carry` keeps the
least share that they leave, for each way the lower rows can be, and whole blocks are compared.
Above, it is -3, 0 after the block 1 to 2, and is widened to -3, 0, 0 for the block 3 to 5.
"""

from dataclasses import dataclass
from operator import getitem
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.chomp.reasoning.scoring import Scoring
from core.games.chomp.reasoning.shapes import Shape, is_within, transposed
from core.games.chomp.reasoning.sizes import LONGEST_SIDE
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel, stop_flag
from core.workers.thinking import Control

Shares = NDArray[np.int16]

NO_BITE = np.iinfo(np.int16).max
ROW = np.dtype(
    [
        ("length", np.int64),
        ("carry_at", np.int64),
        # By the row's length: its worth, the start of its block, and that block's size.
        ("worth", np.int64, (LONGEST_SIDE + 1,)),
        ("start", np.int64, (LONGEST_SIDE + 1,)),
        ("size", np.int64, (LONGEST_SIDE + 1,)),
    ]
)


@helper
def _copy(target: Shares, to: int, source: Shares, start: int, size: int) -> None:
    for index in range(size):
        target[np.uint64(to + index)] = source[np.uint64(start + index)]


@helper
def _keep_least(target: Shares, to: int, source: Shares, start: int, size: int) -> None:
    for index in range(size):
        at = np.uint64(to + index)
        target[at] = min(target[at], source[np.uint64(start + index)])


@helper
def _widen(rows: Any, row: int, length: int, carry: Shares) -> None:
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
def _sweep_last_row(last: Any, longest: int, block: int, worth: int, shares: Shares) -> None:
    least = NO_BITE
    for length in range(min(longest, last.length) + 1):
        at = np.uint64(block + length)
        share = worth + last.worth[length] - min(least, shares[at])
        shares[at] = share
        least = min(least, share)


@helper
def _sweep_first_column(rows: Any, row: int, block: int, worth: int, shares: Shares) -> None:
    """A block in which no row from `row` down is longer than one cell."""
    least = NO_BITE
    for end in range(row, len(rows) + 1):
        at = np.uint64(block + end - row)
        share = worth - min(least, shares[at])
        shares[at] = share
        least = min(least, share)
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
    shares: Shares,
    carry: Shares,
    stop: StopFlag,
) -> None:
    """The block comes with the least share left by bites in the rows above, which hold `worth`."""
    this = rows[row]
    # Its first position ends above this row, so it has no other bites.
    shares[block] = worth - shares[block] if row else 0
    carry[this.carry_at] = shares[block]
    for length in range(1, min(longest, this.length) + 1):
        if is_stopped(stop):
            return
        inner, size = block + this.start[length], this.size[length]
        # 1. Give the inner block the bites in this row.
        _widen(rows, row, length, carry)
        if row:
            _keep_least(shares, inner, carry, this.carry_at, size)
        else:
            _copy(shares, inner, carry, this.carry_at, size)
        # 2. Solve it, which adds the bites in the lower rows.
        so_far = worth + this.worth[length]
        if row + 2 == len(rows):
            _sweep_last_row(rows[row + 1], length, inner, so_far, shares)
        elif length == 1:
            _sweep_first_column(rows, row + 1, inner, so_far, shares)
        else:
            _sweep_block(rows, row + 1, length, inner, so_far, shares, carry, stop)
        # 3. Once the row is longer, a bite in it can leave any of these positions.
        _keep_least(carry, this.carry_at, shares, inner, size)


@dataclass(frozen=True, eq=False)
class Sweep:
    shape: Shape
    scoring: Scoring
    turned: bool
    starts: list[list[int]]
    shares: Shares

    def gain(self, shape: Shape) -> int | None:
        if not is_within(shape, self.shape):
            return None
        number = sum(map(getitem, self.starts, transposed(shape) if self.turned else shape))
        return 2 * int(self.shares[number]) - self.scoring.total(shape)


def sweep(shape: Shape, scoring: Scoring, control: Control) -> Sweep | None:
    """None if it is stopped."""
    sums = np.array(scoring.sums)
    turned = len(shape) > len(transposed(shape))  # Few long rows are quicker than many short ones.
    if turned:
        sums = np.pad(np.diff(sums).T, ((0, 0), (1, 0))).cumsum(axis=1)
    rows = _number(transposed(shape) if turned else shape, sums)
    top = rows[0]
    shares = np.empty(top["size"][: top["length"] + 1].sum(), np.int16)
    carry = np.empty(rows[-1]["carry_at"] + 1, np.int16)
    _sweep_block(rows, 0, LONGEST_SIDE, 0, 0, shares, carry, stop_flag(control))
    if control.stopped:
        return None
    return Sweep(shape, scoring, turned, rows["start"][:, : top["length"] + 1].tolist(), shares)


def _number(shape: Shape, sums: NDArray[np.int64]) -> Any:
    """Lay out the blocks. A block's size is the number of ways that the lower rows can be."""
    rows = np.zeros(max(len(shape), 2), ROW)
    rows["length"][: len(shape)] = shape
    rows["worth"][: len(shape), : sums.shape[1]] = sums[: len(shape)]
    end = shape[0] + 1
    sizes = np.ones(end, np.int64)
    for row in rows[::-1]:
        row["size"][:end] = sizes
        up_to = np.where(np.arange(end) <= row["length"], sizes, 0).cumsum()
        row["start"][1:end], sizes = up_to[:-1], up_to
    largest = rows["size"][:, shape[0]]
    rows["carry_at"] = largest.cumsum() - largest
    return rows
