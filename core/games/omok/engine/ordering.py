"""Which moves a position offers, and in what order to try them.

A listed move is one integer: the preference for it above CELL_BITS, and its cell below.
"""

import numba
import numpy as np

from core.games.omok.engine.board import context_key, own, slot_of
from core.games.omok.engine.forbidden import is_forbidden
from core.games.omok.engine.layout import (
    BOTH_COLORS,
    EMPTY,
    EVEN_ODDS,
    FACING_OPEN_FOUR,
    FIRST_BLOCK,
    FOUR,
    INT,
    LOGARITHMS,
    MAYBE_FORBIDDEN,
    NEAR,
    NOWHERE,
    ODDS_STEPS,
    ORIGIN,
    PLY,
    STATE,
    State,
)
from core.games.omok.engine.network import answers_of
from core.games.omok.engine.threats import count_parries, danger_of, relation
from core.games.omok.engine.vectors import BLOCK, lanes_with, load, lowest_bit
from core.workers.jit import helper, kernel

CELL_BITS = 10
CELL_MASK = (1 << CELL_BITS) - 1
_HISTORY_LIMIT = 1024
_PARRIES, _MAKES_FOUR = 1, 2


@helper
def _list_near_cells(s: State, danger: int) -> int:
    """List the cells in line with a stone; or every cell, if there are none or it is strict."""
    now, count = s.count, 0
    wanted = (FOUR | MAYBE_FORBIDDEN if danger == FACING_OPEN_FOUR else NEAR) * BOTH_COLORS
    if s.present[now] & wanted and not s.strict:
        for block in range(FIRST_BLOCK, s.end_block):
            found = lanes_with(load(s.flags, block), wanted)
            while found:
                s.moves[now, np.uint16(count)] = block * BLOCK + lowest_bit(found)
                found &= found - 1
                count += 1
        return count
    for cell in range(ORIGIN, s.end_block * BLOCK):
        if s.stones[cell] == EMPTY:
            s.moves[now, count] = cell
            count += 1
    return count


@helper
def role_of(s: State, cell: np.uint16, danger: int, targets: int) -> int:
    parries = _PARRIES if s.parries[cell] == targets else 0
    makes_four = _MAKES_FOUR if s.flags[cell] & FOUR * own(s) else 0
    return int(4 * danger + parries + makes_four)


@helper
def list_cells(s: State, danger: int) -> tuple[int, int]:
    """How many cells are now in `moves`, and how many hold the danger.

    Facing an open four, only parries and fours are listed: all else loses.
    """
    now, count, targets = s.count, _list_near_cells(s, danger), count_parries(s, danger)
    if danger != FACING_OPEN_FOUR:
        return count, targets
    kept = 0
    for number in range(count):
        cell = s.moves[now, np.uint16(kept)] = np.uint16(s.moves[now, number])
        kept += 1 if role_of(s, cell, danger, targets) != 4 * danger else 0
    return kept, targets


@helper
def recent_stones(s: State) -> tuple[int, int]:
    return s.played[max(0, s.count - 1)], s.played[max(0, s.count - 2)]


@helper
def _local_slot(s: State, cell: int | np.uint16) -> int:
    return slot_of(context_key(s, s.count & 1, cell, load(s.patterns, cell)))


@helper
def _first_reply_slot(s: State) -> int:
    """Add a cell to this for its slot as a reply to the last move."""
    return slot_of(s.zobrist_keys[s.count & 1, recent_stones(s)[0]])


@helper
def _top_move(s: State) -> int:
    best = s.moves[s.count, 0]
    for number in range(s.moves_left[s.count]):
        best = max(best, s.moves[s.count, number])
    return int(best)


@helper
def _measure_doubt(s: State) -> None:
    """How unsure the network is of its first choice: minus the logarithm of its probability."""
    now, odds = s.count, 0
    top = s.top_preference[now] = _top_move(s) >> CELL_BITS
    for number in range(s.moves_left[now]):
        odds += s.odds[np.uint16(min(top - (s.moves[now, number] >> CELL_BITS), ODDS_STEPS - 1))]
    eighths = min(8 * odds // EVEN_ODDS, LOGARITHMS - 1)
    s.doubt[now] = s.logarithms[eighths] - s.logarithms[8]


@kernel(numba.void(STATE))
def list_moves(s: State) -> None:
    """Give each move worth listing its preference."""
    now, color, danger = s.count, s.count & 1, danger_of(s)
    count, targets = list_cells(s, danger)
    answers = answers_of(s, count, danger)
    last, previous = recent_stones(s)
    killer, counter = s.killers[now], s.counters[color, last]
    elder_killer, replies = s.killers[max(now, 2) - 2], _first_reply_slot(s)
    for number in range(count):
        cell = np.uint16(s.moves[now, number])
        role = role_of(s, cell, danger, targets)
        preference = answers[number] + s.role_bias[color, np.uint8(role)]
        preference += s.relation_bias[color, 0, relation(s, cell, last)]
        preference += s.relation_bias[color, 1, relation(s, cell, previous)]
        history = s.history[color, cell] * s.history_weight
        history += s.local_history[np.uint16(_local_slot(s, cell))] * s.local_history_weight
        history += s.reply_history[np.uint16(replies + cell)] * s.reply_history_weight
        preference += history >> 10
        if cell == elder_killer:
            preference += s.elder_killer_bonus
        if cell == killer:
            preference += s.killer_bonus
        if cell == counter:
            preference += s.counter_bonus
        s.moves[now, number] = (preference << CELL_BITS) | cell
    s.moves_left[now] = count
    _measure_doubt(s)


@helper
def _take_best(s: State) -> int:
    now, left = s.count, s.moves_left[s.count]
    best, last = _top_move(s), s.moves[now, left - 1]
    for number in range(left):
        s.moves[now, number] = last if s.moves[now, number] == best else s.moves[now, number]
    s.moves_left[now] = left - 1
    return best


@kernel(INT(STATE, INT))
def next_move(s: State, tried: int) -> int:
    """The best allowed move left, apart from `tried`. `gap` says how far it trails the top one."""
    now = s.count
    while s.moves_left[now]:
        move = _take_best(s)
        cell = move & CELL_MASK
        if cell != tried and not is_forbidden(s, cell):
            s.gap[now] = s.top_preference[now] - (move >> CELL_BITS)
            return cell
    return NOWHERE


@helper
def update_history(s: State, cell: int, depth: int, refuted: bool) -> None:
    """The history, killer and countermove heuristics: what refutes here comes sooner elsewhere.

    Local history holds only while the cell's patterns stay the same, and reply history only after
    the same move. Being so particular, they may learn faster.
    """
    color, weight = s.count & 1, min(16 + 32 * depth // PLY, _HISTORY_LIMIT // 4)
    goal = _HISTORY_LIMIT if refuted else -_HISTORY_LIMIT // 2
    s.history[color, cell] += (goal - s.history[color, cell]) * weight >> 10
    local, reply = _local_slot(s, cell), _first_reply_slot(s) + cell
    weight = min(3 * weight, _HISTORY_LIMIT // 2)
    s.local_history[local] += (goal - s.local_history[local]) * weight >> 10
    s.reply_history[reply] += (goal - s.reply_history[reply]) * weight >> 10
    if refuted:
        s.killers[s.count] = s.counters[color, recent_stones(s)[0]] = cell
