"""Chooses a day's puzzle, and waits while it is set."""

import datetime

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from core.catalog import GAMES
from core.learning.attempt import Attempt, topic_of
from core.model.game import Refusal
from core.workers.pool import EngineFailure
from tui.screens.page import Page
from tui.screens.puzzle import PuzzleScreen
from tui.widgets.bindings import bind
from tui.widgets.lists import Menu
from tui.widgets.text import Paragraph, lines, styled

_DAYS_IN_WEEK = 7


class PuzzlesScreen(Page):
    CSS_PATH = "puzzles.tcss"
    TITLE = "Daily puzzle"
    BINDINGS = [
        bind("left", "day(-1)", "day", help="The day before", shown="←→"),
        bind("right", "day(1)", help="The day after"),
    ]

    def __init__(self, game: str, date: datetime.date, *, at_once: bool = False) -> None:
        super().__init__()
        self.game, self._date, self._at_once = game, date, at_once
        self._attempts: dict[str, Attempt] = {}

    def body(self) -> ComposeResult:
        yield Vertical(Paragraph(id="day"), Menu(), Paragraph(" ", id="waiting"))

    async def on_mount(self) -> None:
        with self.parlour.complaining():
            await self._read()
            if self._at_once:
                self._fetch()

    async def _read(self) -> None:
        store = self.session.store
        for game in GAMES:
            kept = await store.soon(store.note, self.session.owner, topic_of(game, self._date))
            self._attempts[game] = Attempt(**kept)
        self.redraw()

    def redraw(self) -> None:
        date, stars = self._date, self._date.weekday() + 1
        day = Content.assemble(
            styled("‹  ", "$text-muted").stylize("@click=screen.day(-1)"),
            (f"{date:%A}, {date.day} {date:%B} {date.year}", "bold"),
            styled("  ›", "$text-muted").stylize("@click=screen.day(1)"),
        )
        rest = "·" * (_DAYS_IN_WEEK - stars) + "  harder through the week"
        difficulty = Content.assemble(("★" * stars, "$primary"), (rest, "$text-muted"))
        self.query_one("#day", Paragraph).show(lines(day, difficulty))
        rows = [
            Content.assemble("\n", (f"  {game.title():13}", "bold"), attempt.summary, "\n")
            for game, attempt in self._attempts.items()
        ]
        self.query_one(Menu).show(rows, list(GAMES).index(self.game) if rows else None)

    def key_labels(self) -> dict[str, str]:
        return {"play": "solve"}

    async def action_day(self, days: int) -> None:
        self._stop_waiting()
        day = self._date.toordinal() + days
        if day > max(datetime.date.today(), self._date).toordinal():
            raise Refusal("Come back tomorrow for that one.")
        self._date = datetime.date.fromordinal(max(1, day))
        await self._read()

    def on_option_list_option_highlighted(self, event: Menu.OptionHighlighted) -> None:
        if self.game != (chosen := list(GAMES)[event.option_index]):
            self.game = chosen
            self._stop_waiting()

    def on_option_list_option_selected(self) -> None:
        self._fetch()

    def _stop_waiting(self) -> None:
        self.workers.cancel_node(self)
        self.query_one("#waiting", Paragraph).show(" ")

    @work(exclusive=True)
    async def _fetch(self) -> None:
        self.query_one("#waiting", Paragraph).show("Setting the puzzle…")
        try:
            puzzle = await self.session.engines.puzzle(self.game, self._date)
        except (EngineFailure, Refusal) as failure:
            self.explain(failure)
        else:
            if self.is_active:
                await self.parlour.open(PuzzleScreen(puzzle, self._date, self._attempts[self.game]))
        self.query_one("#waiting", Paragraph).show(" ")
