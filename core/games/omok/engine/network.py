"""A small network that judges a position and says which moves look good.

Each pattern has a learned vector. An empty cell adds up those of its four patterns and clips the
sum, which lets it notice threats that work together. The cells' total, the accumulator, goes
through one hidden layer to give the score, and also a query; a move's preference (the policy) is
its cell's product with that. A stone changes about twenty cells, so as in an NNUE the accumulator
is updated from the one before.
"""

from typing import Any

import numba
import numpy as np

from core.games.omok.engine.layout import (
    CHANNELS,
    DANGERS,
    HIDDEN,
    INT,
    MAX_ESTIMATE,
    POINTS_PER_LOGIT,
    STATE,
    State,
)
from core.games.omok.engine.vectors import as_floats, clip, dot, load, store
from core.workers.jit import helper, kernel

# Embeddings and queries are 16-bit integers, in these fractions of one.
EMBEDDING_SCALE, QUERY_SCALE = 128, 256
CELL_CEILING = 4
ACCUMULATOR_SCALE = 1 / 16
NO_CEILING = 1e9
_CEILING = CELL_CEILING * EMBEDDING_SCALE
_MAX_QUERY = 30_000


@helper
def cell_sum(embeddings: Any, patterns: Any, cell: np.uint16) -> Any:
    straight = load(embeddings, patterns[cell, 0]) + load(embeddings, patterns[cell, 1])
    return straight + load(embeddings, patterns[cell, 2]) + load(embeddings, patterns[cell, 3])


@kernel(numba.void(STATE))
def update_accumulator(s: State) -> None:
    """Account for the last stone. The accumulator counts from the empty board's total."""
    before = s.count - 1
    loss = clip(cell_sum(s.embeddings, s.patterns, s.played[before]), 0, _CEILING)
    for number in range(s.changes_end[before], s.changes_end[s.count]):
        change = s.changes[np.uint32(number)]
        new = cell_sum(s.embeddings, s.patterns, change.cell)
        old = new - load(s.embeddings, s.patterns[change.cell, change.ray >> 1])
        old += load(s.embeddings, change.pattern)
        loss += clip(old, 0, _CEILING) - clip(new, 0, _CEILING)
    decrease = as_floats(loss) * (ACCUMULATOR_SCALE / EMBEDDING_SCALE)
    store(s.accumulator, s.count, load(s.accumulator, before) - decrease)


@kernel(INT(STATE))
def evaluate(s: State) -> int:
    """The score for the player to move. The accumulator must be up to date."""
    now, color = s.count, s.count & 1
    # Two sums, so that neither waits for the other's additions.
    even = load(s.hidden_bias, color)
    odd = even * 0
    for channel in range(0, CHANNELS, 2):
        row = color * CHANNELS + channel
        even += load(s.hidden_weights, row) * s.accumulator[now, channel]
        odd += load(s.hidden_weights, row + 1) * s.accumulator[now, channel + 1]
    hidden = clip(even + odd, 0, NO_CEILING)
    store(s.hidden, now, hidden)
    score = int(dot(hidden, load(s.value_weights, color)) * POINTS_PER_LOGIT)
    return max(-MAX_ESTIMATE, min(score, MAX_ESTIMATE))


@helper
def prepare_query(s: State, danger: int) -> None:
    """What to look for in a move. The position must have been evaluated."""
    color = s.count & 1
    query = load(s.query_bias, color * DANGERS + danger)
    for unit in range(HIDDEN):
        query += load(s.query_weights, color * HIDDEN + unit) * s.hidden[s.count, unit]
    store(s.query, 0, clip(query * QUERY_SCALE, -_MAX_QUERY, _MAX_QUERY))


@helper
def policy_logit(s: State, cell: np.uint16) -> float:
    """How well a cell answers the query, in nats."""
    seen = clip(cell_sum(s.embeddings, s.patterns, cell), 0, _CEILING)
    return float(dot(seen, load(s.query, 0)) * (1 / (EMBEDDING_SCALE * QUERY_SCALE)))
