from random import Random

import numpy as np
import pytest

from core.games.omok.engine.gradient import POLICY_WEIGHT
from core.games.omok.engine.layout import POINTS_PER_LOGIT
from core.games.omok.engine.network import evaluate
from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.setup import cell_of
from core.games.omok.engine.weights import shipped
from core.games.omok.training.dataset import Dataset, joined
from core.games.omok.training.learning import Learner, trainable, untrained
from core.games.omok.training.selfplay import fair_opening, play_game, samples_of
from core.model.grid import Point

SIZE = 15


@pytest.fixture(scope="module")
def searcher():
    return Searcher(SIZE, "freestyle", shipped("freestyle"))


@pytest.fixture(scope="module")
def dataset(searcher):
    rng = Random(0)
    games = [play_game(searcher, searcher, fair_opening(searcher, rng), 100) for _ in range(4)]
    return joined([samples_of(game, searcher, 100, rng) for game in games])


def loss_of(learner, dataset):
    _, value, policy = learner.gradient(dataset)
    return value + POLICY_WEIGHT * policy


@pytest.mark.parametrize("name", untrained(np.random.default_rng(0)))
def test_the_gradient_agrees_with_a_small_step(dataset, name):
    learner = Learner(trainable(shipped("freestyle")), "freestyle")
    slope = learner.gradient(dataset)[0][name]
    length, step = np.linalg.norm(slope), 1e-3
    learner.model[name] += step * slope / length
    above = loss_of(learner, dataset)
    learner.model[name] -= 2 * step * slope / length
    assert (above - loss_of(learner, dataset)) / (2 * step) == pytest.approx(length, rel=0.05)


def test_the_engines_whole_numbers_agree_with_the_floats(searcher, dataset):
    learner = Learner(trainable(shipped("freestyle")), "freestyle")
    for sample in dataset.samples[::5].copy():
        searcher.go_to(dataset.cells[sample["start"] :][: sample["stones"]].tolist())
        losses = []
        for sample["chance"] in (0, 1):
            losses.append(
                learner.gradient(Dataset.on_board(SIZE, np.array([sample]), dataset.cells))[1]
            )
        score = np.clip((losses[0] - losses[1]) * POINTS_PER_LOGIT, -2000, 2000)
        assert evaluate(searcher.state) == pytest.approx(score, abs=25, rel=0.05)


def test_a_position_and_its_reflections_score_alike(searcher):
    points = [Point(3, 4), Point(4, 6), Point(5, 5), Point(2, 7), Point(6, 4)]
    scores = set()
    for image in (lambda p: p, lambda p: Point(p.col, p.row), lambda p: Point(16 - p.row, p.col)):
        searcher.go_to([cell_of(image(point), SIZE) for point in points])
        scores.add(evaluate(searcher.state))
    assert len(scores) == 1


def test_fitting_lowers_the_loss(dataset):
    learner = Learner(untrained(np.random.default_rng(0)), "freestyle")
    before = loss_of(learner, dataset)
    learner.fit(dataset, 30, 0.02, np.random.default_rng(0))
    assert loss_of(learner, dataset) < 0.8 * before
