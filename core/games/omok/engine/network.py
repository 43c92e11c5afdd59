"""A small network that judges a position and says which moves look good.

Each pattern has a learned vector. An empty cell adds up those of its four patterns and clips the
sum, which lets it notice threats that work together. It then sends a message along each of its
lines, shaded by its pattern on that line. A line adds up its messages and clips the sum, which
lets it notice that a threat on one cell prepares another further along.

The totals of the cells and of the lines, and the lines' peaks, go through two layers to give the
score, and also a query. A move's preference (the policy) is how well its cell and its lines answer
that query. As in an NNUE, only the cells that changed since the last look are worked out again.
"""

from typing import Any

import numba
import numpy as np

from core.games.omok.engine.layout import (
    DANGERS,
    DIRECTIONS,
    FALL,
    FIRST_BLOCK,
    INT,
    JUDGED,
    MAX_ESTIMATE,
    NAT,
    OUTLOOKS,
    POINTS_PER_LOGIT,
    RISE,
    STATE,
    VALUE,
    State,
)
from core.games.omok.engine.threats import danger_of
from core.games.omok.engine.vectors import (
    BLOCK,
    as_floats,
    back,
    clip,
    dot,
    front,
    join,
    load,
    lowest_bit,
    pair_products,
    prefetch,
    rows_differing,
    store,
)
from core.workers.jit import helper, kernel

# These are 16-bit integers, in such fractions of one.
EMBEDDING_SCALE, WEIGHT_SCALE, ACTIVATION_SCALE = 128, 2048, 256
CELL_CEILING, LINE_CEILING = 4, 24
TOTAL_SCALE, PEAK_SCALE = 1 / 16, 1 / 2
_LINES_IN_16_BITS = 8
_MOST = 32_767


@helper
def cell_sum(embeddings: Any, patterns: Any, cell: np.uint16) -> Any:
    straight = load(embeddings, patterns[cell, 0]) + load(embeddings, patterns[cell, 1])
    slanted = load(embeddings, patterns[cell, 2]) + load(embeddings, patterns[cell, 3])
    return front(straight + slanted)


@helper
def message(embeddings: Any, pattern: np.uint16, seen: Any) -> Any:
    """What a cell whose activations are `seen` adds to the line on which it has `pattern`."""
    return clip(back(seen) + back(load(embeddings, pattern)), 0, _MOST)


@helper
def seen_from(s: State, cells: Any, lines: Any, cell: np.uint16) -> Any:
    """The policy's input for a move: the activations of its cell and of its lines."""
    straight = load(lines, s.lines_of[cell, 0]) + load(lines, s.lines_of[cell, 1])
    slanted = load(lines, s.lines_of[cell, 2]) + load(lines, s.lines_of[cell, 3])
    return join(load(cells, cell), straight + slanted)


@helper
def _update_cell(s: State, cell: np.uint16) -> Any:
    """Work out a cell's activations again, and return how they changed."""
    old = load(s.cells, cell)
    new = clip(cell_sum(s.embeddings, s.patterns, cell), 0, CELL_CEILING * EMBEDDING_SCALE)
    for direction in range(DIRECTIONS):
        news = message(s.embeddings, s.patterns[cell, direction], new)
        news -= message(s.embeddings, s.patterns_seen[cell, direction], old)
        line = s.lines_of[cell, direction]
        store(s.line_sums, line, load(s.line_sums, line) + news)
    store(s.cells, cell, new)
    store(s.patterns_seen, cell, load(s.patterns, cell))
    return new - old


@helper
def _update_cells(s: State) -> None:
    for block in range(FIRST_BLOCK, s.end_block):
        stale = rows_differing(s.patterns, s.patterns_seen, block)
        gain = load(s.cells, 0) * 0
        while stale:
            gain += _update_cell(s, np.uint16(block * BLOCK + lowest_bit(stale)))
            stale &= stale - 1
        store(s.cell_total, 0, load(s.cell_total, 0) + as_floats(gain))


@helper
def _update_lines(s: State) -> Any:
    """Update the lines and return their total. Each channel's highest value goes in `peaks`."""
    nothing = peaks = load(s.lines, 0) * 0
    total = as_floats(nothing)
    for first in range(0, s.line_count, _LINES_IN_16_BITS):
        subtotal = nothing
        for offset in range(_LINES_IN_16_BITS):
            seen = clip(load(s.line_sums, first + offset), 0, LINE_CEILING * EMBEDDING_SCALE)
            store(s.lines, first + offset, seen)
            subtotal += seen
            peaks = clip(peaks, seen, _MOST)
        total += as_floats(subtotal)
    store(s.peaks, 0, peaks)
    return total


@helper
def _layer(weights: Any, color: int, inputs: Any) -> Any:
    """The weighted sums of the inputs, in the inputs' own scale."""
    pairs = inputs.shape[1] // 2
    sums = pair_products(load(weights, color * pairs), inputs, 0)
    for pair in range(1, pairs):
        sums += pair_products(load(weights, color * pairs + pair), inputs, pair)
    return as_floats(sums) * (1 / WEIGHT_SCALE)


@kernel(numba.void(STATE))
def _look(s: State) -> None:
    """Bring the cells, the lines and the hidden layer up to date with the board."""
    _update_cells(s)
    store(s.total, 0, join(load(s.cell_total, 0), _update_lines(s)))
    inputs = load(s.total, 0) - load(s.empty_total, 0)
    inputs *= TOTAL_SCALE * ACTIVATION_SCALE / EMBEDDING_SCALE
    store(s.inputs, 0, clip(inputs, -_MOST, _MOST))
    hidden = _layer(s.hidden_weights, s.count & 1, s.inputs)
    peaks = _layer(s.peak_weights, s.count & 1, s.peaks)
    hidden += peaks * (PEAK_SCALE * ACTIVATION_SCALE / EMBEDDING_SCALE)
    hidden += load(s.hidden_bias, s.count & 1) * ACTIVATION_SCALE
    store(s.hidden, 0, clip(hidden, 0, _MOST))
    s.key_seen = s.key


def note_empty_board(s: State) -> None:
    """Store the empty board's totals. Inputs are relative to them, so any size of board works."""
    _look(s)
    s["empty_total"] = s["total"]
    _look(s)


@helper
def _in_points(activations: Any, weights: Any) -> int:
    return int(dot(activations, weights) * (POINTS_PER_LOGIT / ACTIVATION_SCALE))


@helper
def _judge(s: State) -> tuple[int, int, int]:
    """The score, and how much more than usual a search may add to it, and take away."""
    color = s.count & 1
    _look(s)
    deep = _layer(s.deep_weights, color, s.hidden)
    deep += load(s.deep_bias, color * DANGERS + danger_of(s)) * ACTIVATION_SCALE
    deep = clip(deep, 0, _MOST)
    score = _in_points(as_floats(load(s.hidden, 0)), load(s.value_weights, color))
    score += _in_points(deep, load(s.outlook_weights, color * OUTLOOKS + VALUE))
    return (
        max(-MAX_ESTIMATE, min(score, MAX_ESTIMATE)),
        _in_points(deep, load(s.outlook_weights, color * OUTLOOKS + RISE)),
        _in_points(deep, load(s.outlook_weights, color * OUTLOOKS + FALL)),
    )


@helper
def prefetch_judgement(s: State, key: int) -> None:
    prefetch(s.judged.ctypes.data + s.judged.itemsize * np.uint64(key & (JUDGED - 1)))


@kernel(INT(STATE))
def evaluate(s: State) -> int:
    """The score for the player to move. How far it may be off is left in `rise` and `fall`.

    A third of the positions were judged before, by an earlier depth or in another move order.
    """
    known = s.judged[np.uint32(s.key & (JUDGED - 1))]
    if known.key != s.key:
        known.key = s.key
        known.score, known.rise, known.fall = _judge(s)
    s.rise[s.count], s.fall[s.count] = known.rise, known.fall
    return int(known.score)


@helper
def prepare_query(s: State, danger: int) -> None:
    """Work out the query: the vector that each move's input is multiplied by, to rank it."""
    color = s.count & 1
    if s.key_seen != s.key:
        _look(s)
    for_cells = _layer(s.cell_query_weights, color, s.hidden)
    query = join(for_cells, _layer(s.line_query_weights, color, s.hidden))
    query += load(s.query_bias, color * DANGERS + danger) * ACTIVATION_SCALE
    store(s.query, 0, clip(query, -_MOST, _MOST))


@helper
def answer_of(s: State, cell: np.uint16) -> int:
    """How well a move answers the query, in the unit NAT."""
    answer = dot(seen_from(s, s.cells, s.lines, cell), load(s.query, 0))
    return int(answer // (EMBEDDING_SCALE * ACTIVATION_SCALE // NAT))
