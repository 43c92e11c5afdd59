"""Fits what Textual's widgets draw to one terminal's colors and characters."""

from functools import lru_cache

from rich.color import Color as RichColor
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

from core.model.text import printable
from tui.drawing.ascii import to_ascii
from tui.drawing.canvas import glyphs
from tui.drawing.color import nearest_of_256
from tui.drawing.terminal import Depth, Terminal


class TerminalFilter(LineFilter):
    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self._terminal = terminal

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        depth = self._terminal.depth
        return [
            Segment(self._text(text), style if depth is Depth.TRUE else _style(style, depth))
            for text, style, _ in segments
        ]

    def _text(self, text: str) -> str:
        """Whoever wrote it, it can't steer the terminal."""
        if text.isascii() and text.isprintable():
            return text
        return printable(text) if self._terminal.unicode else "".join(map(to_ascii, glyphs(text)))


filter_for = lru_cache(64)(TerminalFilter)
"""Textual keeps each line's filtered copies by filter, so a new one would only add a copy."""


def _style(style: Style | None, depth: Depth) -> Style | None:
    return style and style + _colors(style.color, style.bgcolor, depth)


@lru_cache(1024)
def _colors(color: RichColor | None, back: RichColor | None, depth: Depth) -> Style:
    return Style.from_color(color and _color(color, depth), back and _color(back, depth))


def _color(color: RichColor, depth: Depth) -> RichColor:
    if depth is Depth.NONE:
        return RichColor.default()
    if depth is Depth.INDEXED and color.triplet:
        return RichColor.from_ansi(nearest_of_256(int.from_bytes(bytes(color.triplet))))
    return color.downgrade(
        ColorSystem.STANDARD if depth is Depth.SIXTEEN else ColorSystem.EIGHT_BIT
    )
