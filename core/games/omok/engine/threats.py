"""What fours decide: immediate wins, forced blocks, and VCF (victory by continuous fours).

Every win or loss reported here is certain. A win that isn't reported may still exist. Where a
player could run out of allowed moves before a threat makes five, the search has to play it out.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.board import lift, next_with, own, place, theirs
from core.games.omok.engine.forbidden import has_refuge, is_blocked, is_forbidden
from core.games.omok.engine.layout import (
    CALM,
    DOUBLE_THREE,
    EMPTY,
    FACING_DOUBLE_THREE,
    FACING_FOUR_THREE,
    FACING_OPEN_FOUR,
    FIRST_BLOCK,
    FIVE,
    FOUR,
    FOUR_AND_MORE,
    FOUR_THREE,
    INT,
    MAYBE_FORBIDDEN,
    NOWHERE,
    OPEN_FOUR,
    RAYS,
    REACH,
    SHAPE_BITS,
    SHAPE_MASK,
    SPOT_CENTER,
    STATE,
    WHITE_SHAPES,
    WIN,
    State,
)
from core.games.omok.engine.vectors import store
from core.workers.jit import helper, kernel

# What `settle` returns in place of a score.
UNSETTLED, MUST_BLOCK = 1, 2
IN_LINE = 8
"""Relations below this are two cells that can share a row of five."""
_THREAT_OF_DANGER = (0, DOUBLE_THREE, FOUR_THREE, OPEN_FOUR)


@kernel(INT(STATE))
def settle(s: State) -> int:
    """The score, if threats decide it. The move that goes with it is left in `best`."""
    now, mine, others = int(s.count), own(s), theirs(s)
    present, start = s.present[now], NOWHERE
    if present & FIVE * mine:
        s.best[now] = next_with(s, FIVE * mine, start)
        return WIN - (now + 1)
    if present & FIVE * others:
        block = s.best[now] = next_with(s, FIVE * others, start)
        if next_with(s, FIVE * others, block) or is_forbidden(s, block):
            return 0 if s.bans[now & 1] and is_blocked(s) else now + 2 - WIN
        return MUST_BLOCK
    if present & OPEN_FOUR * mine and has_refuge(s, ~now & 1):
        s.best[now] = next_with(s, OPEN_FOUR * mine, start)
        return WIN - (now + 3)
    # Blocking one of two fours can turn a forbidden point into a four that may be played.
    unanswerable = present & DOUBLE_THREE * mine and not present & (FOUR | MAYBE_FORBIDDEN) * others
    if unanswerable and not s.fours_only and has_refuge(s, ~now & 1):
        s.best[now] = next_with(s, DOUBLE_THREE * mine, start)
        return WIN - (now + 5)
    return 0 if now == s.full_at else UNSETTLED


@helper
def relation(s: State, cell: int | np.uint16, other: int) -> int:
    """How two cells lie to each other, as a small number."""
    return int(s.relations[np.uint16(SPOT_CENTER + s.spots[cell] - s.spots[other])])


@helper
def _next_four(s: State, after: int, last: int) -> int:
    """The next four that can lead somewhere: with a three, or following on from `last`."""
    # Any four may win against a player who could be forbidden to block it.
    promising = FOUR if s.bans[~s.count & 1] else FOUR_THREE | FOUR_AND_MORE
    if not s.present[s.count] & promising * own(s):
        return NOWHERE
    cell = next_with(s, promising * own(s), after)
    while cell:
        if not last or s.flags[cell] & FOUR_THREE * own(s) or relation(s, cell, last) < IN_LINE:
            break
        cell = next_with(s, promising * own(s), cell)
    return cell


@kernel(INT(STATE, INT, INT))
def vcf(s: State, last: int, node_limit: int) -> int:
    """The score of a win by one four after another, with its first move in `best`; or 0."""
    now, verdict = s.count, settle(s)
    if verdict == UNSETTLED:
        cell = _next_four(s, NOWHERE, last)
    elif verdict == MUST_BLOCK and s.flags[s.best[now]] & FOUR * own(s):
        cell = int(s.best[now])
    else:
        return verdict if verdict > s.vcf_bar else 0
    if WIN - (now + 3) <= s.vcf_bar:  # Even one more four would come too late.
        return 0
    while cell and s.nodes < node_limit:
        if not is_forbidden(s, cell):
            place(s, cell)
            score = -settle(s)
            if score == -MUST_BLOCK:
                place(s, s.best[now + 1])
                score = vcf(s, cell, node_limit)
                lift(s)
            lift(s)
            if score > s.vcf_bar:
                s.best[now] = cell
                return score
        cell = _next_four(s, cell, last) if verdict == UNSETTLED else NOWHERE
    return 0


@kernel(INT(STATE, numba.int64[::1], INT))
def keep_parries(s: State, cells: NDArray[np.int64], nodes: int) -> int:
    """Keep the allowed moves after which `nodes` find the opponent no VCF that beats `vcf_bar`.

    They go to the front of `cells`, and it returns how many they are.
    """
    kept = 0
    for cell in cells:
        if s.stones[cell] != EMPTY or is_forbidden(s, cell):
            continue
        makes_five = s.flags[cell] & FIVE * own(s)
        place(s, cell)
        if makes_five or not vcf(s, NOWHERE, s.nodes + nodes):
            cells[kept] = cell
            kept += 1
        lift(s)
    return kept


@helper
def danger_of(s: State) -> int:
    present, others = s.present[s.count], theirs(s)
    if present & OPEN_FOUR * others and has_refuge(s, int(s.count & 1)):
        return FACING_OPEN_FOUR
    if present & FOUR_THREE * others:
        return FACING_FOUR_THREE
    return FACING_DOUBLE_THREE if present & DOUBLE_THREE * others else CALM


@helper
def _count_parries_of(s: State, target: int, threat: int) -> None:
    """Add one to each cell where the mover's stone would take `threat` away from `target`."""
    color, other = s.count & 1, ~s.count & 1
    shapes = (s.shapes[target] >> WHITE_SHAPES * other) & SHAPE_MASK
    s.parries[target] += 1
    for ray in range(RAYS):
        shift = SHAPE_BITS * (ray >> 1)
        rest = shapes & ~(7 << shift)
        if s.flags_of[other, rest] & threat:
            continue
        for distance in range(REACH - 1):
            cell = target + s.steps[ray] * (distance + 1)
            blocked = s.ray_after[color, distance, s.rays[target, ray]]
            pattern = s.pattern_of[blocked, s.rays[target, ray ^ 1]]
            shape = (s.shapes_of[pattern] >> WHITE_SHAPES * other) & 7
            if s.stones[cell] == EMPTY and not s.flags_of[other, rest | (shape << shift)] & threat:
                s.parries[cell] += 1


@helper
def count_parries(s: State, danger: int) -> int:
    """How many cells hold the danger. `parries` says how many of them a stone on a cell stops."""
    for block in range(FIRST_BLOCK, s.end_block):
        store(s.parries, block, 0)
    if danger == CALM:
        return 1
    threat, targets = _THREAT_OF_DANGER[danger], 0
    target = next_with(s, threat * theirs(s), NOWHERE)
    while target:
        _count_parries_of(s, target, threat)
        target = next_with(s, threat * theirs(s), target)
        targets += 1
    return targets
