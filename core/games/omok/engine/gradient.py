"""The network in floating point, with its gradient. Only training imports this.

The loss is the cross-entropy of the win probability, plus that of the move that was best, plus the
squared error in foreseeing how far the search's score lies above the network's, or below it.
"""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.board import lift, place
from core.games.omok.engine.layout import (
    CELL_CHANNELS,
    CELLS,
    CHANNELS,
    DANGERS,
    DEEP,
    DIRECTIONS,
    EMPTY,
    FALL,
    HEADS,
    HIDDEN,
    LINE_CHANNELS,
    LINES,
    MAX_PATTERNS,
    ORIGIN,
    OUTLOOKS,
    RISE,
    STATE,
    VALUE,
    State,
)
from core.games.omok.engine.network import (
    CELL_CEILING,
    LINE_CEILING,
    PEAK_SCALE,
    TOTAL_SCALE,
    cell_sum,
    message,
    seen_from,
)
from core.games.omok.engine.ordering import list_cells, recent_stones, role_of
from core.games.omok.engine.threats import danger_of, relation
from core.games.omok.engine.vectors import (
    BLOCK,
    back,
    clip,
    dot,
    front,
    join,
    load,
    store,
    where_unclipped,
)
from core.workers.jit import helper, kernel

Model = Any
"""A record of type MODEL. One holds the weights and the activations, another their gradients."""

_FIELDS: list[Any] = [
    ("embeddings", "f4", (MAX_PATTERNS, CHANNELS)),
    *((name, "f4", shape) for name, shape in HEADS.items()),
    ("cells", "f4", (CELLS, CELL_CHANNELS)),
    ("lines", "f4", (LINES, LINE_CHANNELS)),
    ("empty_total", "f4", (1, CHANNELS)),
    ("inputs", "f4", (1, CHANNELS)),
    ("peaks", "f4", (1, LINE_CHANNELS)),
    ("hidden", "f4", (1, HIDDEN)),
    ("deep", "f4", (1, DEEP)),
    ("query", "f4", (1, CHANNELS)),
    ("logits", "f4", (CELLS,)),
    ("losses", "f8", (3,)),
]
MODEL = np.dtype(_FIELDS, align=True)
SAMPLE = np.dtype([("start", "i8"), ("stones", "i2"), ("best", "i2"), ("chance", "f4")])
"""A position, as a stretch of an array of cells, with its best move and its chance of a win."""

POLICY_WEIGHT, SWING_WEIGHT = 0.25, 0.02
# A swing is how far a search moves the score, in logits. The network learns its excess over
# the usual one.
_USUAL_SWING, _WIDEST_SWING, _CERTAIN = 0.4, 3.0, 6.0
_TINY, _NO_CEILING = 1e-9, 1e9
_VALUE_LOSS, _POLICY_LOSS, _SWING_LOSS = range(3)
_MODEL = numba.from_dtype(MODEL)


@helper
def _add(table: Any, row: Any, vector: Any) -> None:
    store(table, row, load(table, row) + vector)


@helper
def _add_up_board(s: State, model: Model) -> Any:
    """The totals of the cells and of the lines. The lines' peaks are left in `peaks`."""
    cell_total, line_total = load(model.cells, 0) * 0, load(model.lines, 0) * 0
    for line in range(s.line_count):
        store(model.lines, line, load(model.line_bias, 0) + load(model.line_bias, 1))
    for number in range(ORIGIN, s.end_block * BLOCK):
        cell = np.uint16(number)
        if s.stones[cell] == EMPTY:
            seen = clip(cell_sum(model.embeddings, s.patterns, cell), 0, CELL_CEILING)
            store(model.cells, cell, seen)
            cell_total += seen
            for direction in range(DIRECTIONS):
                news = message(model.embeddings, s.patterns[cell, direction], seen)
                _add(model.lines, s.lines_of[cell, direction], news)
    peaks = line_total
    for line in range(s.line_count):
        store(model.lines, line, clip(load(model.lines, line), 0, LINE_CEILING))
        line_total += load(model.lines, line)
        peaks = clip(peaks, load(model.lines, line), _NO_CEILING)
    store(model.peaks, 0, peaks * PEAK_SCALE)
    return join(cell_total, line_total) * TOTAL_SCALE


@helper
def _back_to_lines(s: State, model: Model, slope: Model, total_slope: Any) -> None:
    for line in range(s.line_count):
        # A peak's slope goes to the first line that reaches it.
        shortfall = load(model.peaks, 0) - load(model.lines, line) * PEAK_SCALE
        peak_slope = where_unclipped(load(slope.peaks, 0), shortfall + _TINY, 2 * _TINY)
        store(slope.peaks, 0, load(slope.peaks, 0) - peak_slope)
        store(slope.lines, line, total_slope + peak_slope * PEAK_SCALE)
    for number in range(ORIGIN, s.end_block * BLOCK):
        cell = np.uint16(number)
        if slope.logits[cell]:
            answer_slope = back(load(model.query, 0)) * slope.logits[cell]
            for direction in range(DIRECTIONS):
                _add(slope.lines, s.lines_of[cell, direction], answer_slope)
    for line in range(s.line_count):
        sum_slope = where_unclipped(load(slope.lines, line), load(model.lines, line), LINE_CEILING)
        store(slope.lines, line, sum_slope)
        _add(slope.line_bias, 0, sum_slope)
        _add(slope.line_bias, 1, sum_slope)


@helper
def _message_slope(s: State, model: Model, slope: Model, cell: np.uint16, direction: int) -> Any:
    news = message(model.embeddings, s.patterns[cell, direction], load(model.cells, cell))
    return where_unclipped(load(slope.lines, s.lines_of[cell, direction]), news, _NO_CEILING)


@helper
def _back_to_board(s: State, model: Model, slope: Model, inputs_slope: Any) -> None:
    total_slope = inputs_slope * TOTAL_SCALE
    _back_to_lines(s, model, slope, back(total_slope))
    for number in range(ORIGIN, s.end_block * BLOCK):
        cell = np.uint16(number)
        if s.stones[cell] == EMPTY:
            seen_slope = front(total_slope + load(model.query, 0) * slope.logits[cell])
            slope.logits[cell] = 0
            for direction in range(DIRECTIONS):
                sent = back(seen_slope) + _message_slope(s, model, slope, cell, direction)
                seen_slope = join(front(seen_slope), sent)
            sum_slope = where_unclipped(seen_slope, load(model.cells, cell), CELL_CEILING)
            for direction in range(DIRECTIONS):
                both = join(sum_slope, _message_slope(s, model, slope, cell, direction))
                _add(slope.embeddings, s.patterns[cell, direction], both)


@helper
def _layer(weights: Any, color: int, inputs: Any, sums: Any) -> Any:
    count = inputs.shape[1]
    for unit in range(count):
        sums += load(weights, color * count + unit) * inputs[0, unit]
    return sums


@helper
def _back_through_layer(
    weights: Any, weights_slope: Any, color: int, inputs: Any, inputs_slope: Any, sums_slope: Any
) -> None:
    count = inputs.shape[1]
    for unit in range(count):
        _add(weights_slope, color * count + unit, sums_slope * inputs[0, unit])
        inputs_slope[0, unit] += dot(sums_slope, load(weights, color * count + unit))


@helper
def _forward(s: State, model: Model) -> None:
    color = s.count & 1
    peril = color * DANGERS + danger_of(s)
    store(model.inputs, 0, _add_up_board(s, model) - load(model.empty_total, 0))
    hidden = _layer(model.hidden_weights, color, model.inputs, load(model.hidden_bias, color))
    hidden = _layer(model.peak_weights, color, model.peaks, hidden)
    store(model.hidden, 0, clip(hidden, 0, _NO_CEILING))
    deep = _layer(model.deep_weights, color, model.hidden, load(model.deep_bias, peril))
    store(model.deep, 0, clip(deep, 0, _NO_CEILING))
    query = _layer(model.query_weights, color, model.hidden, load(model.query_bias, peril))
    store(model.query, 0, query)


@helper
def _learn_policy(s: State, model: Model, slope: Model, best: int) -> None:
    now, color, danger = s.count, s.count & 1, danger_of(s)
    count, targets = list_cells(s, danger)
    last, previous = recent_stones(s)
    total, listed = 0.0, False
    for number in range(count):
        cell = np.uint16(s.moves[now, number])
        logit = dot(seen_from(s, model.cells, model.lines, cell), load(model.query, 0))
        logit += model.role_bias[color, role_of(s, cell, danger, targets)]
        logit += model.relation_bias[color, 0, relation(s, cell, last)]
        logit += model.relation_bias[color, 1, relation(s, cell, previous)]
        model.logits[cell] = math.exp(max(-60.0, min(logit, 60.0)))
        total += model.logits[cell]
        listed |= cell == best
    store(slope.query, 0, 0)
    if not listed:
        return
    slope.losses[_POLICY_LOSS] -= math.log(model.logits[best] / total)
    for number in range(count):
        cell = np.uint16(s.moves[now, number])
        target = 1 if cell == best else 0
        error = slope.logits[cell] = POLICY_WEIGHT * (model.logits[cell] / total - target)
        _add(slope.query, 0, seen_from(s, model.cells, model.lines, cell) * error)
        slope.role_bias[color, role_of(s, cell, danger, targets)] += error
        slope.relation_bias[color, 0, relation(s, cell, last)] += error
        slope.relation_bias[color, 1, relation(s, cell, previous)] += error


@helper
def _outlook(model: Model, color: int, which: int) -> Any:
    return dot(load(model.deep, 0), load(model.outlook_weights, color * OUTLOOKS + which))


@helper
def _back_from_outlook(model: Model, slope: Model, color: int, which: int, error: float) -> None:
    _add(slope.outlook_weights, color * OUTLOOKS + which, load(model.deep, 0) * error)
    _add(slope.deep, 0, load(model.outlook_weights, color * OUTLOOKS + which) * error)


@helper
def _learn_value(model: Model, slope: Model, color: int, chance: float) -> float:
    """Returns the network's logit."""
    hidden, weights = load(model.hidden, 0), load(model.value_weights, color)
    logit: float = max(-30.0, min(dot(hidden, weights) + _outlook(model, color, VALUE), 30.0))
    slope.losses[_VALUE_LOSS] += math.log1p(math.exp(logit)) - chance * logit
    error = 1 / (1 + math.exp(-logit)) - chance
    _add(slope.value_weights, color, hidden * error)
    store(slope.hidden, 0, weights * error)
    store(slope.deep, 0, 0)
    _back_from_outlook(model, slope, color, VALUE, error)
    return logit


@helper
def _learn_swings(model: Model, slope: Model, color: int, logit: float, chance: float) -> None:
    """Treats `logit` as a constant, so that predicting a swing doesn't pull on the score."""
    searched = math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))
    swing = max(-_CERTAIN, min(searched, _CERTAIN)) - max(-_CERTAIN, min(logit, _CERTAIN))
    for which, seen in ((RISE, swing), (FALL, -swing)):
        error = _USUAL_SWING + _outlook(model, color, which) - max(0, min(seen, _WIDEST_SWING))
        slope.losses[_SWING_LOSS] += error**2 / 2
        _back_from_outlook(model, slope, color, which, SWING_WEIGHT * error)


@helper
def _back_to_inputs(s: State, model: Model, slope: Model) -> None:
    color = s.count & 1
    peril = color * DANGERS + danger_of(s)
    query = load(slope.query, 0)
    _add(slope.query_bias, peril, query)
    _back_through_layer(
        model.query_weights, slope.query_weights, color, model.hidden, slope.hidden, query
    )
    deep = where_unclipped(load(slope.deep, 0), load(model.deep, 0), _NO_CEILING)
    _add(slope.deep_bias, peril, deep)
    _back_through_layer(
        model.deep_weights, slope.deep_weights, color, model.hidden, slope.hidden, deep
    )
    hidden = where_unclipped(load(slope.hidden, 0), load(model.hidden, 0), _NO_CEILING)
    _add(slope.hidden_bias, color, hidden)
    store(slope.inputs, 0, 0)
    store(slope.peaks, 0, 0)
    _back_through_layer(
        model.peak_weights, slope.peak_weights, color, model.peaks, slope.peaks, hidden
    )
    _back_through_layer(
        model.hidden_weights, slope.hidden_weights, color, model.inputs, slope.inputs, hidden
    )


@kernel(
    numba.void(STATE, _MODEL, _MODEL, numba.from_dtype(SAMPLE)[::1], numba.int16[::1]), _nrt=False
)
def add_gradient(
    s: State, model: Model, slope: Model, samples: NDArray[Any], cells: NDArray[np.int16]
) -> None:
    """Add the samples' losses and gradients to `slope`. The board starts and ends empty."""
    store(model.empty_total, 0, _add_up_board(s, model))
    empty_slope = load(model.empty_total, 0) * 0
    for sample in samples:
        for number in range(sample.stones):
            place(s, cells[sample.start + number])
        _forward(s, model)
        _learn_policy(s, model, slope, sample.best)
        logit = _learn_value(model, slope, s.count & 1, sample.chance)
        _learn_swings(model, slope, s.count & 1, logit, sample.chance)
        _back_to_inputs(s, model, slope)
        _back_to_board(s, model, slope, load(slope.inputs, 0))
        empty_slope -= load(slope.inputs, 0)
        while s.count:
            lift(s)
    _add_up_board(s, model)
    _back_to_board(s, model, slope, empty_slope)


@kernel(numba.void(_MODEL, numba.int64[:, ::1], numba.float32[:, :, ::1]))
def add_up_by_feature(slope: Model, features: NDArray[Any], totals: NDArray[Any]) -> None:
    """A pattern's embedding is the sum of its two features', so each gets its gradient."""
    for pattern in range(len(features)):
        for color in range(2):
            total = totals[color, features[pattern, color]]
            for channel in range(CHANNELS):
                total[channel] += slope.embeddings[pattern, channel]
