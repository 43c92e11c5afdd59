"""Elo ratings with their uncertainty, and the sequential test that ends a match early."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.progress.elo import ELO_PER_LOGIT, expected_score

_Z_95 = 1.959964
_NEWTON_STEPS = 100
_PRIOR_VARIANCE = 1.0
"""The variance of four even games, which `_dispersion` adds to what it has seen."""
ERROR_RATE = 0.05

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    elo: float
    margin: float
    """Half the width of the 95% confidence interval."""


class Sample(NamedTuple):
    """The games that two players played from one opening, which are not independent."""

    player: int
    opponent: int
    games: int
    points: float
    """What `player` scored in them."""


def ratings(count: int, samples: Mapping[Sample, int]) -> list[Estimate]:
    """The likeliest ratings, with a mean of 0, given how often each sample came up.

    Every player is also credited with one drawn game, shared among its opponents, which keeps
    the rating of a player who won everything finite. The intervals come from the curvature of
    the likelihood, scaled by how much the samples really scatter (a quasi-likelihood).
    """
    table = np.array([(*sample, times) for sample, times in samples.items()]).reshape(-1, 5)
    player, opponent = table[:, :2].T.astype(int)
    sizes, scored, times = table[:, 2:].T
    points = (1 - np.eye(count)) / (2 * (count - 1))
    np.add.at(points, (player, opponent), times * scored)
    np.add.at(points, (opponent, player), times * (sizes - scored))
    games = points + points.T
    strength = np.zeros(count)
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weight = games * chance * chance.T
        # Only differences matter, so the matrix is singular until its mean is pinned.
        covariance = np.linalg.inv(np.diag(weight.sum(axis=1)) - weight + 1 / count) - 1 / count
        step = covariance @ (points - games * chance).sum(axis=1)
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-7:
            break
    dispersion = _dispersion(chance[player, opponent], sizes, scored, times, fitted=count - 1)
    margins = _Z_95 * np.sqrt(dispersion * np.diag(covariance))
    return [
        Estimate(float(ELO_PER_LOGIT * one), float(ELO_PER_LOGIT * margin))
        for one, margin in zip(strength, margins, strict=True)
    ]


def _dispersion(chance: Floats, sizes: Floats, scored: Floats, times: Floats, fitted: int) -> float:
    """The samples' variance, over what it would be if each game were the toss of a coin.

    It is below 1 where games are drawn, or where an opening decides them and so each player wins
    one. A few samples can't be trusted to show that, so it starts from 1.
    """
    seen = (times * (scored - sizes * chance) ** 2).sum()
    # Ratings that are fitted to the samples lie closer to them than the true ones do.
    unfitted = max(0, 1 - fitted / max(1, times.sum()))
    expected = unfitted * (times * sizes * chance * (1 - chance)).sum()
    return float((seen + _PRIOR_VARIANCE) / (expected + _PRIOR_VARIANCE))


@dataclass(frozen=True)
class Sprt:
    """Is the first player `high` Elo ahead of the second (H1), or `low` (H0)?

    A sample is the mean score of two games from one opening, so an opening that favors one color
    adds no noise. Each hypothesis gets the likeliest spread of scores that has its mean.
    """

    low: float
    high: float
    threshold = math.log((1 - ERROR_RATE) / ERROR_RATE)

    def llr(self, samples: Mapping[float, int]) -> float:
        """The log of how much likelier the samples are under H1 than under H0."""
        h0, h1 = (_misfit(samples, expected_score(elo)) for elo in (self.low, self.high))
        return h0 - h1

    def verdict(self, samples: Mapping[float, int]) -> str | None:
        llr = self.llr(samples)
        return "H1" if llr >= self.threshold else "H0" if llr <= -self.threshold else None


def _misfit(samples: Mapping[float, int], mean: float) -> float:
    """The log-likelihood lost by insisting on `mean`: a concave maximum over one multiplier."""

    def lost(multiplier: float) -> float:
        return sum(n * math.log1p(multiplier * (score - mean)) for score, n in samples.items())

    low, high = -1 / (1 - mean), 1 / mean
    while (third := (high - low) / 3) > 1e-9:
        if lost(low + third) < lost(high - third):
            low += third
        else:
            high -= third
    return lost((low + high) / 2)
