"""Glicko-2, as Mark Glickman describes it in "Example of the Glicko-2 system".

A rating comes with a deviation, which says how sure it is, and a volatility, which says how erratic
the player has been. The names of the steps' values are the paper's.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.progress.elo import ELO_PER_LOGIT, expected_score

_TAU = 0.5
"""How quickly the volatility may change."""
_TOLERANCE = 1e-6
_PROVISIONAL_DEVIATION = 110


@dataclass(frozen=True)
class Rating:
    value: float = 1500
    deviation: float = 350
    volatility: float = 0.06

    @property
    def is_provisional(self) -> bool:
        return self.deviation > _PROVISIONAL_DEVIATION

    def __str__(self) -> str:
        return f"{self.value:.0f}{'?' if self.is_provisional else ''}"

    def after_rest(self, periods: float) -> "Rating":
        """Time without a game makes a rating less sure, but never less than a newcomer's."""
        deviation = math.sqrt(self.deviation**2 + periods * (self.volatility * ELO_PER_LOGIT) ** 2)
        return replace(self, deviation=min(deviation, Rating.deviation))

    def after(self, results: Sequence[tuple["Rating", float]]) -> "Rating":
        """After one rating period of games: each an opponent, and a score of 0, 0.5 or 1."""
        mu, phi = (self.value - Rating.value) / ELO_PER_LOGIT, self.deviation / ELO_PER_LOGIT
        information = surprise = 0.0
        for rival, score in results:
            g = 1 / math.sqrt(1 + 3 * (rival.deviation / ELO_PER_LOGIT / math.pi) ** 2)
            expected = expected_score(g * (self.value - rival.value))
            information += g**2 * expected * (1 - expected)
            surprise += g * (score - expected)
        v = 1 / information
        sigma = _new_volatility(self.volatility, phi, v, delta=v * surprise)
        phi = 1 / math.sqrt(1 / (phi**2 + sigma**2) + 1 / v)
        return Rating(
            Rating.value + ELO_PER_LOGIT * (mu + phi**2 * surprise), ELO_PER_LOGIT * phi, sigma
        )


def _new_volatility(sigma: float, phi: float, v: float, delta: float) -> float:
    a, variance = math.log(sigma**2), phi**2 + v

    def f(x: float) -> float:
        total = variance + math.exp(x)
        return math.exp(x) * (delta**2 - total) / (2 * total**2) - (x - a) / _TAU**2

    if delta**2 > variance:
        b = math.log(delta**2 - variance)
    else:
        b = a - _TAU
        while f(b) < 0:
            b -= _TAU
    return math.exp(_root(f, a, b) / 2)


def _root(f: Callable[[float], float], a: float, b: float) -> float:
    """By the Illinois method."""
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return a
