"""A training run: rounds of self-play and fitting, each saved as it ends.

The two sides of each pair of games play with the search's margins nudged in opposite random
directions, and the margins then move toward the winner's (SPSA). So one set of games teaches both
the network and the search.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from core.game import Refusal
from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.tuning import KNOBS
from core.games.omok.engine.weights import Weights, install_knobs, read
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
from core.games.omok.training.selfplay import fair_opening, lessons_of, play_game

_PROGRESS = "progress.npz"
_PAIRS_PER_JOB = 25
_NUDGES = np.array([knob.nudge for knob in KNOBS.values()])
_LEAST = np.array([knob.least for knob in KNOBS.values()])
_KNOB_RATE = 0.07
_WARM_UP_ROUNDS = 5
_PASSES = 8
"""How often a position is learned from, over all rounds."""


@dataclass(frozen=True)
class Course:
    folder: Path
    seed: int
    pairs: int
    """Pairs of games in a round."""
    nodes: int
    jobs: int


class Standing(NamedTuple):
    round: int
    model: Weights
    knobs: NDArray[Any]


class Round(NamedTuple):
    number: int
    positions: int
    value_loss: float
    """Like the policy loss, measured on the round's games before learning from them."""
    policy_loss: float


def run(course: Course, rounds: int) -> Iterator[Round]:
    """Carry on to `rounds` rounds. A new run begins knowing nothing."""
    course.folder.mkdir(parents=True, exist_ok=True)
    done, model, knobs = _resume(course)
    for number in range(done + 1, rounds + 1):
        # A network that knows nothing learns enough from a few quick games.
        share = min(1.0, number / (_WARM_UP_ROUNDS + 1)) ** 2
        fresh, pull = _self_play(course, number, playable(model), knobs, share)
        if share == 1:
            knobs = np.maximum(knobs + _KNOB_RATE / number**0.5 * _NUDGES * pull, _LEAST)
        _save(course.folder / f"games-{number}.npz", fresh._asdict())
        learner = Learner(model)
        _, value_loss, policy_loss = learner.gradient(fresh)
        recent = range(1 + number // 3, number + 1)
        lessons = joined([_lessons(course, n) for n in recent])
        steps = 1 + _PASSES * len(fresh.samples) // BATCH
        rate = max(0.002, 0.02 / number**0.5)
        learner.fit(lessons, steps, rate, np.random.default_rng([course.seed, number]))
        model = learner.model
        _save(course.folder / "weights.npz", playable(model) | _named(knobs))
        progress = {**model, **_named(knobs), "round": number}
        _save(course.folder / _PROGRESS, progress)
        yield Round(number, len(fresh.samples), value_loss, policy_loss)


def _resume(course: Course) -> Standing:
    if not (course.folder / _PROGRESS).exists():
        knobs = np.array([float(knob.start) for knob in KNOBS.values()])
        return Standing(0, untrained(np.random.default_rng(course.seed)), knobs)
    saved = _read(course.folder / _PROGRESS, "round", *KNOBS)
    model = {name: values for name, values in saved.items() if values.ndim}
    return Standing(int(saved["round"]), model, np.array([saved[name] for name in KNOBS]))


def _read(path: Path, *names: str) -> Weights:
    with suppress(ValueError, EOFError, TypeError, BadZipFile):
        if set(names) <= (arrays := read(path)).keys():
            return arrays
    raise Refusal(f"{path} is damaged, or wasn't written by training.")


def _lessons(course: Course, number: int) -> Lessons:
    return Lessons(**_read(course.folder / f"games-{number}.npz", *Lessons._fields))


def _named(knobs: NDArray[Any]) -> Weights:
    return dict(zip(KNOBS, knobs, strict=True))


def _save(path: Path, arrays: dict[str, Any]) -> None:
    partial = path.with_name("partial.npz")
    np.savez(partial, **arrays)
    partial.replace(path)


def _self_play(
    course: Course, number: int, network: Weights, knobs: NDArray[Any], share: float
) -> tuple[Lessons, NDArray[Any]]:
    """A round's lessons, and for each margin the games won by raising it less those lost."""
    pairs = max(1, round(course.pairs * share**0.5))
    nodes = max(100, round(course.nodes * share))

    def play_pairs(first: int) -> tuple[Lessons, NDArray[Any]]:
        up, down = (Searcher(SIZE, RULE, network | _named(knobs)) for _ in range(2))
        lessons, pull = [], np.zeros(len(KNOBS))
        for pair in range(first, min(first + _PAIRS_PER_JOB, pairs)):
            rng = Random(f"{course.seed} {number} {pair}")
            signs = np.array([rng.choice((-1, 1)) for _ in KNOBS])
            install_knobs(up.state, _named(knobs + signs * _NUDGES))
            install_knobs(down.state, _named(knobs - signs * _NUDGES))
            opening = fair_opening(up, rng)
            games = play_game(up, down, opening, nodes), play_game(down, up, opening, nodes)
            pull += signs * 2 * (games[0].black_score - games[1].black_score)
            lessons += [lessons_of(game, up, nodes, rng) for game in games]
        return joined(lessons), pull

    with ThreadPoolExecutor(course.jobs) as executor:
        results = list(executor.map(play_pairs, range(0, pairs, _PAIRS_PER_JOB)))
    return joined([lessons for lessons, _ in results]), np.sum([pull for _, pull in results], 0)
