"""Finds the P-positions of a plain cookie: about one in a hundred, and only those are kept.

A position is its outline, walked from the top right corner to the bottom left, lowest bit first:
1 is a step left and 0 a step down. A bite sorts a stretch of the outline, ones first. In a box of
3x4, with the steps in walking order:

    # # # #                                # . . .
    # # . .     a bite at 1,2 leaves       # . . .
    # . . .                                # . . .
    [01101]01                              [11100]01

So the positions that can move to a given one are the shuffles of each of its stretches 1..10..0.
As in the sieve of Eratosthenes, each P-position marks those as won, and the next position that
nothing has marked is a P-position.

The outline is cut into a head (the low bits) and a tail. Each head is sifted on its own, in a
bitset of tails that stays in the processor's cache. Nothing else is written to, so heads that
don't depend on one another can be sifted by several threads. `_sift_head` lists the steps.
"""

from collections.abc import Callable
from math import comb
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from core.games.chomp.reasoning.sizes import MOST_STEPS, WORD_STEPS
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel

Words = NDArray[np.int64]
Numbers = NDArray[np.uint32]

WORD_BITS = 1 << WORD_STEPS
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
# `spans[head]` says where the tails of that head's P-positions are in `lost`.
START, COUNT = 0, 1
ALL_WON = -1


# Three processor instructions that Numba doesn't offer by name.
def _count_ones(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.int64), generate


def _lowest_one(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), generate


def _claim(typing_context: Any, counter: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", data, arguments[1], "monotonic")

    return numba.int64(counter, numba.int64), generate


count_ones = cast(Callable[[int], int], intrinsic(_count_ones))
lowest_one = cast(Callable[[int], int], intrinsic(_lowest_one))
claim = cast(Callable[[NDArray[np.int64], int], int], intrinsic(_claim))
"""Add to a counter that threads share, and return what it was."""


@helper
def _ones(count: int) -> int:
    return (1 << count) - 1


@helper
def _without_first_one(steps: int) -> int:
    return steps & (steps - 1)


@helper
def _without_opening_ones(steps: int) -> int:
    return steps & (steps + 1)


@helper
def _without_first(count: int, steps: int) -> int:
    return (steps >> count) << count


@helper
def _first_one(plan: Any, tail: int) -> int:
    """Where it is, or the tail's length if there is none."""
    return lowest_one(tail | (1 << plan.tail_steps))


@helper
def _first_zeros(plan: Any, tail: int) -> int:
    """The length of a tail's first run of zeros."""
    return _first_one(plan, _without_opening_ones(tail)) - lowest_one(~tail)


@helper
def _at(numbers: Numbers, index: int) -> int:
    """An unsigned index spares the check for a negative one."""
    return np.int64(numbers[np.uint64(index)])  # type: ignore[return-value]


@helper
def _under(head: int, spans: Numbers) -> range:
    start = spans[np.uint64(head), START]
    return range(start, start + spans[np.uint64(head), COUNT])


@helper
def _shuffles_of(plan: Any, ones: int, steps: int) -> range:
    """Where `shuffles` lists the ways to place that many ones in that many steps."""
    first = plan.first_with[np.uint64(ones)]
    return range(first, first + CHOOSE[np.uint64(steps), np.uint64(ones)])


@helper
def _ones_in_word_number(ones: int) -> range:
    """A tail's first steps pick a bit, and the others a word. How many ones can the others hold?"""
    return range(max(0, ones - WORD_STEPS), ones + 1)


@helper
def _mark(won: Words, tail: int) -> None:
    won[np.uint64(tail >> WORD_STEPS)] |= 1 << (tail & _ones(WORD_STEPS))


@helper
def _mark_ending(
    plan: Any, tail: int, free_steps: int, ones: int, shuffles: Numbers, won: Words
) -> None:
    """Mark each tail with that many ones that differs from this one only in its first steps.

    Tails with another number of ones are no positions, so marking them too does no harm.
    """
    ending = _without_first(free_steps, tail)
    word = ending >> WORD_STEPS
    if free_steps <= WORD_STEPS:
        won[np.uint64(word)] |= RUNS[np.uint64(free_steps)] << (ending & _ones(WORD_STEPS))
        return
    for word_ones in _ones_in_word_number(ones - count_ones(ending)):
        for at in _shuffles_of(plan, word_ones, free_steps - WORD_STEPS):
            won[np.uint64(word | _at(shuffles, at))] = ALL_WON


@helper
def _unmark_positions(plan: Any, ones: int, shuffles: Numbers, won: Words) -> None:
    """A head's positions are the tails with the right number of ones."""
    for word_ones in _ones_in_word_number(ones):
        for at in _shuffles_of(plan, word_ones, plan.tail_steps - WORD_STEPS):
            won[shuffles[np.uint64(at)]] = ~WITH_ONES[ones - word_ones]


@helper
def _mark_bites_within_head(
    head: int, start: int, spans: Numbers, lost: Numbers, won: Words
) -> None:
    """The stretch runs from `start` to any later one in the head. The tail stays as it is."""
    before, ones, after = head & _ones(start), 0, _without_first(start, head)
    while after:
        ones, after = ones + 1, _without_first_one(after)
        for at in _under(before | (_ones(ones) << start) | after, spans):
            _mark(won, _at(lost, at))


@helper
def _mark_bites_into_tail(
    plan: Any, head: int, start: int, shuffles: Numbers, spans: Numbers, lost: Numbers, won: Words
) -> None:
    """The stretch runs from `start` into the tail, and trades zeros of the head for its ones."""
    before, own_ones = head & _ones(start), count_ones(head >> start)
    room, tail_ones = plan.head_steps - start, plan.cols - count_ones(head)
    for ones in range(own_ones + 1, room + 1):
        for at in _under(before | (_ones(ones) << start), spans):
            tail = _at(lost, at)
            if _first_zeros(plan, tail) < ones - own_ones:
                break  # Too few to be the traded zeros, and the later tails have no more.
            # If the stretch's ones fill the head, they may go on in the tail.
            beyond = _without_opening_ones(tail) if ones == room else tail
            _mark_ending(plan, tail, _first_one(plan, beyond), tail_ones, shuffles, won)


@helper
def _mark_bites_within_tail(plan: Any, tail: int, shuffles: Numbers, won: Words) -> None:
    """Mark the shuffles of each stretch 1..10..0 in the tail of a P-position."""
    after = tail
    while after:
        start = lowest_one(after)
        ones = lowest_one(~(after >> start))
        stretch = _ones(ones) << start
        after ^= stretch
        for at in _shuffles_of(plan, ones, _first_one(plan, after) - start):
            _mark(won, (tail ^ stretch) | (_at(shuffles, at) << start))


@helper
def _collect_unmarked(plan: Any, ones: int, shuffles: Numbers, won: Words, found: Numbers) -> int:
    """A bite moves ones down, so in this order a tail comes after all that it can move to."""
    count = 0
    for word_ones in _ones_in_word_number(ones):
        for at in _shuffles_of(plan, word_ones, plan.tail_steps - WORD_STEPS):
            word = _at(shuffles, at)
            while won[np.uint64(word)] != ALL_WON:
                tail = (word << WORD_STEPS) | lowest_one(~won[np.uint64(word)])
                found[count] = tail
                count += 1
                _mark(won, tail)
                _mark_bites_within_tail(plan, tail, shuffles, won)
    return count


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
    """Put the tails of the head's P-positions in `found`, and return how many there are."""
    ones = plan.cols - count_ones(head)
    _unmark_positions(plan, ones, shuffles, won)
    if head == _ones(min(plan.cols, plan.head_steps)):
        _mark(won, _ones(ones))  # The empty plate: the other player ate the poison.
    # A stretch starts at a step down. From the head, it leads to a head that is finished.
    for start in range(plan.head_steps):
        if not head & (1 << start):
            _mark_bites_within_head(head, start, spans, lost, won)
            _mark_bites_into_tail(plan, head, start, shuffles, spans, lost, won)
    return _collect_unmarked(plan, ones, shuffles, won, found)


@helper
def _store(plan: Any, found: Numbers, count: int, lost: Numbers, start: int, places: Words) -> None:
    """A counting sort, longest first run of zeros first, so that a reader can stop early."""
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
        _store(plans[0], found, count, lost, start, places)
        spans[head, START], spans[head, COUNT] = start, count
