"""An empty board of a given size and rule set, ready to search."""

import math
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import (
    BAN_ALL,
    BAN_THREES,
    BATCH_OF_GROUPS,
    BLIND,
    CELLS,
    DECIDED,
    EMPTY,
    EVEN_ODDS,
    LAYOUT,
    LOGARITHMS,
    MOMENTS,
    NAT,
    NO_BANS,
    NOWHERE,
    ODDS_STEPS,
    ORIGIN,
    RELATIONS,
    SPOT_CENTER,
    SPOT_STRIDE,
    TILE_SIDE,
    WALL,
    State,
    blank,
)
from core.games.omok.engine.patterns import patterns_for
from core.games.omok.engine.threats import IN_LINE
from core.games.omok.engine.vectors import BLOCK
from core.games.omok.geometry import DIRECTIONS
from core.games.omok.rules import Board
from core.games.omok.shapes import RULE_SETS, Ban, Stone
from core.model.grid import Point

_RAYS = [(sign * down, sign * across) for down, across in DIRECTIONS for sign in (1, -1)]
_OFF_LINE = [(1, 2), (1, 3), (2, 3), (1, 4), (2, 4), (3, 4)]


def cell_of(point: Point, size: int) -> int:
    return ORIGIN + (point.row - 1) * (size + 1) + point.col - 1


def point_of(cell: int, size: int) -> Point:
    row, col = divmod(cell - ORIGIN, size + 1)
    return Point(row + 1, col + 1)


def turns_of(board: Board) -> list[int]:
    """Cells that lead to `board`, Black's first. NOWHERE is a pass, where a side is short."""
    black, white = (
        [cell_of(point, board.rules.size) for point, stone in board.stones.items() if stone is side]
        for side in Stone
    )
    black_moved_last = board.color is Stone.WHITE
    turns = max(2 * len(black) - 1, 2 * len(white), 0)
    if (turns % 2 == 1) != black_moved_last:
        turns += 1
    cells = [int(NOWHERE)] * turns
    # The passes come first, since the policy goes by where the latest stones are.
    for side, stones in enumerate((black, white)):
        own_turns = range(side, turns, 2)
        for turn, cell in zip(reversed(own_turns), reversed(stones), strict=False):
            cells[turn] = cell
    return cells


def new_state(size: int, rule: str) -> State:
    s = blank(LAYOUT)
    patterns = patterns_for(rule)
    s["ray_after"] = patterns.ray_after
    s["empties_on"] = patterns.empties_on
    s["pattern_of"] = patterns.pattern_of
    s["flags_of"] = patterns.flags_of
    s["shapes_of"][: len(patterns.shapes_of)] = patterns.shapes_of
    s["bans"] = [_bans(each.bans) for each in RULE_SETS[rule]]
    s["vcf_bar"], s["root_width"] = DECIDED, size * size
    rng = Random(0)
    s["zobrist_keys"] = np.frombuffer(rng.randbytes(2 * CELLS * 8), "<i8").reshape(2, CELLS)
    s["pass_keys"] = np.frombuffer(rng.randbytes(MOMENTS * 8), "<i8")
    s["key"] = s["zobrist_keys"][0, 0]  # Not 0, which is the key of an unused entry.
    s["logarithms"][1:] = [round(NAT * math.log(n)) for n in range(1, LOGARITHMS)]
    s["odds"] = [round(EVEN_ODDS * math.exp(-gap / NAT)) for gap in range(ODDS_STEPS)]
    _lay_out_relations(s)
    _lay_out_board(s, size, patterns.open_rays)
    return s


def _bans(bans: frozenset[Ban]) -> int:
    return BAN_ALL if Ban.OVERLINE in bans else BAN_THREES if bans else NO_BANS


def _lay_out_relations(s: State) -> None:
    in_line = [(slant * far, far) for far in range(1, 5) for slant in (0, 1)]
    assert len(in_line) == IN_LINE
    s["relations"] = RELATIONS - 1
    for down in range(-4, 5):
        for across in range(-4, 5):
            if down or across:
                offset = min(abs(down), abs(across)), max(abs(down), abs(across))
                spot = SPOT_CENTER + down * SPOT_STRIDE + across
                s["relations"][spot] = (in_line + _OFF_LINE).index(offset)


def _lay_out_board(s: State, size: int, open_rays: list[int]) -> None:
    rows, cols = np.divmod(np.arange(size * size), size)
    cells = ORIGIN + rows * (size + 1) + cols
    s["full_at"] = size * size
    s["end_block"] = cells[-1] // BLOCK + 1
    s["steps"] = [down * (size + 1) + across for down, across in _RAYS]
    s["stones"] = WALL
    s["stones"][cells] = EMPTY
    s["spots"][cells] = rows * SPOT_STRIDE + cols
    for ray, (down, across) in enumerate(_RAYS):
        room = np.minimum(_room(rows, down, size), _room(cols, across, size))
        s["rays"][cells, ray] = np.array(open_rays)[room]
    lines = [rows, size + cols, 3 * size - 1 + rows - cols, 4 * size - 1 + rows + cols]
    s["lines_of"][cells], s["line_count"] = np.column_stack(lines), 6 * size - 2
    _lay_out_tiles(s, size, cells)
    s["patterns"] = BLIND
    s["patterns"][cells] = s["pattern_of"][s["rays"][cells, 0::2], s["rays"][cells, 1::2]]


def _lay_out_tiles(s: State, size: int, cells: NDArray[Any]) -> None:
    """Tiles are counted out from the center, so that a reflection takes each onto another."""
    from_center = np.arange(size) - (size - 1) / 2
    bands = np.floor(from_center / TILE_SIDE + size % 2 / 2).astype(int)
    bands -= bands[0]
    across = bands[-1] + 1
    s["tile_of"][cells] = np.add.outer(bands * across, bands).ravel()
    first_patches = np.add.outer(np.arange(across) * (across + 1), np.arange(across)).ravel()
    s["patches_of"][: across**2] = np.add.outer(first_patches, [0, 1, across + 1, across + 2])
    s["tile_count"] = across**2
    s["patch_count"] = math.ceil((across + 1) ** 2 / BATCH_OF_GROUPS) * BATCH_OF_GROUPS


def _room(places: NDArray[Any], heading: int, size: int) -> NDArray[Any]:
    """The cells between each place and the wall that it heads for."""
    if not heading:
        return np.full_like(places, size - 1)
    return size - 1 - places if heading > 0 else places
