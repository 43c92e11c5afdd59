"""The stored networks, each with its margins. One serves every size of board."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import (
    BLIND,
    CELL_CHANNELS,
    CHANNELS,
    HEADS,
    LINE_CHANNELS,
    NAT,
    State,
)
from core.games.omok.engine.network import EMBEDDING_SCALE, WEIGHT_SCALE, note_empty_board
from core.games.omok.engine.patterns import FEATURES, patterns_for
from core.games.omok.engine.tuning import KNOBS

Weights = dict[str, NDArray[Any]]
"""`features` holds a vector for each color and feature; the rest are HEADS and KNOBS by name."""

# So that a cell's four embeddings, and a line's twenty messages, add up within 16 bits.
_MAX_EMBEDDINGS = np.repeat([8000, 1000], [CELL_CHANNELS, LINE_CHANNELS])
_MAX_WEIGHT = 32_000


def read(path: Path) -> Weights:
    with np.load(path) as stored:
        return dict(stored)


@cache
def shipped(name: str) -> Weights:
    """Each rule set has a network of its own name. `first` is the first release's."""
    return read(Path(__file__).with_name("networks") / f"{name}.npz")


def install(s: State, rule: str, weights: Weights) -> None:
    """Into a state with an empty board. A smaller network is filled up with zeros."""
    black, white = _padded(weights["features"], (2, len(FEATURES), CHANNELS))
    features = patterns_for(rule).features
    embeddings = np.rint((black[features[:, 0]] + white[features[:, 1]]) * EMBEDDING_SCALE)
    s["embeddings"][: len(features)] = embeddings.clip(-_MAX_EMBEDDINGS, _MAX_EMBEDDINGS)
    heads = {name: _padded(weights.get(name, np.zeros(HEADS[name])), HEADS[name]) for name in HEADS}
    s["line_sums"] = np.rint(heads.pop("line_bias").sum(axis=0) * EMBEDDING_SCALE)
    for name in ("role_bias", "relation_bias"):
        s[name] = np.rint(heads.pop(name) * NAT)
    for_cells, for_lines = np.split(heads.pop("query_weights"), [CELL_CHANNELS], axis=2)
    s["cell_query_weights"], s["line_query_weights"] = _paired(for_cells), _paired(for_lines)
    for name in ("hidden_weights", "peak_weights", "deep_weights"):
        s[name] = _paired(heads.pop(name))
    for name, values in heads.items():
        s[name] = values
    install_knobs(s, weights)
    s["patterns_seen"] = BLIND
    note_empty_board(s)


def _padded(values: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    padded = np.zeros(shape, np.float32)
    padded[tuple(map(slice, values.shape))] = values
    return padded


def _paired(weights: NDArray[Any]) -> NDArray[Any]:
    whole = np.rint(weights * WEIGHT_SCALE).clip(-_MAX_WEIGHT, _MAX_WEIGHT)
    interleaved: NDArray[Any] = np.stack([whole[:, 0::2], whole[:, 1::2]], axis=-1)
    return interleaved.reshape(2, weights.shape[1] // 2, -1)


def knob_of(weights: Weights, name: str) -> Any:
    """A margin that is newer than the weights has its starting value."""
    return weights.get(name, float(KNOBS[name].start))


def install_knobs(s: State, weights: Weights) -> None:
    for name, knob in KNOBS.items():
        s[name] = max(knob.least, round(float(knob_of(weights, name))))
