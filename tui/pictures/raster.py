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
from tui.pictures.paint import shade

Shades = NDArray[np.uint8]
"""For each pixel, its place in a palette."""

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
        self.image = Image.fromarray(self._nearest(sprite.draw()))
        self.image.putpalette(self.colors.tobytes())

    def patch(self, box: Box, sprites: Iterable[Placed]) -> Shades:
        """What `box` shows with `sprites` on it, which come lowest first."""
        image = self.image.crop(box).convert("RGB")
        for placed in sprites:
            left, top, _, _ = bounds(placed)
            cut = cutout(placed.sprite).image
            image.paste(cut, (left - box.left, top - box.top), cut)
        return self._nearest(image)

    def _nearest(self, image: Image.Image) -> Shades:
        # Pillow's own mapping drops two bits of each channel, which stripes wood green and pink.
        pixels = np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0]
        distinct = np.unique(pixels)
        wanted = distinct.view(np.uint8).reshape(-1, 4)[:, :3] * _EYE
        offered = self.colors * _EYE
        distances = (offered**2).sum(axis=1) - 2 * np.einsum("ik,jk->ij", wanted, offered)
        nearest: Shades = distances.argmin(axis=1).astype(np.uint8)
        return nearest[np.searchsorted(distinct, pixels)]


backdrop = lru_cache(8)(Backdrop)
