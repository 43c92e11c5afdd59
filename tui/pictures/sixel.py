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
from tui.pictures.raster import Backdrop, Box, Shades, backdrop, bounds

_BAND = 6
_BITS = (1 << np.arange(_BAND, dtype=np.uint8))[:, None]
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
    was = None if old is None else ground.patch(box, old)
    return _encode(ground.patch(box, new), was, ground.colors)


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


def _encode(shades: Shades, old: Shades | None, colors: NDArray[np.uint8]) -> str:
    """Pixels that are the same in `old` are left out, and so stay as they are."""
    height, width = shades.shape
    changed = np.ones_like(shades, bool) if old is None else shades != old
    counts = np.bincount(shades[changed], minlength=len(colors))
    # The commonest shades get the shortest numbers, and are painted first.
    used = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    numbers = np.zeros(len(colors), np.int16)
    numbers[used] = np.arange(len(used))
    percents = np.rint(colors[used] / 2.55).astype(int).tolist()
    palette = "".join(f"#{number};2;{r};{g};{b}" for number, (r, g, b) in enumerate(percents))
    pixels = np.where(changed, numbers[shades], -1)
    bands = "-".join(_band(pixels[top : top + _BAND]) for top in range(0, height, _BAND))
    body = _RUN.sub(lambda run: f"!{len(run[0])}{run[1]}", bands)
    return f'\x1bP0;1q"1;1;{width};{height}{palette}{body}\x1b\\'


def _band(pixels: NDArray[np.int16]) -> str:
    """Six lines of pixels, in one pass from left to right for each color.

    A pass may also paint what a later pass covers. That makes for longer runs.
    """
    present = np.unique(pixels[pixels >= 0])
    bits, each = _BITS[: len(pixels)], present[:, None, None]
    own = ((pixels == each) * bits).sum(axis=1, dtype=np.uint8)
    allowed = ((pixels >= each) * bits).sum(axis=1, dtype=np.uint8)
    # Where a color has no pixel, repeat the column before if that is allowed, or else skip.
    latest = np.maximum.accumulate(np.where(own, np.arange(own.shape[1]), 0), axis=1)
    repeated = np.take_along_axis(np.where(own, allowed, 0), latest, axis=1)
    columns = np.where(own, allowed, np.where(repeated & ~allowed, 0, repeated)) + ord("?")
    return "$".join(
        f"#{number}{line[: last + 1].tobytes().decode()}"
        for number, line, last in zip(present.tolist(), columns, latest[:, -1], strict=True)
    )
