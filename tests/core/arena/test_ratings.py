import math
from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from core.arena.ratings import Sample, Sprt, ratings
from core.progress.elo import expected_score


def test_two_players_match_the_textbook_formulas():
    first, second = ratings(2, {Sample(0, 1, 1, 1): 7500, Sample(0, 1, 1, 0): 2500})
    assert first.elo - second.elo == pytest.approx(400 * math.log10(3), abs=0.1)
    deviation = math.sqrt(0.75 * 0.25 / 10_000)
    low, high = (400 * math.log10(p / (1 - p)) for p in (0.75 - deviation, 0.75 + deviation))
    assert 2 * first.margin == pytest.approx(1.96 * (high - low) / 2, rel=0.01)


def test_paired_games_match_the_pentanomial_formula():
    pairs = {0: 300, 0.5: 200, 1: 8000, 1.5: 400, 2: 1100}
    first, _ = ratings(2, {Sample(0, 1, 2, points): n for points, n in pairs.items()})
    scores = np.repeat(list(pairs), list(pairs.values())) / 2
    mean, error = scores.mean(), scores.std() / math.sqrt(len(scores))
    low, high = (400 * math.log10(p / (1 - p)) for p in (mean - error, mean + error))
    assert 2 * first.margin == pytest.approx(1.96 * (high - low) / 2, rel=0.01)


def test_a_perfect_ladder_of_forty_is_finite_and_in_order():
    samples = {Sample(*pair, 2, 2): 5 for pair in combinations(range(40), 2)}
    elos = [rating.elo for rating in ratings(40, samples)]
    assert elos == sorted(elos, reverse=True)
    assert sum(elos) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("decided_by_the_opening", [0, 0.7])
def test_about_95_in_100_intervals_hold_the_true_rating(decided_by_the_opening):
    rng, strengths, held = Random(1), [-150, -50, 0, 200], []
    pairs = {
        pair: expected_score(strengths[pair[0]] - strengths[pair[1]])
        for pair in combinations(range(4), 2)
    }

    def points(chance):
        if rng.random() < decided_by_the_opening:
            return 1
        return sum(rng.random() < chance for _ in range(2))

    def rated(openings):
        played = (Sample(*pair, 2, points(pairs[pair])) for pair in [*pairs] * openings)
        return ratings(4, Counter(played))

    truth = rated(20_000)
    for _ in range(300):
        found = zip(rated(30), truth, strict=True)
        held += [abs(elo - true.elo) <= margin for (elo, margin), true in found]
    assert 0.93 < np.mean(held) < 0.975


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
