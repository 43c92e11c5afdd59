"""Small charts made of lines of text."""

from collections.abc import Sequence

from tui.drawing.canvas import SAME, Line, Span
from tui.drawing.color import Color
from tui.drawing.shapes import EIGHTHS
from tui.drawing.theme import Look


def columns(
    heights: Sequence[float | None],
    colors: Sequence[Color],
    rows: int,
    look: Look,
    backs: Sequence[Color] = (),
) -> list[Line]:
    """One character wide for each height, from 0 to 1. None is not known yet."""
    lines: list[Line] = []
    for row in reversed(range(rows)):
        line = []
        for index, (height, color) in enumerate(zip(heights, colors, strict=True)):
            back = backs[index] if backs else SAME
            if height is None:
                line.append(Span("·" if row == rows // 2 else " ", look.theme.muted, back))
            else:
                eighths = min(max(round((height * rows - row) * 8), 0), 8)
                line.append(Span(EIGHTHS[eighths], color, back))
        lines.append(line)
    return lines


def bar(share: float, width: int, color: Color, glyph: str = "█") -> Span:
    """Anything above nothing gets at least one character."""
    return Span(glyph * max(share > 0, round(share * width)), color)
