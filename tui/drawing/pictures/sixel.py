"""Sixel. The terminal keeps only pixels, so those that changed are painted again."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import product
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from tui.drawing.picture import Picture, Pixels, Placed, Sprite
from tui.drawing.pictures.raster import UNCHANGED, Backdrop, Box, Shades, backdrop, bounds

_BAND = 6
_RUN = re.compile(r"([?-~])\1{3,}")
_LARGEST_SIDE = 960
"""xterm cuts an image off a little short of 1,000 pixels."""


class Sixel:
    """Keeps one picture up to date, with its top left corner in the cell at `x`, `y`."""

    def __init__(self, x: int, y: int, cell: Pixels) -> None:
        self._x, self._y, self._cell = x, y, cell
        self._shown: tuple[Picture, Backdrop] | None = None

    def show(self, picture: Picture) -> str:
        whole, before = Box(0, 0, *picture.size), None
        if self._shown and self._shown[0].backdrop == picture.backdrop:
            before, ground = self._shown
            moved = {*before.sprites} ^ {*picture.sprites}
            changed = [bounds(placed).within(whole) for placed in moved]
        else:
            ground, changed = backdrop(picture.backdrop, picture.palette), [whole]
        self._shown = picture, ground
        codes = []
        for box in _cover(changed, self._cell):
            old, new = before and _sprites_on(box, before), _sprites_on(box, picture)
            patch = _patch(picture.backdrop, box, old, new, ground=ground)
            column, line = box.left // self._cell.width, box.top // self._cell.height
            codes.append(f"\x1b[{self._y + line + 1};{self._x + column + 1}H{patch}")
        return "".join(codes)


@cached(LRUCache(16_000_000, getsizeof=len), key=lambda *same, ground: same, lock=Lock())
def _patch(
    _backdrop: Sprite,
    box: Box,
    old: tuple[Placed, ...] | None,
    new: tuple[Placed, ...],
    *,
    ground: Backdrop,
) -> str:
    """Kept, so that what one visitor's cursor drew serves the next."""
    return _encode(ground.patch(box, old, new), ground.colors)


def _sprites_on(box: Box, picture: Picture) -> tuple[Placed, ...]:
    reaching = (placed for placed in picture.sprites if bounds(placed).overlaps(box))
    return tuple(sorted(reaching, key=lambda placed: placed[:3]))


def _cover(boxes: Iterable[Box], cell: Pixels) -> Iterator[Box]:
    """A few rectangles of whole cells that cover `boxes` and don't overlap."""
    cells: set[tuple[int, int]] = set()
    for left, top, right, bottom in boxes:
        lines = range(top // cell.height, math.ceil(bottom / cell.height))
        cells.update(product(lines, range(left // cell.width, math.ceil(right / cell.width))))
    for top, left in sorted(cells):
        if (top, left) not in cells:
            continue
        right, bottom = left + 1, top + 1
        while (top, right) in cells and right - left < _LARGEST_SIDE // cell.width:
            right += 1
        columns = range(left, right)
        while bottom - top < _LARGEST_SIDE // cell.height:
            if not cells.issuperset(product([bottom], columns)):
                break
            bottom += 1
        cells.difference_update(product(range(top, bottom), columns))
        yield Box(left * cell.width, top * cell.height, right * cell.width, bottom * cell.height)


def _encode(shades: Shades, colors: NDArray[np.uint8]) -> str:
    height, width = shades.shape
    counts = np.bincount(shades[shades != UNCHANGED], minlength=len(colors))
    # The commonest shades get the shortest numbers, and are painted first.
    used = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    numbers = np.full(len(colors) + 1, UNCHANGED, np.int16)
    numbers[used] = np.arange(len(used))
    percents = np.rint(colors[used] / 2.55).astype(int).tolist()
    palette = "".join(f"#{number};2;{r};{g};{b}" for number, (r, g, b) in enumerate(percents))
    bands = "-".join("$".join(passes) for passes in _bands(numbers[shades], len(used)))
    body = _RUN.sub(lambda run: f"!{len(run[0])}{run[1]}", bands)
    return f'\x1bP0;1q"1;1;{width};{height}{palette}{body}\x1b\\'


def _bands(pixels: Shades, colors: int) -> list[list[str]]:
    """For each six lines of pixels, one pass from left to right for each color in them.

    A pass may also paint what a later pass covers. That makes for longer runs.
    """
    bits = _column_bits(pixels, colors)
    present = bits.any(axis=2)
    own, allowed = bits[present], bits[:, ::-1].cumsum(axis=1, dtype=np.uint8)[:, ::-1][present]
    # Where a color has no pixel, repeat the column before if that is allowed, or else skip.
    width = pixels.shape[1]
    latest = np.maximum.accumulate(np.where(own, np.arange(width, dtype=np.int16), 0), axis=1)
    repeated = np.take_along_axis(np.where(own, allowed, 0), latest, axis=1)
    columns = np.where(own, allowed, np.where(repeated & ~allowed, 0, repeated)) + ord("?")
    text, ends = columns.tobytes().decode(), (latest[:, -1] + 1).tolist()
    bands: list[list[str]] = [[] for _ in bits]
    for index, (band, color) in enumerate(np.argwhere(present).tolist()):
        bands[band].append(f"#{color}{text[index * width : index * width + ends[index]]}")
    return bands


def _column_bits(pixels: Shades, colors: int) -> NDArray[np.uint8]:
    """By band, color and column: a bit for each of the six pixels that has that color."""
    height, width = pixels.shape
    bits = np.zeros((math.ceil(height / _BAND), colors, width), np.uint8)
    for line in range(_BAND):
        lines = pixels[line::_BAND]
        band, x = changed = np.nonzero(lines != UNCHANGED)
        bits[band, lines[changed], x] |= 1 << line
    return bits
