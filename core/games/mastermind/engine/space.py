"""The secrets and guesses that the engine weighs in a position: all of them, or samples."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, takewhile
from random import Random
from typing import Self

import numpy as np

from core.games.mastermind.engine.scoring import FEEDBACK, Bytes, answer_of, answers_to
from core.games.mastermind.pegs import Code, Feedback, Row
from core.games.mastermind.reasoning.book import MOST_CODES
from core.games.mastermind.reasoning.codeset import CodeSet
from core.games.mastermind.rules import Mastermind
from core.workers.thinking import Control

SECRETS_SAMPLED = 2000
_VARIANTS_SAMPLED = 8000
_STRANGERS_SAMPLED = 2000


@dataclass(frozen=True)
class SearchSpace:
    rules: Mastermind
    played: tuple[Code, ...]
    guesses: Bytes
    """[guess, slot], starting with the secrets."""
    size: int
    """How many secrets."""
    every_secret: bool = True
    every_guess: bool = True

    @property
    def secrets(self) -> Bytes:
        return self.guesses[: self.size]

    def code(self, guess: int) -> Code:
        return Code(self.guesses[guess].tolist())

    def parts(self, guess: Code) -> dict[Feedback, int]:
        """How many secrets give each feedback."""
        sizes = np.bincount(answers_to(pegs_of(guess), self.secrets)).tolist()
        return {FEEDBACK[answer]: size for answer, size in enumerate(sizes) if size}

    def after(self, row: Row) -> Self:
        fits = np.zeros(len(self.guesses), np.bool_)
        fits[: self.size] = answers_to(pegs_of(row.guess), self.secrets) == answer_of(row.feedback)
        guesses = np.concatenate((self.guesses[fits], self.guesses[~fits]))
        played = (*self.played, row.guess)
        return replace(self, played=played, guesses=guesses, size=int(fits.sum()))


def pegs_of(code: Code) -> Bytes:
    return np.array(code, np.uint8)


@lru_cache(maxsize=4)
def _every_code(pegs: int, colors: int, repeats: bool) -> Bytes:
    codes = np.zeros((1, 0), np.uint8)
    for _ in range(pegs):
        last = np.tile(np.arange(colors, dtype=np.uint8), len(codes))
        codes = np.column_stack((codes.repeat(colors, axis=0), last))
        if not repeats:
            codes = codes[(codes[:, :-1] != last[:, None]).all(axis=1)]
    return np.ascontiguousarray(codes)


def whole_space(rules: Mastermind, rows: tuple[Row, ...]) -> SearchSpace:
    codes = _every_code(rules.pegs, rules.colors, rules.repeats)
    space = SearchSpace(rules, (), codes, len(codes))
    for row in rows:
        space = space.after(row)
    return space


def space_for(
    rules: Mastermind, rows: tuple[Row, ...], codes: CodeSet, rng: Random, control: Control
) -> SearchSpace:
    """`codes` are those that fit `rows`, and there must be some."""
    if rules.code_count <= MOST_CODES:
        return whole_space(rules, rows)
    shuffled = codes.shuffled(rng)
    more = takewhile(lambda _: not control.stopped, islice(shuffled, SECRETS_SAMPLED - 1))
    secrets = np.array([next(shuffled), *more], np.uint8)
    guesses = _with_other_guesses(rules, secrets, np.random.PCG64(int(rng.random() * 2**53)))
    played = tuple(row.guess for row in rows)
    return SearchSpace(rules, played, guesses, len(secrets), len(secrets) == len(codes), False)


def _with_other_guesses(rules: Mastermind, secrets: Bytes, source: np.random.PCG64) -> Bytes:
    """The secrets, then secrets with a few pegs changed, then codes from anywhere."""

    def below(bound: int, *shape: int) -> np.typing.NDArray[np.intp]:
        # NumPy promises that raw bits stay the same from version to version, and nothing else.
        return (source.random_raw(shape) % np.uint64(bound)).astype(np.intp)

    count = _VARIANTS_SAMPLED + _STRANGERS_SAMPLED
    others = secrets[below(len(secrets), count)]
    for change in range(2 * rules.pegs):
        changed = others[_VARIANTS_SAMPLED * min(change, 4) // 4 :]
        slots, colors = below(rules.pegs, len(changed)), below(rules.colors, len(changed))
        each = np.arange(len(changed))
        if not rules.repeats:
            # The color's old slot, if it has one, takes the peg that makes way.
            holders, old_slots = np.nonzero(changed == colors[:, None])
            changed[holders, old_slots] = changed[holders, slots[holders]]
        changed[each, slots] = colors
    guesses = np.concatenate((secrets, others))
    _, firsts = np.unique(guesses @ rules.colors ** np.arange(rules.pegs), return_index=True)
    return guesses[np.sort(firsts)]
