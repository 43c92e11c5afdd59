"""The network in floating point, with its gradient. Only training imports this.

The loss is the cross-entropy of the win probability, plus that of the move that was best.
"""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.board import lift, place
from core.games.omok.engine.layout import (
    CELLS,
    CHANNELS,
    DANGERS,
    DIRECTIONS,
    EMPTY,
    HEADS,
    HIDDEN,
    MAX_PATTERNS,
    ORIGIN,
    STATE,
    State,
)
from core.games.omok.engine.network import ACCUMULATOR_SCALE, CELL_CEILING, NO_CEILING, cell_sum
from core.games.omok.engine.ordering import CELL_MASK, list_moves, recent_stones, role_of
from core.games.omok.engine.threats import count_parries, danger_of, relation
from core.games.omok.engine.vectors import BLOCK, clip, dot, load, store, where_unclipped
from core.workers.jit import helper, kernel

Model = Any
"""A record of type MODEL. One holds the weights and the activations, another their gradients."""

_FIELDS: list[Any] = [
    ("embeddings", "f4", (MAX_PATTERNS, CHANNELS)),
    *HEADS,
    ("cells", "f4", (CELLS, CHANNELS)),
    ("empty_total", "f4", (1, CHANNELS)),
    ("accumulator", "f4", (1, CHANNELS)),
    ("hidden", "f4", (1, HIDDEN)),
    ("query", "f4", (1, CHANNELS)),
    ("logits", "f4", (CELLS,)),
    ("value_loss", "f8"),
    ("policy_loss", "f8"),
]
MODEL = np.dtype(_FIELDS, align=True)
SAMPLE = np.dtype([("start", "i8"), ("stones", "i2"), ("best", "i2"), ("chance", "f4")])
"""A position, as a stretch of an array of cells, with its best move and its chance of a win."""

POLICY_WEIGHT = 0.25
_MODEL = numba.from_dtype(MODEL)


@helper
def _add(table: Any, row: int, vector: Any) -> None:
    store(table, row, load(table, row) + vector)


@helper
def _add_up_cells(s: State, model: Model) -> Any:
    total = load(model.accumulator, 0) * 0
    for cell in range(ORIGIN, s.end_block * BLOCK):
        if s.stones[cell] == EMPTY:
            seen = clip(cell_sum(model.embeddings, s.patterns, np.uint16(cell)), 0, CELL_CEILING)
            store(model.cells, cell, seen)
            total += seen
    return total * ACCUMULATOR_SCALE


@helper
def _backpropagate_cells(s: State, model: Model, slope: Model, total_slope: Any) -> None:
    for cell in range(ORIGIN, s.end_block * BLOCK):
        if s.stones[cell] == EMPTY:
            cell_slope = total_slope * ACCUMULATOR_SCALE + load(model.query, 0) * slope.logits[cell]
            cell_slope = where_unclipped(cell_slope, load(model.cells, cell), CELL_CEILING)
            slope.logits[cell] = 0
            for direction in range(DIRECTIONS):
                _add(slope.embeddings, s.patterns[cell, direction], cell_slope)


@helper
def _forward(s: State, model: Model) -> None:
    color = s.count & 1
    store(model.accumulator, 0, _add_up_cells(s, model) - load(model.empty_total, 0))
    hidden = load(model.hidden_bias, color)
    for channel in range(CHANNELS):
        hidden += (
            load(model.hidden_weights, color * CHANNELS + channel) * model.accumulator[0, channel]
        )
    store(model.hidden, 0, clip(hidden, 0, NO_CEILING))
    query = load(model.query_bias, color * DANGERS + danger_of(s))
    for unit in range(HIDDEN):
        query += load(model.query_weights, color * HIDDEN + unit) * model.hidden[0, unit]
    store(model.query, 0, query)


@helper
def _learn_policy(s: State, model: Model, slope: Model, best: int) -> None:
    now, color, danger = s.count, s.count & 1, danger_of(s)
    list_moves(s)
    targets = count_parries(s, danger)
    last, previous = recent_stones(s)
    total, listed = 0.0, False
    for number in range(s.moves_left[now]):
        cell = s.moves[now, number] & CELL_MASK
        logit = dot(load(model.cells, cell), load(model.query, 0))
        logit += model.role_bias[color, role_of(s, np.uint16(cell), danger, targets)]
        logit += model.relation_bias[color, 0, relation(s, cell, last)]
        logit += model.relation_bias[color, 1, relation(s, cell, previous)]
        model.logits[cell] = math.exp(max(-60.0, min(logit, 60.0)))
        total += model.logits[cell]
        listed |= cell == best
    store(slope.query, 0, 0)
    if not listed:
        return
    slope.policy_loss -= math.log(model.logits[best] / total)
    for number in range(s.moves_left[now]):
        cell = s.moves[now, number] & CELL_MASK
        target = 1 if cell == best else 0
        error = slope.logits[cell] = POLICY_WEIGHT * (model.logits[cell] / total - target)
        _add(slope.query, 0, load(model.cells, cell) * error)
        slope.role_bias[color, role_of(s, np.uint16(cell), danger, targets)] += error
        slope.relation_bias[color, 0, relation(s, cell, last)] += error
        slope.relation_bias[color, 1, relation(s, cell, previous)] += error


@helper
def _learn_value(s: State, model: Model, slope: Model, chance: float) -> None:
    """Also carries the query's gradient back, through the hidden layer, to the accumulator."""
    color, hidden, query_slope = s.count & 1, load(model.hidden, 0), load(slope.query, 0)
    logit = max(-30.0, min(dot(hidden, load(model.value_weights, color)), 30.0))
    slope.value_loss += math.log1p(math.exp(logit)) - chance * logit
    error = 1 / (1 + math.exp(-logit)) - chance
    _add(slope.value_weights, color, hidden * error)
    _add(slope.query_bias, color * DANGERS + danger_of(s), query_slope)
    for unit in range(HIDDEN):
        row = color * HIDDEN + unit
        _add(slope.query_weights, row, query_slope * model.hidden[0, unit])
        from_query = dot(query_slope, load(model.query_weights, row))
        slope.hidden[0, unit] = from_query + error * model.value_weights[color, unit]
    hidden_slope = where_unclipped(load(slope.hidden, 0), hidden, NO_CEILING)
    _add(slope.hidden_bias, color, hidden_slope)
    for channel in range(CHANNELS):
        row = color * CHANNELS + channel
        _add(slope.hidden_weights, row, hidden_slope * model.accumulator[0, channel])
        slope.accumulator[0, channel] = dot(hidden_slope, load(model.hidden_weights, row))


@kernel(numba.void(STATE, _MODEL, _MODEL, numba.from_dtype(SAMPLE)[::1], numba.int16[::1]))
def add_gradient(
    s: State, model: Model, slope: Model, samples: NDArray[Any], cells: NDArray[np.int16]
) -> None:
    """Add the samples' losses and gradients to `slope`. The board starts and ends empty."""
    store(model.empty_total, 0, _add_up_cells(s, model))
    empty_slope = load(model.empty_total, 0) * 0
    for sample in samples:
        for number in range(sample.stones):
            place(s, cells[sample.start + number])
        _forward(s, model)
        _learn_policy(s, model, slope, sample.best)
        _learn_value(s, model, slope, sample.chance)
        _backpropagate_cells(s, model, slope, load(slope.accumulator, 0))
        empty_slope -= load(slope.accumulator, 0)
        while s.count:
            lift(s)
    _add_up_cells(s, model)
    _backpropagate_cells(s, model, slope, empty_slope)


@kernel(numba.void(_MODEL, numba.int64[:, ::1], numba.float32[:, :, ::1]))
def add_up_by_feature(slope: Model, features: NDArray[Any], totals: NDArray[Any]) -> None:
    """A pattern's embedding is the sum of its two features', so each gets its gradient."""
    for pattern in range(len(features)):
        for color in range(2):
            total = totals[color, features[pattern, color]]
            for channel in range(CHANNELS):
                total[channel] += slope.embeddings[pattern, channel]
