from random import Random
from statistics import fmean

import pytest

from core.marking.margin import Scores, margin_of

RUNS = 400


@pytest.mark.parametrize(("openings", "positions"), [(5, 8), (1, 2), (1, 0)])
@pytest.mark.parametrize(
    ("wins", "skills"),
    [
        ([0.5] * 4, [0.5] * 8),
        ([0.05] * 4, [0.03] * 8),
        ([1, 0.8, 0.3, 0.1], [1, 1, 0.9, 0.8, 0.6, 0.3, 0.1, 0]),
        ([0.9], [0.95] * 4),
    ],
)
def test_the_margin_holds_the_true_mark_19_times_in_20(wins, skills, openings, positions):
    """Half of the openings suit or trouble the bot so much that both games end alike."""
    rng, held, margins = Random(0), 0, []
    skills = skills if positions else []
    half = 50 if skills else 100

    def pair(chance):
        first = rng.random() < chance
        return (first + (first if rng.random() < 0.5 else rng.random() < chance)) / 2

    for _ in range(RUNS):
        games = [Scores(half / len(wins), [pair(p) for _ in range(openings)]) for p in wins]
        asked = [
            Scores(half / len(skills), [rng.random() < p for _ in range(positions)]) for p in skills
        ]
        mark = sum(worth * fmean(scores) for worth, scores in games + asked)
        margins.append(margin_of(games + asked))
        held += abs(mark - half * (fmean(wins) + fmean(skills or [0]))) <= margins[-1]
    assert held >= 0.93 * RUNS
    assert openings < 5 or len(wins) < 4 or fmean(margins) < 12


def test_scores_that_all_agree_leave_a_margin_that_shrinks_as_they_grow_in_number():
    few, many = (margin_of([Scores(100, [1] * count)]) for count in (2, 200))
    # By the rule of three, n wins running still allow 3 losses in n.
    assert few > 50 and 100 * 3 / 200 < many < 3
