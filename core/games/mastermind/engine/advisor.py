"""Answers questions about one position, by search where it fits and by estimate where not."""

from collections.abc import Iterator
from functools import cached_property
from random import Random

import numpy as np

from core.games.mastermind.engine.scoring import (
    ANSWERS,
    PER_GUESS,
    Bytes,
    Integers,
    estimates,
    rate,
)
from core.games.mastermind.engine.solver import Solver, is_searchable
from core.games.mastermind.engine.space import SECRETS_SAMPLED, space_for
from core.games.mastermind.engine.state import UNLIMITED
from core.games.mastermind.pegs import Code, Feedback, Row
from core.games.mastermind.reasoning.book import TURN_WORK, RatedGuess
from core.games.mastermind.reasoning.codeset import CodeSet
from core.games.mastermind.rules import Mastermind
from core.workers.jit import stop_flag
from core.workers.thinking import Control


class Advisor:
    def __init__(
        self,
        rules: Mastermind,
        rows: tuple[Row, ...],
        codes: CodeSet,
        rng: Random,
        control: Control,
    ) -> None:
        """`codes` are those that fit `rows`, and there must be some."""
        self.space = space_for(rules, rows, codes, rng, control)
        self._rng = rng
        self._control = control
        self.nodes = 0

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self.space, self._control)

    @cached_property
    def _sample(self) -> Bytes:
        if self.space.size <= SECRETS_SAMPLED:
            return self.space.secrets
        order = np.random.PCG64(0).random_raw(self.space.size).argsort()
        return self.space.secrets[order[:SECRETS_SAMPLED]]

    def quickest(self, work: int = TURN_WORK, nodes: int = UNLIMITED) -> RatedGuess:
        """The guess that takes fewest on average."""
        if is_searchable(self.space):
            self._solver.allow(work, nodes)
            choice = self._solver.best(self._solver.all_secrets)
            self.nodes = self._solver.nodes
            if choice:
                return choice
        return self.greedy(self.space.guesses)

    def cost_of(self, guess: Code, work: int = TURN_WORK) -> RatedGuess:
        """The total if `guess` comes first and the best guesses follow."""
        if is_searchable(self.space):
            self._solver.allow(work)
            if choice := self._solver.cost_of(guess):
                return choice
        return self._estimated(guess)

    def greedy(self, guesses: Bytes) -> RatedGuess:
        """Of `guesses`, the one whose parts look cheapest by their sizes alone."""
        return self._estimated(self._lowest(self._sample, guesses, estimates(len(self._sample)))[0])

    def _estimated(self, guess: Code) -> RatedGuess:
        """On all of the space's secrets, since a sample's smaller parts would look cheaper."""
        parts, by_size = self.space.parts(guess), estimates(self.space.size)
        later = sum(by_size[size] for answer, size in parts.items() if answer.exact < len(guess))
        return RatedGuess(guess, self.space.size + int(later) / PER_GUESS, False, estimated=True)

    def rivals(self, best: Code) -> Iterator[Code]:
        """Other promising guesses, each of which splits the secrets in a way of its own."""
        space, sample = self.space, self._sample
        ratings = rate(sample, space.guesses, estimates(len(sample)), stop_flag(self._control))
        seen = [self._split(best)]
        for guess in map(space.code, np.unique(ratings, return_index=True)[1]):
            if self._control.stopped:
                return
            if (split := self._split(guess)) not in seen and len(split[1]) > 1:
                seen.append(split)
                yield guess

    def _split(self, guess: Code) -> tuple[bool, list[int]]:
        """Whether the guess can win, and the sizes of its parts."""
        parts = self.space.parts(guess)
        return Feedback(len(guess), 0) in parts, sorted(parts.values())

    def likeliest_to_win(self, guesses_left: int) -> tuple[Code, bool]:
        """With one or two guesses left: the guess, and whether none has a better chance."""
        space, sample = self.space, self._sample
        if guesses_left == 1:
            return space.code(int(self._rng.random() * space.size)), True
        # The last guess can solve one secret in each part, so the guess with most parts is best.
        # Ties go to a guess that can win at once.
        sizes = np.arange(len(sample) + 1)
        by_size = np.where(sizes > 0, ANSWERS * (sizes - 1) + 1, 0)
        guess, rating = self._lowest(sample, space.guesses, by_size)
        complete = space.every_secret and len(sample) == space.size and not self._control.stopped
        return guess, complete and (space.every_guess or rating < ANSWERS)

    def _lowest(self, secrets: Bytes, guesses: Bytes, by_size: Integers) -> tuple[Code, int]:
        ratings = rate(secrets, guesses, by_size, stop_flag(self._control))
        if self._control.stopped:
            return Code(guesses[0].tolist()), 0
        ties = np.flatnonzero(ratings == ratings.min())
        pick = ties[int(self._rng.random() * len(ties))]
        return Code(guesses[pick].tolist()), int(ratings[pick])
