"""The network's weights in floating point: as training holds them, and as the engine takes them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import CELL_CHANNELS, CHANNELS, HEADS
from core.games.omok.engine.patterns import FEATURES, shape
from core.games.omok.shapes import RULE_SETS

Weights = dict[str, NDArray[Any]]
"""`features` holds a vector for each color and feature; the rest are HEADS and KNOBS by name."""

CHANNEL_AXIS = {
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
    if (axis := CHANNEL_AXIS.get(name)) is None:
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


def playable(model: Weights) -> Weights:
    """The model as the engine takes it."""
    features = model["features"] + model["kinds"][:, _KIND_OF_FEATURE]
    return {"features": features} | {name: model[name] for name in HEADS}


def trainable(weights: Weights) -> Weights:
    """The reverse of `playable`. Each kind takes the mean of its features."""
    kinds = MEMBERS @ weights["features"] / MEMBERS.sum(1)[:, None]
    features = weights["features"] - kinds[:, _KIND_OF_FEATURE]
    return {name: weights[name] for name in HEADS} | {"features": features, "kinds": kinds}
