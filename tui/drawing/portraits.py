"""The opponents' faces: pixels where the terminal has the colors for them, else line drawings."""

from typing import NamedTuple

from tui.drawing.canvas import Canvas
from tui.drawing.color import Color
from tui.drawing.shapes import pixel_art
from tui.drawing.theme import Look

WIDTH, HEIGHT = 10, 4

_SHARED = {"k": 0x1B1B22, "w": 0xFFF8EC, "p": 0xF59BB0, "o": 0xF08A24, "y": 0xFFD84A}


class _Face(NamedTuple):
    coat: int
    """The color of "#"."""
    trim: int
    """The color of "+"."""
    left_half: str
    """Eight rows of pixels, which are mirrored."""
    drawing: tuple[str, str, str, str]


_FACES = {
    "chick": _Face(
        0xF7CB35,
        0xE0A516,
        "....+ ..### .#### ##k## #p##o ####o .#### ..+++",
        ("    \\/", "  .-''-.", " ( o  o )", "  \\ \\/ /"),
    ),
    "rabbit": _Face(
        0xCDC3B8,
        0xA3978B,
        ".#p#. .#p#. .#p#. .#### ##k## ####p +##ww .++#w",
        ("  /\\  /\\", "  \\ \\/ /", " ( o  o )", "  ( >< )"),
    ),
    "frog": _Face(
        0x5DBB4F,
        0xBFE58A,
        ".###. #wkw# ##### ##### #k### ##kkk .#+++ ..+++",
        ("  _    _", " (o)--(o)", "( \\____/ )", " \\______/"),
    ),
    "cat": _Face(
        0x8F9BB0,
        0x667187,
        "#.... #p..+ ##+#+ #yk## ##### +##wp .#www ..##w",
        (" /\\____/\\", " | o  o |", "=(  ww  )=", "  `----'"),
    ),
    "bear": _Face(
        0x96613A,
        0xDDB68B,
        "##... #+### .#### ##k## ###++ ###+k .##++ ..###",
        (" ()____()", " / o  o \\", "|  (..)  |", " \\______/"),
    ),
    "fox": _Face(
        0xE8702A,
        0x7A3410,
        "+.... #+... ##### ##### #wk## www## .wwww ...wk",
        (" |\\____/|", " | \\  / |", " \\ o  o /", "  `-\\/-'"),
    ),
    "owl": _Face(
        0x8A7358,
        0xCDB48F,
        "#.... .#### #www# #wky# #wwwo ####o .#+#+ ..#+#",
        (" ^.____.^", " ((O)(O))", " (  \\/  )", "  \\vvvv/"),
    ),
    "dragon": _Face(
        0x7658C9,
        0xB7A3F0,
        "y.... yy..+ .###+ #yk## .#### ..#k# .##++ ..w++",
        (" \\\\ /\\ //", " /<>  <>\\", " \\  ..  /", "  VvvvvV"),
    ),
}


def portrait(animal: str, back: Color, look: Look) -> Canvas:
    face, canvas = _FACES[animal], Canvas(WIDTH, HEIGHT, back)
    if not look.sculpted:
        for y, line in enumerate(face.drawing):
            canvas.text(0, y, line, look.theme.text)
        return canvas
    rows = [half + half[::-1] for half in face.left_half.split()]
    pixel_art(canvas, 0, 0, rows, {**_SHARED, "#": face.coat, "+": face.trim})
    return canvas
