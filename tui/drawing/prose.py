"""Clips and wraps text for a canvas, counting wide characters as two columns."""

from functools import lru_cache

from tui.drawing.canvas import Line, Span, glyphs
from tui.drawing.color import Color


def clipped(text: str, width: int) -> str:
    cut = glyphs(text)
    if len(cut) <= width:
        return text
    return "".join(_first(cut, width - 1)) + "…" if width > 0 else ""


@lru_cache(256)
def wrapped(text: str, width: int) -> tuple[str, ...]:
    """Broken at spaces, and inside a word only when it is too long for a line."""
    lines: list[str] = []
    rest, width = glyphs(text), max(2, width)
    while len(rest) > width:
        spaces = [index for index in range(1, width + 1) if rest[index] == " "]
        head = rest[: spaces[-1]] if spaces else _first(rest, width)
        lines.append("".join(head))
        rest = rest[len(head) + bool(spaces) :]
    return (*lines, "".join(rest))


def paragraph(text: str, width: int, color: Color, style: int = 0) -> list[Line]:
    return [[Span(line, color, style=style)] for line in wrapped(text, width)] if text else []


def _first(cut: list[str], count: int) -> list[str]:
    """At most `count` columns, without half of a double-width character."""
    return cut[: count if cut[count] else count - 1]
