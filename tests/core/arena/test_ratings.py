import math
from collections import Counter
from random import Random

import numpy as np
import pytest

from core.arena.ratings import Sprt, expected_score, ratings


def test_two_players_match_the_textbook_formulas():
    first, second = ratings(np.array([[0, 7500.0], [2500.0, 0]]))
    assert first.elo - second.elo == pytest.approx(400 * math.log10(3), abs=0.1)
    deviation = math.sqrt(0.75 * 0.25 / 10_000)
    low, high = (400 * math.log10(p / (1 - p)) for p in (0.75 - deviation, 0.75 + deviation))
    assert 2 * first.margin == pytest.approx(1.96 * (high - low) / 2, rel=0.01)


def test_a_perfect_ladder_of_forty_is_finite_and_in_order():
    elos = [rating.elo for rating in ratings(np.triu(np.full((40, 40), 10.0), 1))]
    assert elos == sorted(elos, reverse=True)
    assert sum(elos) == pytest.approx(0, abs=1e-3)


def test_about_95_in_100_intervals_hold_the_true_rating():
    rng, truth, held = np.random.default_rng(1), [-150, -50, 0, 200], []
    chances = np.array([[expected_score(one - other) for other in truth] for one in truth])
    for _ in range(300):
        wins = np.triu(rng.binomial(30, chances), 1)
        found = ratings(wins + np.tril(30.0 - wins.T, -1))
        held += [
            abs(elo - true) <= margin for (elo, margin), true in zip(found, truth, strict=True)
        ]
    assert 0.93 < np.mean(held) < 0.97


def test_without_split_pairs_the_ratio_is_walds():
    p0, p1 = expected_score(0), expected_score(20)
    wald = 30 * math.log(p1 / p0) + 20 * math.log((1 - p1) / (1 - p0))
    assert Sprt(0, 20).llr({1.0: 30, 0.0: 20}) == pytest.approx(wald)


@pytest.mark.parametrize(("elo", "right"), [(100, "H1"), (-100, "H0")])
def test_the_wrong_hypothesis_is_rarely_accepted(elo, right):
    rng, test, verdicts = Random(1), Sprt(-100, 100), []
    for _ in range(100):
        samples = Counter()
        while not (verdict := test.verdict(samples)):
            samples[sum(rng.random() < expected_score(elo) for _ in range(2)) / 2] += 1
        verdicts.append(verdict)
    assert verdicts.count(right) >= 92
