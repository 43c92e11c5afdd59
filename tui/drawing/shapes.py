"""Shapes made of characters, which the text boards share: discs, wood, corners and pixel art."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tui.drawing.canvas import BOLD, REVERSE, SAME, Canvas, Span
from tui.drawing.color import Color, darker, readable_on
from tui.drawing.theme import Look

STAR, CROSS = "★", "×"
EIGHTHS = " ▁▂▃▄▅▆▇█"
"""Indexed by how many eighths of the cell are filled, from the bottom."""
_UPSIDE_DOWN = {" ": " ", "▗": "▝", "▖": "▘"}


class Disc(NamedTuple):
    """The top line of a round shape, and those between it and its mirror image."""

    cap: str
    waist: tuple[str, ...] = ()


DISCS = {
    (3, 3): Disc("▁▂▁", ("███",)),
    (4, 2): Disc("▗▆▆▖"),
    (5, 2): Disc("▗▆▇▆▖"),
    (5, 3): Disc("▂▅▆▅▂", ("█████",)),
    (7, 3): Disc(" ▄▆▇▆▄ ", ("▐█████▌",)),
}
"""By the columns and lines that each takes. None touches a neighbor of its own size."""


def noise(*where: int) -> float:
    """From 0 to 1, and always the same for the same place."""
    return zlib.crc32(repr(where).encode()) * 2654435761 % 2**32 / 2**32


def wood(canvas: Canvas, color: Color, look: Look) -> None:
    """Fill the canvas with a plank, its grain running across."""
    for y in range(canvas.height):
        grain = darker(color, round(noise(y) * 3) * 0.012) if look.textured else color
        canvas.fill(0, y, canvas.width, 1, grain)


def cap(canvas: Canvas, x: int, y: int, eighths: int, color: Color, *, hanging: bool) -> None:
    """Part of a cell: standing on its floor, or hanging from its ceiling."""
    if hanging:
        canvas.put(x, y, EIGHTHS[8 - eighths], color, style=REVERSE)
    else:
        canvas.put(x, y, EIGHTHS[eighths], color)


def disc(canvas: Canvas, left: int, top: int, shape: Disc, color: Color) -> None:
    """A stone or a peg."""
    bottom = top + 1 + len(shape.waist)
    for x, char in enumerate(shape.cap, left):
        canvas.put(x, top, char, color)
        if char in EIGHTHS[1:]:
            cap(canvas, x, bottom, EIGHTHS.index(char), color, hanging=True)
        else:
            canvas.put(x, bottom, _UPSIDE_DOWN[char], color)
    for y, line in enumerate(shape.waist, top + 1):
        for x, char in enumerate(line, left):
            # A font's full block may leave a seam, and a background never does.
            canvas.put(x, y, " " if char == "█" else char, color, color if char == "█" else SAME)


def corners(canvas: Canvas, x: int, y: int, width: int, height: int, ink: Span) -> None:
    """The four corners of a rectangle, in the colors and style of `ink`."""
    for line, pair in ((y, "┏┓"), (y + height - 1, "┗┛")):
        canvas.put(x, line, pair[0], *ink[1:])
        canvas.put(x + width - 1, line, pair[1], *ink[1:])


def pixel_art(
    canvas: Canvas, left: int, top: int, art: Sequence[str], inks: Mapping[str, Color]
) -> None:
    """Two pixels to a character, so `top` counts half lines. A pixel with no ink is left clear."""
    pixels = {
        (x, y): inks[char]
        for y, line in enumerate(art, top)
        for x, char in enumerate(line, left)
        if char in inks
    }
    for x, y in {(x, half // 2) for x, half in pixels}:
        upper, lower = pixels.get((x, 2 * y)), pixels.get((x, 2 * y + 1))
        # Some fonts leave a seam beside a half block, so a clear half is always the background.
        if upper is None:
            canvas.put(x, y, "▄", lower)
        else:
            canvas.put(
                x, y, " " if upper == lower else "▀", upper, SAME if lower is None else lower
            )


def highlighted(text: str, color: Color) -> Span:
    """Text on a patch of `color`, or in reverse where there is no color."""
    if color is None:
        return Span(text, None, SAME, BOLD | REVERSE)
    return Span(text, readable_on(color), color, BOLD)


def heading(text: str, width: int, look: Look) -> list[Span]:
    rule = "─" * (width - len(text) - 1)
    return [Span(f"{text} ", look.theme.muted), Span(rule, look.theme.faint)]
