"""How far a mark might be from the one that endless games and positions would give."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_IMAGINED = 2


class Scores(NamedTuple):
    """Independent scores from 0 to 1, such as those of the positions of one theme."""

    worth: float
    """The marks that a mean of 1 earns."""
    scores: Sequence[float]


def margin_of(samples: Sequence[Scores]) -> float:
    """Half of a 95% interval for the sum of each sample's mean times its worth.

    A few scores that all agree would show no spread. So the samples share two imagined successes
    and two imagined failures, as in Price and Bonett's interval. That moves the interval's middle,
    and the margin grows by as much, since it is given about the real mark.
    """
    variance = shift = 0.0
    for worth, scores in samples:
        imagined = _IMAGINED / len(samples)
        count = len(scores) + 2 * imagined
        mean = (sum(scores) + imagined) / count
        spread = (sum(score**2 for score in scores) + imagined) / count - mean**2
        variance += worth**2 * spread / (count - 1)
        shift += worth * (mean - sum(scores) / len(scores))
    return _Z * sqrt(variance) + abs(shift)
