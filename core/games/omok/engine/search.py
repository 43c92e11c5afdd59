"""Principal variation search.

An ordinary search gives a position up as lost once its likeliest moves have all lost. A strict
search tries every allowed move first, so its wins and losses are proofs.
"""

from core.games.omok.engine.board import lift, place
from core.games.omok.engine.layout import (
    DECIDED,
    FACING_OPEN_FOUR,
    INT,
    NAT,
    NOWHERE,
    PLY,
    STATE,
    WIN,
    State,
)
from core.games.omok.engine.network import evaluate, update_pool
from core.games.omok.engine.ordering import list_moves, next_move, remember_outcome
from core.games.omok.engine.pruning import (
    has_tried_enough,
    is_far_ahead,
    is_far_behind,
    reduction_of,
    step_of,
)
from core.games.omok.engine.table import (
    AT_LEAST,
    answers,
    entry_for,
    is_usable,
    knows_better,
    record,
)
from core.games.omok.engine.threats import MUST_BLOCK, UNSETTLED, danger_of, settle, win_by_fours
from core.games.omok.engine.vectors import prefetch
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel

_GO_ON = WIN + 1


@helper
def _without_moving(s: State, depth: int, alpha: int, beta: int) -> int:
    """A score from the table, the network or a run of fours, if one will do. Else _GO_ON."""
    now = int(s.count)
    # `settle` has seen every win in one, and every loss in two.
    if alpha >= WIN - (now + 3):
        return alpha
    if beta <= now + 4 - WIN:
        return beta
    off_main_line = beta - alpha == 1 and now > s.root
    if now > s.root:
        update_pool(s)
    entry = entry_for(s, s.key)
    known = is_usable(s, entry)
    if known and off_main_line and answers(entry, depth, alpha, beta):
        return int(entry.score)
    estimate = evaluate(s)
    if known and knows_better(entry, estimate):
        estimate += (entry.score - estimate) * min(s.table_trust, 100) // 100
    s.estimates[now] = estimate
    if depth <= 0 and estimate >= beta > -DECIDED:
        return estimate
    if off_main_line and is_far_ahead(s, estimate, depth, beta, danger_of(s)):
        return (estimate + beta) // 2
    if not known or depth <= 0:
        budget = s.fours_budget * (1 + max(depth, 0) // PLY)
        win = win_by_fours(s, NOWHERE, s.nodes + budget)
        if win:
            s.doubt[now] = 0
            record(s, depth, win, win - 1, win, int(s.best[now]))
            if win >= beta or depth <= 0:
                return win
    if depth <= 0 or (off_main_line and is_far_behind(s, estimate, depth, alpha)):
        return estimate
    return _GO_ON


@helper
def _bar_for_rivals(s: State, depth: int) -> int:
    """If no other move reaches this score, the table's move deserves a deeper look."""
    entry = entry_for(s, s.key)
    if depth < s.singular_depth or s.count == s.root or entry.key != s.key:
        return _GO_ON
    if not entry.bound & AT_LEAST or entry.depth < depth - 3 * PLY or abs(entry.score) > DECIDED:
        return _GO_ON
    return int(entry.score - s.singular_margin)


@helper
def _recall(s: State) -> tuple[int, int]:
    """The move to try first, if any is known, and the doubt that goes with it."""
    entry = entry_for(s, s.key)
    move, doubt = (int(entry.move), int(entry.doubt)) if entry.key == s.key else (NOWHERE, NAT)
    return int(s.best[s.count]) if s.count == s.root and s.best[s.count] else move, doubt


@kernel(INT(STATE, STOP_FLAG, INT, INT, INT, INT), _nrt=False)
def search(s: State, stop: StopFlag, depth: int, alpha: int, beta: int, skip: int) -> int:
    """The score for the player to move, leaving out the move `skip`. Void if `aborted`."""
    now = int(s.count)
    prefetch(entry_for(s, s.key))
    score = settle(s)
    if score == MUST_BLOCK:
        if now > s.root:
            update_pool(s)
        place(s, s.best[now])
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

    first, doubt = (NOWHERE, NOWHERE) if skip else _recall(s)
    bar, bonus = _bar_for_rivals(s, depth), 0
    if first and bar != _GO_ON:
        if search(s, stop, depth // 2, bar - 1, bar, first) < bar:
            bonus = s.singular_bonus
        elif bar >= beta > -DECIDED:
            return bar

    danger, main_line, floor = danger_of(s), beta - alpha > 1, alpha
    best, best_move, rank = now + 4 - WIN, NOWHERE, 0
    # Listing is the dearest step, and the remembered move often makes it needless.
    s.doubt[now] = doubt
    if not first:
        list_moves(s)
    cell = first or next_move(s, skip)
    while cell:
        reduction = reduction_of(s, rank, depth, alpha, danger, main_line) if rank else 0
        if rank and has_tried_enough(s, rank, depth, reduction, best):
            break
        rest = depth - step_of(s, cell, danger, 0 if rank else bonus)
        place(s, cell)
        score = alpha + 1
        if reduction and rest > 0:
            score = -search(s, stop, rest - reduction, -alpha - 1, -alpha, NOWHERE)
        if score > alpha and rank and main_line:
            score = -search(s, stop, rest, -alpha - 1, -alpha, NOWHERE)
        if score > alpha:
            score = -search(s, stop, rest, -beta, -alpha, NOWHERE)
        lift(s)
        if s.aborted:
            return 0
        rank += 1
        best = max(best, score)
        remember_outcome(s, cell, depth, score >= beta)
        if score > alpha:
            alpha = score
            best_move = s.best[now] = cell
            if score >= beta:
                break
        if cell == first:
            list_moves(s)
        cell = next_move(s, first | skip)
    if not rank and danger != FACING_OPEN_FOUR:
        return 0  # Every point that is worth a look is forbidden.
    if not skip:
        record(s, depth, best, floor, beta, best_move)
    return best
