"""A small network that judges a position and says which moves look good.

Each pattern has a learned vector. An empty cell adds up those of its four patterns and clips the
sum, which lets it notice threats that work together. It then sends a message along each of its
lines, shaded by its pattern on that line. A line adds up its messages and clips the sum, which
lets it notice that a threat on one cell prepares another further along. Patches of six
cells by six, which overlap, weigh up their cells and clip the sum too, which tells chances that lie
close together from the same chances scattered over the board. Lines and patches are both groups.

The totals of the cells and of the groups, and the groups' peaks, go through two layers to give the
score, and also a query. A move's preference (the policy) is how well its cell and its groups answer
that query. As in an NNUE, only the cells that changed since the last look are worked out again.
"""

import math
from typing import Any

import numba
import numpy as np

from core.games.omok.engine.layout import (
    BATCH_OF_GROUPS,
    DANGERS,
    DIRECTIONS,
    FALL,
    FIRST_BLOCK,
    INT,
    JUDGED,
    MAX_ESTIMATE,
    NAT,
    OUTLOOKS,
    PATCHES_OF_A_TILE,
    POINTS_PER_LOGIT,
    RANKED,
    RISE,
    STATE,
    VALUE,
    State,
)
from core.games.omok.engine.threats import danger_of
from core.games.omok.engine.vectors import (
    BLOCK,
    add_to,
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
CELL_CEILING, GROUP_CEILING = 4, 24
TOTAL_SCALE, PEAK_SCALE, TILE_SCALE = 1 / 16, 1 / 2, 1 / 8
_ANSWER_SHIFT = int(math.log2(EMBEDDING_SCALE * ACTIVATION_SCALE / NAT))
_MOST = 32_767
_MOST_OF_A_TILE = _MOST // (PATCHES_OF_A_TILE + 1)


@helper
def _sum_of_four(table: Any, rows: Any) -> Any:
    first_two = load(table, rows[0]) + load(table, rows[1])
    return first_two + (load(table, rows[2]) + load(table, rows[3]))


@helper
def cell_sum(embeddings: Any, patterns: Any, cell: np.uint16) -> Any:
    return front(_sum_of_four(embeddings, patterns[cell]))


@helper
def message(embeddings: Any, pattern: np.uint16, seen: Any) -> Any:
    """What a cell whose activations are `seen` adds to the line on which it has `pattern`."""
    return clip(back(seen) + back(load(embeddings, pattern)), 0, _MOST)


@helper
def gather_surroundings(s: State, network: Any) -> None:
    """For each tile, add up the patches that it lies in."""
    for tile in range(s.tile_count):
        store(network.surroundings, tile, _sum_of_four(network.patches, s.patches_of[tile]))


@helper
def seen_from(s: State, network: Any, cell: np.uint16) -> Any:
    """The policy's input for a move: the activations of its cell, its lines and its patches."""
    lines = _sum_of_four(network.lines, s.lines_of[cell])
    return join(load(network.cells, cell), join(lines, load(network.surroundings, s.tile_of[cell])))


@helper
def _layer(weights: Any, color: int, inputs: Any, row: Any = 0) -> Any:
    """The weighted sums of a row of inputs, in the inputs' own scale."""
    pairs = inputs.shape[1] // 2
    first_weights, first_inputs = color * pairs, row * pairs
    # Each addition has to wait for the last, so two running sums take half the time of one.
    evens = odds = pair_products(load(weights, 0), inputs, 0) * 0
    for pair in range(0, pairs, 2):
        at, of = first_weights + pair, first_inputs + pair
        evens += pair_products(load(weights, at), inputs, of)
        odds += pair_products(load(weights, at + 1), inputs, of + 1)
    return as_floats(evens + odds) * (1 / WEIGHT_SCALE)


@helper
def _update_cell(s: State, cell: np.uint16) -> Any:
    """Work out a cell's activations again, and return how they changed."""
    old = load(s.cells, cell)
    new = clip(cell_sum(s.embeddings, s.patterns, cell), 0, CELL_CEILING * EMBEDDING_SCALE)
    for direction in range(DIRECTIONS):
        news = message(s.embeddings, s.patterns[cell, direction], new)
        news -= message(s.embeddings, s.patterns_seen[cell, direction], old)
        add_to(s.line_sums, s.lines_of[cell, direction], news)
    add_to(s.tile_sums, s.tile_of[cell], new - old)
    store(s.cells, cell, new)
    store(s.patterns_seen, cell, load(s.patterns, cell))
    return new - old


@helper
def _update_cells(s: State) -> int:
    """Returns a bit for each tile in which a cell has changed."""
    tiles = 0
    for block in range(FIRST_BLOCK, s.end_block):
        stale = rows_differing(s.patterns, s.patterns_seen, block)
        gain = load(s.cells, 0) * 0
        while stale:
            cell = np.uint16(block * BLOCK + lowest_bit(stale))
            gain += _update_cell(s, cell)
            tiles |= 1 << s.tile_of[cell]
            stale &= stale - 1
        add_to(s.cell_total, 0, as_floats(gain))
    return tiles


@helper
def _update_tiles(s: State, stale: int) -> None:
    """Weigh up the cells of these tiles again, and tell their patches."""
    while stale:
        tile = np.uint8(lowest_bit(stale))
        old = load(s.tiles, tile)
        new = _layer(s.tile_weights, 0, s.tile_sums, tile) * TILE_SCALE
        store(s.tiles, tile, clip(new, -_MOST_OF_A_TILE, _MOST_OF_A_TILE))
        news = load(s.tiles, tile) - old
        for corner in range(PATCHES_OF_A_TILE):
            add_to(s.patch_sums, s.patches_of[tile, corner], news)
        stale &= stale - 1


@helper
def _update_groups(sums: Any, groups: Any, count: int) -> tuple[Any, Any]:
    """Clip `sums` into `groups`. Returns their total, and each channel's highest value."""
    nothing = peaks = load(groups, 0) * 0
    total = as_floats(nothing)
    for first in range(0, count, BATCH_OF_GROUPS):
        subtotal = nothing
        for offset in range(BATCH_OF_GROUPS):
            seen = clip(load(sums, first + offset), 0, GROUP_CEILING * EMBEDDING_SCALE)
            store(groups, first + offset, seen)
            subtotal += seen
            peaks = clip(peaks, seen, _MOST)
        total += as_floats(subtotal)
    return total, peaks


@kernel(numba.void(STATE))
def _look(s: State) -> None:
    """Bring the cells, the groups and the hidden layer up to date with the board."""
    _update_tiles(s, _update_cells(s))
    line_total, line_peaks = _update_groups(s.line_sums, s.lines, s.line_count)
    patch_total, patch_peaks = _update_groups(s.patch_sums, s.patches, s.patch_count)
    store(s.peaks, 0, join(line_peaks, patch_peaks))
    store(s.total, 0, join(load(s.cell_total, 0), join(line_total, patch_total)))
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
def _prepare_query(s: State, danger: int) -> None:
    """Work out the query: the vector that each move's input is multiplied by, to rank it."""
    color = s.count & 1
    if s.key_seen != s.key:
        _look(s)
    for_cells = _layer(s.cell_query_weights, color, s.hidden)
    query = join(for_cells, _layer(s.group_query_weights, color, s.hidden))
    query += load(s.query_bias, color * DANGERS + danger) * ACTIVATION_SCALE
    store(s.query, 0, clip(query, -_MOST, _MOST))
    gather_surroundings(s, s)


@helper
def answers_of(s: State, count: int, danger: int) -> Any:
    """How well each of the first `count` cells in `moves` answers the query, in the unit NAT.

    The position decides which cells those are, except that a strict search lists more.
    """
    known, key = s.ranked[np.uint32(s.key & (RANKED - 1))], s.key + s.strict
    if known.key != key:
        known.key = key
        _prepare_query(s, danger)
        for number in range(count):
            seen = seen_from(s, s, np.uint16(s.moves[s.count, number]))
            known.answers[number] = dot(seen, load(s.query, 0)) >> _ANSWER_SHIFT
    return known.answers
