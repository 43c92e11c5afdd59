"""The title bar and the key bar."""

from functools import lru_cache
from typing import NamedTuple

from tui.drawing.canvas import BOLD, Canvas, Span, width_of
from tui.drawing.prose import clipped
from tui.drawing.theme import Look
from tui.keys import Key


class KeyHint(NamedTuple):
    key: str
    label: str
    click: Key | None = None
    """What a click on it stands for."""


@lru_cache(64)
def title_bar(width: int, crumbs: tuple[str, ...], details: tuple[str, ...], look: Look) -> Canvas:
    theme = look.theme
    canvas = Canvas(width, 1, theme.bar)
    x = canvas.text(1, 0, "Parlour", theme.accent, style=BOLD)
    for crumb in crumbs:
        x = canvas.line(x, 0, [Span(" › ", theme.muted), Span(crumb, theme.text, style=BOLD)])
    right = [Span(clipped(" · ".join(details), width - x - 3), theme.muted)]
    canvas.line(width - width_of(right) - 1, 0, right)
    return canvas


@lru_cache(64)
def key_bar(width: int, hints: tuple[KeyHint, ...], look: Look) -> Canvas:
    """The last two hints always show; those before them give way, latest first."""
    theme, shown = look.theme, list(hints)
    while len(shown) > 2 and sum(len(hint.key) + len(hint.label) + 3 for hint in shown) > width:
        del shown[-3]
    canvas, x = Canvas(width, 1, theme.bar), 1
    for key, label, click in shown:
        end = canvas.line(
            x, 0, [Span(key, theme.accent, style=BOLD), Span(f" {label}", theme.muted)]
        )
        if click:
            canvas.target(x, 0, end - x, 1, click)
        x = end + 2
    return canvas
