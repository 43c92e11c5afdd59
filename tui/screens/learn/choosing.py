"""The line, under a list of things to solve, that opens the chosen series of puzzles."""

from typing import cast

from textual import work

from core.learning.requests import SeriesRequest
from core.learning.series import begin
from core.model.game import Refusal
from core.workers.pool import EngineFailure
from tui.screens.learn.puzzle import PuzzleScreen
from tui.screens.page import Page
from tui.widgets.text import Paragraph


class SeriesOpener(Paragraph):
    """It is blank, except while the first puzzle is being set."""

    def __init__(self, at_once: SeriesRequest | None, *, skips_list: bool = False) -> None:
        """If it `skips_list`, the puzzle takes the list's place, so Esc goes to what was before."""
        super().__init__(" ")
        self._at_once, self._skips_list = at_once, skips_list

    def on_mount(self) -> None:
        if self._at_once:
            self.open(self._at_once)
        else:
            cast(Page, self.screen).session.engines.prepare_puzzles()

    def cancel(self) -> None:
        self.workers.cancel_node(self)
        self.show(" ")

    @work(exclusive=True)
    async def open(self, request: SeriesRequest) -> None:
        page = cast(Page, self.screen)
        self.show("Setting the puzzle…")
        try:
            series = await begin(page.session.learner, request)
        except (EngineFailure, Refusal) as failure:
            page.explain(failure)
        else:
            if page.is_active and self._skips_list:
                self.app.call_next(self.app.switch_screen, PuzzleScreen(series))
            elif page.is_active:
                await page.parlour.open(PuzzleScreen(series))
        self.show(" ")
