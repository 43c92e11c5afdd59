"""The network's weights as training holds them: new, mirrored, or grown from fewer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import CELL_CHANNELS, CHANNELS, HEADS
from core.games.omok.engine.patterns import FEATURES, shape
from core.games.omok.engine.weights import Weights
from core.games.omok.shapes import RULE_SETS

_CHANNEL_AXIS = {
    "features": -1,
    "kinds": -1,
    "line_bias": -1,
    "hidden_weights": -2,
    "peak_weights": -2,
    "query_weights": -1,
    "query_bias": -1,
}


def _kinds() -> tuple[NDArray[Any], NDArray[Any]]:
    """Features with the same shape and stones share a vector, so rare ones start out sensible."""
    law = RULE_SETS["freestyle"][0]
    described = [
        (shape(left, right, law), min(sum(left + right), 3), bool(left or right))
        for left, right in FEATURES
    ]
    kinds, numbers = np.unique(described, axis=0, return_inverse=True)
    return kinds[:, 0], numbers.ravel()


_SHAPE_OF_KIND, _KIND_OF_FEATURE = _kinds()
MEMBERS = np.eye(len(_SHAPE_OF_KIND), dtype=np.float32)[:, _KIND_OF_FEATURE]
"""For each kind, a 1 for each of its features."""


def mirrored(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """One color's weights as the other's. Channels come in pairs, one for each color."""
    if (axis := _CHANNEL_AXIS.get(name)) is None:
        return values
    return values.take(np.arange(values.shape[axis]) ^ 1, axis)


def untrained(rng: np.random.Generator) -> Weights:
    """Random, but for a slight liking for cells that make longer rows."""
    strength = (1 + _SHAPE_OF_KIND[:, None]) / 12
    model: Weights = {name: np.zeros(size) for name, size in HEADS.items()}
    model["features"] = np.zeros((2, len(FEATURES), CHANNELS))
    model["kinds"] = rng.normal(0.1, 1, (2, len(strength), CHANNELS)) * strength
    model["kinds"][..., CELL_CHANNELS:] /= 4
    for name in ("hidden_weights", "deep_weights"):
        model[name] = rng.normal(0, 0.12, HEADS[name])
    model["hidden_weights"][:, CELL_CHANNELS:] = 0
    model["value_weights"] = rng.normal(0, 0.05, HEADS["value_weights"])
    model["query_bias"][..., :CELL_CHANNELS] = 0.15
    for name, values in model.items():
        values[1] = mirrored(name, values[0])
    return {name: values.astype(np.float32) for name, values in model.items()}


def widened(saved: Weights) -> Weights:
    """A saved model in today's size. The parts that it lacks join with no say at first."""
    if saved["features"].shape[-1] == CELL_CHANNELS:
        saved = _with_channels_in_pairs(saved)
    model = untrained(np.random.default_rng(0))
    model["value_weights"][:] = 0
    for name in model.keys() & saved.keys():
        model[name][tuple(map(slice, saved[name].shape))] = saved[name]
    return model


def _with_channels_in_pairs(saved: Weights) -> Weights:
    """A network without lines has all of Black's channels first, and then White's."""
    order = np.arange(CELL_CHANNELS).reshape(2, -1).T.ravel()
    paired = {
        name: saved[name].take(order, _CHANNEL_AXIS[name]) for name in _CHANNEL_AXIS.keys() & saved
    }
    return saved | paired


def playable(model: Weights) -> Weights:
    """The model as the engine takes it."""
    features = model["features"] + model["kinds"][:, _KIND_OF_FEATURE]
    return {"features": features} | {name: model[name] for name in HEADS if name in model}


def trainable(weights: Weights) -> Weights:
    """The reverse of `playable`. Each kind takes the mean of its features."""
    kinds = MEMBERS @ weights["features"] / MEMBERS.sum(1)[:, None]
    features = weights["features"] - kinds[:, _KIND_OF_FEATURE]
    return widened(weights | {"features": features, "kinds": kinds})
