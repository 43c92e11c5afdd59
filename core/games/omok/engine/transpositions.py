"""What the threads of a search share, without locks: the transposition table, and their claims.

A slot is two words: an entry's packed fields, and those XORed with its position's whole Zobrist
key. If two threads write a slot at once, its words no longer match any key, and it reads as empty.
So a mix-up can't pass for a proof.

Claims divide a position's moves among the threads (simplified ABDADA). All search the first move. A
thread claims each later move while it searches it, and the others put that move off to the end,
when its score is likely to be in the table. A claim is only advice: one that is lost or overwritten
costs some time, and no move is left out.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from core.games.omok.engine.board import key_after
from core.games.omok.engine.layout import DECIDED, NAT, NOWHERE, PLY, State
from core.games.omok.engine.vectors import prefetch
from core.workers.jit import helper

LOWER_BOUND, UPPER_BOUND = 1, 2
EXACT = LOWER_BOUND | UPPER_BOUND
_STRICT = 4
_KEEP_IF_DEEPER_BY = 2 * PLY
SOLVED = 200 * PLY
"""The depth of an entry from the threat solver."""

WORD_BYTES = 8
SLOT_BYTES = 2 * WORD_BYTES
_builtin: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic
_CLAIMS = 1 << 10


class HashEntry(NamedTuple):
    score: int
    depth: int
    move: int
    bound: int
    """0 if the position isn't in the table."""
    doubt: int


def empty_slots(count: int) -> NDArray[np.int64]:
    """An empty table. Keep a reference to it: a state holds only its address."""
    return np.zeros((count, SLOT_BYTES // WORD_BYTES), np.int64)


def _word_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.IntType(64).as_pointer())


@_builtin
def read_word(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_word_at(builder, arguments[0]), "monotonic", WORD_BYTES)

    return types.int64(types.int64), generate


@_builtin
def write_word(_: Any, address: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place = _word_at(builder, arguments[0])
        builder.store_atomic(arguments[1], place, "monotonic", WORD_BYTES)

    return types.void(types.int64, types.int64), generate


@helper
def _slot_address(s: State, key: int) -> int:
    return int(s.slots + SLOT_BYTES * (key & s.slot_mask))


@helper
def prefetch_entry(s: State, key: int) -> None:
    prefetch(_slot_address(s, key))


@helper
def _packed(entry: HashEntry) -> int:
    low_half = (entry.move << 16) | (entry.bound << 8) | (entry.doubt & 0xFF)
    return (entry.score << 48) | ((entry.depth & 0xFFFF) << 32) | low_half


@helper
def _unpacked(word: int) -> HashEntry:
    depth = int(np.int64(np.int16(word >> 32)))
    return HashEntry(word >> 48, depth, (word >> 16) & 0xFFFF, (word >> 8) & 0xFF, word & 0xFF)


@helper
def probe(s: State) -> HashEntry:
    """What the table knows of the position on the board."""
    word = read_word(_slot_address(s, s.key))
    if read_word(_slot_address(s, s.key) + WORD_BYTES) ^ word != s.key:
        return HashEntry(0, 0, NOWHERE, 0, NAT)
    return _unpacked(word)


@helper
def _write(s: State, entry: HashEntry) -> None:
    word = _packed(entry)
    write_word(_slot_address(s, s.key), word)
    write_word(_slot_address(s, s.key) + WORD_BYTES, word ^ s.key)


@helper
def is_usable(s: State, entry: HashEntry) -> bool:
    """A strict search can't use a win or loss stored by a search that may have skipped moves."""
    trusted = entry.bound & _STRICT or not s.strict or abs(entry.score) < DECIDED
    return bool(entry.bound and trusted)


@helper
def cuts_off(entry: HashEntry, depth: int, alpha: int, beta: int) -> bool:
    """Whether the entry's score lies outside the window, and can be relied on at this depth."""
    if entry.score >= beta and entry.bound & LOWER_BOUND:
        return entry.depth >= depth or entry.score > DECIDED
    if entry.score <= alpha and entry.bound & UPPER_BOUND:
        return entry.depth >= depth or entry.score < -DECIDED
    return False


@helper
def knows_better(entry: HashEntry, estimate: int) -> bool:
    """Whether a search, however shallow, has shown which way `estimate` is off."""
    side = LOWER_BOUND if entry.score > estimate else UPPER_BOUND
    return bool(entry.bound & side and abs(entry.score) < DECIDED)


@helper
def record(s: State, depth: int, score: int, alpha: int, beta: int, move: int) -> None:
    old = probe(s)
    bound = LOWER_BOUND if score >= beta else UPPER_BOUND if score <= alpha else EXACT
    was_deeper = old.bound != 0 and old.depth > depth + _KEEP_IF_DEEPER_BY
    if was_deeper and bound != EXACT and abs(score) < DECIDED:
        return
    if s.strict:
        bound |= _STRICT
    _write(s, HashEntry(score, depth, move or old.move, bound, int(s.doubt[s.count])))


@helper
def record_solved(s: State, score: int, move: int) -> None:
    bound = LOWER_BOUND if score > 0 else UPPER_BOUND
    _write(s, HashEntry(score, SOLVED, move, bound | _STRICT, 0))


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
