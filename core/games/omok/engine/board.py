"""Placing and lifting stones. Only the cells that can see a stone are brought up to date."""

import numba
import numpy as np

from core.games.omok.engine.layout import (
    EMPTY,
    FIRST_BLOCK,
    FLAG_BITS,
    INT,
    NOWHERE,
    RAYS,
    REACH,
    SHAPE_BITS,
    SHAPE_MASK,
    STATE,
    WHITE_SHAPES,
    State,
)
from core.games.omok.engine.vectors import BLOCK, lanes_with, load, lowest_bit, store, union
from core.workers.jit import helper, kernel

_ONE_LINE = 7 | 7 << WHITE_SHAPES


@helper
def _set_line(s: State, cell: np.uint16, direction: np.uint8, line: np.uint16) -> None:
    s.lines[cell, direction] = line
    shift = SHAPE_BITS * direction
    shapes = s.shapes[cell] & ~(_ONE_LINE << shift) | s.shapes_of[line] << shift
    s.shapes[cell] = shapes
    black = s.flags_of[0, shapes & SHAPE_MASK]
    white = s.flags_of[1, shapes >> WHITE_SHAPES & SHAPE_MASK]
    s.flags[cell] = black | white << FLAG_BITS


@helper
def _tell_rays(s: State, cell: int) -> None:
    """Move on each ray that sees `cell`, and list those that changed. Branches would be slower."""
    color, end = s.count & 1, s.changes_end[s.count]
    for ray in range(RAYS):
        step = s.steps[ray]
        for distance in range(REACH):
            watcher = np.uint16(cell - step * (distance + 1))
            before = s.rays[watcher, ray]
            after = s.ray_after[color, distance, before]
            s.rays[watcher, ray] = after
            change = s.changes[end]
            change.cell, change.ray, change.state = watcher, ray, before
            end = np.uint32(end + (after != before))
    s.changes_end[s.count + 1] = end


@kernel(numba.void(STATE, INT))
def place(s: State, cell: int) -> None:
    """Put down the next stone."""
    now, at = s.count, np.uint16(cell)
    s.played[now] = at
    s.stones[at] = now & 1
    s.key ^= s.stone_keys[now & 1, at]
    s.flags[at] = 0
    store(s.covered_rays, now, load(s.rays, at))
    store(s.rays, at, 0)
    _tell_rays(s, cell)
    for number in range(s.changes_end[now], s.changes_end[now + 1]):
        change = s.changes[np.uint32(number)]
        watcher, direction = change.cell, np.uint8(change.ray >> 1)
        change.line = s.lines[watcher, direction]
        line = s.line_of[s.rays[watcher, change.ray], s.rays[watcher, change.ray ^ 1]]
        _set_line(s, watcher, direction, line)
    flags = load(s.flags, FIRST_BLOCK)
    for block in range(FIRST_BLOCK + 1, s.end_block):
        flags |= load(s.flags, block)
    s.present[now + 1] = union(flags)
    s.count = now + 1
    s.nodes += 1


@kernel(numba.void(STATE))
def lift(s: State) -> None:
    """Take back the last stone."""
    s.count -= 1
    now = s.count
    for number in range(s.changes_end[now], s.changes_end[now + 1]):
        change = s.changes[np.uint32(number)]
        s.rays[change.cell, change.ray] = change.state
        _set_line(s, change.cell, np.uint8(change.ray >> 1), change.line)
    cell = s.played[now]
    s.stones[cell] = EMPTY
    s.key ^= s.stone_keys[now & 1, cell]
    store(s.rays, cell, load(s.covered_rays, now))
    _set_line(s, cell, np.uint8(0), s.lines[cell, 0])


@helper
def own(s: State) -> int:
    """Multiply a flag by this to get the mover's."""
    return 1 << FLAG_BITS * int(s.count & 1)


@helper
def theirs(s: State) -> int:
    """Multiply a flag by this to get the opponent's."""
    return 1 << FLAG_BITS * int(~s.count & 1)


@helper
def next_with(s: State, flags: int, after: int) -> int:
    """The first cell beyond `after` that has any of `flags`, or NOWHERE."""
    start = max(after + 1, FIRST_BLOCK * BLOCK)
    wanted = -1 << start % BLOCK
    for block in range(start // BLOCK, s.end_block):
        found = lanes_with(load(s.flags, block), flags) & wanted
        if found:
            return block * BLOCK + int(lowest_bit(found))
        wanted = -1
    return NOWHERE
