"""A training run: rounds of self-play and fitting, each saved in its folder as it ends.

The two sides of each pair of games play with the search's margins nudged in opposite random
directions, and the margins then move toward the winner's (SPSA). So one set of games teaches both
the network and the search.
"""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from zipfile import BadZipFile

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from core.games.omok.engine.layout import HEADS
from core.games.omok.engine.tuning import KNOBS
from core.games.omok.engine.weights import (
    Weights,
    install_knobs,
    playable,
    read,
    trainable,
    untrained,
)
from core.games.omok.training.learning import BATCH, Trainer
from core.games.omok.training.recipe import Recipe
from core.games.omok.training.selfplay import (
    Dataset,
    joined,
    play_game,
    samples_of,
    sparring_partner,
)
from core.games.omok.training.starts import (
    Start,
    branching_from,
    by_opening_rule,
    fair_start,
    scattered,
)
from core.model.game import Refusal
from core.workers.waiting import as_finished

_START_AGAIN = "Restore it, or train into a new folder."
_UNREADABLE = (ValueError, EOFError, TypeError, LookupError, BadZipFile, msgspec.DecodeError)
_PAIRS_PER_JOB = 25
_NUDGES = np.array([knob.nudge for knob in KNOBS.values()])
_LEAST = np.array([knob.least for knob in KNOBS.values()])
_KNOB_RATE, _PAIRS_TO_TRUST, _ROUNDS_OF_MARGINS = 12, 1000, 3
_WARM_UP_ROUNDS, _ROUNDS_TO_OUTGROW = 5, 12
_RATE, _HIGHEST_SAFE_RATE = 0.02, 0.007
_INHERITED_POSITIONS, _MOST_PASSES = 10_000_000, 4


class Checkpoint(NamedTuple):
    round: int
    model: Weights
    knobs: NDArray[Any]
    """The margins after each of the recent rounds, a row each."""
    recipe: Recipe
    pretrained: bool = False
    """Whether the run began with another run's weights."""


def named(knobs: NDArray[Any]) -> Weights:
    return dict(zip(KNOBS, knobs, strict=True))


def _sound(model: Weights, saved: Weights) -> tuple[Weights, NDArray[Any]]:
    """The model and the saved margins. A NaN or an infinity among them is a ValueError."""
    checked = {name: np.asarray_chkfinite(model[name]) for name in (*HEADS, "features", "kinds")}
    return checked, np.asarray_chkfinite(np.column_stack([saved[name] for name in KNOBS]))


def read_trained(path: Path) -> tuple[Weights, NDArray[Any]]:
    """The model and the margins in a weights file."""
    with suppress(*_UNREADABLE):
        weights = read(path)
        return _sound(trainable(weights), weights)
    raise Refusal(f"{path} is damaged, or isn't a weights file that training wrote.")


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def weights(self) -> Path:
        return self.path / "weights.npz"

    @property
    def _progress(self) -> Path:
        return self.path / "progress.npz"

    def checkpoint(self) -> Checkpoint | None:
        """Where the run has got to, or None if a new one can begin here."""
        if self.path.exists() and not self.path.is_dir():
            raise Refusal(f"Can't use {self.path}: it is not a folder.")
        if not self._progress.exists():
            if self.weights.exists():
                raise Refusal(
                    f"{self.weights} is not part of a run here, and training would replace it. "
                    "Train into another folder."
                )
            return None
        with suppress(*_UNREADABLE):
            saved = read(self._progress)
            recipe = msgspec.json.decode(str(saved["recipe"]), type=Recipe)
            done, pretrained = int(saved["round"]), bool(saved["pretrained"])
            return Checkpoint(done, *_sound(saved, saved), recipe, pretrained)
        raise _damaged(self._progress)

    def keep_checkpoint(self, checkpoint: Checkpoint) -> None:
        done, model, knobs, recipe, pretrained = checkpoint
        options = msgspec.json.encode(recipe).decode()
        extras = {"round": done, "recipe": options, "pretrained": pretrained}
        self._save(self._progress, model | named(knobs.T) | extras)

    def keep_weights(self, weights: Weights) -> None:
        self._save(self.weights, weights)

    def games(self, number: int) -> Dataset:
        path = self.path / f"games-{number}.npz"
        if not path.exists():
            raise Refusal(f"{path} is missing. {_START_AGAIN}")
        with suppress(*_UNREADABLE):
            saved = read(path)
            return Dataset.on_board(int(saved["size"]), saved["samples"], saved["cells"])
        raise _damaged(path)

    def keep_games(self, number: int, games: Dataset) -> None:
        arrays = {"samples": games.samples, "cells": games.cells, "size": games.sizes[0]}
        self._save(self.path / f"games-{number}.npz", arrays)

    def _save(self, path: Path, arrays: dict[str, Any]) -> None:
        unfinished = path.with_name("partial.npz")
        np.savez(unfinished, **arrays)
        unfinished.replace(path)


def _damaged(path: Path) -> Refusal:
    return Refusal(f"{path} is damaged, or wasn't written by training. {_START_AGAIN}")


class Round(NamedTuple):
    number: int
    positions: int
    value_loss: float
    """Like the policy loss, measured on the round's games before learning from them."""
    policy_loss: float


class Run:
    """The run in a folder, with `changes` to its recipe.

    A new run begins with the weights in `start`, or else knowing nothing.
    """

    def __init__(self, path: Path, changes: dict[str, Any], start: Path | None = None) -> None:
        # Each number of threads rounds NumPy's sums differently, which would change the weights.
        threadpool_limits(1)
        self.folder = RunFolder(path)
        saved = self.folder.checkpoint() or _beginning(Recipe(**changes), start)
        self.checkpoint = saved._replace(recipe=replace(saved.recipe, **changes))
        if self.checkpoint.recipe.rule != saved.recipe.rule:
            raise Refusal(
                f"The games in {path} are {saved.recipe.rule}. For another rule, "
                f"train into a new folder --from {self.folder.weights}."
            )

    def carry_on(self, rounds: int, executor: Executor) -> Iterator[Round]:
        """Train until `rounds` rounds are done. `executor` plays the games."""
        self.folder.path.mkdir(parents=True, exist_ok=True)
        if self.checkpoint.round:
            self._keep_weights()
        while self.checkpoint.round < rounds:
            report = self._play_and_learn(executor)
            self.folder.keep_checkpoint(self.checkpoint)
            self._keep_weights()
            yield report

    def _keep_weights(self) -> None:
        # The margins wander about their best values, so their recent mean beats the latest.
        recent = self.checkpoint.knobs[-_ROUNDS_OF_MARGINS:]
        self.folder.keep_weights(playable(self.checkpoint.model) | named(recent.mean(axis=0)))

    def _play_and_learn(self, executor: Executor) -> Round:
        before = self.checkpoint
        number = before.round + 1
        earlier = [self.folder.games(n) for n in range(_oldest_useful(before), number)]

        # A network that knows nothing learns enough from a few quick games.
        share = 1.0 if before.pretrained else min(1.0, number / (_WARM_UP_ROUNDS + 1)) ** 2
        fresh, pull = _self_play(before, share, executor)
        self.folder.keep_games(number, fresh)
        knobs = before.knobs[-1]
        if share == 1:
            pace = min(before.recipe.pairs / _PAIRS_TO_TRUST, 1)
            knobs = np.maximum(knobs + _KNOB_RATE * pace * _NUDGES * pull, _LEAST)
        recent_knobs = np.vstack([before.knobs, knobs])[-_ROUNDS_OF_MARGINS:]

        # The more that the network has seen, the less one round may change it.
        games = joined([*earlier, fresh])
        seen = len(games.samples) + (_INHERITED_POSITIONS if before.pretrained else 0)
        rate = min(_RATE * (len(fresh.samples) / seen) ** 0.5, _HIGHEST_SAFE_RATE)
        samples = before.recipe.epochs * len(fresh.samples)
        if before.pretrained:  # Going over a few games again and again would make it forget.
            samples = min(samples, _MOST_PASSES * len(games.samples))
        trainer = Trainer(before.model, before.recipe.rule, before.pretrained)
        _, losses = trainer.gradient(fresh)
        rng = np.random.default_rng([before.recipe.seed, number])
        trainer.fit(games, 1 + samples // BATCH, rate, rng)
        self.checkpoint = before._replace(round=number, model=trainer.model, knobs=recent_knobs)
        return Round(number, len(fresh.samples), losses.value, losses.policy)


def _oldest_useful(checkpoint: Checkpoint) -> int:
    """The first round worth fitting to. A run soon outgrows the games of an untrained network."""
    rounds = checkpoint.round + 1 - (_ROUNDS_TO_OUTGROW if checkpoint.pretrained else 0)
    return 1 + max(rounds, 0) // 3


def _beginning(recipe: Recipe, start: Path | None) -> Checkpoint:
    if start:
        return Checkpoint(0, *read_trained(start), recipe, pretrained=True)
    knobs = np.array([[float(knob.start) for knob in KNOBS.values()]])
    return Checkpoint(0, untrained(np.random.default_rng(recipe.seed)), knobs, recipe)


def _self_play(
    checkpoint: Checkpoint, share: float, executor: Executor
) -> tuple[Dataset, NDArray[Any]]:
    """The next round's games, and for each knob how much better raising it scored, per pair."""
    recipe = checkpoint.recipe
    pairs = max(1, round(recipe.pairs * share**0.5))
    nodes = max(100, round(recipe.nodes * share))
    with _RoundGames(checkpoint, pairs, nodes) as play:
        jobs = [executor.submit(play, first) for first in range(0, pairs, _PAIRS_PER_JOB)]
        for job in as_finished(jobs):
            job.result()  # A failure needn't wait its turn.
    results = [job.result() for job in jobs]
    return joined([part for part, _ in results]), np.sum([pull for _, pull in results], 0) / pairs


class _RoundGames(AbstractContextManager["_RoundGames"]):
    """Plays a round's pairs, a job at a call. Leaving its context stops the jobs."""

    def __init__(self, checkpoint: Checkpoint, pairs: int, nodes: int) -> None:
        self._recipe, self._number = checkpoint.recipe, checkpoint.round + 1
        self._knobs, self._pairs, self._nodes = checkpoint.knobs[-1], pairs, nodes
        self._weights = playable(checkpoint.model) | named(self._knobs)
        self._size = self._recipe.sizes[checkpoint.round % len(self._recipe.sizes)]
        self._is_wanted = True

    def __exit__(self, *_: object) -> None:
        self._is_wanted = False

    def __call__(self, first: int) -> tuple[Dataset, NDArray[Any]]:
        """Depends on nothing but the round and `first`, so it may run anywhere, or twice."""
        recipe, knobs, nodes = self._recipe, self._knobs, self._nodes
        up, down = (sparring_partner(self._size, recipe.rule, self._weights) for _ in range(2))
        parts, pull = [], np.zeros(len(KNOBS))
        starts: list[Start] = [scattered, by_opening_rule]
        for pair in range(first, min(first + _PAIRS_PER_JOB, self._pairs)):
            if not self._is_wanted:
                raise CancelledError
            rng = Random(f"{recipe.seed} {self._number} {pair}")
            signs = np.array([rng.choice((-1, 1)) for _ in KNOBS])
            install_knobs(up.state, named(knobs + signs * _NUDGES))
            install_knobs(down.state, named(knobs - signs * _NUDGES))
            opening = fair_start(up, rng, rng.choice(starts))
            games = play_game(up, down, opening, nodes), play_game(down, up, opening, nodes)
            starts[2:] = [partial(branching_from, games[0].cells)]
            pull += signs * 2 * (games[0].black_score - games[1].black_score)
            parts += [samples_of(game, up, nodes, rng) for game in games]
        return joined(parts), pull
