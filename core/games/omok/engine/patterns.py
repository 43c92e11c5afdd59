"""Tables that say what a stone would make, from what its cell can see.

To one color, a ray is its empty cells and own stones up to the first obstacle. A ray's state is
that view for both colors, and a new stone moves it to another state by one lookup. Two opposite
rays make a pattern, which has a shape for each color, and four shapes give a cell's flags.
"""

from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine import layout
from core.games.omok.engine.layout import MAX_RAY_STATES, REACH, SHAPE_BITS, WHITE_SHAPES
from core.games.omok.shapes import RULE_SETS, Ban, Restrictions

View = tuple[int, ...]
"""Outward from a cell: 1 for an own stone and 0 for an empty cell."""
Ray = tuple[View, View]

# FOUL is an overline or two fours on one line, where those are forbidden.
NOTHING, NEAR, CLOSED_THREE, THREE, FOUR, OPEN_FOUR, FOUL, FIVE = range(8)
_NEAR_WITHIN = 3
_SIGHT = 4
"""How far the network sees, and all that matters when six in a row wins too."""


class PatternTables(NamedTuple):
    open_rays: list[int]
    """The state of a ray with so many empty cells before the wall."""
    ray_after: NDArray[Any]
    empties_on: NDArray[Any]
    """For each state of a ray, a bit for each empty cell that it sees."""
    pattern_of: NDArray[Any]
    shapes_of: NDArray[Any]
    flags_of: NDArray[Any]
    features: NDArray[Any]
    """For each pattern, what the network sees of it as Black and as White."""


def _with_stone(view: View, index: int) -> View:
    return (*view[:index], 1, *view[index + 1 :]) if index < len(view) else view


def _run(view: View) -> int:
    return view.index(0) if 0 in view else len(view)


@cache
def shape(left: View, right: View, restrictions: Restrictions) -> int:
    """What a stone makes between these two views."""
    length = _run(left) + 1 + _run(right)
    if length == 5 or (length > 5 and restrictions.overline_wins):
        return FIVE
    if length > 5:
        return FOUL if Ban.OVERLINE in restrictions.bans else NOTHING
    if len(left) + len(right) < 4:
        return NOTHING
    further = [
        shape(*sorted((_with_stone(view, index), other)), restrictions)
        for view, other in ((left, right), (right, left))
        for index, stone in enumerate(view[:_SIGHT])
        if not stone
    ]
    if further.count(FIVE) > 1:
        return FOUL if length < 4 and Ban.DOUBLE_FOUR in restrictions.bans else OPEN_FOUR
    for next_shape, this_shape in ((FIVE, FOUR), (OPEN_FOUR, THREE), (FOUR, CLOSED_THREE)):
        if next_shape in further:
            return this_shape
    return NEAR if 1 in left[:_NEAR_WITHIN] + right[:_NEAR_WITHIN] else NOTHING


@cache
def _flags(shapes: tuple[int, ...], restrictions: Restrictions) -> int:
    if FIVE in shapes:
        return layout.FIVE | layout.NEAR
    fours, threes = shapes.count(FOUR) + shapes.count(OPEN_FOUR), shapes.count(THREE)
    if FOUL in shapes or (fours > 1 and Ban.DOUBLE_FOUR in restrictions.bans):
        return layout.MAYBE_FORBIDDEN | layout.NEAR
    flags = layout.NEAR if any(shapes) else 0
    if threes > 1:
        flags |= layout.MAYBE_FORBIDDEN if restrictions.bans else layout.DOUBLE_THREE
    if not fours:
        return flags
    if (fours > 1 or OPEN_FOUR in shapes) and not flags & layout.MAYBE_FORBIDDEN:
        flags |= layout.OPEN_FOUR
    if threes:
        flags |= layout.FOUR_THREE
    elif CLOSED_THREE in shapes:
        flags |= layout.FOUR_AND_MORE
    return flags | layout.FOUR


@cache
def _flag_table(restrictions: Restrictions) -> list[int]:
    every = product(range(1 << SHAPE_BITS), repeat=layout.DIRECTIONS)
    return [_flags(tuple(sorted(shapes)), restrictions) for shapes in every]


def _views(reach: int) -> list[View]:
    return [view for length in range(reach + 1) for view in product((0, 1), repeat=length)]


FEATURES: list[tuple[View, View]] = [((), ())] + [
    (left, right)
    for left, right in combinations_with_replacement(sorted(_views(_SIGHT)), 2)
    if len(left) + len(right) >= 4
]
"""The patterns that the network tells apart. The first stands for all with no room for five."""
_FEATURE_NUMBERS = {feature: number for number, feature in enumerate(FEATURES)}


def _in_sight(view: View, restrictions: Restrictions) -> View:
    if restrictions.overline_wins or not any(view[_SIGHT:]):
        return view[:_SIGHT]
    # A row that reached this far stone would be too long, so it acts as a nearer wall.
    return view[: max(0, len(view) - _run(view[::-1]) - 1)]


def _describe(views: list[View], restrictions: Restrictions) -> NDArray[Any]:
    """For each pair of views, its feature and its shape in one number."""
    distinct = sorted(set(views))
    table = np.zeros((len(distinct), len(distinct)), np.int64)
    for (i, left), (j, right) in combinations_with_replacement(enumerate(distinct), 2):
        first, second = sorted((_in_sight(left, restrictions), _in_sight(right, restrictions)))
        feature = _FEATURE_NUMBERS.get((first, second), 0)
        table[i, j] = table[j, i] = feature << SHAPE_BITS | shape(left, right, restrictions)
    numbers = [distinct.index(view) for view in views]
    return table[np.ix_(numbers, numbers)]


def _ray_states(reach: int) -> tuple[list[Ray], NDArray[Any]]:
    """Every state that stones can lead to. The first sees nothing, and so never changes."""
    rays: list[Ray] = [((0,) * room, (0,) * room) for room in range(reach + 1)]
    after = np.tile(np.arange(MAX_RAY_STATES), (2, REACH, 1))
    for number, (black, white) in enumerate(rays):
        for index in range(reach):
            if 1 in black[index : index + 1] + white[index : index + 1]:
                continue
            by_black = _with_stone(black, index), white[:index]
            by_white = black[:index], _with_stone(white, index)
            for color, ray in enumerate((by_black, by_white)):
                if ray not in rays:
                    rays.append(ray)
                after[color, index, number] = rays.index(ray)
    return rays, after


@cache
def patterns_for(rule: str) -> PatternTables:
    by_color = RULE_SETS[rule]
    reach = _SIGHT if all(restrictions.overline_wins for restrictions in by_color) else REACH
    rays, ray_after = _ray_states(reach)
    black, white = (_describe([ray[color] for ray in rays], by_color[color]) for color in (0, 1))
    patterns, numbers = np.unique(black | white << WHITE_SHAPES, return_inverse=True)
    pattern_of = np.zeros((MAX_RAY_STATES, MAX_RAY_STATES), np.int64)
    pattern_of[: len(rays), : len(rays)] = numbers.reshape(black.shape)
    one_shape = (1 << SHAPE_BITS) - 1
    return PatternTables(
        open_rays=[min(room, reach) for room in range(layout.MAX_SIZE)],
        ray_after=ray_after,
        empties_on=(1 << np.arange(REACH)) @ (ray_after[0] != np.arange(MAX_RAY_STATES)),
        pattern_of=pattern_of,
        shapes_of=patterns & (one_shape | one_shape << WHITE_SHAPES),
        flags_of=np.array([_flag_table(restrictions) for restrictions in by_color]),
        features=np.stack([patterns % (1 << WHITE_SHAPES), patterns >> WHITE_SHAPES], 1)
        >> SHAPE_BITS,
    )
