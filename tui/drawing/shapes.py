"""Shapes and materials that several pictures share."""

import math
import zlib

from tui.drawing.canvas import BOLD, REVERSE, SAME, Canvas, Span
from tui.drawing.color import Color, darker, lighter, readable_on
from tui.drawing.theme import Look

EIGHTHS = " ▁▂▃▄▅▆▇█"
"""Indexed by how many eighths of the cell are filled, from the bottom."""


def noise(*where: int) -> float:
    """From 0 to 1, and always the same for the same place."""
    return zlib.crc32(repr(where).encode()) * 2654435761 % 2**32 / 2**32


def wood(canvas: Canvas, color: Color, look: Look) -> None:
    """Fill the canvas with a plank, its grain running across."""
    canvas.fill(0, 0, canvas.width, canvas.height, color)
    if not look.textured:
        return
    for y, row in enumerate(canvas.rows):
        phase, bias = noise(y) * math.tau, noise(y, 1) * 2 - 1
        tones = [lighter(color, 0.03), lighter(color, 0.015), color]
        tones += [darker(color, 0.015), darker(color, 0.03)]
        cells = [(" ", None, tone, 0) for tone in tones]
        row[:] = [cells[round(2 + bias + math.sin(phase + x / 9))] for x in range(canvas.width)]


def cap(canvas: Canvas, x: int, y: int, eighths: int, color: Color, *, hanging: bool) -> None:
    """Part of a cell: standing on its floor, or hanging from its ceiling."""
    if hanging:
        canvas.put(x, y, EIGHTHS[8 - eighths], canvas.back_at(x, y), color)
    else:
        canvas.put(x, y, EIGHTHS[eighths], color)


def ball(canvas: Canvas, x: int, y: int, color: Color, *, sunken: bool = False) -> None:
    """A round peg or hole, five columns by three rows about `x`, `y`, lit from the top left."""
    top, bottom = lighter(color, 0.12), darker(color, 0.14)
    if sunken:
        top, bottom = darker(color, 0.08), color
    canvas.fill(x - 2, y, 5, 1, color)
    for offset, eighths in enumerate((2, 4, 5, 4, 2), -2):
        cap(canvas, x + offset, y - 1, eighths, top, hanging=False)
        cap(canvas, x + offset, y + 1, eighths, bottom, hanging=True)


def card(canvas: Canvas, x: int, y: int, width: int, height: int, edge: Color, fill: Color) -> None:
    """A box with rounded corners."""
    canvas.fill(x + 1, y + 1, width - 2, height - 2, fill)
    canvas.text(x, y, "╭" + "─" * (width - 2) + "╮", edge)
    canvas.text(x, y + height - 1, "╰" + "─" * (width - 2) + "╯", edge)
    for line in range(y + 1, y + height - 1):
        canvas.put(x, line, "│", edge)
        canvas.put(x + width - 1, line, "│", edge)


def highlighted(text: str, color: Color) -> Span:
    """Text on a patch of `color`, or in reverse where there is no color."""
    if color is None:
        return Span(text, None, SAME, BOLD | REVERSE)
    return Span(text, readable_on(color), color, BOLD)


def button(label: str, focused: bool, look: Look) -> Span:
    if focused:
        return highlighted(f" ▸ {label} ", look.theme.accent)
    return Span(f"  {label}  ", look.theme.text, look.theme.card)


def heading(text: str, width: int, look: Look) -> list[Span]:
    rule = "─" * (width - len(text) - 1)
    return [Span(f"{text} ", look.theme.muted), Span(rule, look.theme.faint)]


def tabs(canvas: Canvas, x: int, y: int, labels: list[str], chosen: str, look: Look) -> None:
    """A row of tabs. A click on one gives its label."""
    for label in labels:
        text = f" {label} "
        plain = Span(text, look.theme.muted, look.theme.card)
        canvas.target(x, y, len(text), 1, label)
        x = (
            canvas.line(x, y, [highlighted(text, look.theme.accent) if label == chosen else plain])
            + 1
        )
