"""How threads divide a position's moves among them (simplified ABDADA).

All of them search the first move. A thread claims each later move while it searches it, and the
others put that move off to the end, when its score is likely to be in the transposition table.
A claim is only advice: one that is lost or overwritten costs some time, and no move is left out.
"""

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.board import key_after
from core.games.omok.engine.layout import NOWHERE, State
from core.games.omok.engine.transpositions import WORD_BYTES, read_word, write_word
from core.workers.jit import helper

_CLAIMS = 1 << 10


def no_claims() -> NDArray[np.int64]:
    """An empty table of claims. Keep a reference to it: a state holds only its address."""
    return np.zeros(_CLAIMS, np.int64)


@helper
def _claim_address(s: State, key: int) -> int:
    return int(s.claims + WORD_BYTES * (key & (_CLAIMS - 1)))


@helper
def claim(s: State) -> None:
    """Say that the position on the board is being searched."""
    write_word(_claim_address(s, s.key), s.key)


@helper
def release(s: State) -> None:
    write_word(_claim_address(s, s.key), 0)


@helper
def is_claimed(s: State, cell: int) -> bool:
    key = key_after(s, cell)
    return bool(read_word(_claim_address(s, key)) == key)


@helper
def put_off(s: State, cell: int, reduction: int) -> bool:
    """Defer a move that another thread is searching. Returns False if the list is full."""
    now, count = s.count, s.put_off_count[s.count]
    if count == len(s.put_off[now]):
        return False
    s.put_off[now, count].cell, s.put_off[now, count].reduction = cell, reduction
    s.put_off_count[now] = count + 1
    return True


@helper
def take_up(s: State) -> tuple[int, int]:
    """A move that was put off, with its reduction; or NOWHERE."""
    now = s.count
    if not s.put_off_count[now]:
        return NOWHERE, 0
    s.put_off_count[now] -= 1
    move = s.put_off[now, s.put_off_count[now]]
    return int(move.cell), int(move.reduction)
