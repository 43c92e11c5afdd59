"""Renders a picture as tiles: opaque rectangles of whole cells, in the picture's palette.

Terminals disagree about transparency, offsets within a cell and images that share a cell. All of
them draw such tiles alike, so sprites are blended here and never by the terminal.
"""

import base64
import io
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from PIL import Image

from tui.drawing.picture import Picture, Pixels, Placed, Ramp, Sprite, Tile
from tui.drawing.pictures import sixel
from tui.drawing.pictures.paint import shade
from tui.drawing.terminal import Graphics, Terminal

_MUCH = 0.25
"""Where cells are fractional, a change to this share of a picture sends all of it again."""
_LARGEST_SIDE = 480
"""In pixels. xterm cuts off large images, and a tile is freed only when none of it shows."""
_SPRITE_PIXELS_KEPT, _TILE_BYTES_KEPT = 8_000_000, 16_000_000
_EYE = np.sqrt(np.array([3, 5, 2], np.float32))
"""How much a difference in red, green and blue shows."""


class _Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def overlaps(self, other: "_Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


def changed_tiles(before: Picture | None, picture: Picture, terminal: Terminal) -> list[Tile]:
    """The tiles that turn `before` into `picture`. Without `before`, they cover all of it."""
    cell = terminal.cell
    columns, lines = picture.size.width // cell.width, picture.size.height // cell.height
    changed, whole = [_Box(0, 0, *picture.size)], True
    if before and before.backdrop == picture.backdrop:
        whole, changed = False, list(map(_bounds, {*before.sprites} ^ {*picture.sprites}))
    cells: set[tuple[int, int]] = set()
    for left, top, right, bottom in changed:
        down = range(max(0, top // cell.height), min(lines, math.ceil(bottom / cell.height)))
        across = range(max(0, left // cell.width), min(columns, math.ceil(right / cell.width)))
        cells.update(product(down, across))
    if terminal.fractional_cell and not whole and len(cells) > _MUCH * columns * lines:
        return changed_tiles(None, picture, terminal)  # A large patch would show its hairlines.
    return [
        _tile(picture, down, across, terminal, whole) for down, across in _rectangles(cells, cell)
    ]


def _rectangles(cells: set[tuple[int, int]], cell: Pixels) -> Iterator[tuple[range, range]]:
    """Greedily group lines and columns into a few rectangles that don't overlap."""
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
        yield range(top, bottom), columns


def _tile(picture: Picture, lines: range, columns: range, terminal: Terminal, whole: bool) -> Tile:
    width, height = terminal.cell
    box = _Box(
        columns.start * width, lines.start * height, columns.stop * width, lines.stop * height
    )
    reaching = (placed for placed in picture.sprites if _bounds(placed).overlaps(box))
    lowest_first = tuple(sorted(reaching, key=lambda placed: placed[:3]))
    across, down = terminal.fractional_cell or terminal.cell
    # Fractional cells leave a hairline, unless a tile overlaps the one that is drawn after it.
    wider = whole and across != width and box.right < picture.size.width
    taller = whole and down != height and box.bottom < picture.size.height
    size = Pixels(int(len(columns) * across) + wider, int(len(lines) * down) + taller)
    data = _encoded(picture._replace(sprites=lowest_first), box, size, terminal.graphics)
    return Tile(columns.start, lines.start, len(columns), len(lines), data)


@cached(LRUCache(_TILE_BYTES_KEPT, getsizeof=len), lock=Lock())
def _encoded(picture: Picture, box: _Box, size: Pixels, graphics: Graphics) -> str:
    """Cached for the whole process, so that a tile drawn for one visitor serves the next."""
    backdrop = _backdrop(picture.backdrop, picture.palette)
    image = backdrop.under(picture.sprites, box).resize(size, Image.Resampling.NEAREST)
    shades = np.asarray(image)
    # A tile's palette has only the shades that it uses, with the commonest first.
    counts = np.bincount(shades.ravel(), minlength=len(backdrop.colors))
    by_count = np.argsort(-counts, kind="stable")
    pixels = np.argsort(by_count).astype(np.uint8).take(shades)
    colors = backdrop.colors[by_count[: np.count_nonzero(counts)]]
    return (_png if graphics is Graphics.KITTY else sixel.encode)(pixels, colors)


def _png(pixels: NDArray[np.uint8], colors: NDArray[np.uint8]) -> str:
    image, file = Image.fromarray(pixels), io.BytesIO()
    image.putpalette(colors.tobytes())
    image.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


class _Cutout(NamedTuple):
    """A sprite's image without its empty margin, and where that lies from the sprite's center."""

    image: Image.Image
    box: _Box


@cached(LRUCache(_SPRITE_PIXELS_KEPT, lambda kept: math.prod(kept.image.size)), lock=Lock())
def _cutout(sprite: Sprite) -> _Cutout:
    image = sprite.draw()
    left, top, right, bottom = used = image.getbbox() or (0, 0, 1, 1)
    x, y = image.width // 2, image.height // 2
    return _Cutout(image.crop(used), _Box(left - x, top - y, right - x, bottom - y))


@lru_cache(16384)
def _bounds(placed: Placed) -> _Box:
    left, top, right, bottom = _cutout(placed.sprite).box
    return _Box(left + placed.x, top + placed.y, right + placed.x, bottom + placed.y)


class _Backdrop:
    """A picture's backdrop in its palette, at one byte a pixel."""

    def __init__(self, sprite: Sprite, palette: tuple[Ramp, ...]) -> None:
        ramps = (shade(r.color, np.linspace(r.darkest, r.lightest, r.steps)) for r in palette)
        self.colors: NDArray[np.uint8] = np.vstack(list(ramps))
        self._image = Image.fromarray(self._nearest(_packed(sprite.draw())))
        self._image.putpalette(self.colors.tobytes())

    def under(self, sprites: Iterable[Placed], box: _Box) -> Image.Image:
        """The shades in `box`, once the sprites are laid on in their order."""
        bare = self._image.crop(box)
        blended = bare.convert("RGB")
        for placed in sprites:
            left, top, _, _ = _bounds(placed)
            cut = _cutout(placed.sprite).image
            blended.paste(cut, (left - box.left, top - box.top), cut)
        shades, pixels = np.array(bare), _packed(blended)
        covered = pixels != _packed(bare)
        shades[covered] = self._nearest(pixels[covered])
        return Image.fromarray(shades)

    def _nearest(self, pixels: NDArray[np.uint32]) -> NDArray[np.uint8]:
        # Pillow's own mapping drops two bits of each channel, which stripes wood green and pink.
        distinct = np.unique(pixels)
        wanted = distinct.view(np.uint8).reshape(-1, 4)[:, :3] * _EYE
        offered = self.colors * _EYE
        distances = (offered**2).sum(axis=1) - 2 * np.einsum("ik,jk->ij", wanted, offered)
        nearest: NDArray[np.uint8] = distances.argmin(axis=1).astype(np.uint8)
        return nearest[np.searchsorted(distinct, pixels)]


def _packed(image: Image.Image) -> NDArray[np.uint32]:
    """One number for each pixel."""
    return np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0]


_backdrop = lru_cache(8)(_Backdrop)
