"""Small charts made of lines of text."""

from collections.abc import Sequence

from tui.drawing.canvas import SAME, Line, Span
from tui.drawing.color import Color
from tui.drawing.shapes import EIGHTHS
from tui.drawing.theme import Look

_HANGING = ((0.75, "█"), (0.3, "▀"), (0, "▔"))
"""Only these few blocks start at the top of a character."""


def columns(
    heights: Sequence[float],
    colors: Sequence[Color],
    rows: int,
    backs: Sequence[Color] = (),
) -> list[Line]:
    """One character wide for each height, from 0 to 1."""
    lines: list[Line] = []
    for row in reversed(range(rows)):
        line = []
        for index, (height, color) in enumerate(zip(heights, colors, strict=True)):
            back = backs[index] if backs else SAME
            eighths = min(max(round((height * rows - row) * 8), 0), 8)
            line.append(Span(EIGHTHS[eighths], color, back))
        lines.append(line)
    return lines


def swings(
    values: Sequence[float | None],
    colors: Sequence[Color],
    half: int,
    look: Look,
    backs: Sequence[Color],
) -> list[Line]:
    """Columns that rise or hang from a middle line, for values from -1 to 1. None is unknown."""
    least = 1 / (8 * half)
    rises = [0.0 if value is None or value < 0 else max(value, least) for value in values]
    lines = columns(rises, colors, half, backs)
    for row in range(half):
        line = []
        for value, color, back in zip(values, colors, backs, strict=True):
            depth = -(value or 0) * half - row
            glyph = next((glyph for over, glyph in _HANGING if depth > over), " ")
            waiting = value is None and not row
            line.append(Span("·", look.theme.muted, back) if waiting else Span(glyph, color, back))
        lines.append(line)
    return lines


def bar(share: float, width: int, color: Color, glyph: str = "█") -> Span:
    """Any share above zero gets at least one character."""
    return Span(glyph * (max(1, round(share * width)) if share > 0 else 0), color)
