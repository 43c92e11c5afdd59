"""Placing and lifting stones. Only the cells that can see a stone are brought up to date."""

from typing import Any

import numba
import numpy as np

from core.games.omok.engine.layout import (
    BLIND,
    EMPTY,
    FIRST_BLOCK,
    FLAG_BITS,
    INT,
    MEMORY_BITS,
    NOWHERE,
    RAYS,
    SHAPE_BITS,
    SHAPE_MASK,
    STATE,
    WHITE_SHAPES,
    State,
)
from core.games.omok.engine.vectors import (
    BLOCK,
    as_word,
    lanes_with,
    load,
    lowest_bit,
    store,
    union,
)
from core.workers.jit import helper, kernel

_ONE_DIRECTION = 7 | (7 << WHITE_SHAPES)
_SCRAMBLER = 0x2545F4914F6CDD1D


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
def _watchers_of(s: State, cell: np.uint16) -> int:
    """The empty cells that `cell` sees, and that see it: a byte for each ray, a bit a step."""
    watchers = 0
    for ray in range(RAYS):
        watchers |= s.empties_on[s.rays[cell, ray]] << 8 * ray
    return watchers


@helper
def _tell_watcher(s: State, change: Any, cell: int, outward: np.uint8, distance: np.uint8) -> None:
    """Update the ray of `cell` that points at the new stone, and record how to undo that."""
    watcher = np.uint16(cell + s.steps[outward] * (distance + 1))
    ray, direction = np.uint8(outward ^ 1), np.uint8(outward >> 1)
    before = s.rays[watcher, ray]
    after = s.rays[watcher, ray] = s.ray_after[s.count & 1, distance, before]
    change.cell, change.ray, change.state = watcher, ray, before
    change.pattern = s.patterns[watcher, direction]
    change.shapes, change.flags = s.shapes[watcher], s.flags[watcher]
    _set_pattern(s, watcher, direction, s.pattern_of[after, s.rays[watcher, outward]])


@kernel(numba.void(STATE, INT))
def place(s: State, cell: int) -> None:
    """Put down the next stone."""
    now, at = s.count, np.uint16(cell)
    s.played[now] = at
    s.stones[at] = now & 1
    s.key ^= s.zobrist_keys[now & 1, at]
    s.flags[at] = 0
    watchers, end = _watchers_of(s, at), s.changes_end[now]
    store(s.covered_rays, now, load(s.rays, at))
    store(s.rays, at, 0)
    store(s.covered_patterns, now, load(s.patterns, at))
    store(s.patterns, at, BLIND)
    while watchers:
        bit = lowest_bit(watchers)
        _tell_watcher(s, s.changes[end], cell, np.uint8(bit >> 3), np.uint8(bit & 7))
        watchers &= watchers - 1
        end = np.uint32(end + 1)
    s.changes_end[now + 1] = end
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
        watcher, ray = change.cell, change.ray
        s.rays[watcher, ray] = change.state
        s.patterns[watcher, np.uint8(ray >> 1)] = change.pattern
        s.shapes[watcher], s.flags[watcher] = change.shapes, change.flags
    cell = s.played[now]
    s.stones[cell] = EMPTY
    s.key ^= s.zobrist_keys[now & 1, cell]
    store(s.rays, cell, load(s.covered_rays, now))
    store(s.patterns, cell, load(s.covered_patterns, now))
    _set_pattern(s, cell, np.uint8(0), s.patterns[cell, 0])


@kernel(numba.void(STATE))
def pass_turn(s: State) -> None:
    """Leave the move to the opponent."""
    now = s.count
    s.played[now] = NOWHERE
    s.key ^= s.pass_keys[now]
    store(s.covered_patterns, now, BLIND)
    s.changes_end[now + 1], s.present[now + 1] = s.changes_end[now], s.present[now]
    s.full_at += 1
    s.count = now + 1


@kernel(numba.void(STATE))
def undo_pass(s: State) -> None:
    s.count -= 1
    s.full_at -= 1
    s.key ^= s.pass_keys[s.count]


@helper
def key_after(s: State, cell: int) -> int:
    return int(s.key ^ s.zobrist_keys[s.count & 1, np.uint16(cell)])


@helper
def context_key(s: State, color: int, cell: int | np.uint16, patterns: Any) -> int:
    """A key for a move together with its context: the four patterns of its cell."""
    return int(s.zobrist_keys[color, cell] ^ as_word(patterns))


@helper
def slot_of(key: int) -> int:
    """A place in a small table, to which all the bits of `key` contribute."""
    return int(np.uint64(key * _SCRAMBLER) >> np.uint64(64 - MEMORY_BITS))


@helper
def own(s: State) -> int:
    """Multiply one of Black's flags by this to get the same flag of the player to move."""
    return 1 << FLAG_BITS * int(s.count & 1)


@helper
def theirs(s: State) -> int:
    """Multiply one of Black's flags by this to get the same flag of the opponent."""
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
