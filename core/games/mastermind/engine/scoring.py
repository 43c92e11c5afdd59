"""Scores many guesses against many secrets, and rates the ways they split them.

An answer is feedback packed into one small number. `pegs.score` is the definition; here the
guesses lie slot by slot and color by color, so that one instruction scores dozens of them.
"""

import numpy as np
from numba import int32, int64, uint8, void
from numpy.typing import NDArray

from core.games.mastermind.pegs import Feedback
from core.workers.jit import STOP_FLAG, StopFlag, is_stopped, kernel

MAX_PEGS = 8
MAX_COLORS = 10
ANSWERS = (MAX_PEGS + 1) * (MAX_PEGS + 2) // 2
PER_GUESS = 64
"""Estimates count 64ths of a guess. As whole numbers, they rank guesses alike on every machine."""

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]
_CACHE_LINE = 64
_GUESSES_AT_ONCE = 512


def answer_of(feedback: Feedback) -> int:
    matched = sum(feedback)
    return matched * (matched + 1) // 2 + feedback.exact


FEEDBACK = tuple(
    Feedback(exact, matched - exact)
    for matched in range(MAX_PEGS + 1)
    for exact in range(matched + 1)
)
"""The feedback that each answer stands for."""


@kernel(void(uint8[:, ::1], uint8[:, ::1], uint8[:, ::1], uint8[:, ::1], STOP_FLAG))
def _score(secrets: Bytes, slots: Bytes, copies: Bytes, matrix: Bytes, stop: StopFlag) -> None:
    pegs, guesses = slots.shape
    for secret in range(len(secrets)):
        if is_stopped(stop):
            return
        row = matrix[secret]
        for color in range(MAX_COLORS):
            in_secret = 0
            for slot in range(pegs):
                if secrets[secret, slot] == color:
                    in_secret += 1
            if in_secret:
                most, in_guess = np.uint8(in_secret), copies[color]
                for guess in range(guesses):
                    row[guess] += min(in_guess[guess], most)
        for guess in range(guesses):
            row[guess] = np.uint8(row[guess] * (row[guess] + 1)) >> 1
        for slot in range(pegs):
            peg, in_slot = secrets[secret, slot], slots[slot]
            for guess in range(guesses):
                row[guess] += 1 if in_slot[guess] == peg else 0


@kernel(void(uint8[:, ::1], uint8[:, ::1], uint8[:, ::1]))
def _lay_out(guesses: Bytes, slots: Bytes, copies: Bytes) -> None:
    for guess in range(len(guesses)):
        for slot in range(len(slots)):
            slots[slot, guess] = guesses[guess, slot]
            copies[guesses[guess, slot], guess] += 1


def answer_matrix(secrets: Bytes, guesses: Bytes, stop: StopFlag) -> Bytes:
    """`matrix[secret, guess]`.

    Rows are padded to an odd number of cache lines, so that they don't evict each other when a
    column is read.
    """
    count, pegs = guesses.shape
    slots = np.empty((pegs, count), np.uint8)
    copies = np.zeros((MAX_COLORS, count), np.uint8)
    _lay_out(guesses, slots, copies)
    lines = -(-count // _CACHE_LINE) | 1
    matrix = np.zeros((len(secrets), lines * _CACHE_LINE), np.uint8)
    _score(secrets, slots, copies, matrix, stop)
    return matrix


def answers_to(guess: Bytes, secrets: Bytes) -> Bytes:
    # Feedback is the same whichever of two codes is the secret.
    matrix = answer_matrix(guess[None].copy(), secrets, np.zeros(1, np.uint8))
    return matrix[0, : len(secrets)]


def estimates(most: int) -> Integers:
    """For each size of set up to `most`, roughly its total. Only good for ranking guesses."""
    sizes = np.arange(1, most + 1)
    totals = 1.4 * sizes - 0.4 + 0.4 * sizes * np.log(sizes)
    return np.append(0, np.rint(PER_GUESS * totals)).astype(np.int64)


@kernel(void(uint8[:, ::1], int64, int64[::1], int32[::1], int64[::1]))
def _rate(
    matrix: Bytes, win: int, by_size: Integers, sizes: NDArray[np.int32], ratings: Integers
) -> None:
    for guess in range(len(ratings)):
        for secret in range(len(matrix)):
            sizes[matrix[secret, guess]] += 1
        sizes[win] = 0
        for answer in range(win):
            ratings[guess] += by_size[sizes[answer]]
            sizes[answer] = 0


def rate(secrets: Bytes, guesses: Bytes, by_size: Integers, stop: StopFlag) -> Integers:
    """For each guess, the sum of `by_size` over the sizes of the parts that it leaves."""
    win = answer_of(Feedback(guesses.shape[1], 0))
    ratings = np.zeros(len(guesses), np.int64)
    for start in range(0, len(guesses), _GUESSES_AT_ONCE):
        if stop[0]:
            break
        batch = slice(start, start + _GUESSES_AT_ONCE)
        matrix = answer_matrix(secrets, guesses[batch], stop)
        _rate(matrix, win, by_size, np.zeros(ANSWERS, np.int32), ratings[batch])
    return ratings
