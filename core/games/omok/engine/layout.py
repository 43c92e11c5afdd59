"""Everything that a search reads and writes, as one record, which is what makes Numba fast.

The board is a flat array of cells, with one wall cell between rows and a margin at each end.
Whatever belongs to one moment of the game is indexed by the turns taken so far: its stones, and the
passes that set it up.
"""

from typing import Any, cast

import numba
import numpy as np

from core.games.omok.engine.tuning import KNOBS
from core.games.omok.engine.vectors import BLOCK, PART

State = Any
"""A record of type LAYOUT."""

MAX_SIZE = 20
MAX_AREA = MAX_SIZE**2
MOMENTS = 2 * MAX_AREA + 4
LOGARITHMS = MAX_AREA + 4
FIRST_BLOCK = 2
ORIGIN = FIRST_BLOCK * BLOCK
CELLS = 11 * BLOCK
# Numba gives a plain 0 a type of its own, and can't load a cached recursive call that passes one.
NOWHERE = cast(int, np.int64(0))
EMPTY, WALL = 2, 3

# Each cell looks out along eight rays. Rays 2d and 2d + 1 make up its pattern in direction d.
RAYS, DIRECTIONS, REACH = 8, 4, 5
MAX_RAY_STATES, MAX_PATTERNS = 128, 4096
BLIND = MAX_PATTERNS - 1
"""The pattern of a stone or a wall, in which the network sees nothing."""
SHAPE_BITS, SHAPE_MASK, WHITE_SHAPES = 3, 0xFFF, 16

# What a stone on a cell would make. Black's flags are the low byte and White's the high one.
FIVE = 1
OPEN_FOUR = 2  # Two ways to make five, by a move that is certainly allowed.
FOUR_THREE = 4
DOUBLE_THREE = 8  # Only where that is allowed.
FOUR_AND_MORE = 16  # A four, and the makings of another.
FOUR = 32  # Any four.
NEAR = 64  # Worth a look: in line with a stone close by.
MAYBE_FORBIDDEN = 128  # `forbidden.is_forbidden` has to decide.
FLAG_BITS, FLAG_MASK, BOTH_COLORS = 8, 0xFF, 0x101

NO_BANS, BAN_THREES, BAN_ALL = range(3)

# The danger: the strongest threat that the opponent could make with its next stone.
CALM, FACING_DOUBLE_THREE, FACING_FOUR_THREE, FACING_OPEN_FOUR = range(4)
DANGERS = 4

# A won game scores WIN less the turns taken by its end.
WIN = 30_000
DECIDED = WIN - 1000
MAX_ESTIMATE = 2000
POINTS_PER_LOGIT = 200
PLY = 100
NAT = 64
"""The unit of logarithms, and so of the network's preferences among moves."""
ODDS_STEPS, EVEN_ODDS = 6 * NAT, 128

CELL_CHANNELS, LINE_CHANNELS, PATCH_CHANNELS, HIDDEN, DEEP = 64, PART, PART, 64, 32
CHANNELS = CELL_CHANNELS + LINE_CHANNELS
"""The length of a pattern's vector."""
PEAKS = LINE_CHANNELS + PATCH_CHANNELS
TOTALS = CELL_CHANNELS + PEAKS
LINES = 6 * MAX_SIZE
"""Room for the rows, the columns and the diagonals."""
# A tile is three cells by three, and a patch two tiles by two. So each tile lies in four patches.
TILE_SIDE, TILES, PATCHES, PATCHES_OF_A_TILE = 3, 64, 88, 4
BATCH_OF_GROUPS = 8
"""Lines and patches are added up so many at a time, which is as many as fit in 16 bits."""
ROLES = 4 * DANGERS
SPOT_STRIDE = 64
SPOT_CENTER = MAX_SIZE * SPOT_STRIDE + MAX_SIZE
RELATIONS = 16

# The deep layer adds to the score, and says how much a search may add to it or take away.
VALUE, RISE, FALL = range(3)
OUTLOOKS = 3

HEADS = {
    "line_bias": (2, LINE_CHANNELS),
    "tile_weights": (2, CELL_CHANNELS, PATCH_CHANNELS),
    "patch_bias": (2, PATCH_CHANNELS),
    "hidden_weights": (2, TOTALS, HIDDEN),
    "peak_weights": (2, PEAKS, HIDDEN),
    "hidden_bias": (2, HIDDEN),
    "value_weights": (2, HIDDEN),
    "deep_weights": (2, HIDDEN, DEEP),
    "deep_bias": (2, DANGERS, DEEP),
    "outlook_weights": (2, OUTLOOKS, DEEP),
    "query_weights": (2, HIDDEN, TOTALS),
    "query_bias": (2, DANGERS, TOTALS),
    "role_bias": (2, ROLES),
    "relation_bias": (2, 2, RELATIONS),
}
"""The shapes of the network's small layers. The first axis is the color to move.

Lines and patches are the same to either mover, so the two halves of their weights are added up.
"""

JUDGED, RANKED = 1 << 16, 1 << 12
"""For how many positions the network remembers its score, and its liking for each move."""
_RANKING = np.dtype([("key", "i8"), ("answers", "i2", (MAX_AREA,))], align=True)
_JUDGEMENT = np.dtype([("key", "i8"), ("score", "i4"), ("rise", "i2"), ("fall", "i2")], align=True)
_NETWORK = [
    ("embeddings", "i2", (MAX_PATTERNS, CHANNELS)),
    # Each two rows of these are interleaved, for `vectors.pair_products`.
    ("tile_weights", "i2", (1, CELL_CHANNELS // 2, 2 * PATCH_CHANNELS)),
    ("hidden_weights", "i2", (2, TOTALS // 2, 2 * HIDDEN)),
    ("peak_weights", "i2", (2, PEAKS // 2, 2 * HIDDEN)),
    ("deep_weights", "i2", (2, HIDDEN // 2, 2 * DEEP)),
    ("cell_query_weights", "i2", (2, HIDDEN // 2, 2 * CELL_CHANNELS)),
    ("group_query_weights", "i2", (2, HIDDEN // 2, 2 * PEAKS)),
    *((name, "f4", HEADS[name]) for name in ("hidden_bias", "deep_bias", "query_bias")),
    *((name, "f4", HEADS[name]) for name in ("value_weights", "outlook_weights")),
    *((name, "i4", HEADS[name]) for name in ("role_bias", "relation_bias")),
    ("cells", "i2", (CELLS, CELL_CHANNELS)),
    ("line_sums", "i2", (LINES, LINE_CHANNELS)),
    ("lines", "i2", (LINES, LINE_CHANNELS)),
    ("tile_sums", "i2", (TILES, CELL_CHANNELS)),
    ("tiles", "i2", (TILES, PATCH_CHANNELS)),
    ("patch_sums", "i2", (PATCHES, PATCH_CHANNELS)),
    ("patches", "i2", (PATCHES, PATCH_CHANNELS)),
    ("surroundings", "i2", (TILES, PATCH_CHANNELS)),
    ("cell_total", "f4", (1, CELL_CHANNELS)),
    ("total", "f4", (1, TOTALS)),
    ("empty_total", "f4", (1, TOTALS)),
    ("inputs", "i2", (1, TOTALS)),
    ("peaks", "i2", (1, PEAKS)),
    ("hidden", "i2", (1, HIDDEN)),
    ("query", "i2", (1, TOTALS)),
    ("patterns_seen", "u2", (CELLS, DIRECTIONS)),
    ("key_seen", "i8"),
    ("judged", _JUDGEMENT, (JUDGED,)),
    ("ranked", _RANKING, (RANKED,)),
]
_BOARD = [
    ("flags", "u2", (CELLS,)),
    ("parries", "u1", (CELLS,)),
    ("stones", "u1", (CELLS,)),
    ("rays", "u1", (CELLS, RAYS)),
    ("patterns", "u2", (CELLS, DIRECTIONS)),
    ("shapes", "u4", (CELLS,)),
    ("count", "u4"),
    ("key", "i8"),  # The Zobrist key.
    ("full_at", "i8"),  # The number of turns after which no point is empty.
]
_RAY_BEFORE = [("cell", "u2"), ("ray", "u1"), ("state", "u1")]
_CHANGE = np.dtype([*_RAY_BEFORE, ("pattern", "u2"), ("flags", "u2"), ("shapes", "u4")], align=True)
_UNDO = [
    ("played", "u2", (MOMENTS,)),
    ("present", "u2", (MOMENTS,)),
    ("covered_rays", "u1", (MOMENTS, RAYS)),
    ("covered_patterns", "u2", (MOMENTS, DIRECTIONS)),
    ("changes_end", "u4", (MOMENTS,)),
    ("changes", _CHANGE, (MOMENTS * RAYS * REACH,)),
]
_RULES = [
    ("end_block", "i8"),
    ("steps", "i8", (RAYS,)),
    ("line_count", "i8"),
    ("lines_of", "u1", (CELLS, DIRECTIONS)),
    ("tile_count", "i8"),
    ("patch_count", "i8"),
    ("tile_of", "u1", (CELLS,)),
    ("patches_of", "u1", (TILES, PATCHES_OF_A_TILE)),
    ("bans", "u1", (2,)),
    ("ray_after", "u1", (2, REACH, MAX_RAY_STATES)),
    ("empties_on", "u1", (MAX_RAY_STATES,)),
    ("pattern_of", "u2", (MAX_RAY_STATES, MAX_RAY_STATES)),
    ("shapes_of", "u4", (MAX_PATTERNS,)),
    ("flags_of", "u1", (2, SHAPE_MASK + 1)),
    ("spots", "u2", (CELLS,)),
    ("relations", "u1", (2 * SPOT_CENTER + 1,)),
    ("zobrist_keys", "i8", (2, CELLS)),
    ("pass_keys", "i8", (MOMENTS,)),
    ("logarithms", "i2", (LOGARITHMS,)),
    ("odds", "u1", (ODDS_STEPS,)),
]
_MOST_PUT_OFF = 16
MEMORY_BITS = 15
"""The tables that a search learns in have two to this power of slots."""
_SEARCH = [
    ("root", "i8"),
    ("root_width", "i8"),  # The most moves that are tried at the root, unless they all lose.
    ("nodes", "i8"),
    ("node_limit", "i8"),
    ("slots", "i8"),  # The address of the transposition table.
    ("slot_mask", "i8"),
    ("claims", "i8"),  # The address of the threads' claims.
    ("aborted", "?"),
    ("strict", "?"),
    ("attacker", "i8"),
    ("vcf_bar", "i8"),  # The score that a VCF has to beat.
    ("fours_only", "?"),  # Whether a VCF may not end in a double three, however sure that is.
    ("threats_only", "?"),  # Whether the threat solver may play no quiet move.
    ("best", "u2", (MOMENTS,)),
    ("killers", "u2", (MOMENTS,)),
    ("counters", "u2", (2, CELLS)),
    ("estimates", "i4", (MOMENTS,)),
    ("rise", "i4", (MOMENTS,)),
    ("fall", "i4", (MOMENTS,)),
    ("history", "i4", (2, CELLS)),
    ("local_history", "i2", (1 << MEMORY_BITS,)),
    ("reply_history", "i2", ((1 << MEMORY_BITS) + CELLS,)),
    ("corrections", "i2", (1 << MEMORY_BITS,)),
    ("corrected_scores", "i4", (MOMENTS,)),
    ("moves_left", "i4", (MOMENTS,)),
    ("rank", "i4", (MOMENTS,)),
    ("put_off_count", "i4", (MOMENTS,)),
    ("put_off", [("cell", "i4"), ("reduction", "i4")], (MOMENTS, _MOST_PUT_OFF)),
    ("top_preference", "i4", (MOMENTS,)),
    ("gap", "i4", (MOMENTS,)),
    ("doubt", "i4", (MOMENTS,)),
    ("moves", "i4", (MOMENTS, MAX_AREA)),
    *((name, "i8") for name in KNOBS),
]
# The network's vectors come first, to stay aligned.
_FIELDS: list[Any] = [*_NETWORK, *_BOARD, *_UNDO, *_RULES, *_SEARCH]
LAYOUT = np.dtype(_FIELDS, align=True)
STATE = numba.from_dtype(LAYOUT)
INT = numba.int64

_CACHE_LINE = 64


class _PlainRecord(np.void):  # type: ignore[misc]
    """Numba asks for a record's `data` at every call, and NumPy then describes each of its fields.

    That takes far longer than placing a stone, so this holds the bare bytes ready instead.
    """

    data: Any = None


def blank(layout: np.dtype[Any]) -> Any:
    """A record of zeros that starts on a cache line."""
    memory = np.zeros(layout.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    aligned = memory[start : start + layout.itemsize]
    record = aligned.view((_PlainRecord, layout))[0]
    record.data = aligned
    return record
