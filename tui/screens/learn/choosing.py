"""A screen that leads to a series of puzzles, and waits while the first is set."""

from textual import work

from core.learning.requests import SeriesRequest
from core.learning.series import begin
from core.model.game import Refusal
from core.workers.pool import EngineFailure
from tui.screens.learn.puzzle import PuzzleScreen
from tui.screens.page import Page
from tui.widgets.text import Paragraph


class ChoosingScreen(Page):
    """Its body has a paragraph called `waiting`."""

    CSS_PATH = "choosing.tcss"

    def __init__(self, at_once: SeriesRequest | None) -> None:
        super().__init__()
        self._at_once = at_once

    def on_mount(self) -> None:
        if self._at_once:
            self.open_series(self._at_once)

    def stop_waiting(self) -> None:
        self.workers.cancel_group(self, "series")
        self.query_one("#waiting", Paragraph).show(" ")

    @work(exclusive=True, group="series")
    async def open_series(self, request: SeriesRequest) -> None:
        self.query_one("#waiting", Paragraph).show("Setting the puzzle…")
        try:
            series = await begin(self.session.learner, request)
        except (EngineFailure, Refusal) as failure:
            self.explain(failure)
        else:
            if self.is_active:
                await self.parlour.open(PuzzleScreen(series))
        self.query_one("#waiting", Paragraph).show(" ")
