from random import Random

import numpy as np
import pytest

from core.games.omok.engine.gradient import POLICY_WEIGHT, SWING_WEIGHT
from core.games.omok.engine.layout import POINTS_PER_LOGIT, RISE
from core.games.omok.engine.network import evaluate
from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.weights import shipped, trainable, untrained
from core.games.omok.training.learning import Trainer
from core.games.omok.training.selfplay import Dataset, joined, play_game, samples_of
from core.games.omok.training.starts import fair_start, scattered

SIZE = 15
SWINGS = np.s_[:, RISE:]


@pytest.fixture(scope="module")
def searcher():
    return Searcher(SIZE, "freestyle", shipped("freestyle"))


@pytest.fixture(scope="module")
def dataset(searcher):
    rng = Random(0)
    games = [
        play_game(searcher, searcher, fair_start(searcher, rng, scattered), 100) for _ in range(4)
    ]
    return joined([samples_of(game, searcher, 100, rng) for game in games])


def loss_of(trainer, dataset):
    losses = trainer.gradient(dataset)[1]
    return losses.value + POLICY_WEIGHT * losses.policy


def steepness(values, slope, loss):
    """How fast `loss()` rises as `values` move along `slope`."""
    step = 1e-3 * slope / np.linalg.norm(slope)
    values += step
    above = loss()
    values -= 2 * step
    return (above - loss()) / (2 * np.linalg.norm(step))


@pytest.mark.parametrize("name", untrained(np.random.default_rng(0)))
def test_the_gradient_agrees_with_a_small_step(dataset, name):
    trainer = Trainer(trainable(shipped("freestyle")), "freestyle")
    trainer.model["outlook_weights"][SWINGS] = 0
    slopes = trainer.gradient(dataset)[0]
    slopes["outlook_weights"][SWINGS] = 0
    measured = steepness(trainer.model[name], slopes[name], lambda: loss_of(trainer, dataset))
    assert measured == pytest.approx(np.linalg.norm(slopes[name]), rel=0.05)


def test_the_swings_gradient_agrees_with_a_small_step(dataset):
    trainer = Trainer(trainable(shipped("freestyle")), "freestyle")
    slope = trainer.gradient(dataset)[0]["outlook_weights"][SWINGS]
    weights = trainer.model["outlook_weights"][SWINGS]
    measured = steepness(weights, slope, lambda: trainer.gradient(dataset)[1].swing)
    assert SWING_WEIGHT * measured == pytest.approx(np.linalg.norm(slope), rel=0.05)


def test_the_engines_whole_numbers_agree_with_the_floats(searcher, dataset):
    trainer = Trainer(trainable(shipped("freestyle")), "freestyle")
    for sample in dataset.samples[::5].copy():
        searcher.go_to(dataset.cells[sample["start"] :][: sample["stones"]].tolist())
        losses = []
        for sample["chance"] in (0, 1):
            losses.append(
                trainer.gradient(Dataset.on_board(SIZE, np.array([sample]), dataset.cells))[1].value
            )
        score = np.clip((losses[0] - losses[1]) * POINTS_PER_LOGIT, -2000, 2000)
        assert evaluate(searcher.state) == pytest.approx(score, abs=25, rel=0.05)


@pytest.mark.parametrize("shift", [-200, 200])
def test_liking_every_move_more_changes_neither_the_loss_nor_its_gradient(dataset, shift):
    trainer = Trainer(trainable(shipped("freestyle")), "freestyle")
    slopes, losses = trainer.gradient(dataset)
    trainer.model["role_bias"] += shift
    shifted_slopes, shifted_losses = trainer.gradient(dataset)
    assert shifted_losses == pytest.approx(losses, abs=1e-3)
    assert shifted_slopes["query_bias"] == pytest.approx(slopes["query_bias"], abs=1e-3)


def test_fitting_lowers_the_loss(dataset):
    trainer = Trainer(untrained(np.random.default_rng(0)), "freestyle")
    before = loss_of(trainer, dataset)
    trainer.fit(dataset, 60, 0.005, np.random.default_rng(0))
    assert loss_of(trainer, dataset) < 0.8 * before


@pytest.mark.parametrize("steps", [1, 10, 25, 1000])
def test_a_fit_of_any_length_comes_near_its_rate(dataset, monkeypatch, steps):
    trainer, rates = Trainer(untrained(np.random.default_rng(0)), "freestyle"), []
    monkeypatch.setattr(trainer, "gradient", lambda batch: ({}, None))
    monkeypatch.setattr(trainer, "_descend", lambda slopes, rate: rates.append(rate))
    trainer.fit(dataset, steps, 1, np.random.default_rng(0))
    assert 0.8 <= max(rates) <= 1
