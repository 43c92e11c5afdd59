"""Elo ratings with their uncertainty, and the sequential test that ends a match early."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_ELO_PER_LOGIT = 400 / math.log(10)
_Z_95 = 1.959964
_NEWTON_STEPS = 100
ERROR_RATE = 0.05


class Rating(NamedTuple):
    elo: float
    margin: float
    """Half the width of the 95% confidence interval."""


def ratings(points: NDArray[np.float64]) -> list[Rating]:
    """The likeliest ratings, with a mean of 0, given what each player took from each other one.

    Every player is also credited with one drawn game, shared among its opponents, which keeps
    the rating of a player who won everything finite. The intervals come from the curvature of
    the likelihood. They treat a draw as half a win, so many draws make them too wide.
    """
    count = len(points)
    points = points + (1 - np.eye(count)) / (2 * (count - 1))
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
    margins = _Z_95 * np.sqrt(np.diag(covariance))
    return [
        Rating(float(_ELO_PER_LOGIT * one), float(_ELO_PER_LOGIT * margin))
        for one, margin in zip(strength, margins, strict=True)
    ]


def expected_score(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / _ELO_PER_LOGIT))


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
