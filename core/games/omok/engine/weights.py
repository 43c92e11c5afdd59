"""The stored networks, each with its margins. One serves every size of board."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import HEADS, State
from core.games.omok.engine.network import EMBEDDING_SCALE
from core.games.omok.engine.patterns import patterns_for
from core.games.omok.engine.tuning import KNOBS

Weights = dict[str, NDArray[Any]]
"""`features` holds a vector for each color and feature; the rest are HEADS and KNOBS by name."""

# Four of these must add up within 16 bits.
_MAX_EMBEDDING = 8000


def read(path: Path) -> Weights:
    with np.load(path) as stored:
        return dict(stored)


@cache
def shipped(rule: str) -> Weights:
    """Renju, where the colors play by different laws, has its own. The other rules share one."""
    name = "renju" if rule == "renju" else "freestyle"
    return read(Path(__file__).with_name("networks") / f"{name}.npz")


def install(s: State, rule: str, weights: Weights) -> None:
    black, white = weights["features"].astype(np.float32)
    features = patterns_for(rule).features
    embeddings = np.rint((black[features[:, 0]] + white[features[:, 1]]) * EMBEDDING_SCALE)
    s["embeddings"][: len(features)] = embeddings.clip(-_MAX_EMBEDDING, _MAX_EMBEDDING)
    for name, *_ in HEADS:
        s[name] = 0  # Weights may have fewer hidden units than there is room for.
        s[name][tuple(map(slice, weights[name].shape))] = weights[name]
    install_knobs(s, weights)


def install_knobs(s: State, weights: Weights) -> None:
    for name, knob in KNOBS.items():
        s[name] = max(knob.least, round(float(weights[name])))
