"""A picture as a value: a backdrop, and the sprites that stand on it.

Nothing is drawn until a terminal needs it, so a picture is cheap to make and to compare, and two
of them tell exactly what changed. This module loads neither Pillow nor NumPy.
"""

from collections.abc import Callable, Hashable, Iterable
from enum import IntEnum, auto
from functools import wraps
from typing import TYPE_CHECKING, NamedTuple, ParamSpec

if TYPE_CHECKING:
    from PIL.Image import Image

_Arguments = ParamSpec("_Arguments")

UNDER_PICTURE = "\ufdd0"
"""Fills a picture's cells. The cursor steps over them, as even a space can erase an image."""


class Pixels(NamedTuple):
    width: int
    height: int


class Sprite(NamedTuple):
    """A call of a drawing function, put off until its image is needed."""

    function: Callable[..., "Image"]
    arguments: tuple[Hashable, ...]

    def draw(self) -> "Image":
        return self.function(*self.arguments)


def sprite(function: Callable[_Arguments, "Image"]) -> Callable[_Arguments, Sprite]:
    """Make a drawing function, whose arguments are all positional, return a Sprite instead."""

    @wraps(function)
    def put_off(*arguments: _Arguments.args, **_: _Arguments.kwargs) -> Sprite:
        return Sprite(function, arguments)

    return put_off


class Layer(IntEnum):
    """From the bottom up. Sprites with the same layer and center stack in the order given."""

    GROUND = auto()
    SHADOW = auto()
    GLOW = auto()
    PIECE = auto()
    TINT = auto()
    LABEL = auto()
    MARK = auto()
    TOP = auto()


class Placed(NamedTuple):
    """A sprite with its center at `x`, `y`."""

    layer: Layer
    x: int
    y: int
    sprite: Sprite


class Ramp(NamedTuple):
    """Evenly spaced shades of a color, where -1 is black, 0 the color itself and 1 white."""

    color: int
    darkest: float
    lightest: float
    steps: int


class Picture(NamedTuple):
    size: Pixels
    """A whole number of the terminal's cells."""
    backdrop: Sprite
    palette: tuple[Ramp, ...]
    """At most 256 shades, with the board's own color first. All tiles share it, so they match."""
    sprites: tuple[Placed, ...] = ()

    def plus(self, more: Iterable[Placed]) -> "Picture":
        return self._replace(sprites=(*self.sprites, *more))


class Tile(NamedTuple):
    """An opaque part of a picture that fills whole cells, from the one at `x`, `y`."""

    x: int
    y: int
    columns: int
    lines: int
    data: str
    """A sixel sequence, or for the kitty protocol a PNG in base64."""


class PictureAt(NamedTuple):
    """A picture with its top left corner in the cell at `x`, `y`."""

    x: int
    y: int
    picture: Picture

    def moved(self, across: int, down: int) -> "PictureAt":
        return PictureAt(self.x + across, self.y + down, self.picture)
