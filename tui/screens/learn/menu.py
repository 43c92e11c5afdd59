"""Chooses a lesson, or what to practice."""

import textwrap
from collections.abc import Sequence

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from core.catalog import GAMES
from core.learning.collection import read_themes
from core.learning.familiar import familiar
from core.learning.lessons import Lesson
from core.learning.requests import DaysPuzzle, Lessons, PracticeRequest, SeriesRequest
from core.model.text import counted
from tui.screens.learn.choosing import SeriesOpener
from tui.screens.learn.dailies import PuzzlesScreen
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.lists import Menu
from tui.widgets.painted import Painted
from tui.widgets.tabs import GameTabs
from tui.widgets.text import Paragraph

_ONE_LINE = 60
"""The least width that has room for a theme's meaning beside its title."""


class ByGameScreen(Page):
    """A list for each game that has lessons."""

    CSS_PATH = "choosing.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    BINDINGS = [
        bind("left", "turn(-1)", "game", help="The game before", shown="←→"),
        bind("right", "turn(1)", help="The next game"),
    ]

    def __init__(
        self, game: str, at_once: SeriesRequest | None = None, *, skips_list: bool = False
    ) -> None:
        super().__init__()
        self._opener = SeriesOpener(at_once, skips_list=skips_list)
        self._requests: list[SeriesRequest] = []
        self._games = [name for name, spec in GAMES.items() if spec.material]
        game = game or self.session.preferences.last_game
        self.game = game if game in self._games else self._games[0]

    def body(self) -> ComposeResult:
        tabs = GameTabs(self._games, self.game)
        with Horizontal(id="by-game"):
            yield Painted(lambda *room: self.session.ui(self.game).picture(*room))
            yield Vertical(tabs, Paragraph(" ", id="about"), Menu(), self._opener)

    async def read(self) -> None:
        """Show the game's list, from the store."""
        raise NotImplementedError

    def show(self, about: str, rows: Sequence[tuple[SeriesRequest, Content]], chosen: int) -> None:
        self.query_one("#about", Paragraph).show(about)
        self._requests = [request for request, _ in rows]
        self.query_one(Menu).show([row for _, row in rows], chosen)

    @on(events.ScreenResume)
    async def _read_again(self) -> None:
        await self.read()

    def action_turn(self, step: int) -> None:
        self.query_one(GameTabs).turn(step)

    async def on_tabs_tab_activated(self) -> None:
        if self.game != (chosen := self.query_one(GameTabs).game):
            self.game = chosen
            self._opener.cancel()
            self.query_one(Painted).redraw()
            self.query_one(Menu).highlighted = None
            await self.read()

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        self._opener.open(self._requests[event.option_index])

    def key_labels(self) -> dict[str, str]:
        return {"play": "start"}


class LearnScreen(ByGameScreen):
    TITLE = "Learn"

    async def read(self) -> None:
        progress, rows = await self.session.learner.lessons(self.game), []
        for number, lesson in enumerate(progress.lessons, 1):
            # A color of its own would be unreadable on the line that is highlighted.
            state = "★ done" if progress.is_done(lesson) else ""
            if solved := progress.next_step(lesson):
                state = f"{solved} of {len(lesson.steps)}"
            title = (f"{lesson.title:26}", "bold")
            rows.append(
                (Lessons(self.game, lesson), Content.assemble(f"{number:2}  ", title, state))
            )
        done = sum(map(progress.is_done, progress.lessons))
        about = f"{self.session.ui(self.game).tagline}.\nEach lesson takes a minute or two."
        self.detail(f"{done} of {counted(len(rows), 'lesson')} done")
        self.show(about, rows, progress.lessons.index(progress.next_lesson or progress.lessons[0]))


class PracticeScreen(ByGameScreen):
    TITLE = "Practice"

    async def read(self) -> None:
        progress = await self.session.learner.practice(self.game)
        game, best = self.game, progress.best_streak
        met = (await familiar(self.session.learner, game, progress)).themes
        themes = read_themes(GAMES[game].teaching)
        record = f" (best: {best})" if best else ""
        choices = [
            (PracticeRequest(game), "  A set of ten", "from the themes that you have met"),
            (PracticeRequest(game, streak=True), "  A streak", f"up to your first miss{record}"),
            (
                PracticeRequest(game, everything=True),
                "  Every theme",
                "also those that are new to you",
            ),
        ]
        for name, theme in themes.items():
            title = f"{'●' if name in met else '○'} {theme.title}"
            choices.append((PracticeRequest(game, theme=name), title, theme.meaning))
        rows = [
            (
                drill,
                Content.assemble((f"{title:18}", "bold"), _placed(meaning, self.app.size.width)),
            )
            for drill, title, meaning in choices
        ]
        self.detail(f"your rating {progress.rating}")
        about = f"● Themes you have met: {len(met)} of {len(themes)}."
        if len(met) < len(themes):
            about += "\n○ Lessons open the others."
        self.show(about, rows, self.query_one(Menu).highlighted or 0)


def _placed(meaning: str, width: int) -> str:
    """Beside its title, or indented under it and clear of the scrollbar."""
    if width >= _ONE_LINE:
        return meaning
    return "".join(f"\n  {line}" for line in textwrap.wrap(meaning, width - 4))


def lesson_screen(game: str, lesson: Lesson) -> Page:
    """For a link on another screen, which Esc goes back to."""
    return LearnScreen(game, Lessons(game, lesson), skips_list=True)


def screen_for(request: SeriesRequest) -> Page:
    """It opens the puzzle at once, unless there is a lesson to choose."""
    match request:
        case DaysPuzzle(game, date):
            return PuzzlesScreen(game, date, request)
        case Lessons(game, first):
            return LearnScreen(game, request if first else None)
        case PracticeRequest(game):
            return PracticeScreen(game, request)
