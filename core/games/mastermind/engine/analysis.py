"""Answers questions about one position, by search where it fits and by estimate where not."""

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
from core.games.mastermind.engine.space import SECRETS_SAMPLED, pegs_of, space_for
from core.games.mastermind.engine.state import UNLIMITED
from core.games.mastermind.pegs import Code, Row
from core.games.mastermind.reasoning.codeset import CodeSet
from core.games.mastermind.reasoning.strategy import TURN_WORK, RatedGuess
from core.games.mastermind.rules import Mastermind
from core.workers.jit import stop_flag
from core.workers.thinking import Control


class Analysis:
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
            choice = self._solver.best(self._solver.everyone)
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
        return self.greedy(pegs_of(guess)[None])

    def greedy(self, guesses: Bytes) -> RatedGuess:
        """Of `guesses`, the one whose parts look cheapest by their sizes alone."""
        guess, rating = self._lowest(self._sample, guesses, estimates(len(self._sample)))
        mean = 1 + rating / PER_GUESS / len(self._sample)
        return RatedGuess(guess, mean * self.space.size, proved=False)

    def likeliest_to_win(self, guesses_left: int) -> tuple[Code, bool]:
        """With one or two guesses left: the guess, and whether none has a better chance."""
        space, sample = self.space, self._sample
        if guesses_left == 1:
            return space.code(int(self._rng.random() * space.size)), True
        # The last guess hits one secret in each part. Of equal chances, take one that can win now.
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
