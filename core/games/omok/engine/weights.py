"""The stored networks, each with its margins. One serves every size of board."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import (
    BLIND,
    CELL_CHANNELS,
    HEADS,
    LINE_CHANNELS,
    NAT,
    State,
)
from core.games.omok.engine.migration import migrated
from core.games.omok.engine.model import Weights
from core.games.omok.engine.network import EMBEDDING_SCALE, WEIGHT_SCALE, note_empty_board
from core.games.omok.engine.patterns import patterns_for
from core.games.omok.engine.tuning import KNOBS

# So that a cell's four embeddings, and a line's twenty messages, add up within 16 bits.
_MAX_EMBEDDINGS = np.repeat([8000, 1000], [CELL_CHANNELS, LINE_CHANNELS])
_MAX_WEIGHT = 32_000


def read(path: Path) -> Weights:
    with np.load(path) as stored:
        return migrated(dict(stored))


@cache
def shipped(name: str) -> Weights:
    """Each rule set has a network of its own name, and the lower levels have another."""
    return read(Path(__file__).with_name("networks") / f"{name}.npz")


def install(s: State, rule: str, weights: Weights) -> None:
    """Round the weights to whole numbers, and put them into a state whose board is empty."""
    black, white = weights["features"]
    features = patterns_for(rule).features
    embeddings = np.rint((black[features[:, 0]] + white[features[:, 1]]) * EMBEDDING_SCALE)
    s["embeddings"][: len(features)] = embeddings.clip(-_MAX_EMBEDDINGS, _MAX_EMBEDDINGS)
    heads = {name: weights[name] for name in HEADS}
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


def _paired(weights: NDArray[Any]) -> NDArray[Any]:
    whole = np.rint(weights * WEIGHT_SCALE).clip(-_MAX_WEIGHT, _MAX_WEIGHT)
    interleaved: NDArray[Any] = np.stack([whole[:, 0::2], whole[:, 1::2]], axis=-1)
    return interleaved.reshape(2, weights.shape[1] // 2, -1)


def install_knobs(s: State, weights: Weights) -> None:
    for name, knob in KNOBS.items():
        s[name] = max(knob.least, round(float(weights[name])))
