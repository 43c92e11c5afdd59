"""Results, ratings, puzzles and lessons, one game at a time."""

from itertools import zip_longest

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Tabs

from core.catalog import GAMES
from core.learning.collection import read_themes
from core.learning.lessons import LessonProgress
from core.learning.practice import PracticeProgress
from core.progress.ladder import OPPONENTS
from core.progress.stats import Stats
from tui.drawing.canvas import Canvas, Line, Span, width_of
from tui.drawing.theme import Look
from tui.screens.history import stats_charts as charts
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.lists import ScrollingText
from tui.widgets.painted import PaintedLines
from tui.widgets.tabs import GameTabs
from tui.widgets.text import Paragraph, lines, styled

_TWO_COLUMNS = 72
_GUTTER = 3
_LINES, _TALL_LINES = 16, 23


class _Charts(PaintedLines):
    """On the screen's own background, and not a panel's."""

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        return Canvas.of(self._lines(width, look), width, height, look.theme.back)


class StatsScreen(Page):
    CSS_PATH = "stats.tcss"
    TITLE = "Stats"
    VERTICAL_BREAKPOINTS = [(0, "-low"), (26, "-tall")]
    BINDINGS = [
        bind("left", "game(-1)", "game", help="Show another game", shown="←→"),
        bind("right", "game(1)", help="Show another game"),
        bind("play", label="play", help="Play the next opponent on the ladder"),
    ]

    def __init__(self, game: str) -> None:
        super().__init__()
        self.game = game
        self._stats, self._practice = Stats(), PracticeProgress()
        self._course: LessonProgress | None = None

    def body(self) -> ComposeResult:
        with Vertical():
            yield GameTabs(list(GAMES), self.game)
            yield Horizontal(*(Paragraph() for _ in _tiles(self._stats)), id="tiles")
            yield ScrollingText(_Charts(self._charts))
            yield Paragraph(id="advice")

    @on(Tabs.TabActivated)
    async def _read(self) -> None:
        game = self.query_one(GameTabs).game
        with self.parlour.complaining():
            await self.session.climb()
            stats, learner = await self.session.stats(game), self.session.learner
            practice = await learner.practice(game)
            course = await learner.lessons(game) if GAMES[game].material else None
            self.game, self._stats, self._practice, self._course = game, stats, practice, course
            self.redraw()

    def redraw(self) -> None:
        tiles = self.query("#tiles Paragraph").results(Paragraph)
        for tile, (label, value) in zip(tiles, _tiles(self._stats).items(), strict=True):
            tile.show(lines(styled(value, "bold $primary"), label))
        self.query_one(_Charts).redraw()
        self.query_one("#advice", Paragraph).show(self._advice())
        self.refresh_bindings()

    def _advice(self) -> str:
        level = self.session.preferences.next_level(self.game)
        return f"Next on the ladder: {OPPONENTS[level]}, level {level}."

    @property
    def _breaks_codes(self) -> bool:
        return bool(GAMES[self.game].rules().start(0).in_setup)

    def key_labels(self) -> dict[str, str]:
        return {"play": f"play level {self.session.preferences.next_level(self.game)}"}

    def action_game(self, step: int) -> None:
        self.query_one(GameTabs).turn(step)

    async def action_play(self) -> None:
        await self.parlour.start(self.session.preferences.next_on_ladder(self.game))

    def _charts(self, width: int, look: Look) -> list[Line]:
        """Games on the left and learning on the right, or one under the other."""
        if self.app.size.width < _TWO_COLUMNS:
            return [*self._of_games(width, look), [], *self._of_learning(width, look)]
        half = (width - _GUTTER) // 2
        sides = self._of_games(half, look), self._of_learning(half, look)
        # Every game takes the same height, so turning the tabs needs no new layout.
        blanks = [Line()] * (_TALL_LINES if self._is_tall else _LINES)
        return [
            [*left, Span(" " * (half + _GUTTER - width_of(left))), *right]
            for left, right, _ in zip_longest(*sides, blanks, fillvalue=Line())
        ]

    @property
    def _is_tall(self) -> bool:
        return self.app.size.height >= 32

    def _of_games(self, width: int, look: Look) -> list[Line]:
        is_tall = self._is_tall
        if self._breaks_codes:
            results = charts.guesses_chart(self._stats, width, 12 if is_tall else 8, look)
        else:
            results = charts.levels_chart(self._stats, width, look)
        return [*results, [], *charts.rating_chart(self._stats, width, 8 if is_tall else 4, look)]

    def _of_learning(self, width: int, look: Look) -> list[Line]:
        if self._course is None:
            return []
        themes = read_themes(GAMES[self.game].teaching)
        return [
            *charts.puzzles_chart(self._practice, width, look),
            [],
            *charts.themes_chart(self._practice, themes, width, look),
            [],
            *charts.lessons_chart(self._course, width, look),
        ]


def _tiles(stats: Stats) -> dict[str, str]:
    decided = stats.results.total
    return {
        "played": f"{stats.played:,}",
        "won": f"{stats.results.wins / decided:.0%}" if decided else "-",
        "streak": str(stats.streak),
        "best": str(stats.best_streak),
        "rating": str(stats.rating) if stats.ratings else "-",
    }
