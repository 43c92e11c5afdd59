"""Paints smooth, lit shapes.

A shape is a signed distance field: for each pixel, how far it lies outside the outline, negative
inside. One field gives the antialiased shape, its outline, its bevel and its soft shadow.
"""

import math
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from tui.drawing.color import channels
from tui.drawing.pictures.fonts import font_for

Field = NDArray[np.floating]
"""A number for each pixel."""

BLACK, WHITE = 0x000000, 0xFFFFFF
_LIGHT = (-0.42, -0.56, 0.71)
"""Toward the lamp, which is above and to the left."""
_OVERSAMPLING = 4


class Sheet:
    """A transparent sheet. `x` and `y` count pixels from its center."""

    def __init__(self, width: float, height: float | None = None) -> None:
        self.width = math.ceil(width)
        self.height = self.width if height is None else math.ceil(height)
        self.x: Field = np.arange(self.width, dtype=np.float32)[None, :] - self.width // 2
        self.y: Field = np.arange(self.height, dtype=np.float32)[:, None] - self.height // 2
        self._image = Image.new("RGBA", (self.width, self.height))

    def paint(self, color: int, opacity: Field | float, light: Field | float = 0) -> None:
        """Lay on a coat of `color`, shaded by `light`: from -1 for black to 1 for white."""
        coat = np.empty((self.height, self.width, 4), np.uint8)
        coat[..., :3] = shade(color, light)
        coat[..., 3] = np.clip(opacity, 0, 1) * 255 + 0.5
        self._image.alpha_composite(Image.fromarray(coat))

    def write(
        self, text: str, size: float, color: int, x: float = 0, y: float = 0, weight: float = 0.03
    ) -> None:
        """Center `text` on `x`, `y`."""
        mask = _lettering(text, size, weight)
        ink = Image.new("RGBA", mask.size, channels(color))
        ink.putalpha(mask)
        left = self.width // 2 + round(x) - mask.width // 2
        self._image.alpha_composite(ink, (left, self.height // 2 + round(y) - mask.height // 2))

    def image(self) -> Image.Image:
        return self._image

    def disc(self, radius: float, x: float = 0, y: float = 0) -> Field:
        distance: Field = np.hypot(self.x - x, self.y - y)
        return distance - radius

    def box(self, width: float, height: float, corner: float, x: float = 0, y: float = 0) -> Field:
        across = np.abs(self.x - x) - width / 2 + corner
        down = np.abs(self.y - y) - height / 2 + corner
        outside: Field = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
        within: Field = np.minimum(np.maximum(across, down), 0)
        return outside + within - corner

    def stroke(self, start: complex, end: complex, radius: float) -> Field:
        """A line with round ends. A point is written x + yj."""
        offset, line = self.x + 1j * self.y - start, end - start
        along = np.clip((offset / line).real, 0, 1)
        distance: Field = np.abs(offset - along * line)
        return distance - radius

    def star(self, radius: float) -> Field:
        # Fold the plane onto half of one ray, where the outline is a single straight edge.
        angle = np.abs((np.arctan2(self.x, -self.y) + math.pi / 5) % (math.tau / 5) - math.pi / 5)
        reach, slope = np.hypot(self.x, self.y), math.radians(22)
        edge: Field = reach * np.sin(angle + slope) - radius * math.sin(slope)
        return edge

    def noise(self, across: float, down: float, seed: int) -> Field:
        """Smooth and random, mostly within -1 and 1, with bumps of about this many pixels."""
        shape = (math.ceil(self.height / down) + 1, math.ceil(self.width / across) + 1)
        coarse = np.random.default_rng(seed).uniform(-1, 1, shape).astype(np.float32)
        size = (self.width, self.height)
        return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))

    def grain(self, scale: float, seed: int) -> Field:
        """The light and dark of a plank whose growth rings run across, about `scale` apart."""
        drift = 1.5 * self.noise(70 * scale, 14 * scale, seed)
        rings = self.y / scale + drift + 0.8 * self.noise(400 * scale, 2.2 * scale, seed + 1)
        late_wood = (rings % 1) ** 3 * np.minimum(1, (1 - rings % 1) * 6)
        strength = 1 + 0.7 * self.noise(40 * scale, 2 * scale, seed + 2)
        figure = 0.45 * self.noise(90 * scale, 7 * scale, seed + 3)
        light: Field = figure - 1.5 * late_wood * strength + 0.25
        return light

    def dome(self, radius: float, bulge: float = 1) -> tuple[Field, Field]:
        """How squarely a round top faces the lamp, and how nearly it mirrors it: both up to 1."""
        x, y = self.x / radius * bulge, self.y / radius * bulge
        z = np.sqrt(np.clip(1 - x * x - y * y, 0, 1))
        diffuse = x * _LIGHT[0] + y * _LIGHT[1] + z * _LIGHT[2]
        return diffuse, np.clip((diffuse + z) / math.sqrt(2 + 2 * _LIGHT[2]), 0, 1)


def inside(shape: Field, blur: float = 1) -> Field:
    """1 inside a shape and 0 outside, with an edge that is `blur` pixels wide."""
    share = np.clip(0.5 - shape / blur, 0, 1)
    return share if blur == 1 else share * share * (3 - 2 * share)


def outline(shape: Field, width: float) -> Field:
    return inside(np.abs(shape) - width / 2)


def union(*shapes: Field) -> Field:
    return reduce(np.minimum, shapes)


def relief(height: Field) -> Field:
    """The light on a surface with these heights: positive where it slopes toward the lamp."""
    down, across = np.gradient(height)
    return -np.asarray(across * _LIGHT[0] + down * _LIGHT[1])


def bevel(shape: Field, width: float) -> Field:
    """The light on a slab whose edge is rounded off over `width` pixels."""
    return relief(-(np.clip(1 + shape / width, 0, 2) ** 2) * width / 2)


def shade(color: int, light: Field | float) -> NDArray[np.uint8]:
    levels = np.rint((np.clip(light, -1, 1) + 1) * 255).astype(np.intp)
    shaded: NDArray[np.uint8] = _shades(color).take(levels, axis=0)
    return shaded


def tone(color: int, light: float) -> int:
    return int.from_bytes(shade(color, light).tobytes())


@lru_cache(256)
def _shades(color: int) -> NDArray[np.uint8]:
    """From black through `color` to white. Weak channels fade first, so shadows stay rich."""
    own, light = np.array(channels(color), float), np.linspace(0, 1, 256)[:, None]
    darker = own * light ** (1.7 - 0.7 * own / max(1, own.max()))
    lighter = own + (255 - own) * light ** (0.8 + 0.5 * (1 - own / max(1, own.max())))
    return np.array(np.rint(np.vstack([darker, lighter[1:]])), np.uint8)


@lru_cache(512)
def _lettering(text: str, size: float, weight: float) -> Image.Image:
    """A mask with the text at its center. Bold is a thicker stroke, and needs no second font."""
    large = size * _OVERSAMPLING
    if not (font := font_for(text, large)):
        return _lettering("...", size, weight)
    if not text.isascii():
        weight /= 3  # More would fill the gaps between the strokes of Chinese.
    width, height = math.ceil(size * (len(text) + 0.4) / 2) * 2 + 1, math.ceil(size * 0.7) * 2 + 1
    mask = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING))
    _, top, _, bottom = font.getbbox("H")
    left, _, right, _ = font.getbbox(text)
    corner = (mask.width - left - right) / 2, (mask.height - top - bottom) / 2
    ImageDraw.Draw(mask).text(corner, text, 255, font, stroke_width=round(large * weight))
    return mask.reduce(_OVERSAMPLING)
