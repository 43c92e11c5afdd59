"""Turns a canvas into escape codes: whole lines for Textual, or only the cells that changed."""

import re
from functools import lru_cache
from itertools import groupby
from operator import itemgetter, ne

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style

from tui.drawing.ascii import to_ascii
from tui.drawing.canvas import BOLD, REVERSE, STRIKE, UNDERLINE, Canvas, Cell
from tui.drawing.color import Color, ansi, ansi_number, channels, nearest_of_256
from tui.drawing.terminal import Depth, Terminal

_OFF_AND_ON = {BOLD: ("22", "1"), UNDERLINE: ("24", "4"), REVERSE: ("27", "7"), STRIKE: ("29", "9")}
_CHAR, _INK = itemgetter(0), itemgetter(1, 2, 3)
_OWN_BLACK = ansi(0)
_RESET = "\x1b[0m"
_DIFFERING = re.compile(b"\x01+")
_MOST_TO_REORDER = 300
_Change = tuple[int, int, int, Cell]
"""A column, a line and a width, and the cells there as one, since they have the same colors."""


def segments(row: list[Cell], terminal: Terminal) -> list[Segment]:
    """One line, for Textual."""
    if not terminal.unicode:
        row = [(to_ascii(char), color, back, style) for char, color, back, style in row]
    return [
        Segment("".join(map(_CHAR, cells)), _style(*ink, terminal.depth))
        for ink, cells in groupby(row, _INK)
    ]


def changes(old: Canvas, new: Canvas, left: int, top: int, terminal: Terminal) -> str:
    """The escape codes that turn `old` into `new`, both drawn at `left`, `top`."""
    changed: list[_Change] = []
    for y, (before, after) in enumerate(zip(old.rows, new.rows, strict=True)):
        if before == after:
            continue
        for stretch in _DIFFERING.finditer(bytes(map(ne, before, after))):
            x, end = stretch.span()
            if x and not after[x][0] and terminal.unicode:  # A wide character is written whole.
                x -= 1
            for (color, back, style), cells in groupby(after[x:end], _INK):
                chars = list(map(_CHAR, cells))
                text = "".join(chars if terminal.unicode else map(to_ascii, chars))
                changed.append((left + x, top + y, len(chars), (text, color, back, style)))
                x += len(chars)
    in_order = _written(changed, terminal)
    if len(changed) > _MOST_TO_REORDER:
        return in_order
    # A color takes more bytes than a jump, so it can pay to write one color after another.
    by_color = sorted(changed, key=lambda change: (change[3][2] or 0, change[3][1] or 0))
    return min(in_order, _written(by_color, terminal), key=len)


def _written(changed: list[_Change], terminal: Terminal) -> str:
    pen, pen_at = _Pen(terminal), (-1, -1)
    for x, y, width, cell in changed:
        if (x, y) != pen_at:
            pen.move_to(x, y)
        pen.write(cell)
        pen_at = x + width, y
    return pen.finish()


class _Pen:
    """Remembers the colors that are set, to send only those that differ."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._sent: list[str] = []
        self._color: Color = None
        self._back: Color = None
        self._style = 0

    def move_to(self, x: int, y: int) -> None:
        self._sent.append(f"\x1b[{y + 1};{x + 1}H")

    def write(self, cell: Cell) -> None:
        char, color, back, style = cell
        style = _without_gray(color, style)
        codes = []
        if style != self._style:
            switched = (flag for flag in _OFF_AND_ON if flag & (style ^ self._style))
            codes = [_OFF_AND_ON[flag][bool(style & flag)] for flag in switched]
            self._style = style
        if color != self._color and (char.strip(" ") or style):
            codes.append(_code(color, True, self._terminal.depth))
            self._color = color
        if back != self._back:
            codes.append(_code(back, False, self._terminal.depth))
            self._back = back
        if codes:
            self._sent.append(f"\x1b[{';'.join(codes)}m")
        self._sent.append(char)

    def finish(self) -> str:
        return "".join(self._sent) + _RESET if self._sent else ""


def _without_gray(color: Color, style: int) -> int:
    """Many terminals show their own black as gray when it is bold."""
    return style & ~BOLD if color == _OWN_BLACK else style


def _rich_color(color: Color, depth: Depth) -> RichColor | None:
    """Already at the terminal's depth: Rich caches a style's codes for the whole process."""
    if color is None or depth is Depth.NONE:
        return None
    if (number := ansi_number(color)) is not None:
        return RichColor.from_ansi(number)
    if depth is Depth.TRUE:
        return RichColor.from_rgb(*channels(color))
    return RichColor.from_ansi(nearest_of_256(color))


@lru_cache(4096)
def _code(color: Color, foreground: bool, depth: Depth) -> str:
    return ";".join((_rich_color(color, depth) or RichColor.default()).get_ansi_codes(foreground))


@lru_cache(4096)
def _style(color: Color, back: Color, style: int, depth: Depth) -> Style:
    return Style(
        color=_rich_color(color, depth),
        bgcolor=_rich_color(back, depth),
        bold=bool(_without_gray(color, style) & BOLD) or None,
        underline=bool(style & UNDERLINE) or None,
        reverse=bool(style & REVERSE) or None,
        strike=bool(style & STRIKE) or None,
    )
