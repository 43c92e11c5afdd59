"""Chooses a day on the calendar, and its code or one of its puzzles."""

import datetime
from calendar import monthrange

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content

from core.catalog import GAMES
from core.learning.days import DailyEntry, day_to_share, month_of
from core.learning.requests import DaysPuzzle
from core.model.game import Refusal
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look
from tui.screens.learn.calendar import paint_month
from tui.screens.learn.choosing import SeriesOpener
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.lists import Menu
from tui.widgets.painted import Painted
from tui.widgets.result_marks import grid_line
from tui.widgets.text import Paragraph, lines, styled

_DAYS_IN_WEEK = 7
_ONE_LINE = 50
"""The least width that has room for a result beside its title."""
_SIDE_BY_SIDE = 72
"""The least width that has room for the list beside the calendar."""


class PuzzlesScreen(Page):
    TITLE = "Daily"
    CSS_PATH = "choosing.tcss"
    HORIZONTAL_BREAKPOINTS = [
        (0, "-slim"),
        (_ONE_LINE, "-narrow"),
        (_SIDE_BY_SIDE, "-wide"),
        (104, "-vast"),
    ]
    VERTICAL_BREAKPOINTS = [(0, "-low"), (32, "-tall")]
    BINDINGS = [
        bind("left", "day(-1)", "day", help="The day before", shown="←→"),
        bind("right", "day(1)", help="The day after"),
        bind("above", "month(-1)", "month", help="The month before", shown="[ ]"),
        bind("below", "month(1)", help="The month after"),
        bind("copy", label="copy", help="Copy the day's results"),
    ]

    def __init__(self, game: str, date: datetime.date, at_once: DaysPuzzle | None = None) -> None:
        """It starts on the puzzle of `game`, or with none, on the first line."""
        super().__init__()
        self._opener = SeriesOpener(at_once)
        self.game, self._date = game, date
        self._dailies = [name for name, spec in GAMES.items() if spec.daily_game]
        self._games = [*self._dailies, *GAMES]
        """Line by line: the whole games, and then the puzzles."""
        self._line = len(self._dailies) + list(GAMES).index(game) if game else 0
        self._month: dict[int, list[DailyEntry]] = {}
        self._calendar = Painted(self._paint)

    def body(self) -> ComposeResult:
        with Vertical(id="dailies"):
            yield Paragraph(id="day")
            yield Container(self._calendar, Vertical(Menu(), Paragraph(id="grid")), id="month")
            yield self._opener

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        return paint_month(self._date, self._month, width, height, look)

    @on(events.ScreenResume)
    async def _read(self) -> None:
        self._month = await month_of(self.session.learner, self._date)
        streak = await self.session.learner.streak(datetime.date.today())
        self.detail(f"daily streak {streak}" if streak else "")
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if not self._month:
            return
        in_one_line = _ONE_LINE <= self.app.size.width < _SIDE_BY_SIDE
        rows = [_row(entry, in_one_line=in_one_line) for entry in self._month[self._date.day]]
        self.query_one(Menu).show(rows, self._line)
        self.query_one("#day", Paragraph).show(_heading(self._date))
        self._show_grid()
        self._calendar.redraw()
        self.refresh_bindings()

    def _show_grid(self) -> None:
        grid = self._month[self._date.day][self._line].grid if self._month else ()
        self.query_one("#grid", Paragraph).show(lines(*map(grid_line, grid)) or " ")

    @property
    def _to_share(self) -> str:
        entries = self._month.get(self._date.day, ())
        return day_to_share(self._date, entries, in_color=self.session.look.blocks)

    def key_labels(self) -> dict[str, str]:
        return {"play": "solve", "copy": "copy" if self._to_share else ""}

    def action_copy(self) -> None:
        if not self._to_share:
            raise Refusal("Finish one of this day's, and there is a result to copy.")
        self.session.share(self._to_share)
        self.copy(self._to_share)

    async def action_day(self, days: int) -> None:
        day = self._date.toordinal() + days
        if day > max(datetime.date.today(), self._date).toordinal():
            raise Refusal("Come back tomorrow for that one.")
        await self._turn_to(datetime.date.fromordinal(max(1, day)))

    async def action_month(self, months: int) -> None:
        year, month = divmod(self._date.year * 12 + self._date.month - 1 + months, 12)
        latest = max(datetime.date.today(), self._date)
        if (1, 1) <= (year, month + 1) <= (latest.year, latest.month):
            day = min(self._date.day, monthrange(year, month + 1)[1])
            await self._turn_to(min(datetime.date(year, month + 1, day), latest))

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        x, y = event.screen_offset - self._calendar.region.offset
        if isinstance(date := self._calendar.canvas.target_at(x, y), datetime.date):
            await self._turn_to(date)

    async def _turn_to(self, date: datetime.date) -> None:
        self._opener.cancel()
        if date.replace(day=1) != self._date.replace(day=1):
            self._month = await month_of(self.session.learner, date)
        self._date = date
        self.redraw()

    def on_option_list_option_highlighted(self, event: Menu.OptionHighlighted) -> None:
        self.game = self._games[event.option_index]
        if self._line != event.option_index:
            self._line = event.option_index
            self._opener.cancel()
            self._show_grid()

    async def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        game, session = self._games[event.option_index], self.session
        if event.option_index >= len(self._dailies):
            self._opener.open(DaysPuzzle(game, self._date))
            return
        with self.parlour.complaining():
            record, slot = await session.daily_game(game, self._date, session.preferences.name)
            await self.parlour.play(record, slot)


def _row(entry: DailyEntry, *, in_one_line: bool) -> Content:
    if in_one_line:
        return Content.assemble((f"{entry.title:18}", "bold"), entry.summary)
    return Content.assemble((f" {entry.title}", "bold"), f"\n   {entry.summary}")


def _heading(date: datetime.date) -> Content:
    day = Content.assemble(
        styled("‹  ", "$text-muted").stylize("@click=screen.day(-1)"),
        (f"{date:%A}, {date.day} {date:%B} {date.year}", "bold"),
        styled("  ›", "$text-muted").stylize("@click=screen.day(1)"),
    )
    stars = date.weekday() + 1
    rest = "·" * (_DAYS_IN_WEEK - stars) + "  harder through the week"
    return lines(day, Content.assemble(("★" * stars, "$primary"), (rest, "$text-muted")))
