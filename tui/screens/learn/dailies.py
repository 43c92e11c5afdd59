"""Chooses a day's code or puzzle."""

import datetime

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from core.catalog import GAMES
from core.learning.requests import DaysPuzzle
from core.model.game import Refusal
from tui.screens.learn.choosing import SeriesOpener
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.lists import Menu
from tui.widgets.text import Paragraph, lines, styled

_DAYS_IN_WEEK = 7


class PuzzlesScreen(Page):
    TITLE = "Daily"
    CSS_PATH = "choosing.tcss"
    BINDINGS = [
        bind("left", "day(-1)", "day", help="The day before", shown="←→"),
        bind("right", "day(1)", help="The day after"),
    ]

    def __init__(self, game: str, date: datetime.date, at_once: DaysPuzzle | None = None) -> None:
        """It starts on the puzzle of `game`, or with none, on the first line."""
        super().__init__()
        self._opener = SeriesOpener(at_once)
        self.game, self._date = game, date
        self._dailies = {name: spec.daily_game() for name, spec in GAMES.items() if spec.daily_game}
        self._games = [*self._dailies, *GAMES]
        """Line by line: the whole games, and then the puzzles."""
        self._line = len(self._dailies) + list(GAMES).index(game) if game else 0

    def body(self) -> ComposeResult:
        yield Vertical(Paragraph(id="day"), Menu(), self._opener)

    @on(events.ScreenResume)
    async def _read(self) -> None:
        learner, date, results = self.session.learner, self._date, {}
        for daily in self._dailies.values():
            result = await learner.note(daily.result_topic(date))
            results[daily.title] = result.summary if result else "not broken yet"
        for game in GAMES:
            results[f"{game.title()} puzzle"] = (await learner.attempt(game, date)).summary
        rows = [
            Content.assemble("\n", (f"  {name:20}", "bold"), result, "\n")
            for name, result in results.items()
        ]
        self.query_one(Menu).show(rows, self._line)
        self.query_one("#day", Paragraph).show(_heading(date))
        streak = await learner.streak(datetime.date.today())
        self.detail(f"daily streak {streak}" if streak else "")

    def key_labels(self) -> dict[str, str]:
        return {"play": "solve"}

    async def action_day(self, days: int) -> None:
        self._opener.cancel()
        day = self._date.toordinal() + days
        if day > max(datetime.date.today(), self._date).toordinal():
            raise Refusal("Come back tomorrow for that one.")
        self._date = datetime.date.fromordinal(max(1, day))
        await self._read()

    def on_option_list_option_highlighted(self, event: Menu.OptionHighlighted) -> None:
        self.game = self._games[event.option_index]
        if self._line != event.option_index:
            self._line = event.option_index
            self._opener.cancel()

    async def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        game, session = self._games[event.option_index], self.session
        if event.option_index >= len(self._dailies):
            self._opener.open(DaysPuzzle(game, self._date))
            return
        with self.parlour.complaining():
            record, slot = await session.daily_game(game, self._date, session.preferences.name)
            await self.parlour.play(record, slot)


def _heading(date: datetime.date) -> Content:
    day = Content.assemble(
        styled("‹  ", "$text-muted").stylize("@click=screen.day(-1)"),
        (f"{date:%A}, {date.day} {date:%B} {date.year}", "bold"),
        styled("  ›", "$text-muted").stylize("@click=screen.day(1)"),
    )
    stars = date.weekday() + 1
    rest = "·" * (_DAYS_IN_WEEK - stars) + "  puzzles get harder through the week"
    return lines(day, Content.assemble(("★" * stars, "$primary"), (rest, "$text-muted")))
