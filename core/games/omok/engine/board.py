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

_ONE_DIRECTION = 7 | (7 << WHITE_SHAPES)


@helper
def _set_pattern(s: State, cell: np.uint16, direction: np.uint8, pattern: np.uint16) -> None:
    s.patterns[cell, direction] = pattern
    shift = SHAPE_BITS * direction
    other_directions = s.shapes[cell] & ~(_ONE_DIRECTION << shift)
    shapes = other_directions | (s.shapes_of[pattern] << shift)
    s.shapes[cell] = shapes
    black = s.flags_of[0, shapes & SHAPE_MASK]
    white = s.flags_of[1, (shapes >> WHITE_SHAPES) & SHAPE_MASK]
    s.flags[cell] = black | (white << FLAG_BITS)


@helper
def _tell_rays(s: State, cell: int) -> None:
    """Move on each ray that sees `cell`, and list those that changed."""
    color, end = s.count & 1, s.changes_end[s.count]
    for ray in range(RAYS):
        step = s.steps[ray]
        for distance in range(REACH):
            watcher = np.uint16(cell - step * (distance + 1))
            before = s.rays[watcher, ray]
            after = s.ray_after[color, distance, before]
            s.rays[watcher, ray] = after
            # Every ray is written down and only a changed one is kept, which needs no jump.
            change = s.changes[end]
            change.cell, change.ray, change.state = watcher, ray, before
            end = np.uint32(end + (1 if after != before else 0))
    s.changes_end[s.count + 1] = end


@kernel(numba.void(STATE, INT))
def place(s: State, cell: int) -> None:
    """Put down the next stone."""
    now, at = s.count, np.uint16(cell)
    s.played[now] = at
    s.stones[at] = now & 1
    s.key ^= s.zobrist_keys[now & 1, at]
    s.flags[at] = 0
    store(s.covered_rays, now, load(s.rays, at))
    store(s.rays, at, 0)
    _tell_rays(s, cell)
    for number in range(s.changes_end[now], s.changes_end[now + 1]):
        change = s.changes[np.uint32(number)]
        watcher, direction = change.cell, np.uint8(change.ray >> 1)
        change.pattern = s.patterns[watcher, direction]
        pattern = s.pattern_of[s.rays[watcher, change.ray], s.rays[watcher, change.ray ^ 1]]
        _set_pattern(s, watcher, direction, pattern)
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
        _set_pattern(s, change.cell, np.uint8(change.ray >> 1), change.pattern)
    cell = s.played[now]
    s.stones[cell] = EMPTY
    s.key ^= s.zobrist_keys[now & 1, cell]
    store(s.rays, cell, load(s.covered_rays, now))
    _set_pattern(s, cell, np.uint8(0), s.patterns[cell, 0])


@kernel(numba.void(STATE))
def pass_turn(s: State) -> None:
    """Leave the move to the opponent. The network's accumulator stays as up to date as it was."""
    now = s.count
    s.played[now] = NOWHERE
    s.key ^= s.pass_keys[now]
    s.changes_end[now + 1], s.present[now + 1] = s.changes_end[now], s.present[now]
    store(s.accumulator, now + 1, load(s.accumulator, now))
    s.full_at += 1
    s.count = now + 1


@kernel(numba.void(STATE))
def undo_pass(s: State) -> None:
    s.count -= 1
    s.full_at -= 1
    s.key ^= s.pass_keys[s.count]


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
