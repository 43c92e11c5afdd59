"""Forbidden points, checked stone by stone. Only cells flagged MAYBE_FORBIDDEN come this far.

Every color that has bans needs exactly five to win. A player with only forbidden points has a draw.
"""

import numba

from core.games.omok.engine.board import own
from core.games.omok.engine.layout import (
    BAN_ALL,
    EMPTY,
    FLAG_BITS,
    INT,
    MAYBE_FORBIDDEN,
    NEAR,
    ORIGIN,
    RAYS,
    STATE,
    State,
)
from core.games.omok.engine.vectors import BLOCK
from core.workers.jit import helper, kernel

_REFUGES = 4


@helper
def _past_row(s: State, cell: int, step: int) -> int:
    """The first cell from `cell` that doesn't hold a stone of the mover's."""
    cell += step
    while s.stones[cell] == s.count & 1:
        cell += step
    return cell


@helper
def _row_length(s: State, cell: int, step: int) -> int:
    return (_past_row(s, cell, step) - _past_row(s, cell, -step)) // step - 1


@helper
def _ways_to_five(s: State, cell: int, step: int) -> int:
    """How many ends of the row through the stone on `cell` would make five."""
    ways = 0
    for end in (_past_row(s, cell, step), _past_row(s, cell, -step)):
        if s.stones[end] == EMPTY and _row_length(s, end, step) == 5:
            ways += 1
    return ways


@helper
def _makes_five(s: State, cell: int) -> bool:
    fives = 0
    for ray in range(0, RAYS, 2):
        if _row_length(s, cell, s.steps[ray]) == 5:
            fives += 1
    return fives > 0


@helper
def _opens_four(s: State, cell: int, step: int) -> bool:
    if s.stones[cell] != EMPTY or _row_length(s, cell, step) != 4:
        return False
    s.stones[cell] = s.count & 1
    ways = _ways_to_five(s, cell, step)
    s.stones[cell] = EMPTY
    return ways == 2 and not _makes_five(s, cell)


@kernel(numba.boolean(STATE, INT))
def _is_foul(s: State, cell: int) -> bool:
    """Whether a stone on `cell`, which must not make five, would break a ban."""
    s.stones[cell] = s.count & 1
    overlines = fours = threes = 0
    for ray in range(0, RAYS, 2):
        step = s.steps[ray]
        length, ways = _row_length(s, cell, step), _ways_to_five(s, cell, step)
        if length > 5:
            overlines += 1
        fours += min(ways, 1) if length == 4 else ways
        for end in (_past_row(s, cell, step), _past_row(s, cell, -step)):
            if _opens_four(s, end, step) and not _is_foul(s, end):
                threes += 1
                break
    s.stones[cell] = EMPTY
    return threes > 1 or (s.bans[s.count & 1] == BAN_ALL and (overlines > 0 or fours > 1))


@helper
def is_forbidden(s: State, cell: int) -> bool:
    """Whether the player to move may not take the empty `cell`."""
    return s.flags[cell] & MAYBE_FORBIDDEN * own(s) != 0 and _is_foul(s, cell)


@helper
def is_blocked(s: State) -> bool:
    """Whether the player to move has no allowed move."""
    for cell in range(ORIGIN, s.end_block * BLOCK):
        if s.stones[cell] == EMPTY and not is_forbidden(s, cell):
            return False
    return True


@helper
def has_refuge(s: State, color: int) -> bool:
    """Whether `color` is sure of an allowed move after three more stones, one of them its own.

    A point that isn't NEAR has no shape on any line. Enemy stones can't give it one, and one own
    stone touches one line, which is too little for a ban. Three stones can't fill four such points.
    """
    if not s.bans[color]:
        return True
    refuges = 0
    for cell in range(ORIGIN, s.end_block * BLOCK):
        if s.stones[cell] == EMPTY and not (s.flags[cell] >> FLAG_BITS * color) & NEAR:
            refuges += 1
            if refuges == _REFUGES:
                return True
    return False
