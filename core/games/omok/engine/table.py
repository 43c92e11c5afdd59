"""The transposition table. It keeps whole keys, since a mix-up could pass for a proof."""

from typing import Any

import numpy as np

from core.games.omok.engine.layout import DECIDED, PLY, State
from core.workers.jit import helper

AT_LEAST, AT_MOST = 1, 2
EXACT = AT_LEAST | AT_MOST
_STRICT = 4
_KEEP_IF_DEEPER_BY = 2 * PLY


@helper
def entry_for(s: State, key: int) -> Any:
    return s.table[np.uint32(key & s.table_mask)]


@helper
def is_usable(s: State, entry: Any) -> bool:
    """A strict search takes no win or loss on the word of one that may have skipped moves."""
    trusted = entry.bound & _STRICT or not s.strict or abs(entry.score) < DECIDED
    return bool(entry.key == s.key and trusted)


@helper
def answers(entry: Any, depth: int, alpha: int, beta: int) -> bool:
    """Whether the entry's score lies outside the window, and can be relied on at this depth."""
    if entry.score >= beta and entry.bound & AT_LEAST:
        return bool(entry.depth >= depth or entry.score > DECIDED)
    if entry.score <= alpha and entry.bound & AT_MOST:
        return bool(entry.depth >= depth or entry.score < -DECIDED)
    return False


@helper
def knows_better(entry: Any, estimate: int) -> bool:
    """Whether a search, however shallow, has shown which way `estimate` is off."""
    side = AT_LEAST if entry.score > estimate else AT_MOST
    return bool(entry.bound & side and abs(entry.score) < DECIDED)


@helper
def record(s: State, depth: int, score: int, alpha: int, beta: int, move: int) -> None:
    entry = entry_for(s, s.key)
    bound = AT_LEAST if score >= beta else AT_MOST if score <= alpha else EXACT
    if entry.key != s.key:
        entry.move = move
    elif entry.depth > depth + _KEEP_IF_DEEPER_BY and bound != EXACT and abs(score) < DECIDED:
        return
    elif move:
        entry.move = move
    entry.key, entry.score, entry.depth = s.key, score, depth
    entry.bound, entry.doubt = bound | _STRICT * s.strict, s.doubt[s.count]
