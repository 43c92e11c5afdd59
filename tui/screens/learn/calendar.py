"""A month of dailies, with a mark for each under its day."""

import calendar
import datetime
from collections.abc import Mapping, Sequence

from core.learning.days import DailyEntry, DailyState
from tui.drawing.canvas import BOLD, UNDERLINE, Canvas, Line, Span
from tui.drawing.shapes import highlighted
from tui.drawing.theme import Look

_WEEKDAYS = "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"
_WEEKS = 6
_MEANINGS = {
    DailyState.SOLVED: "solved",
    DailyState.HELPED: "with help",
    DailyState.FAILED: "missed",
}


def paint_month(
    chosen: datetime.date,
    month: Mapping[int, Sequence[DailyEntry]],
    width: int,
    height: int,
    look: Look,
) -> Canvas:
    """A click on a day has its date as the target."""
    theme, today = look.theme, datetime.date.today()
    canvas = Canvas(width, height, theme.back)
    across, down = width // len(_WEEKDAYS), max(1, (height - 2) // _WEEKS)
    inner, left = across - 1, (width - across * len(_WEEKDAYS) + 1) // 2
    for column, name in enumerate(_WEEKDAYS):
        canvas.text(left + column * across, 0, name.center(inner), theme.muted)
    first = calendar.weekday(chosen.year, chosen.month, 1)
    for day, entries in month.items():
        week, column = divmod(first + day - 1, len(_WEEKDAYS))
        x, y, date = left + column * across, 1 + week * down, chosen.replace(day=day)
        label = f"{day:2}".center(inner) if down > 1 else f"{day:3}".ljust(inner - 1)
        number = Span(label, theme.text if date <= today else theme.muted)
        canvas.fill(x, y, inner, min(down, 2), theme.card)
        if date <= max(today, chosen):
            canvas.target(x, y, inner, down, date)
            if down > 1:
                marks = [_mark(entry.state, look) for entry in entries]
                canvas.line(x + (inner - len(marks)) // 2, y + 1, marks)
            else:  # There is room for one mark, which is the first daily's.
                canvas.line(x + inner - 1, y, [_mark(entries[0].state, look)])
        if date == chosen:
            number = highlighted(number.text, theme.accent)
        elif date == today:
            number = number._replace(color=theme.accent, style=BOLD | UNDERLINE)
        canvas.line(x, y, [number])
    if down > 1:
        canvas.centered(height - 1, _legend(look))
    return canvas


def _mark(state: DailyState, look: Look) -> Span:
    theme = look.theme
    return {
        DailyState.WAITING: Span("·", theme.muted),
        DailyState.SOLVED: Span("●", theme.good),
        DailyState.HELPED: Span("○", theme.accent),
        DailyState.FAILED: Span("×", theme.bad),
    }[state]


def _legend(look: Look) -> Line:
    return [
        span
        for state, meaning in _MEANINGS.items()
        for span in (_mark(state, look), Span(f" {meaning}  ", look.theme.muted))
    ]
