"""What is left of a cookie, as the engines see it: its row lengths, without the empty rows."""

from collections.abc import Iterable
from itertools import accumulate
from operator import le

Shape = tuple[int, ...]


def shape_of(lengths: Iterable[int]) -> Shape:
    return tuple(length for length in lengths if length)


def transposed(shape: Shape) -> Shape:
    """The column heights."""
    heights: list[int] = []
    for height in range(len(shape), 0, -1):
        heights += [height] * (shape[height - 1] - len(heights))
    return tuple(heights)


def is_within(inner: Shape, outer: Shape) -> bool:
    return len(inner) <= len(outer) and all(map(le, inner, outer))


def count_within(shape: Shape) -> int:
    """How many positions can come from this one, itself and the empty plate included."""
    up_to = [1]
    for length in reversed(shape):
        up_to = list(accumulate(up_to + up_to[-1:] * (length + 1 - len(up_to))))
    return up_to[-1]


def has_equal_arms(shape: Shape) -> bool:
    """An L whose arms match, or the bare poison. A P-position: each bite is mirrored."""
    return bool(shape) and shape[0] == len(shape) and shape[1:2] <= (1,)


def is_two_row_step(shape: Shape) -> bool:
    """Two rows, the top one a cell longer. A P-position: the step can always be restored."""
    return len(shape) == 2 and shape[0] == shape[1] + 1


def is_two_column_step(shape: Shape) -> bool:
    return shape[:1] == (2,) and shape[-2:] == (2, 1)


def is_step(shape: Shape) -> bool:
    return is_two_row_step(shape) or is_two_column_step(shape)
