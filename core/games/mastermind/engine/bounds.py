"""Lower bounds on a set's total, from how many secrets a guess can separate.

A guess partitions the secrets by their answers. A part of s secrets takes at least 2s - 1 more
guesses: one is hit at once and the rest next time. So a guess at n secrets costs at least 3n less
its reach: the parts that it makes, a win counting twice. For rr, ro, or and oo:

    guess   partition           reach   bound
    ro      ro | or | rr oo     3 + 1   3 * 4 - 4 = 8
    ry      rr ro | or | oo     3       3 * 4 - 3 = 9

Large parts have a better bound. If no guess leaves more than b parts unsolved (the branching
factor), then one secret of a part falls to its first guess, at most b to the second, b * b to the
third, and so on. With b = 2, seven secrets take at least 1 + 2 * 2 + 4 * 3 = 17 guesses, not 13.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import int64, uint8, uint32
from numba.extending import intrinsic

from core.games.mastermind.engine.scoring import Bytes
from core.games.mastermind.engine.state import NONE, UNLIMITED, Record, Search, Secrets
from core.workers.jit import helper, is_stopped

LEAST_USEFUL_REACH = 2
"""A guess with less tells no two secrets apart."""
_MASK_BITS = 32
_COUNTING_WORK = 8
"""Counting a secret into its part takes about this many steps of a scan."""


# Two 32-bit operations. Numba would widen them to 64, which halves a vectorized loop's speed.
def _bit(typing_context: Any, number: Any, first: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = context.get_value_type(uint32)
        place = builder.sub(builder.zext(arguments[0], word), builder.trunc(arguments[1], word))
        inside = builder.icmp_unsigned("<", place, word(word.width))
        return builder.select(inside, builder.shl(word(1), place), word(0))

    return uint32(uint8, int64), generate


def _count(typing_context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(builder.ctpop(arguments[0]), context.get_value_type(uint8))

    return uint8(bits), generate


bit_for = cast(Callable[[int, int], int], intrinsic(_bit))
"""Bit `number - first` of a word, or 0 if the word has no such bit."""
bit_count = cast(Callable[[int], int], intrinsic(_count))


@helper
def bound_by_reach(size: int, reach: int) -> int:
    return 3 * size - reach


@helper
def bound_by_size(size: int, branching: int) -> int:
    """At best the first guess solves one secret, and each later one `branching` times as many."""
    total, hits = 0, 1
    while size > 0:
        total += size
        size -= hits
        hits *= branching
    return total


@helper
def scan(search: Search, depth: int, secrets: Secrets) -> None:
    """Find the reach of every guess, and the branching factor."""
    reach, ply = search.reach[depth], search.plies[depth]
    _count_answers(search, secrets, reach)
    # Only a secret can be a winning guess. A win doesn't branch, and counts twice in the reach.
    for secret in secrets:
        reach[secret] -= 1
    ply.branching = ply.best_reach = _highest(reach)
    for secret in secrets:
        reach[secret] += 2
        ply.best_reach = max(ply.best_reach, reach[secret])


@helper
def _count_answers(search: Search, secrets: Secrets, counts: Bytes) -> None:
    """How many different answers each guess can get. They are marked in masks of 32 at a time."""
    seen, run = search.seen, search.run[0]
    counts[:] = 0
    for first in range(0, run.win + 1, _MASK_BITS):
        seen[:] = 0
        for secret in secrets:
            _mark(seen, search.answers[secret], first)
        for guess in range(len(seen)):
            counts[guess] += bit_count(seen[guess])
        run.work += (len(secrets) + 4) * len(seen)


@helper
def _mark(seen: Secrets, answers: Bytes, first: int) -> None:
    for guess in range(len(seen)):
        seen[guess] |= bit_for(answers[guess], first)


@helper
def _highest(values: Bytes) -> int:
    highest = np.uint8(0)
    for place in range(len(values)):
        highest = max(highest, values[place])
    return int(highest)


@helper
def count_partition(search: Search, secrets: Secrets, guess: int) -> None:
    """Fill `run.sizes` for the answers that don't win."""
    run = search.run[0]
    for answer in range(run.win):
        run.sizes[answer] = 0
    for secret in secrets:
        run.sizes[search.answers[secret, np.uint32(guess)]] += 1
    run.sizes[run.win] = 0
    run.work += _COUNTING_WORK * (len(secrets) + 4 * run.win)


@helper
def bound_by_partition(run: Record, secrets: int, branching: int) -> int:
    """A lower bound for the guess whose parts `count_partition` has just counted."""
    total = secrets
    for answer in range(run.win):
        total += bound_by_size(run.sizes[answer], branching)
    return total


@helper
def probe(search: Search, depth: int, secrets: Secrets) -> Record:
    """The set's entry in the transposition table. A new one gets the lowest bound of any guess."""
    key, check = _zobrist_keys(search, secrets)
    entry = search.transpositions[key & np.uint64(len(search.transpositions) - 1)]
    if entry.key != key or entry.check != check:
        entry.key, entry.check = key, check
        search.run[0].nodes += 1
        if not _settle_by_fitting_guess(search, secrets, entry):
            entry.total, entry.guess = _lowest_bound(search, depth, secrets), NONE
    return entry


@helper
def _zobrist_keys(search: Search, secrets: Secrets) -> tuple[np.uint64, np.uint64]:
    key = check = np.uint64(0)
    for secret in secrets:
        key += search.hashes[secret, 0]
        check += search.hashes[secret, 1]
    search.run[0].work += _COUNTING_WORK * (len(secrets) + 16)
    return key, check


@helper
def _settle_by_fitting_guess(search: Search, secrets: Secrets, entry: Record) -> bool:
    """Solves a small set at once, if one of its secrets (nearly) tells all the others apart.

    Such a guess costs at most 2n for n secrets, and a guess outside the set can't cost less.
    """
    size = len(secrets)
    if size > search.run[0].win + 1:
        return False
    most = 0
    for guess in secrets[::-1]:
        answers = 0
        for secret in secrets:
            answers |= 1 << search.answers[secret, guess]
        if bit_count(answers) > most:
            most, entry.guess = bit_count(answers), guess
            if most == size:
                break
    entry.total = bound_by_reach(size, most + 1)
    return most >= size - 1


@helper
def _lowest_bound(search: Search, depth: int, secrets: Secrets) -> int:
    """A lower bound for any guess. For a large set, counting partitions gives a better one."""
    scan(search, depth, secrets)
    reach, ply, size = search.reach[depth], search.plies[depth], len(secrets)
    by_reach = bound_by_reach(size, ply.best_reach)
    if size <= 2 * ply.branching:
        return int(by_reach)
    lowest = UNLIMITED
    for guess in range(len(reach)):
        if bound_by_reach(size, reach[guess]) < lowest and reach[guess] >= LEAST_USEFUL_REACH:
            count_partition(search, secrets, guess)
            lowest = min(lowest, bound_by_partition(search.run[0], size, ply.branching))
            if lowest == by_reach or is_stopped(search.stop):
                return int(by_reach)
    return lowest
