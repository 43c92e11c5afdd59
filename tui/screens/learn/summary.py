"""How a set of puzzles or a streak went, and what to do next."""

from collections.abc import Callable

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from core.learning.requests import Lessons
from core.learning.series import Series, begin
from core.learning.summary import PracticeSummary
from core.model.game import Refusal
from core.workers.pool import EngineFailure
from tui.screens.page import Page
from tui.widgets.lists import Menu
from tui.widgets.occasion import Occasion
from tui.widgets.result_marks import result_marks
from tui.widgets.text import Paragraph, lines, styled


class SummaryScreen(Page):
    CSS_PATH = "choosing.tcss"

    def __init__(
        self, series: Series, summary: PracticeSummary, solver: Callable[[Series], Page]
    ) -> None:
        """`solver` makes the screen on which a series goes on."""
        super().__init__()
        self.game, self._series, self._summary, self._solver = series.game, series, summary, solver
        self._is_leaving = False
        self.name_it(*series.heading)

    def body(self) -> ComposeResult:
        summary = self._summary
        headline = styled(summary.headline, "bold $primary")
        themes = (
            Content.assemble(f"{title:16}", (f"{score!s:>8}", "bold"))
            for title, score in summary.by_theme.items()
        )
        with Vertical():
            if summary.occasion:
                yield Occasion(summary.occasion, animated=self.session.preferences.animations)
            yield Paragraph(lines(headline, result_marks(summary.results), summary.standing))
            yield Paragraph(lines(*themes), id="themes")
            yield Paragraph(styled(summary.advice, "$secondary"))
            choices = [self._series.follows.capitalize() or "Done"]
            if summary.lesson:
                choices.append(f"Lesson: {summary.lesson.title}")
            yield Menu(*map(Content, choices))

    def key_labels(self) -> dict[str, str]:
        return {"play": "start"} if self._series.follows else {}

    async def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        if not (event.option_index or self._series.follows):
            await self.parlour.back()
        elif not self._is_leaving:
            self._is_leaving = True
            self._go_on(to_the_lesson=bool(event.option_index))

    @work()
    async def _go_on(self, *, to_the_lesson: bool) -> None:
        series = self._series
        try:
            if to_the_lesson:
                series = await begin(series.learner, Lessons(self.game, self._summary.lesson))
            else:
                await series.advance()
        except (EngineFailure, Refusal) as failure:
            self.explain(failure)
        else:
            if self.is_active:
                self.app.call_next(self.app.switch_screen, self._solver(series))
                return
        self._is_leaving = False
