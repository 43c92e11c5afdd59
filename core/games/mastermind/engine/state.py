"""Everything that one search reads and writes.

Secrets and guesses are numbered, and the first guesses are the secrets themselves. A set of secrets
is a slice of `members`. Its total is the number of guesses that it takes, summed over its secrets.
"""

from itertools import combinations, permutations
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.mastermind.engine.scoring import (
    ANSWERS,
    MAX_COLORS,
    MAX_PEGS,
    Bytes,
    Integers,
    answer_matrix,
    answer_of,
    estimates,
)
from core.games.mastermind.pegs import Feedback
from core.workers.jit import StopFlag

MAX_DEPTH = 24
NONE = -1
UNLIMITED = 1 << 60
_MOST_PEGS_FULLY_PERMUTED = 6

Record = Any
Records = NDArray[Any]
Secrets = NDArray[np.uint32]

RUN = np.dtype(
    [
        ("win", np.int64),  # The winning answer, which is also the highest.
        ("width", np.int64),  # How many guesses to try in each position.
        ("most_work", np.int64),
        ("most_nodes", np.int64),
        ("work", np.int64),  # One unit is about the time to scan one answer.
        ("nodes", np.int64),  # How many sets were new to the transposition table.
        ("repeats", np.bool_),
        ("symmetric", np.bool_),  # Every code is among the guesses, so each has its mirror images.
        ("narrowed", np.bool_),  # The width has left out a guess that could have been better.
        ("abandoned", np.bool_),
        ("sizes", np.int32, ANSWERS),  # Scratch: how many secrets give each answer.
        ("renamed", np.int8, MAX_COLORS),  # Scratch: a symmetry's colors, being completed.
    ],
    align=True,
)
PART = np.dtype([("start", np.int64), ("end", np.int64), ("bound", np.int64)], align=True)
PLY = np.dtype(
    [
        ("symmetries", np.int64),
        ("used", np.int64),  # A bit for each color guessed so far.
        ("alive", np.int64),  # A bit for each color in some secret.
        ("branching", np.int64),  # The most parts that any guess leaves unsolved.
        ("best_reach", np.int64),
        ("tier", np.int64),  # The highest reach that hasn't been shortlisted yet.
        ("listed", np.int64),
        ("place", np.int64),  # In the shortlist.
        ("tried", np.int64),
        ("last_estimate", np.int64),
        ("guess", np.int64),  # The best so far.
    ],
    align=True,
)
SYMMETRY = np.dtype([("slots", np.uint8, MAX_PEGS), ("colors", np.int8, MAX_COLORS)])
ENTRY = np.dtype(
    [("key", np.uint64), ("check", np.uint64), ("total", np.int32), ("guess", np.int32)], align=True
)
"""The total of a set and the guess that achieves it; with NONE for a guess, a lower bound."""


class Search(NamedTuple):
    answers: Bytes
    """[secret, guess]"""
    guesses: Bytes
    """[guess, slot]"""
    hashes: NDArray[np.uint64]
    """[secret, 2]: a set is known by two Zobrist keys, the sums of its members' hashes."""
    estimates: Integers
    transpositions: Records
    members: Secrets
    """[depth, place]"""
    parts: Records
    """[depth, part]"""
    plies: Records
    symmetries: Records
    """[depth, symmetry]"""
    reach: Bytes
    """[depth, guess]: how many parts a guess makes, a win counting twice."""
    shortlist: Integers
    """[depth, place]"""
    seen: NDArray[np.uint32]
    """Scratch: for each guess, a bit for each answer that it can get."""
    run: Records
    stop: StopFlag


def new_search(guesses: Bytes, secrets: int, transposition_bits: int, stop: StopFlag) -> Search:
    count, pegs = guesses.shape
    orders = _slot_orders(pegs)
    search = Search(
        answers=answer_matrix(guesses[:secrets], guesses, stop),
        guesses=guesses,
        hashes=np.random.PCG64(0).random_raw((secrets, 2)),
        estimates=estimates(secrets),
        transpositions=np.zeros(1 << transposition_bits, ENTRY),
        members=np.zeros((MAX_DEPTH + 1, secrets), np.uint32),
        parts=np.zeros((MAX_DEPTH, ANSWERS), PART),
        plies=np.zeros(MAX_DEPTH + 1, PLY),
        symmetries=np.zeros((MAX_DEPTH + 1, len(orders)), SYMMETRY),
        reach=np.zeros((MAX_DEPTH + 1, count), np.uint8),
        shortlist=np.empty((MAX_DEPTH, count), np.int64),
        seen=np.zeros(count, np.uint32),
        run=np.zeros(1, RUN),
        stop=stop,
    )
    search.run["win"] = answer_of(Feedback(pegs, 0))
    search.plies["symmetries"][0] = len(orders)
    search.symmetries["slots"][0, :, :pegs] = orders
    search.symmetries["colors"][0] = NONE
    return search


def _slot_orders(pegs: int) -> list[tuple[int, ...]]:
    """The orders of slots to try as symmetries. Leaving some out costs only speed."""
    slots = range(pegs)
    if pegs <= _MOST_PEGS_FULLY_PERMUTED:
        return list(permutations(slots))
    swaps = [{}, *({a: b, b: a} for a, b in combinations(slots, 2))]
    return [tuple(swap.get(slot, slot) for slot in slots) for swap in swaps]


SEARCH = numba.typeof(new_search(np.zeros((1, 2), np.uint8), 1, 0, np.zeros(1, np.uint8)))
