"""The home screen: a card for each game, and the way to everything else."""

import asyncio
import datetime
from functools import lru_cache, partial

from textual import events, on, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from core.catalog import GAMES
from core.model.players import Computer, Person, seated
from core.model.text import counted, listed
from core.progress.ladder import OPPONENTS
from core.progress.stats import level_played
from core.storage.store import StoredGame
from tui.drawing.canvas import Canvas
from tui.drawing.lettering import wordmark
from tui.drawing.theme import Look
from tui.screens.destinations import DESTINATIONS, ladder
from tui.screens.page import Page
from tui.screens.play.opponent import paint_centered
from tui.settings.preferences import Setup
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.links import ActionLink
from tui.widgets.painted import Painted, Painter
from tui.widgets.text import Paragraph, lines, styled
from tui.words import announce

_ROOMY = 76
"""In fewer columns, the cards have only a word or two on each line."""


class GameCard(Vertical):
    """Only its caption takes the focus, so choosing a card doesn't send its picture again."""

    def __init__(self, game: str, picture: Painter) -> None:
        super().__init__()
        self.game, self._picture = game, picture
        self.caption = ActionLink(game.title(), f"start({game!r})")
        self.ladder = ActionLink(" ", f"ladder({game!r})")
        self.ladder.add_class("ladder")
        self.ladder.can_focus = False

    def compose(self) -> ComposeResult:
        yield Painted(partial(_remembered, self._picture))
        yield self.caption
        yield self.ladder

    def on_click(self, event: events.Click) -> None:
        if not isinstance(event.widget, ActionLink):
            self.caption.on_click()


class HomeScreen(Page):
    CSS_PATH = "home.tcss"
    VERTICAL_BREAKPOINTS = [(0, "-low"), (24, "-usual"), (36, "-tall")]
    HORIZONTAL_BREAKPOINTS = [(0, "-slim"), (60, "-narrow"), (80, "-medium"), (110, "-wide")]
    BINDINGS = [
        bind("up", "row(-1)", "choose", shown=ARROWS),
        bind("down", "row(1)"),
        bind("left", "column(-1)"),
        bind("right", "column(1)"),
        bind("first", "jump(0)"),
        bind("last", "jump(-1)"),
        bind("top", "row(-2)"),
        bind("bottom", "row(2)"),
        bind("ladder", label="ladder"),
        bind("back", label=""),
    ]

    def __init__(self, unfinished: StoredGame | None) -> None:
        super().__init__()
        self._unfinished = unfinished
        self.game = self.session.usual_game
        self.compiling = self._streak = ""
        self._lessons: dict[str, str] = {}
        """For each game whose lessons are under way, how far."""
        self._cards = [GameCard(game, self.session.ui(game).picture) for game in GAMES]
        self._offer: ActionLink | None = None
        if unfinished:
            self._offer = ActionLink("Continue", "resume")
        elif not self.session.preferences.last_game and GAMES[self.game].material:
            self._offer = ActionLink("New here? Take a lesson", "visit('Learn')", id="welcome")
        self._rows = [
            *([[self._offer]] if self._offer else []),
            [card.caption for card in self._cards],
            self.links(),
        ]
        self._link = self._rows[-1][0]
        """The one in the last row that the arrow down leads to."""

    def links(self) -> list[ActionLink]:
        visits = (ActionLink(name, f"visit({name!r})") for name in DESTINATIONS)
        return [*visits, ActionLink("Options", "app.settings")]

    def body(self) -> ComposeResult:
        yield Painted(_paint_wordmark, id="wordmark")
        if self._offer:
            about = (
                [Paragraph(_about(self._unfinished), id="unfinished")] if self._unfinished else []
            )
            yield Horizontal(self._offer, *about, id="continue")
        yield Horizontal(*self._cards, id="cards")
        yield Painted(self._paint_opponent, id="opponent")
        yield Horizontal(*self._rows[-1], id="links")
        trouble = self.session.store.database.trouble
        if trouble:
            yield Paragraph(f"Not saving: {trouble}.", id="unsaved")
        yield Paragraph(" ", id="dailies")

    def on_mount(self) -> None:
        self.redraw()
        self.set_focus(self._chosen_in(self._rows[0 if self._unfinished else -2]))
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
        self.query_one("#dailies", Paragraph).show(await self._dailies_waiting())
        for game in (name for name, spec in GAMES.items() if spec.material):
            progress = await learner.lessons(game)
            under_way = progress.solved and progress.next_lesson
            self._lessons[game] = progress.summary if under_way else ""
            if progress.solved:
                for link in self.query("#welcome").results(ActionLink):
                    link.show("Go on with the lessons")
        self.redraw()

    async def _dailies_waiting(self) -> Content:
        learner, today = self.session.learner, datetime.date.today()
        dailies = [spec.daily_game() for spec in GAMES.values() if spec.daily_game]
        waiting = [
            each.noun for each in dailies if not await learner.note(each.result_topic(today))
        ]
        attempts = [await learner.attempt(game, today) for game in GAMES if GAMES[game].puzzles]
        if puzzles := sum(not attempt.over for attempt in attempts):
            waiting.append(counted(puzzles, "puzzle"))
        if not waiting:
            return styled("Today's dailies are done.", "$text-muted")
        verb = "are" if len(waiting) > 1 or puzzles > 1 else "is"
        return styled(f"Today's {listed(waiting)} {verb} waiting.", "@click=screen.visit('Daily')")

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
            self._describe(card)

    def on_resize(self) -> None:
        self.redraw()

    def _describe(self, card: GameCard) -> None:
        """Its caption tells what Enter would start. The line under it has the climb so far."""
        game, preferences = card.game, self.session.preferences
        setup, level = preferences.setup(game), preferences.next_level(game)
        title, company = styled(game.title(), "bold"), _company(setup, level)
        beaten = preferences.beaten.get(game, 0)
        steps = announce.steps_climbed(beaten)
        if self.app.size.width < _ROOMY:
            card.caption.show(lines(title, company.rpartition(": ")[2], setup.rules.describe()[0]))
            card.ladder.show(steps)
            return
        tagline = self._lessons.get(game) or self.session.ui(game).tagline
        if setup.person_sets_the_secret:
            tagline = f"Make a code for {OPPONENTS[setup.level].name}"
        card.caption.show(lines(title, tagline, f"{company} · {setup.rules.describe()[0]}"))
        card.ladder.show(f"Ladder {steps} {'won!' if beaten == level else OPPONENTS[level].name}")

    def _paint_opponent(self, width: int, height: int, look: Look) -> Canvas:
        return paint_centered(self.session.preferences.setup(self.game), width, height, look)

    # Choosing.

    @property
    def _row(self) -> int:
        return next((n for n, row in enumerate(self._rows) if self.focused in row), 0)

    def _chosen_in(self, row: list[ActionLink]) -> ActionLink:
        card = self._cards[list(GAMES).index(self.game)]
        return next((each for each in (card.caption, self._link) if each in row), row[0])

    def action_row(self, step: int) -> None:
        row = self._rows[min(max(self._row + step, 0), len(self._rows) - 1)]
        self.set_focus(self._chosen_in(row))

    def action_column(self, step: int) -> None:
        row = self._rows[self._row]
        if len(row) == 1:
            self.action_row(1)
        else:
            self.action_jump((row.index(self._chosen_in(row)) + step) % len(row))

    def action_jump(self, column: int) -> None:
        self.set_focus(self._rows[self._row][column])

    def on_descendant_focus(self) -> None:
        if isinstance(link := self.focused, ActionLink):
            if isinstance(link.parent, GameCard):
                self.game = link.parent.game
                self.query_one("#opponent", Painted).redraw()
            elif link in self._rows[-1]:
                self._link = link

    def key_labels(self) -> dict[str, str]:
        by_row = "continue" if self._unfinished else "learn", "play", "open"
        return {"play": by_row[self._row - len(self._rows)]}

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

    async def action_ladder(self, game: str = "") -> None:
        await self.parlour.open(ladder(self.session, game or self.game))

    async def action_visit(self, name: str) -> None:
        screen = DESTINATIONS[name](self.session, self.game)
        # History can delete the game that Continue offers, so home is made anew after it.
        await (self.parlour.go if name == "History" else self.parlour.open)(screen)


def _about(entry: StoredGame) -> str:
    game = entry.summary
    moves = counted(game.numbered_moves(GAMES), "move")
    if date := game.table.daily:
        return f"{game.game.title()} · the daily of {date}"
    if level := level_played(entry):
        return f"{game.game.title()} against {OPPONENTS[level].name} · {moves}"
    names = announce.names_of((seated(game.players[0]), seated(game.players[1])))
    return f"{game.game.title()} · {' v '.join(filter(None, names))} · {moves}"


def _company(setup: Setup, next_level: int) -> str:
    if setup.level:
        return f"{'next' if setup.level == next_level else 'again'}: level {setup.level}"
    match [player for player in setup.players if not isinstance(player, Person)]:
        case [Computer(level=level), *_]:
            return f"watch level {level}"
        case [program, *_]:
            return program.name
    return "2 people"


def _paint_wordmark(width: int, height: int, look: Look) -> Canvas:
    canvas, mark = Canvas(width, height, look.theme.back), wordmark(look, large=height >= 5)
    canvas.paste((width - mark.width) // 2, (height - mark.height) // 2, mark)
    return canvas


@lru_cache(12)
def _remembered(picture: Painter, width: int, height: int, look: Look) -> Canvas:
    return picture(width, height, look)
