"""Fits the network to positions from self-play.

The optimizer is SOAP: Adam, run along the principal axes of each matrix's gradients. Patterns come
in groups that rise and fall together, as do the channels. Plain Adam takes every weight by itself,
and so needs several times the steps to tell the members of a group apart.
"""

from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.gradient import MODEL, add_gradient, add_up_by_feature
from core.games.omok.engine.layout import HEADS, blank
from core.games.omok.engine.patterns import patterns_for
from core.games.omok.engine.setup import new_state
from core.games.omok.engine.weights import MEMBERS, Weights, mirrored, playable
from core.games.omok.shapes import RULE_SETS
from core.games.omok.training.selfplay import Dataset

_MOMENTUM, _SMOOTHING, _AXIS_SMOOTHING = 0.9, 0.99, 0.98
_STEPS_BETWEEN_AXES, _EARLY_STEPS = 40, (1, 3, 6, 11, 21)
_TINY = 1e-7
BATCH = 1024
_WARM_UP_STEPS = 50
_HEAD_PACE = 0.6
"""The small layers take shorter steps than the patterns' vectors, or their units die."""
_PRETRAINED_PATTERN_PACE = 0.4
"""Most patterns are rare, so longer steps would trade what many games taught for what a few do."""


class Soap:
    """The optimizer's state for one matrix of weights."""

    def __init__(self, rows: int, columns: int) -> None:
        self._steps = 0
        self._mean, self._square = np.zeros((2, rows, columns), np.float32)
        self._covariances = [np.zeros((side, side), np.float32) for side in (rows, columns)]
        self._axes = [np.eye(side, dtype=np.float32) for side in (rows, columns)]

    def direction(self, slope: NDArray[Any]) -> NDArray[Any]:
        """Which way is uphill, by at most one along each pair of axes."""
        self._steps += 1
        self._follow_axes(slope)
        left, right = self._axes
        self._mean += (1 - _MOMENTUM) * (slope - self._mean)
        self._square += (1 - _SMOOTHING) * ((left.T @ slope @ right) ** 2 - self._square)
        mean = left.T @ self._mean @ right / (1 - _MOMENTUM**self._steps)
        spread = np.sqrt(self._square / (1 - _SMOOTHING**self._steps))
        uphill: NDArray[Any] = left @ (mean / (spread + _TINY)).clip(-1, 1) @ right.T
        return uphill

    def _follow_axes(self, slope: NDArray[Any]) -> None:
        for covariance, side in zip(self._covariances, (slope, slope.T), strict=True):
            covariance += (1 - _AXIS_SMOOTHING) * (side @ side.T - covariance)
        if self._steps in _EARLY_STEPS or self._steps % _STEPS_BETWEEN_AXES == 0:
            self._axes = [np.linalg.eigh(each).eigenvectors for each in self._covariances]


class Losses(NamedTuple):
    value: float
    policy: float
    swing: float


class Trainer:
    def __init__(self, model: Weights, rule: str, pretrained: bool = False) -> None:
        self._pattern_pace = _PRETRAINED_PATTERN_PACE if pretrained else 1
        self.model = {name: values.copy() for name, values in model.items()}
        self._board_of = cache(partial(new_state, rule=rule))
        black, white = RULE_SETS[rule]
        self._colors_are_alike = black == white
        self._features = np.ascontiguousarray(patterns_for(rule).features)
        self._network, self._slope = blank(MODEL), blank(MODEL)
        self._optimizers = {
            name: [Soap(*np.atleast_2d(side).shape) for side in values]
            for name, values in model.items()
        }

    def gradient(self, dataset: Dataset) -> tuple[Weights, Losses]:
        """The means over the positions."""
        network, slope, patterns = self._network, self._slope, len(self._features)
        weights = playable(self.model)
        black, white = weights["features"]
        network["embeddings"][:patterns] = black[self._features[:, 0]] + white[self._features[:, 1]]
        slope["embeddings"][:patterns] = slope["losses"] = 0
        for name in HEADS:
            network[name], slope[name] = weights[name], 0
        for size in np.unique(dataset.sizes):
            samples = dataset.samples[dataset.sizes == size]
            add_gradient(self._board_of(int(size)), network, slope, samples, dataset.cells)
        totals = {name: slope[name] for name in HEADS}
        totals["features"] = np.zeros_like(weights["features"])
        add_up_by_feature(slope, self._features, totals["features"])
        totals["kinds"] = MEMBERS @ totals["features"]
        count = len(dataset.samples)
        means = {name: total / count for name, total in totals.items()}
        return means, Losses(*slope["losses"] / count)

    def fit(self, dataset: Dataset, steps: int, rate: float, rng: np.random.Generator) -> None:
        """Take `steps` steps, at a rate that rises quickly to `rate` and then falls to nothing."""
        count = len(dataset.samples)
        order = np.concatenate([rng.permutation(count) for _ in range(1 + steps * BATCH // count)])
        warm_up = min(_WARM_UP_STEPS, steps / 5)
        for step in range(steps):
            slopes, _ = self.gradient(dataset.picked(order[step * BATCH :][:BATCH]))
            self._descend(slopes, rate * min((step + 1) / warm_up, 1) * (1 - step / steps))

    def _descend(self, slopes: Weights, rate: float) -> None:
        for name, (black, white) in slopes.items():
            for_black, for_white = self._optimizers[name]
            if self._colors_are_alike:
                uphill = for_black.direction(np.atleast_2d(black + mirrored(name, white)))
                uphills = [uphill, mirrored(name, uphill)]
            else:
                uphills = [
                    for_black.direction(np.atleast_2d(black)),
                    for_white.direction(np.atleast_2d(white)),
                ]
            pace = _HEAD_PACE if name in HEADS else self._pattern_pace
            self.model[name] -= rate * pace * np.reshape(uphills, self.model[name].shape)
