"""Principal variation search, and where it spends less: the depth that each move gets, if any.

An ordinary search gives a position up as lost once its likeliest moves have all lost. A strict
search tries every allowed move first, and never prunes its way to a won or lost score, so its wins
and losses are proofs.
"""

from core.games.omok.engine.board import key_after, lift, own, place
from core.games.omok.engine.corrections import corrected, update_corrections
from core.games.omok.engine.layout import (
    CALM,
    DECIDED,
    FACING_OPEN_FOUR,
    FOUR,
    INT,
    LOGARITHMS,
    NAT,
    NOWHERE,
    PLY,
    STATE,
    WIN,
    State,
)
from core.games.omok.engine.network import evaluate, prefetch_judgement
from core.games.omok.engine.ordering import list_moves, next_move, update_history
from core.games.omok.engine.threats import MUST_BLOCK, UNSETTLED, danger_of, settle, vcf
from core.games.omok.engine.transpositions import (
    LOWER_BOUND,
    SOLVED,
    HashEntry,
    claim,
    cuts_off,
    is_claimed,
    is_usable,
    knows_better,
    prefetch_entry,
    probe,
    put_off,
    record,
    release,
    take_up,
)
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel

_LEAST_STEP = 10
_GO_ON = WIN + 1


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


@helper
def _play(s: State, cell: int) -> None:
    """Place a stone, while the new position's table entries are prefetched."""
    key = key_after(s, cell)
    prefetch_entry(s, key)
    prefetch_judgement(s, key)
    place(s, cell)


@helper
def _without_moving(s: State, depth: int, alpha: int, beta: int) -> int:
    """A score that needs no search of the position's moves, or else _GO_ON."""
    now = int(s.count)
    # Mate distance pruning: `settle` has seen every win in one, and every loss in two.
    if alpha >= WIN - (now + 3):
        return alpha
    if beta <= now + 4 - WIN:
        return beta
    off_pv = beta - alpha == 1 and now > s.root

    # Transposition table cutoff. A VCT may be too long for the search to find again.
    entry = probe(s)
    known = is_usable(s, entry)
    if known and off_pv and cuts_off(entry, depth - s.table_slack, alpha, beta):
        return entry.score
    if entry.depth == SOLVED and now > s.root and not s.strict:
        return entry.score

    # Static evaluation, standing pat, and futility pruning.
    estimate = corrected(s, evaluate(s))
    if known and knows_better(entry, estimate):
        estimate += (entry.score - estimate) * min(s.table_trust, 100) // 100
    s.estimates[now] = estimate
    if depth <= 0 and estimate >= beta > -DECIDED:
        return estimate
    if off_pv and futility_prunes(s, estimate, depth, beta, danger_of(s)):
        return (estimate + beta) // 2

    # VCF, which serves as the quiescence search.
    if not known or depth <= 0:
        budget = s.fours_budget * (1 + max(depth, 0) // PLY)
        win = vcf(s, NOWHERE, s.nodes + budget)
        if win:
            s.doubt[now] = 0
            record(s, depth, win, win - 1, win, int(s.best[now]))
            if win >= beta or depth <= 0:
                return win

    # The horizon, and razoring.
    if depth <= 0 or (off_pv and razoring_prunes(s, estimate, depth, alpha)):
        return estimate
    return _GO_ON


@helper
def _singular_beta(s: State, entry: HashEntry, depth: int) -> int:
    """If no other move reaches this score, the entry's move deserves a deeper look."""
    if depth < s.singular_depth or s.count == s.root or not entry.bound & LOWER_BOUND:
        return _GO_ON
    if entry.depth < depth - 3 * PLY or abs(entry.score) > DECIDED:
        return _GO_ON
    return int(entry.score - s.singular_margin)


@helper
def _hash_move(s: State, entry: HashEntry) -> int:
    """The move to try first: at the root, the best of the iteration before."""
    return int(s.best[s.count]) if s.count == s.root and s.best[s.count] else entry.move


@helper
def _later_move(
    s: State, tried: int, depth: int, alpha: int, best: int, danger: int, on_pv: bool
) -> tuple[int, int]:
    """The next move to search and its reduction, or NOWHERE if the rest aren't worth it."""
    now = s.count
    cell = next_move(s, tried)
    while cell:
        s.rank[now] += 1
        reduction = late_move_reduction(s, cell, s.rank[now], depth, alpha, danger, on_pv)
        if move_count_prunes(s, s.rank[now], depth, reduction, best):
            s.moves_left[now] = 0
            break
        if not (is_claimed(s, cell) and put_off(s, cell, reduction)):
            return cell, reduction
        cell = next_move(s, tried)
    return take_up(s)


@helper
def _tempered(s: State, best: int, depth: int, beta: int) -> int:
    """A shallow search that beats beta by much has likely been lucky, so it claims less."""
    if not DECIDED > best > beta > -DECIDED:
        return best
    return int(best - (best - beta) * min(s.cutoff_doubt, PLY) // (PLY + max(depth, 0)))


@kernel(INT(STATE, STOP_FLAG, INT, INT, INT, INT), _nrt=False)
def search(s: State, stop: StopFlag, depth: int, alpha: int, beta: int, skip: int) -> int:
    """The score for the player to move, leaving out the move `skip`. Void if `aborted`."""
    now = int(s.count)
    score = settle(s)
    if score == MUST_BLOCK:  # A forced reply uses up no depth.
        _play(s, s.best[now])
        score = -search(s, stop, depth, -beta, -alpha, NOWHERE)
        lift(s)
        return score
    if score != UNSETTLED:
        return score
    if s.nodes >= s.node_limit or is_stopped(stop):
        s.aborted = True
        return 0
    score = _GO_ON if skip else _without_moving(s, depth, alpha, beta)
    if score != _GO_ON:
        return score

    # Singular extension, and multi-cut.
    entry = probe(s)
    first = NOWHERE if skip else _hash_move(s, entry)
    singular_beta, extension = _singular_beta(s, entry, depth), 0
    if first and singular_beta != _GO_ON:
        if search(s, stop, depth // 2, singular_beta - 1, singular_beta, first) < singular_beta:
            extension = s.singular_bonus
        elif singular_beta >= beta > -DECIDED:
            return singular_beta

    # Internal iterative reduction: with no move in the table, the position has mattered little.
    asked_depth = depth
    if not first and not skip:
        depth = max(depth - s.unknown_step, 1)

    danger, on_pv, floor = danger_of(s), beta - alpha > 1, alpha
    best, best_move, reduction, is_later = now + 4 - WIN, NOWHERE, 0, False
    s.doubt[now], s.rank[now], s.put_off_count[now] = entry.doubt, 0, 0
    # Staged move generation: the hash move often cuts off before the costly listing.
    if not first:
        list_moves(s)
    cell = first or next_move(s, skip)
    if not cell and danger != FACING_OPEN_FOUR:
        return 0  # Every point that is worth a look is forbidden.
    while cell:
        rest = depth - depth_used_by(s, cell, danger, 0 if is_later else extension)
        _play(s, cell)
        if is_later:
            claim(s)
        # A reduced search, a null window, the full window: each only if the last beat alpha.
        score = alpha + 1
        if reduction and rest > 0:
            score = -search(s, stop, rest - reduction, -alpha - 1, -alpha, NOWHERE)
        if score > alpha and is_later and on_pv:
            score = -search(s, stop, rest, -alpha - 1, -alpha, NOWHERE)
        if score > alpha:
            score = -search(s, stop, rest, -beta, -alpha, NOWHERE)
        if is_later:
            release(s)
        lift(s)
        if s.aborted:
            return 0
        best, is_later = max(best, score), True
        update_history(s, cell, depth, score >= beta)
        if score > alpha:
            alpha = score
            best_move = s.best[now] = cell
            if score >= beta:
                break
        if cell == first:
            list_moves(s)
        cell, reduction = _later_move(s, first | skip, depth, alpha, best, danger, on_pv)
    if not skip:
        update_corrections(s, depth, best, floor, beta)
        best = _tempered(s, best, depth, beta)
        record(s, asked_depth, best, floor, beta, best_move)
    return best


@kernel(INT(STATE))
def stored_move(s: State) -> int:
    return probe(s).move
