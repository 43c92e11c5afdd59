"""Turns sprites into pixels, and pixels into the shades of a picture's palette."""

from collections.abc import Iterable
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from PIL import Image

from tui.drawing.picture import Placed, Ramp, Sprite
from tui.drawing.pictures.paint import shade

Shades = NDArray[np.int16]
"""For each pixel, its place in a palette."""
UNCHANGED = -1

_SPRITE_PIXELS_KEPT = 8_000_000
_EYE = np.sqrt(np.array([3, 5, 2], np.float32))
"""How much a difference in red, green and blue shows."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def area(self) -> int:
        return max(0, self.right - self.left) * max(0, self.bottom - self.top)

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def around(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Cutout(NamedTuple):
    """A sprite's image without its empty margin, and where that lies from the sprite's center."""

    image: Image.Image
    box: Box


@cached(LRUCache(_SPRITE_PIXELS_KEPT, getsizeof=lambda kept: kept.box.area), lock=Lock())
def cutout(sprite: Sprite) -> Cutout:
    image = sprite.draw()
    left, top, right, bottom = used = image.getbbox() or (0, 0, 1, 1)
    x, y = image.width // 2, image.height // 2
    return Cutout(image.crop(used), Box(left - x, top - y, right - x, bottom - y))


@lru_cache(16384)
def bounds(placed: Placed) -> Box:
    left, top, right, bottom = cutout(placed.sprite).box
    return Box(left + placed.x, top + placed.y, right + placed.x, bottom + placed.y)


class Backdrop:
    """A picture's backdrop in its palette, at one byte a pixel."""

    def __init__(self, sprite: Sprite, palette: tuple[Ramp, ...]) -> None:
        ramps = (shade(r.color, np.linspace(r.darkest, r.lightest, r.steps)) for r in palette)
        self.colors: NDArray[np.uint8] = np.vstack(list(ramps))
        self.image = Image.fromarray(self._nearest(_packed(sprite.draw())).astype(np.uint8))
        self.image.putpalette(self.colors.tobytes())

    def patch(self, box: Box, old: Iterable[Placed] | None, new: Iterable[Placed]) -> Shades:
        """What changes in `box` when the `old` sprites give way. With None, all of it does."""
        after = self._under(box, new)
        if old is None:
            return self._nearest(after)
        before, shades = self._under(box, old), np.full(after.shape, UNCHANGED, np.int16)
        differs = before != after
        was, now = self._nearest(np.stack([before[differs], after[differs]]))
        shades[differs] = np.where(was == now, UNCHANGED, now)
        return shades

    def _under(self, box: Box, sprites: Iterable[Placed]) -> NDArray[np.uint32]:
        """The sprites come lowest first."""
        image = self.image.crop(box).convert("RGB")
        for placed in sprites:
            left, top, _, _ = bounds(placed)
            cut = cutout(placed.sprite).image
            image.paste(cut, (left - box.left, top - box.top), cut)
        return _packed(image)

    def _nearest(self, pixels: NDArray[np.uint32]) -> Shades:
        # Pillow's own mapping drops two bits of each channel, which stripes wood green and pink.
        distinct = np.unique(pixels)
        wanted = distinct.view(np.uint8).reshape(-1, 4)[:, :3] * _EYE
        offered = self.colors * _EYE
        distances = (offered**2).sum(axis=1) - 2 * np.einsum("ik,jk->ij", wanted, offered)
        nearest: Shades = distances.argmin(axis=1).astype(np.int16)
        return nearest[np.searchsorted(distinct, pixels)]


def _packed(image: Image.Image) -> NDArray[np.uint32]:
    """One number for each pixel."""
    return np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0]


backdrop = lru_cache(8)(Backdrop)
