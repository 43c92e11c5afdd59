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
    PATCH_CHANNELS,
    PATCHES,
    PEAKS,
    RISE,
    STATE,
    TILES,
    TOTALS,
    VALUE,
    State,
)
from core.games.omok.engine.network import (
    CELL_CEILING,
    GROUP_CEILING,
    PEAK_SCALE,
    TILE_SCALE,
    TOTAL_SCALE,
    cell_sum,
    gather_surroundings,
    message,
    seen_from,
)
from core.games.omok.engine.ordering import list_cells, recent_stones, role_of
from core.games.omok.engine.threats import danger_of, relation
from core.games.omok.engine.vectors import (
    BLOCK,
    add_to,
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
    ("joint_tile_weights", "f4", (CELL_CHANNELS, PATCH_CHANNELS)),
    ("tiles", "f4", (TILES, CELL_CHANNELS)),
    ("patches", "f4", (PATCHES, PATCH_CHANNELS)),
    ("surroundings", "f4", (TILES, PATCH_CHANNELS)),
    ("empty_total", "f4", (1, TOTALS)),
    ("inputs", "f4", (1, TOTALS)),
    ("peaks", "f4", (1, PEAKS)),
    ("hidden", "f4", (1, HIDDEN)),
    ("deep", "f4", (1, DEEP)),
    ("query", "f4", (1, TOTALS)),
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
def _layer(weights: Any, color: int, inputs: Any, sums: Any, row: int = 0) -> Any:
    count = inputs.shape[1]
    for unit in range(count):
        sums += load(weights, color * count + unit) * inputs[row, unit]
    return sums


@helper
def _back_through_layer(
    weights: Any,
    weights_slope: Any,
    color: int,
    inputs: Any,
    inputs_slope: Any,
    sums_slope: Any,
    row: int = 0,
) -> None:
    count = inputs.shape[1]
    for unit in range(count):
        add_to(weights_slope, color * count + unit, sums_slope * inputs[row, unit])
        inputs_slope[row, unit] += dot(sums_slope, load(weights, color * count + unit))


@helper
def _fill(table: Any, count: int, value: Any) -> None:
    for row in range(count):
        store(table, row, value)


@helper
def _clip_groups(groups: Any, count: int) -> tuple[Any, Any]:
    """Returns their total, and each channel's highest value."""
    total = peaks = load(groups, 0) * 0
    for group in range(count):
        store(groups, group, clip(load(groups, group), 0, GROUP_CEILING))
        total += load(groups, group)
        peaks = clip(peaks, load(groups, group), _NO_CEILING)
    return total, peaks


@helper
def _add_up_patches(s: State, model: Model) -> None:
    _fill(model.patches, s.patch_count, load(model.patch_bias, 0) + load(model.patch_bias, 1))
    for tile in range(s.tile_count):
        news = _layer(model.joint_tile_weights, 0, model.tiles, load(model.patch_bias, 0) * 0, tile)
        for patch in s.patches_of[tile]:
            add_to(model.patches, patch, news)


@helper
def _add_up_board(s: State, model: Model) -> Any:
    """The totals of the cells and of the groups. The groups' peaks are left in `peaks`."""
    cell_total = load(model.cells, 0) * 0
    _fill(model.lines, s.line_count, load(model.line_bias, 0) + load(model.line_bias, 1))
    _fill(model.tiles, s.tile_count, 0)
    for number in range(ORIGIN, s.end_block * BLOCK):
        cell = np.uint16(number)
        if s.stones[cell] == EMPTY:
            seen = clip(cell_sum(model.embeddings, s.patterns, cell), 0, CELL_CEILING)
            store(model.cells, cell, seen)
            cell_total += seen
            add_to(model.tiles, s.tile_of[cell], seen * TILE_SCALE)
            for direction in range(DIRECTIONS):
                news = message(model.embeddings, s.patterns[cell, direction], seen)
                add_to(model.lines, s.lines_of[cell, direction], news)
    _add_up_patches(s, model)
    line_total, line_peaks = _clip_groups(model.lines, s.line_count)
    patch_total, patch_peaks = _clip_groups(model.patches, s.patch_count)
    store(model.peaks, 0, join(line_peaks, patch_peaks) * PEAK_SCALE)
    return join(cell_total, join(line_total, patch_total)) * TOTAL_SCALE


@helper
def _spread_over_groups(
    groups: Any, groups_slope: Any, count: int, total_slope: Any, peaks: Any, peaks_slope: Any
) -> None:
    """Every group gets the total's slope. A peak's goes to the first group that reaches it."""
    for group in range(count):
        shortfall = peaks - load(groups, group) * PEAK_SCALE
        taken = where_unclipped(peaks_slope, shortfall + _TINY, 2 * _TINY)
        peaks_slope -= taken
        store(groups_slope, group, total_slope + taken * PEAK_SCALE)


@helper
def _back_through_clip(groups: Any, groups_slope: Any, count: int, bias_slope: Any) -> None:
    for group in range(count):
        sum_slope = where_unclipped(load(groups_slope, group), load(groups, group), GROUP_CEILING)
        store(groups_slope, group, sum_slope)
        add_to(bias_slope, 0, sum_slope)
        add_to(bias_slope, 1, sum_slope)


@helper
def _back_to_groups(s: State, model: Model, slope: Model, total_slope: Any) -> None:
    peaks, peaks_slope, query = load(model.peaks, 0), load(slope.peaks, 0), load(model.query, 0)
    lines, patches = (model.lines, slope.lines), (model.patches, slope.patches)
    of_lines, of_patches = back(front(total_slope)), back(total_slope)
    _spread_over_groups(*lines, s.line_count, of_lines, front(peaks), front(peaks_slope))
    _spread_over_groups(*patches, s.patch_count, of_patches, back(peaks), back(peaks_slope))
    store(slope.peaks, 0, 0)
    for number in range(ORIGIN, s.end_block * BLOCK):
        cell = np.uint16(number)
        if slope.logits[cell]:
            for line in s.lines_of[cell]:
                add_to(slope.lines, line, back(front(query)) * slope.logits[cell])
            for patch in s.patches_of[s.tile_of[cell]]:
                add_to(slope.patches, patch, back(query) * slope.logits[cell])
    _back_through_clip(*lines, s.line_count, slope.line_bias)
    _back_through_clip(*patches, s.patch_count, slope.patch_bias)


@helper
def _back_to_tiles(s: State, model: Model, slope: Model) -> None:
    _fill(slope.tiles, s.tile_count, 0)
    gather_surroundings(s, slope)
    weights = model.joint_tile_weights, slope.joint_tile_weights
    for tile in range(s.tile_count):
        news_slope = load(slope.surroundings, tile)
        _back_through_layer(*weights, 0, model.tiles, slope.tiles, news_slope, tile)


@helper
def _message_slope(s: State, model: Model, slope: Model, cell: np.uint16, direction: int) -> Any:
    news = message(model.embeddings, s.patterns[cell, direction], load(model.cells, cell))
    return where_unclipped(load(slope.lines, s.lines_of[cell, direction]), news, _NO_CEILING)


@helper
def _back_to_board(s: State, model: Model, slope: Model, inputs_slope: Any) -> None:
    total_slope = inputs_slope * TOTAL_SCALE
    _back_to_groups(s, model, slope, total_slope)
    _back_to_tiles(s, model, slope)
    for number in range(ORIGIN, s.end_block * BLOCK):
        cell = np.uint16(number)
        if s.stones[cell] == EMPTY:
            seen_slope = front(front(total_slope + load(model.query, 0) * slope.logits[cell]))
            seen_slope += load(slope.tiles, s.tile_of[cell]) * TILE_SCALE
            slope.logits[cell] = 0
            for direction in range(DIRECTIONS):
                sent = back(seen_slope) + _message_slope(s, model, slope, cell, direction)
                seen_slope = join(front(seen_slope), sent)
            sum_slope = where_unclipped(seen_slope, load(model.cells, cell), CELL_CEILING)
            for direction in range(DIRECTIONS):
                both = join(sum_slope, _message_slope(s, model, slope, cell, direction))
                add_to(slope.embeddings, s.patterns[cell, direction], both)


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
    gather_surroundings(s, model)


@helper
def _learn_policy(s: State, model: Model, slope: Model, best: int) -> None:
    now, color, danger = s.count, s.count & 1, danger_of(s)
    count, targets = list_cells(s, danger)
    last, previous = recent_stones(s)
    top, listed = -math.inf, False
    for number in range(count):
        cell = np.uint16(s.moves[now, number])
        logit = dot(seen_from(s, model, cell), load(model.query, 0))
        logit += model.role_bias[color, role_of(s, cell, danger, targets)]
        logit += model.relation_bias[color, 0, relation(s, cell, last)]
        logit += model.relation_bias[color, 1, relation(s, cell, previous)]
        model.logits[cell], top = logit, max(top, logit)
        listed |= cell == best
    store(slope.query, 0, 0)
    if not listed:
        return
    # Only their differences count, so the logits may drift together beyond what `exp` can take.
    total = 0.0
    for number in range(count):
        total += math.exp(model.logits[s.moves[now, number]] - top)
    slope.losses[_POLICY_LOSS] += math.log(total) + top - model.logits[best]
    for number in range(count):
        cell = np.uint16(s.moves[now, number])
        target = 1 if cell == best else 0
        chance = math.exp(model.logits[cell] - top) / total
        error = slope.logits[cell] = POLICY_WEIGHT * (chance - target)
        add_to(slope.query, 0, seen_from(s, model, cell) * error)
        slope.role_bias[color, role_of(s, cell, danger, targets)] += error
        slope.relation_bias[color, 0, relation(s, cell, last)] += error
        slope.relation_bias[color, 1, relation(s, cell, previous)] += error


@helper
def _outlook(model: Model, color: int, which: int) -> Any:
    return dot(load(model.deep, 0), load(model.outlook_weights, color * OUTLOOKS + which))


@helper
def _back_from_outlook(model: Model, slope: Model, color: int, which: int, error: float) -> None:
    add_to(slope.outlook_weights, color * OUTLOOKS + which, load(model.deep, 0) * error)
    add_to(slope.deep, 0, load(model.outlook_weights, color * OUTLOOKS + which) * error)


@helper
def _learn_value(model: Model, slope: Model, color: int, chance: float) -> float:
    """Returns the network's logit."""
    hidden, weights = load(model.hidden, 0), load(model.value_weights, color)
    logit: float = max(-30.0, min(dot(hidden, weights) + _outlook(model, color, VALUE), 30.0))
    slope.losses[_VALUE_LOSS] += math.log1p(math.exp(logit)) - chance * logit
    error = 1 / (1 + math.exp(-logit)) - chance
    add_to(slope.value_weights, color, hidden * error)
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
    add_to(slope.query_bias, peril, query)
    _back_through_layer(
        model.query_weights, slope.query_weights, color, model.hidden, slope.hidden, query
    )
    deep = where_unclipped(load(slope.deep, 0), load(model.deep, 0), _NO_CEILING)
    add_to(slope.deep_bias, peril, deep)
    _back_through_layer(
        model.deep_weights, slope.deep_weights, color, model.hidden, slope.hidden, deep
    )
    hidden = where_unclipped(load(slope.hidden, 0), load(model.hidden, 0), _NO_CEILING)
    add_to(slope.hidden_bias, color, hidden)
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
    for unit in range(CELL_CHANNELS):
        halves = load(model.tile_weights, unit), load(model.tile_weights, CELL_CHANNELS + unit)
        store(model.joint_tile_weights, unit, halves[0] + halves[1])
        store(slope.joint_tile_weights, unit, 0)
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
    for unit in range(2 * CELL_CHANNELS):
        add_to(slope.tile_weights, unit, load(slope.joint_tile_weights, unit % CELL_CHANNELS))


@kernel(numba.void(_MODEL, numba.int64[:, ::1], numba.float32[:, :, ::1]))
def add_up_by_feature(slope: Model, features: NDArray[Any], totals: NDArray[Any]) -> None:
    """A pattern's embedding is the sum of its two features', so each gets its gradient."""
    for pattern in range(len(features)):
        for color in range(2):
            total = totals[color, features[pattern, color]]
            for channel in range(CHANNELS):
                total[channel] += slope.embeddings[pattern, channel]
