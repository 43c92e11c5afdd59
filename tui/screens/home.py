"""The home screen: a card for each game, and the way to everything else."""

import asyncio
import datetime
from functools import lru_cache, partial

from textual import events, on, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from core.catalog import GAMES
from core.model.players import Computer, Person, seated
from core.model.text import counted
from core.progress.stats import level_played
from core.storage.store import StoredGame
from tui.drawing.canvas import Canvas
from tui.drawing.lettering import wordmark
from tui.drawing.theme import Look
from tui.screens.page import Page
from tui.screens.play.opponent import paint_centered
from tui.settings.preferences import Setup
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.links import ActionLink
from tui.widgets.painted import Painted, Painter
from tui.widgets.text import Paragraph, lines, styled
from tui.words import announce


class GameCard(Vertical):
    """Only its caption takes the focus, so choosing a card doesn't send its picture again."""

    def __init__(self, game: str, picture: Painter) -> None:
        super().__init__()
        self.game, self._picture = game, picture
        self.caption = ActionLink(game.title(), f"start({game!r})")

    def compose(self) -> ComposeResult:
        yield Painted(partial(_remembered, self._picture))
        yield self.caption

    def on_click(self, event: events.Click) -> None:
        if event.widget is not self.caption:
            self.caption.on_click()


class HomeScreen(Page):
    CSS_PATH = "home.tcss"
    VERTICAL_BREAKPOINTS = [(0, "-low"), (24, "-usual"), (36, "-tall")]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (80, "-medium"), (110, "-wide")]
    BINDINGS = [
        bind("up", "row(-1)", "choose", shown=ARROWS),
        bind("down", "row(1)"),
        bind("left", "column(-1)"),
        bind("right", "column(1)"),
        bind("first", "jump(0)"),
        bind("last", "jump(-1)"),
        bind("top", "row(-2)"),
        bind("bottom", "row(2)"),
        bind("back", label=""),
    ]

    def __init__(self, unfinished: StoredGame | None) -> None:
        super().__init__()
        self._unfinished = unfinished
        last = self.session.preferences.last_game
        self.game = last if last in GAMES else next(iter(GAMES))
        self.compiling = self._streak = ""
        self._lessons: dict[str, str] = {}
        """For each game whose lessons are under way, how far."""
        self._cards = [GameCard(game, self.session.ui(game).picture) for game in GAMES]
        self._rows = [[card.caption for card in self._cards], self.links()]
        self._chosen = [self._cards[list(GAMES).index(self.game)].caption, self._rows[1][0]]
        """The link in each row that up and down lead to."""
        if unfinished:
            self._rows.insert(0, [ActionLink("Continue", "resume")])
        elif not last and GAMES[self.game].material:
            self._rows.insert(0, [ActionLink("New here? Take a lesson", "learn", id="welcome")])
        if len(self._rows) > len(self._chosen):
            self._chosen.insert(0, self._rows[0][0])

    def links(self) -> list[ActionLink]:
        return [
            ActionLink("Learn", "learn"),
            ActionLink("Practice", "practice"),
            ActionLink("Daily", "puzzles"),
            ActionLink("Analyze", "analyze"),
            ActionLink("History", "history"),
            ActionLink("Stats", "stats"),
            ActionLink("Options", "app.settings"),
        ]

    def body(self) -> ComposeResult:
        yield Painted(_paint_wordmark, id="wordmark")
        if self._unfinished:
            about = Paragraph(_about(self._unfinished), id="unfinished")
            yield Horizontal(*self._rows[0], about, id="continue")
        elif len(self._rows) > 2:
            yield Horizontal(*self._rows[0], id="continue")
        yield Horizontal(*self._cards, id="cards")
        yield Painted(self._paint_opponent, id="opponent")
        yield Horizontal(*self._rows[-1], id="links")
        trouble = self.session.store.database.trouble
        yield Paragraph(f"Not saving: {trouble}." if trouble else "", id="unsaved")

    def on_mount(self) -> None:
        self.redraw()
        self.set_focus(self._chosen[0 if self._unfinished else -2])
        self._compile_engines()

    @on(events.ScreenResume)
    def _come_back(self) -> None:
        self._read_progress()

    @work(exclusive=True, group="progress")
    async def _read_progress(self) -> None:
        await self.drawn.wait()
        learner = self.session.learner
        days = await learner.streak(datetime.date.today())
        self._streak = f"daily streak {days}" if days else ""
        for game in (name for name, spec in GAMES.items() if spec.material):
            progress = await learner.lessons(game)
            under_way = progress.solved and progress.next_lesson
            self._lessons[game] = progress.summary if under_way else ""
            if progress.solved:
                for link in self.query("#welcome").results(ActionLink):
                    link.show("Go on with the lessons")
        self.redraw()

    @work()
    async def _compile_engines(self) -> None:
        await self.drawn.wait()
        engines = self.session.engines
        for game in GAMES:
            if not await engines.is_ready(game):
                self.compiling = f"compiling {game.title()}, just this once"
                self.redraw()
                await asyncio.wait([engines.compiled(game)])
        self.compiling = ""
        self.redraw()

    def redraw(self) -> None:
        self.detail(self.compiling, self._streak)
        self.query_one("#opponent", Painted).redraw()
        for card in self._cards:
            tagline = self._lessons.get(card.game) or self.session.ui(card.game).tagline
            setup = self.session.preferences.setup(card.game)
            card.caption.show(lines(styled(card.game.title(), "bold"), tagline, _last_used(setup)))

    def _paint_opponent(self, width: int, height: int, look: Look) -> Canvas:
        return paint_centered(self.session.preferences.setup(self.game), width, height, look)

    # Choosing.

    @property
    def _row(self) -> int:
        return next((n for n, row in enumerate(self._rows) if self.focused in row), 0)

    def action_row(self, step: int) -> None:
        self.set_focus(self._chosen[min(max(self._row + step, 0), len(self._rows) - 1)])

    def action_column(self, step: int) -> None:
        row = self._rows[self._row]
        if len(row) == 1:
            self.action_row(1)
        else:
            self.action_jump((row.index(self._chosen[self._row]) + step) % len(row))

    def action_jump(self, column: int) -> None:
        self.set_focus(self._rows[self._row][column])

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, ActionLink):
            self._chosen[self._row] = self.focused
            self.game = next(card.game for card in self._cards if card.caption in self._chosen)
            self.query_one("#opponent", Painted).redraw()

    def key_labels(self) -> dict[str, str]:
        return {
            "play": ("open", "play", "continue" if self._unfinished else "learn")[
                len(self._rows) - 1 - self._row
            ]
        }

    def other_keys(self) -> tuple[tuple[str, str], ...]:
        return ((f"1 to {len(GAMES)}", "Start that game at once"),)

    async def on_key(self, event: events.Key) -> None:
        for number, game in enumerate(GAMES, 1):
            if event.key == str(number):
                await self.run_action(f"start({game!r})")

    # Going.

    async def action_back(self) -> None:
        """There is nothing behind the home screen."""

    async def action_start(self, game: str) -> None:
        await self.parlour.start(self.session.preferences.setup(game))

    async def action_resume(self) -> None:
        assert self._unfinished
        await self.parlour.resume(self._unfinished)

    async def action_learn(self) -> None:
        from tui.screens.learn.menu import LearnScreen

        await self.parlour.open(LearnScreen(self.game))

    async def action_practice(self) -> None:
        from tui.screens.learn.menu import PracticeScreen

        await self.parlour.open(PracticeScreen(self.game))

    async def action_puzzles(self) -> None:
        from tui.screens.learn.dailies import PuzzlesScreen

        await self.parlour.open(PuzzlesScreen("", datetime.date.today()))

    async def action_analyze(self) -> None:
        from tui.screens.analysis.forms import NewAnalysisScreen

        await self.parlour.open(NewAnalysisScreen(self.session.preferences.setup(self.game).rules))

    async def action_history(self) -> None:
        from tui.screens.history.screen import HistoryScreen

        await self.parlour.go(HistoryScreen())

    async def action_stats(self) -> None:
        from tui.screens.history.stats import StatsScreen

        await self.parlour.open(StatsScreen(self.game))


def _about(entry: StoredGame) -> str:
    game = entry.summary
    moves = counted(len(game.moves), "move")
    if level := level_played(entry):
        return f"{game.game.title()} against level {level} · {moves}"
    names = announce.names_of((seated(game.players[0]), seated(game.players[1])))
    return f"{game.game.title()} · {' v '.join(filter(None, names))} · {moves}"


def _last_used(setup: Setup) -> str:
    if setup.level:
        return f"next: level {setup.level} · {setup.rules.describe()[0]}"
    match [player for player in setup.players if not isinstance(player, Person)]:
        case [Computer(level=level), *_]:
            company = f"level {level}"
        case [program, *_]:
            company = program.name
        case _:
            company = "2 people"
    return f"{setup.rules.describe()[0]} · {company}"


def _paint_wordmark(width: int, height: int, look: Look) -> Canvas:
    canvas, mark = Canvas(width, height, look.theme.back), wordmark(look, large=height >= 5)
    canvas.paste((width - mark.width) // 2, (height - mark.height) // 2, mark)
    return canvas


@lru_cache(12)
def _remembered(picture: Painter, width: int, height: int, look: Look) -> Canvas:
    return picture(width, height, look)
