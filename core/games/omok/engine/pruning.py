"""Where the search spends less: the depth that each move gets, and the moves that get none.

None of this ever yields a won or lost score in a strict search.
"""

from core.games.omok.engine.board import own
from core.games.omok.engine.layout import (
    CALM,
    DECIDED,
    FACING_OPEN_FOUR,
    FOUR,
    LOGARITHMS,
    NAT,
    PLY,
    State,
)
from core.workers.jit import helper

_LEAST_STEP = 10


@helper
def futility_prunes(s: State, estimate: int, depth: int, beta: int, danger: int) -> bool:
    """Reverse futility pruning: the mover is so far ahead that a search would only confirm it."""
    margin = s.ahead_base + s.ahead_by_depth * depth // PLY
    margin += s.ahead_by_fall * s.fall[s.count] // 100
    if danger == FACING_OPEN_FOUR:
        margin += s.ahead_in_danger
    return bool(estimate - max(margin, 0) >= beta > -DECIDED)


@helper
def razoring_prunes(s: State, estimate: int, depth: int, alpha: int) -> bool:
    """Razoring: the mover is so far behind that nothing but a VCF could help."""
    margin = s.behind_base + s.behind_by_depth * depth // PLY
    margin += s.behind_by_rise * s.rise[s.count] // 100
    return bool(estimate + max(margin, 0) <= alpha < DECIDED)


@helper
def depth_used_by(s: State, cell: int, danger: int, extension: int) -> int:
    """The depth that a move uses up. Forced play is cheap, so it is followed further."""
    if s.flags[cell] & FOUR * own(s):
        step = s.four_step
    elif danger == CALM:
        step = s.quiet_step
    else:
        step = s.parry_step if danger == FACING_OPEN_FOUR else s.guard_step
    step += s.step_by_doubt * (s.doubt[s.count] - NAT) // NAT
    step -= s.step_by_swing * (s.rise[s.count] + s.fall[s.count]) // 1000
    return int(max(_LEAST_STEP, step - extension))


@helper
def late_move_reduction(
    s: State, cell: int, rank: int, depth: int, alpha: int, danger: int, on_pv: bool
) -> int:
    """How much less depth a later move gets at first: more, the less the network likes it."""
    lateness = s.logarithms[rank + 1] * s.logarithms[min(2 + depth // PLY, LOGARITHMS - 1)]
    reduction = s.reduce_base + s.reduce_by_rank * lateness // NAT**2
    reduction += s.reduce_by_gap * s.gap[s.count] // NAT
    reduction += s.reduce_when_behind * max(-200, min(alpha - s.estimates[s.count], 400)) // 100
    if danger == FACING_OPEN_FOUR:
        reduction += s.reduce_in_parry
    if s.flags[cell] & FOUR * own(s):
        reduction += s.reduce_a_four
    if on_pv:
        reduction -= s.spare_main_line
    return int(max(reduction, 0))


@helper
def move_count_prunes(s: State, rank: int, depth: int, reduction: int, best: int) -> bool:
    """Move count pruning: enough moves were tried, and the rest are left out."""
    if s.count == s.root:
        return bool(rank >= s.root_width and best > -DECIDED)
    if best < -DECIDED:
        return bool(rank >= s.give_up_after + depth // PLY and not s.strict)
    too_wide = rank * PLY >= s.width_base + s.width_by_depth * depth // PLY
    return bool(too_wide or reduction > depth + s.overdraft)
