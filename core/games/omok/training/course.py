"""A training run: rounds of self-play and fitting, each saved as it ends.

The two sides of each pair of games play with the search's margins nudged in opposite random
directions, and the margins then move toward the winner's (SPSA). So one set of games teaches both
the network and the search.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.tuning import KNOBS
from core.games.omok.engine.weights import Weights, install_knobs
from core.games.omok.training.folder import Folder, Standing, named
from core.games.omok.training.learning import (
    BATCH,
    RULE,
    SIZE,
    Learner,
    Lessons,
    joined,
    playable,
    untrained,
)
from core.games.omok.training.recipe import Recipe
from core.games.omok.training.selfplay import fair_opening, lessons_of, play_game

_PAIRS_PER_JOB = 25
_NUDGES = np.array([knob.nudge for knob in KNOBS.values()])
_LEAST = np.array([knob.least for knob in KNOBS.values()])
_KNOB_RATE = 0.07
_WARM_UP_ROUNDS = 5
_PASSES = 8
"""How often a position is learned from, over all rounds."""


class Round(NamedTuple):
    number: int
    positions: int
    value_loss: float
    """Like the policy loss, measured on the round's games before learning from them."""
    policy_loss: float


class Course:
    """The run in a folder, with `changes` to its recipe. A new run begins knowing nothing."""

    def __init__(self, path: Path, changes: dict[str, int], jobs: int) -> None:
        self.folder, self._jobs = Folder(path), jobs
        standing = self.folder.standing() or _beginning(Recipe(**changes))
        self.done, self._model, self._knobs, recipe = standing
        self.recipe = recipe._replace(**changes)

    def run(self, rounds: int) -> Iterator[Round]:
        """Carry on to `rounds` rounds."""
        self.folder.path.mkdir(parents=True, exist_ok=True)
        if self.done:
            self._keep_weights()
        while self.done < rounds:
            report = self._play_and_learn(self.done + 1)
            self.done += 1
            self.folder.keep_standing(Standing(self.done, self._model, self._knobs, self.recipe))
            self._keep_weights()
            yield report

    def _keep_weights(self) -> None:
        # The margins wander about their best values, so their mean is better than the latest.
        self.folder.keep_weights(playable(self._model) | named(self._knobs.mean(axis=0)))

    def _play_and_learn(self, number: int) -> Round:
        earlier = [self.folder.lessons(n) for n in range(1 + number // 3, number)]
        # A network that knows nothing learns enough from a few quick games.
        share = min(1.0, number / (_WARM_UP_ROUNDS + 1)) ** 2
        knobs = self._knobs[-1]
        fresh, pull = _self_play(
            self.recipe, number, playable(self._model), knobs, share, self._jobs
        )
        if share == 1:
            knobs = np.maximum(knobs + _KNOB_RATE / number**0.5 * _NUDGES * pull, _LEAST)
        self._knobs = np.vstack([self._knobs, knobs])[-1 - len(earlier) :]
        self.folder.keep_lessons(number, fresh)
        learner = Learner(self._model)
        _, value_loss, policy_loss = learner.gradient(fresh)
        steps = 1 + _PASSES * len(fresh.samples) // BATCH
        rate = max(0.002, 0.02 / number**0.5)
        rng = np.random.default_rng([self.recipe.seed, number])
        learner.fit(joined([*earlier, fresh]), steps, rate, rng)
        self._model = learner.model
        return Round(number, len(fresh.samples), value_loss, policy_loss)


def _beginning(recipe: Recipe) -> Standing:
    knobs = np.array([[float(knob.start) for knob in KNOBS.values()]])
    return Standing(0, untrained(np.random.default_rng(recipe.seed)), knobs, recipe)


def _self_play(
    recipe: Recipe, number: int, network: Weights, knobs: NDArray[Any], share: float, jobs: int
) -> tuple[Lessons, NDArray[Any]]:
    """A round's lessons, and for each margin the games won by raising it less those lost."""
    pairs = max(1, round(recipe.pairs * share**0.5))
    nodes = max(100, round(recipe.nodes * share))

    def play_pairs(first: int) -> tuple[Lessons, NDArray[Any]]:
        up, down = (Searcher(SIZE, RULE, network | named(knobs)) for _ in range(2))
        lessons, pull = [], np.zeros(len(KNOBS))
        for pair in range(first, min(first + _PAIRS_PER_JOB, pairs)):
            rng = Random(f"{recipe.seed} {number} {pair}")
            signs = np.array([rng.choice((-1, 1)) for _ in KNOBS])
            install_knobs(up.state, named(knobs + signs * _NUDGES))
            install_knobs(down.state, named(knobs - signs * _NUDGES))
            opening = fair_opening(up, rng)
            games = play_game(up, down, opening, nodes), play_game(down, up, opening, nodes)
            pull += signs * 2 * (games[0].black_score - games[1].black_score)
            lessons += [lessons_of(game, up, nodes, rng) for game in games]
        return joined(lessons), pull

    with ThreadPoolExecutor(jobs) as executor:
        results = list(executor.map(play_pairs, range(0, pairs, _PAIRS_PER_JOB)))
    return joined([lessons for lessons, _ in results]), np.sum([pull for _, pull in results], 0)
