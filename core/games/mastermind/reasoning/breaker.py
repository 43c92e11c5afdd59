"""The part of the computer's play that needs no engine: challenges, and the levels up to 6.

The low levels are careless readers, not random players. Each guesses a code that fits what it has
kept in mind, and it keeps less of a row the older the row is.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from core.games.mastermind.pegs import Code, score
from core.games.mastermind.reasoning.book import book_guess
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import GUESSES, MAKER, Challenge, PegBoard, Phase, Word
from core.workers.thinking import FULL_STRENGTH, Control, Decision, Limit


class Memory(NamedTuple):
    whole: int
    """So many of the latest rows are read in full."""
    colors: int
    """Up to this far back, it still knows how many of a row's colors were right."""


_MEMORIES = {1: Memory(1, 2), 2: Memory(2, 3), 3: Memory(2, GUESSES[-1])}
_GUESSES_COMPARED = {4: 1, 5: 2, 6: 4}
_SECRETS_IMAGINED = 80
LAST_CHANCES = 2
"""With no more guesses left than this, the chance to win counts for more than the average."""

Expert = Callable[[PegBoard, CodeSet, Limit, Random, Control], Decision]
"""Chooses a guess at the higher levels, given the codes that still fit."""


def decide(board: PegBoard, limit: Limit, seed: int, control: Control, expert: Expert) -> Decision:
    rng = Random(" ".join(map(str, (seed, *board.rows))))
    codes = all_codes(board.rules)
    for row in board.rows:
        if not control.stopped:
            codes = codes.fitting(row)
    if control.stopped or board.turn == MAKER:
        return Decision(str(board.random_move(rng)))
    if not codes:
        rows = smallest_conflict(all_codes(board.rules), board.rows, control)
        return Decision(str(Challenge(rows)), proved=not control.cancelled)
    if board.phase is Phase.CHECKING:
        return Decision(Word.CONCEDE.value, proved=True)
    if limit.level in _MEMORIES:
        return Decision(str(_from_memory(board, _MEMORIES[limit.level], rng, control)))
    if limit.level in _GUESSES_COMPARED:
        return Decision(str(best_of(_GUESSES_COMPARED[limit.level], codes, rng, control)))
    by_the_book = limit.level == FULL_STRENGTH and board.guesses_left > LAST_CHANCES
    if by_the_book and (guess := book_guess(board.rules, board.rows, rng)):
        return Decision(str(guess), proved=True)
    return expert(board, codes, limit, rng, control)


def _from_memory(board: PegBoard, memory: Memory, rng: Random, control: Control) -> Code:
    codes = all_codes(board.rules)
    for age, row in enumerate(board.rows[::-1][: memory.colors]):
        if not control.stopped:
            codes = codes.fitting(row) if age < memory.whole else codes.fitting_colors(row)
    tried = {row.guess for row in board.rows}
    return next(code for code in codes.shuffled(rng) if code not in tried)


def best_of(count: int, codes: CodeSet, rng: Random, control: Control) -> Code:
    """Of a few codes that fit, the one that tells the others apart best."""
    secrets = codes.sample(_SECRETS_IMAGINED, rng)
    return min(secrets[:count], key=lambda guess: 0 if control.stopped else _left(guess, secrets))


def _left(guess: Code, secrets: Sequence[Code]) -> int:
    """Summed over the secrets: how many of them would still fit after `guess`."""
    return sum(size**2 for size in Counter(score(secret, guess) for secret in secrets).values())
