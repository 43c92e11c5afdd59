"""Finds the lost positions of a plain cookie. About one in a hundred is lost; only those are kept.

A position is its outline, walked from the top right corner to the bottom left, lowest bit first:
1 is a step left and 0 a step down. A bite sorts a stretch of the outline, ones first. So the
positions that can move to a given one are the shuffles of each of its stretches 1..10..0.

The outline is cut into a head (the low bits) and a tail. Each head is sifted on its own, in a
bitset of tails that stays in the processor's cache: mark the tails that can reach a lost position
under an earlier head, then take what is unmarked, a word at a time. Nothing else is written to,
so heads that don't depend on one another can be sifted by several threads.
"""

from math import comb
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.chomp.engine.bits import claim, count_ones, lowest_one
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel

Words = NDArray[np.int64]
Numbers = NDArray[np.uint32]

WORD_STEPS = 6
WORD_BITS = 1 << WORD_STEPS
MOST_STEPS = 24
CHOOSE = np.array([[comb(n, k) for k in range(MOST_STEPS + 1)] for n in range(MOST_STEPS + 1)])
# For each number of ones, the bits of a word whose index has that many.
WITH_ONES = np.array(
    [
        sum(1 << bit for bit in range(WORD_BITS) if bit.bit_count() == ones)
        for ones in range(WORD_STEPS + 1)
    ],
    np.uint64,
).view(np.int64)
# For each length up to a word's, a run of 2**length bits.
RUNS = np.array([(1 << (1 << n)) - 1 for n in range(WORD_STEPS + 1)], np.uint64).view(np.int64)

# `shuffles` lists all tails by their number of ones, then by value. `first_with` indexes it.
PLAN = np.dtype(
    [
        ("cols", np.int64),
        ("head_steps", np.int64),
        ("tail_steps", np.int64),
        ("first_with", np.int64, (MOST_STEPS + 1,)),
    ]
)
# `spans[head]` says where that head's lost tails are in `lost`.
START, COUNT = 0, 1


@helper
def _low(bits: int) -> int:
    return (1 << bits) - 1


@helper
def _at(numbers: Numbers, index: int) -> int:
    """An unsigned index spares the check for a negative one."""
    return np.int64(numbers[np.uint64(index)])  # type: ignore[return-value]


@helper
def _mark(won: Words, tail: int) -> None:
    won[np.uint64(tail >> WORD_STEPS)] |= 1 << (tail & WORD_BITS - 1)


@helper
def _shuffles_of(plan: Any, ones: int, steps: int) -> range:
    """Where `shuffles` lists the ways to place that many ones in that many steps."""
    first = plan.first_with[np.uint64(ones)]
    return range(first, first + CHOOSE[np.uint64(steps), np.uint64(ones)])


@helper
def _mark_ending(
    plan: Any, tail: int, free_steps: int, ones: int, shuffles: Numbers, won: Words
) -> None:
    """Mark each tail with that many ones that differs from this one only in its first steps."""
    ending = tail >> free_steps << free_steps
    word = ending >> WORD_STEPS
    if free_steps <= WORD_STEPS:
        won[np.uint64(word)] |= RUNS[np.uint64(free_steps)] << (ending & WORD_BITS - 1)
        return
    free_ones = ones - count_ones(ending)
    for high_ones in range(max(0, free_ones - WORD_STEPS), free_ones + 1):
        for at in _shuffles_of(plan, high_ones, free_steps - WORD_STEPS):
            won[np.uint64(word | _at(shuffles, at))] = -1


@helper
def _under(head: int, spans: Numbers) -> range:
    start = spans[np.uint64(head), START]
    return range(start, start + spans[np.uint64(head), COUNT])


@helper
def _first_zeros(plan: Any, tail: int) -> int:
    """The length of a tail's first run of zeros."""
    return lowest_one(tail & tail + 1 | 1 << plan.tail_steps) - lowest_one(~tail)


@helper
def _mark_bites_from_head(
    plan: Any, head: int, shuffles: Numbers, spans: Numbers, lost: Numbers, won: Words
) -> None:
    """Bites whose stretch starts in the head. They lead to earlier heads, which are finished."""
    steps, end = plan.head_steps, 1 << plan.tail_steps
    tail_ones = plan.cols - count_ones(head)
    for start in range(steps):
        if head >> start & 1:
            continue
        before, ones, rest = head & _low(start), 0, head >> start << start
        while rest:  # The stretch ends in the head too, and the tail stays as it is.
            ones, rest = ones + 1, rest & rest - 1
            for at in _under(before | _low(ones) << start | rest, spans):
                _mark(won, _at(lost, at))
        # Or it runs on into the tail, and trades some of the head's zeros for ones from there.
        for drawn in range(ones + 1, steps - start + 1):
            for at in _under(before | _low(drawn) << start, spans):
                tail = _at(lost, at)
                if _first_zeros(plan, tail) < drawn - ones:
                    break
                beyond = tail & tail + 1 if start + drawn == steps else tail
                _mark_ending(plan, tail, lowest_one(beyond | end), tail_ones, shuffles, won)


@helper
def _mark_bites_within_tail(plan: Any, tail: int, shuffles: Numbers, won: Words) -> None:
    rest = tail
    while rest:
        start = lowest_one(rest)
        ones = lowest_one(~(rest >> start))
        stretch = _low(ones) << start
        rest ^= stretch
        length = lowest_one(rest | 1 << plan.tail_steps) - start
        for at in _shuffles_of(plan, ones, length):
            _mark(won, tail ^ stretch | _at(shuffles, at) << start)


@helper
def _sift_head(
    plan: Any,
    head: int,
    shuffles: Numbers,
    spans: Numbers,
    lost: Numbers,
    won: Words,
    found: Numbers,
) -> int:
    """Put the head's lost tails in `found`, and return how many there are."""
    ones = plan.cols - count_ones(head)
    fewest = max(0, ones - WORD_STEPS)
    for high_ones in range(fewest, ones + 1):
        for at in _shuffles_of(plan, high_ones, plan.tail_steps - WORD_STEPS):
            won[shuffles[np.uint64(at)]] = ~WITH_ONES[ones - high_ones]
    if head == _low(min(plan.cols, plan.head_steps)):
        _mark(won, _low(ones))  # The empty plate: the other player ate the poison.
    _mark_bites_from_head(plan, head, shuffles, spans, lost, won)
    count = 0
    # A bite moves ones down, so in this order a tail comes after all that it can move to.
    for high_ones in range(fewest, ones + 1):
        for at in _shuffles_of(plan, high_ones, plan.tail_steps - WORD_STEPS):
            word = _at(shuffles, at)
            while won[np.uint64(word)] != -1:
                tail = word << WORD_STEPS | lowest_one(~won[np.uint64(word)])
                found[count] = tail
                count += 1
                _mark(won, tail)
                _mark_bites_within_tail(plan, tail, shuffles, won)
    return count


@helper
def _file(plan: Any, found: Numbers, count: int, lost: Numbers, start: int, places: Words) -> None:
    """Store tails with the longest first run of zeros first, so that a reader can stop early."""
    for zeros in range(plan.tail_steps + 1):
        places[zeros] = 0
    for index in range(count):
        places[_first_zeros(plan, _at(found, index))] += 1
    for zeros in range(plan.tail_steps, -1, -1):
        places[zeros], start = start, start + places[zeros]
    for index in range(count):
        zeros = _first_zeros(plan, _at(found, index))
        lost[places[zeros]] = found[index]
        places[zeros] += 1


_WORDS, _NUMBERS = numba.int64[::1], numba.uint32[::1]


@kernel(
    numba.void(
        numba.from_dtype(PLAN)[::1],
        *(_NUMBERS, numba.uint32[:, ::1], _NUMBERS, _WORDS),
        *(_NUMBERS, _WORDS, _WORDS, _NUMBERS, _WORDS, STOP_FLAG),
    ),
    _nrt=False,
)
def sift(
    plans: Any,
    shuffles: Numbers,
    spans: Numbers,
    lost: Numbers,
    filled: Words,
    heads: Numbers,
    taken: Words,
    won: Words,
    found: Numbers,
    places: Words,
    stop: StopFlag,
) -> None:
    """Sift `heads` until all are taken. Only `won`, `found` and `places` are this thread's own.

    If `lost` is too short, `filled` ends up beyond its length.
    """
    while not is_stopped(stop):
        turn = claim(taken, 1)
        if turn >= len(heads):
            return
        head = _at(heads, turn)
        count = _sift_head(plans[0], head, shuffles, spans, lost, won, found)
        start = claim(filled, count)
        if start + count > len(lost):
            return
        _file(plans[0], found, count, lost, start, places)
        spans[head, START], spans[head, COUNT] = start, count
