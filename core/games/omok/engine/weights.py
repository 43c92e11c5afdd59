"""The network's weights: as training holds them, as they are stored, and as the engine takes them.

Each stored network comes with its margins, and serves every size of board.

Older formats are migrated as they are read. Format 2 has no patches, and fewer knobs. Format 1 has
no lines either, its games are all freestyle on 15x15, and it may lack its options.
"""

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
from core.games.omok.engine.patterns import FEATURES, patterns_for, shape
from core.games.omok.engine.tuning import FULL_STRENGTH_KNOBS, KNOBS, LONG_SEARCH_MARGINS
from core.games.omok.shapes import RULE_SETS

Weights = dict[str, NDArray[Any]]
"""`features` holds a vector for each color and feature; the rest are HEADS and KNOBS by name."""

LOWER_LEVELS = "levels-3-to-7"
"""These keep one network under every rule, and one search, as people's ratings rest on them."""

_CHANNEL_AXES = {
    "features": [-1],
    "kinds": [-1],
    "line_bias": [-1],
    "tile_weights": [-2, -1],
    "patch_bias": [-1],
    "hidden_weights": [-2],
    "peak_weights": [-2],
    "query_weights": [-1],
    "query_bias": [-1],
}
# So that a cell's four embeddings, and a line's twenty messages, add up within 16 bits.
_MAX_EMBEDDINGS = np.repeat([8000, 1000], [CELL_CHANNELS, LINE_CHANNELS])
_MAX_WEIGHT = 32_000


def _kinds() -> tuple[NDArray[Any], NDArray[Any]]:
    """Features with the same shape and stones share a vector, so rare ones start out sensible."""
    restrictions = RULE_SETS["freestyle"][0]
    described = [
        (shape(left, right, restrictions), min(sum(left + right), 3), bool(left or right))
        for left, right in FEATURES
    ]
    kinds, numbers = np.unique(described, axis=0, return_inverse=True)
    return kinds[:, 0], numbers.ravel()


_SHAPE_OF_KIND, _KIND_OF_FEATURE = _kinds()
MEMBERS = np.eye(len(_SHAPE_OF_KIND), dtype=np.float32)[:, _KIND_OF_FEATURE]
"""For each kind, a 1 for each of its features."""


def mirrored(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """One color's weights as the other's. Channels come in pairs, one for each color."""
    for axis in _CHANNEL_AXES.get(name, []):
        values = values.take(np.arange(values.shape[axis]) ^ 1, axis)
    return values


def untrained(rng: np.random.Generator) -> Weights:
    """Random, but for a slight liking for cells that make longer rows."""
    strength = (1 + _SHAPE_OF_KIND[:, None]) / 12
    model: Weights = {name: np.zeros(size) for name, size in HEADS.items()}
    model["features"] = np.zeros((2, len(FEATURES), CHANNELS))
    model["kinds"] = rng.normal(0.1, 1, (2, len(strength), CHANNELS)) * strength
    model["kinds"][..., CELL_CHANNELS:] /= 4
    for name in ("hidden_weights", "deep_weights", "tile_weights"):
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


def read(path: Path) -> Weights:
    with np.load(path) as stored:
        return migrated(dict(stored))


@cache
def shipped(name: str) -> Weights:
    """Each rule set has a network of its own name, and the lower levels have another."""
    weights = read(Path(__file__).with_name("networks") / f"{name}.npz")
    if name == LOWER_LEVELS:
        margins = dict.fromkeys(FULL_STRENGTH_KNOBS, 0)
    else:
        margins = {} if name == "renju" else LONG_SEARCH_MARGINS
    return weights | {knob: np.array(value) for knob, value in margins.items()}


def install(s: State, rule: str, weights: Weights) -> None:
    """Round the weights to whole numbers, and put them into a state whose board is empty."""
    black, white = weights["features"]
    features = patterns_for(rule).features
    embeddings = np.rint((black[features[:, 0]] + white[features[:, 1]]) * EMBEDDING_SCALE)
    s["embeddings"][: len(features)] = embeddings.clip(-_MAX_EMBEDDINGS, _MAX_EMBEDDINGS)
    heads = {name: weights[name] for name in HEADS}
    s["line_sums"] = np.rint(heads.pop("line_bias").sum(axis=0) * EMBEDDING_SCALE)
    s["patch_sums"] = np.rint(heads.pop("patch_bias").sum(axis=0) * EMBEDDING_SCALE)
    s["tile_weights"] = _paired(heads.pop("tile_weights").sum(axis=0, keepdims=True))
    for name in ("role_bias", "relation_bias"):
        s[name] = np.rint(heads.pop(name) * NAT)
    for_cells, for_groups = np.split(heads.pop("query_weights"), [CELL_CHANNELS], axis=2)
    s["cell_query_weights"], s["group_query_weights"] = _paired(for_cells), _paired(for_groups)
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
    return interleaved.reshape(len(weights), weights.shape[1] // 2, -1)


def install_knobs(s: State, weights: Weights) -> None:
    for name, knob in KNOBS.items():
        s[name] = max(knob.least, round(float(weights[name])))


def migrated(saved: Weights) -> Weights:
    """The arrays of any one file: games, a checkpoint or weights. Format 3 is left as it is."""
    if "samples" in saved:
        return {"size": np.array(15)} | saved
    if "patch_bias" in saved:
        return saved
    # A checkpoint has a value of each knob for each recent round.
    rounds = saved["quiet_step"].shape
    added = {name: np.full(rounds, float(knob.start)) for name, knob in KNOBS.items()}
    if "round" in saved:
        added |= {"recipe": np.array("{}"), "pretrained": np.array(False)}
    return added | saved | _widened(saved)


def _widened(saved: Weights) -> Weights:
    """New units get random inputs, so they can learn, and zero outputs, so no score changes."""
    model = untrained(np.random.default_rng(0))
    model["value_weights"][:] = 0
    if "kinds" not in saved:
        model = playable(model)
    # Format 1 has all of Black's channels and then all of White's, where later ones have pairs.
    unpaired = {} if "line_bias" in saved else _CHANNEL_AXES
    paired = np.arange(CELL_CHANNELS).reshape(2, -1).T.ravel()
    for name in model.keys() & saved.keys():
        old = saved[name]
        for axis in unpaired.get(name, []):
            old = old.take(paired, axis)
        model[name][tuple(map(slice, old.shape))] = old
    return model
