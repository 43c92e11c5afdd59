"""What the games' pictures share: the slab of a board, its numbers, marks and the cursor."""

from collections.abc import Iterable, Iterator

import numpy as np
from PIL.Image import Image
from rich.cells import cell_len

from core.model.grid import Point
from tui.drawing.boards.window import Window
from tui.drawing.color import readable_on
from tui.drawing.picture import Layer, Placed, Ramp, Sprite, sprite
from tui.drawing.pictures.paint import BLACK, WHITE, Field, Sheet, bevel, inside, outline, union
from tui.drawing.shapes import CROSS, STAR
from tui.drawing.theme import ADVICE, CURSOR, LAST, Look

GOLD = 0xFFC933
SHADOW = 0x1A0C02
_ARROWS = {"→": 1, "↓": 1j, "←": -1, "↑": -1j}
_BARBS = (-0.3 + 0.3j, -0.3 - 0.3j)


def slab(sheet: Sheet, back: int, color: int, light: Field | float, unit: float) -> Field:
    """Fill the sheet with a thick board that lies on `back`. Returns the shape of its top."""
    gap, side, corner = round(unit * 0.12), round(unit * 0.2), unit * 0.24
    width, height = sheet.width - 2 * gap, sheet.height - 2 * gap - side
    x, y = (sheet.width % 2 - 1) / 2, (sheet.height % 2 - 1 - side) / 2
    top, foot = (
        sheet.box(width, height, corner, x, y),
        sheet.box(width, height, corner, x, y + side),
    )
    sheet.paint(back, 1, -0.4 * inside(foot, 2 * gap + 1))
    sheet.paint(color, inside(foot), -0.3 - 0.2 * np.clip(top / side, 0, 1))
    sheet.paint(color, inside(top), light + 0.4 * bevel(top, max(2, unit * 0.08)))
    return top


def engrave(sheet: Sheet, texts: Iterable[tuple[str, int, int]], size: float, color: int) -> None:
    """Write numbers and arrows, each centered on its x and y from the sheet's top left."""
    for text, x, y in texts:
        x, y = x - sheet.width // 2, y - sheet.height // 2
        if way := _ARROWS.get(text):
            tip = complex(x, y) + way * size * 0.15
            barbs = (sheet.stroke(tip, tip + way * size * turn, 0.8) for turn in _BARBS)
            sheet.paint(color, inside(union(*barbs)))
        else:
            sheet.write(text, size, color, x, y, weight=0.015)


def mark(text: str, pitch: int, color: int) -> Sprite:
    """A screen's mark, on a point that is `pitch` pixels wide."""
    return badge(text, pitch * 0.4, color) if text else hoop(pitch * 0.52, color)


def mark_ramps(look: Look, darkest: float, lightest: float, steps: int) -> Iterator[Ramp]:
    """The shades that a palette needs for marks."""
    return (Ramp(look.rgb(ink), darkest, lightest, steps) for ink in (CURSOR, LAST, ADVICE))


def edge_tags(window: Window, point: Point, color: int) -> Iterator[Placed]:
    """Pick out a point's row and column on the board's edge."""
    (x, y), (left, top), size = window.middle(point), window.number_lines, window.number_size
    yield Placed(Layer.TOP, left, y, tag(window.coordinates.row(point.row), size, color))
    yield Placed(Layer.TOP, x, top, tag(window.coordinates.column(point.col), size, color))


@sprite
def dot(radius: float, color: int, opacity: float) -> Image:
    sheet = Sheet(2 * radius + 3)
    sheet.paint(color, opacity * inside(sheet.disc(radius)))
    return sheet.image()


@sprite
def shadow(radius: float) -> Image:
    """Of something round that lies on the board."""
    sheet = Sheet(radius * 2.8)
    cast = sheet.disc(radius * 0.98, radius * 0.1, radius * 0.17)
    sheet.paint(SHADOW, 0.5 * inside(cast, radius * 0.42))
    return sheet.image()


@sprite
def glow(radius: float, color: int) -> Image:
    sheet = Sheet(radius * 3.2)
    sheet.paint(color, inside(sheet.disc(radius * 1.22), radius * 0.7), 0.35)
    return sheet.image()


@sprite
def ring(radius: float, color: int) -> Image:
    sheet, width = Sheet(2 * radius + 3), max(2, radius * 0.18)
    sheet.paint(color, outline(sheet.disc(radius - width / 2), width))
    return sheet.image()


@sprite
def hoop(radius: float, color: int) -> Image:
    """A ring with pale edges, which shows on a stone or a peg of any color."""
    sheet, width = Sheet(2 * radius + 3), max(4.2, radius * 0.27)
    line = sheet.disc(radius - width / 2)
    sheet.paint(WHITE, outline(line, width))
    sheet.paint(color, outline(line, width * 0.64))
    return sheet.image()


@sprite
def brackets(size: int, color: int) -> Image:
    """Four corners: the cursor."""
    sheet, width = Sheet(size | 1), max(2, round(size * 0.07))
    frame = sheet.box((size | 1) - width, (size | 1) - width, size * 0.11)
    corners = inside(size * 0.2 - np.minimum(np.abs(sheet.x), np.abs(sheet.y)))
    sheet.paint(color, outline(frame, width) * corners)
    return sheet.image()


@sprite
def label(text: str, size: float, color: int) -> Image:
    sheet = Sheet(size * (len(text) + 1), size * 1.6)
    _inscribe(sheet, text, size, color)
    return sheet.image()


@sprite
def badge(text: str, radius: float, color: int) -> Image:
    """Up to four characters on a disc, with a pale rim that sets it off from any ground."""
    sheet = Sheet(2 * radius + 3)
    sheet.paint(WHITE, inside(sheet.disc(radius)))
    sheet.paint(color, inside(sheet.disc(radius - max(1, radius * 0.1))))
    # A letter of two columns is as wide as it is tall, where a Latin one is half that.
    sizes = (1.25, 1.25, 1, 0.8, 0.66) if text.isascii() else (1.25, 1.25, 1.15, 0.8, 0.8)
    size = radius * sizes[min(cell_len(text), 4)]
    _inscribe(sheet, text, size, readable_on(color) or BLACK)
    return sheet.image()


@sprite
def tag(text: str, size: float, color: int) -> Image:
    """A number of the board's edge, picked out."""
    width, height = round(size * 1.65) | 1, round(size * 1.25) | 1
    sheet = Sheet(width, height)
    sheet.paint(color, inside(sheet.box(width, height, size * 0.35)))
    sheet.write(text, size, readable_on(color) or BLACK)
    return sheet.image()


def _inscribe(sheet: Sheet, text: str, size: float, color: int) -> None:
    """A font may lack them, so the two signs that boards use are drawn."""
    if text == STAR:
        sheet.paint(color, inside(sheet.star(size * 0.6)))
    elif text == CROSS:
        tips = (size * 0.3 * (1 + 1j), size * 0.3 * (1 - 1j))
        sheet.paint(color, inside(union(*(sheet.stroke(-t, t, size * 0.1) for t in tips))))
    else:
        sheet.write(text, size, color)
