import numpy as np

from core.games.omok.training.learning import Soap


def test_it_solves_a_fit_whose_inputs_nearly_repeat_each_other():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(200, 1)) + 0.02 * rng.normal(size=(200, 6))
    answer = rng.normal(size=(6, 3))
    weights, soap, steps = np.zeros_like(answer), Soap(6, 3), 400
    for step in range(steps):
        slope = inputs.T @ inputs @ (weights - answer) / len(inputs)
        weights -= 0.05 * (1 - step / steps) * soap.direction(slope)
    assert np.abs(weights - answer).max() < 0.05


def test_weights_with_no_slope_stay_where_they_are():
    assert not Soap(4, 3).direction(np.zeros((4, 3), np.float32)).any()
