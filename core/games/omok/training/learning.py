"""Fits the network to positions from self-play, with Adam."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.gradient import MODEL, add_gradient, add_up_by_feature
from core.games.omok.engine.layout import CHANNELS, HEADS, blank
from core.games.omok.engine.patterns import FEATURES, patterns_for, shape
from core.games.omok.engine.setup import new_state
from core.games.omok.engine.weights import Weights
from core.games.omok.shapes import RULE_SETS
from core.games.omok.training.dataset import Dataset

BATCH = 512
_MOMENTUM, _SMOOTHING = 0.9, 0.995
_DECAY = {"features": 0.05, "hidden_weights": 0.01, "query_weights": 0.01}
_CHANNEL_AXIS = {
    "features": 2,
    "kinds": 2,
    "hidden_weights": 1,
    "query_weights": 2,
    "query_bias": 2,
}


def _kinds() -> tuple[NDArray[Any], NDArray[Any]]:
    """Features with the same shape and stones share a vector, so rare ones start out sensible."""
    law = RULE_SETS["freestyle"][0]
    described = [
        (shape(left, right, law), min(sum(left + right), 3), bool(left or right))
        for left, right in FEATURES
    ]
    kinds, numbers = np.unique(described, axis=0, return_inverse=True)
    return kinds[:, 0], numbers.ravel()


_SHAPE_OF_KIND, _KIND_OF_FEATURE = _kinds()
_MEMBERS = np.eye(len(_SHAPE_OF_KIND), dtype=np.float32)[:, _KIND_OF_FEATURE]


def _mirrored(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """The same weights with the colors exchanged. Each color has half of the channels."""
    swapped = values[::-1]
    return (
        np.roll(swapped, CHANNELS // 2, _CHANNEL_AXIS[name]) if name in _CHANNEL_AXIS else swapped
    )


def untrained(rng: np.random.Generator) -> Weights:
    """Random, but for a slight liking for cells that make longer rows."""
    strength = (1 + _SHAPE_OF_KIND[:, None]) / 12
    model: Weights = {name: np.zeros(size) for name, _, size in HEADS}
    model["features"] = np.zeros((2, len(FEATURES), CHANNELS))
    model["kinds"] = rng.normal(0.1, 1, (2, len(strength), CHANNELS)) * strength
    model["hidden_weights"] = rng.normal(0, 0.15, model["hidden_weights"].shape)
    model["value_weights"] = rng.normal(0, 0.05, model["value_weights"].shape)
    model["query_bias"] += 0.15
    for name, values in model.items():
        values[1] = _mirrored(name, values)[1]
    return {name: values.astype(np.float32) for name, values in model.items()}


def widened(saved: Weights) -> Weights:
    """A saved model in today's size. Hidden units that it lacks join with no say at first."""
    model = untrained(np.random.default_rng(0))
    model["value_weights"][:] = 0
    for name, values in model.items():
        values[tuple(map(slice, saved[name].shape))] = saved[name]
    return model


def playable(model: Weights) -> Weights:
    """The model as the engine takes it."""
    features = model["features"] + model["kinds"][:, _KIND_OF_FEATURE]
    return {"features": features} | {name: model[name] for name, *_ in HEADS}


def trainable(weights: Weights) -> Weights:
    """The reverse of `playable`. Each kind takes the mean of its features."""
    kinds = np.einsum("kf,cfn->ckn", _MEMBERS, weights["features"]) / _MEMBERS.sum(1)[:, None]
    features = weights["features"] - kinds[:, _KIND_OF_FEATURE]
    return widened(weights | {"features": features, "kinds": kinds})


class Learner:
    def __init__(self, model: Weights, rule: str) -> None:
        self.model = {name: values.copy() for name, values in model.items()}
        self._board_of = cache(partial(new_state, rule=rule))
        black_law, white_law = RULE_SETS[rule]
        self._colors_are_alike = black_law == white_law
        self._features = np.ascontiguousarray(patterns_for(rule).features)
        self._network, self._slope = blank(MODEL), blank(MODEL)
        self._means = {name: np.zeros_like(values) for name, values in model.items()}
        self._squares = {name: np.zeros_like(values) for name, values in model.items()}
        self._steps = 0

    def gradient(self, dataset: Dataset) -> tuple[Weights, float, float]:
        """The mean gradient, value loss and policy loss."""
        network, slope, patterns = self._network, self._slope, len(self._features)
        weights = playable(self.model)
        black, white = weights["features"]
        network["embeddings"][:patterns] = black[self._features[:, 0]] + white[self._features[:, 1]]
        slope["embeddings"][:patterns] = slope["value_loss"] = slope["policy_loss"] = 0
        for name, *_ in HEADS:
            network[name], slope[name] = weights[name], 0
        for size in np.unique(dataset.sizes):
            samples = dataset.samples[dataset.sizes == size]
            add_gradient(self._board_of(int(size)), network, slope, samples, dataset.cells)
        totals = {name: slope[name] for name, *_ in HEADS}
        totals["features"] = np.zeros_like(weights["features"])
        add_up_by_feature(slope, self._features, totals["features"])
        totals["kinds"] = np.einsum("kf,cfn->ckn", _MEMBERS, totals["features"])
        count = len(dataset.samples)
        means = {name: total / count for name, total in totals.items()}
        return means, slope["value_loss"] / count, slope["policy_loss"] / count

    def fit(self, dataset: Dataset, steps: int, rate: float, rng: np.random.Generator) -> None:
        """Take `steps` steps, at a rate that rises quickly to `rate` and then falls to nothing."""
        for step in range(steps):
            batch = dataset.picked(rng.integers(len(dataset.samples), size=BATCH))
            slopes, _, _ = self.gradient(batch)
            self._descend(slopes, rate * min((step + 1) / 20, 1) * (1 - step / steps))

    def _descend(self, slopes: Weights, rate: float) -> None:
        self._steps += 1
        unbias = (1 - _SMOOTHING**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for name, slope in slopes.items():
            if self._colors_are_alike:
                slope = slope + _mirrored(name, slope)
            mean, square, values = self._means[name], self._squares[name], self.model[name]
            mean += (1 - _MOMENTUM) * (slope - mean)
            square += (1 - _SMOOTHING) * (slope * slope - square)
            values *= 1 - rate * _DECAY.get(name, 0)
            values -= rate * unbias * mean / (np.sqrt(square) + 1e-6)
