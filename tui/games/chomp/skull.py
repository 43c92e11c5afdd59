"""The poison's skull, in text."""

from core.games.chomp.rules import POISON
from tui.drawing.boards.window import Window
from tui.drawing.canvas import BOLD, Canvas
from tui.drawing.shapes import pixel_art
from tui.drawing.theme import Look
from tui.games.chomp import colors

_INKS = {"#": colors.WHITE, " ": colors.BLACK, "o": colors.VENOM, "~": colors.PURPLE}
"""A character in the drawings is a square pixel: bone, a socket, an eye or spilled poison."""
_LARGE = """
....~~~~~~~~~....
..~~~#######~~~..
.~~~#########~~~.
~~~###########~~~
~~~#   ###   #~~~
~~~# o ### o #~~~
~~~#   ###   #~~~
~~~~#### ####~~~~
~~~~~##   ##~~~~~
.~~~~#######~~~~.
..~~~# # # #~~~..
....~~~~~~~~~....
"""
_SMALL = """
~~####~~
~######~
~# ## #~
~######~
~~####~~
~~#~~#~~
"""
_LETTERS = r"""
  .---.
 / x x \
 \  ^  /
  |"'"|
"""


def small(canvas: Canvas, window: Window, look: Look) -> None:
    """On the poison's own cell."""
    scale, (x, y), ink = window.scale, window.middle(POISON), look.color(colors.VENOM)
    left, top = window.corner(POISON)
    if not look.blocks or scale.down == 1:
        canvas.put(x, y, "*", ink, style=BOLD)
    elif scale.down >= 3:
        margin = (8 - scale.across) // 2
        pixels = [line[margin : 8 - margin].replace("~", ".") for line in _lines(_SMALL)]
        _stamp(canvas, left, 2 * top + scale.down - 3, pixels, 1, look)
    else:
        canvas.text(x, y, "××", ink, style=BOLD)
        canvas.text(x, y + 1, "~~", ink, style=BOLD)


def rise(canvas: Canvas, window: Window, arrival: float, look: Look) -> None:
    """The poison is eaten: the skull leaves its corner for the middle of the tray."""
    scale = window.scale
    width, height = len(window.cols) * scale.across, len(window.rows) * scale.down
    art = _lines(_LARGE if width >= 17 and height >= 6 else _SMALL)
    zoom = max(1, round(min(width // len(art[0]), 2 * height // len(art), 4) * 0.8 * arrival))
    size = len(art[0]) * zoom, len(art) * zoom // 2
    if not look.blocks:
        art = _lines(_LETTERS)
        size = max(map(len, art)), len(art)
    if size[0] > width or size[1] > height:
        return
    x = scale.left + round((width - size[0]) / 2 * arrival)
    y = scale.top + round((height - size[1]) / 2 * arrival)
    if look.blocks:
        _stamp(canvas, x, 2 * y, art, zoom, look)
    else:
        for line, text in enumerate(art, y):
            canvas.text(x, line, text.ljust(size[0]), style=BOLD)


def _lines(art: str) -> list[str]:
    return art.strip("\n").splitlines()


def _stamp(canvas: Canvas, left: int, top: int, art: list[str], zoom: int, look: Look) -> None:
    zoomed = ["".join(char * zoom for char in line) for line in art for _ in range(zoom)]
    pixel_art(canvas, left, top, zoomed, {char: look.color(_INKS[char]) for char in _INKS})
