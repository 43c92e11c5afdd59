"""Who is beaten and who is next, and every other way to start this game."""

import asyncio
from dataclasses import replace

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content

from core.catalog import GAMES
from core.learning.lessons import Lesson
from core.model.players import LEVELS, Person
from core.model.text import counted
from core.progress.ladder import OPPONENTS
from core.progress.stats import Results, Stats
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look
from tui.screens.ladder.staircase import Staircase
from tui.screens.page import Page
from tui.settings.preferences import FRIEND, Setup
from tui.widgets.bindings import bind
from tui.widgets.links import ActionLink
from tui.widgets.painted import Painted
from tui.widgets.text import Paragraph, lines, styled
from tui.words import announce
from tui.words.voices import Voice, voices


class LadderScreen(Page):
    CSS_PATH = "screen.tcss"
    AUTO_FOCUS = "ActionLink"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (60, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-low"), (32, "-tall")]
    BINDINGS = [
        bind("left", "step(-1)", "opponent", help="The opponent before", shown="←→"),
        bind("right", "step(1)", help="The next opponent"),
        bind("first", f"choose({LEVELS[0]})", help="The first opponent"),
        bind("last", f"choose({LEVELS[-1]})", help="The last opponent"),
        bind("up", "app.focus_previous"),
        bind("down", "app.focus_next"),
        bind("retry", "friend", help="Play a friend at this keyboard"),
        bind("numbers", "twist", help="Play the other way: make the code, add treats or go second"),
        bind("aids", "lesson", help="Take the lesson that helps against this opponent"),
    ]

    def __init__(self, game: str) -> None:
        super().__init__()
        self.game, self._ladder = game, GAMES[game].ladder
        self.name_it(game.title(), "Ladder")
        self._level = self.session.preferences.next_level(game)
        self._stats = Stats()
        self._voices: dict[int, Voice] = {}
        self._lessons: dict[str, Lesson] = {}
        self._steps = Painted(self._paint, id="steps")
        actions = {"play": "challenge", "retry": "friend", "numbers": "twist", "aids": "lesson"}
        self._links = {
            key: ActionLink(" ", action)
            for key, action in (actions | {"settings": "app.settings"}).items()
        }
        """By the name of the key that does the same."""

    def body(self) -> ComposeResult:
        yield self._steps
        with Container(id="below"):
            yield Paragraph(" ", id="about")
            yield Vertical(*self._links.values(), id="ways")

    async def on_mount(self) -> None:
        self._voices = await asyncio.to_thread(voices)
        if GAMES[self.game].material:
            course = await self.session.learner.lessons(self.game)
            self._lessons = {lesson.name: lesson for lesson in course.lessons}
        with self.parlour.complaining():
            await self.session.climb()
            self._stats = await self.session.stats(self.game)
        self.action_choose(self.session.preferences.next_level(self.game))

    # What is shown.

    @property
    def _beaten(self) -> int:
        return self.session.preferences.beaten.get(self.game, 0)

    @property
    def _results(self) -> Results:
        return self._stats.against(self._level)

    @property
    def _lesson(self) -> Lesson | None:
        return self._lessons.get(self._ladder.lessons.get(self._level, ""))

    @property
    def _progress(self) -> str:
        if self._beaten == LEVELS[-1]:
            return f"Champion of {self.game.title()}"
        return f"{self._beaten} of {len(LEVELS)} beaten"

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        greetings = self._voices[self._level].greeting if self._voices else [""]
        greeting = greetings[self._results.total % len(greetings)]
        staircase = Staircase(self._beaten, self._level, self._progress, greeting)
        return staircase.paint(width, height, look)

    def redraw(self) -> None:
        self.detail(self._progress)
        self._steps.redraw()
        self.query_one("#about", Paragraph).show(self._about())
        for key, label in self._labels().items():
            shown = styled(f"{self.session.keymap.shown(key):6}", "bold")
            self._links[key].show(Content.assemble(shown, label) if label else "")

    def on_resize(self) -> None:
        self.redraw()

    def _about(self) -> Content:
        setup, results = self.setup, self._results
        rules = ", ".join(setup.rules.describe()[:2])
        record = "You haven't played yet."
        if results.wins and self._level not in self._stats.defeated:
            record = f"{counted(results.total, 'game')}, but no win that counts yet."
        elif results.total:
            record = f"{counted(results.total, 'game')}: {results.wins} won, {results.losses} lost."
        has_room = self.has_class("-wide") and self._voices
        return lines(
            Content.assemble((str(OPPONENTS[self._level]), "bold $primary"), f"  {rules}"),
            self._voices[self._level].about if has_room else "",
            setup.manner,
            styled(record, "$text-muted"),
        )

    def _labels(self) -> dict[str, str]:
        name, friends = OPPONENTS[self._level].name, self._friends.players
        names = announce.names_of(friends)
        score = self._stats.score_between(*map(str, friends))
        friend = f"Friend: {announce.score(names, score)}" if any(score) else "Play a friend"
        if self._ladder.twist:
            twist = f"With {' and '.join(self._ladder.twist)}"
        else:
            twist = f"Make a code for {name}" if self.setup.dare else f"Let {name} go first"
        return {
            "play": f"Play {name}",
            "retry": friend,
            "numbers": twist,
            "aids": f"Lesson: {self._lesson.title}" if self._lesson else "",
            "settings": "Other options",
        }

    def key_labels(self) -> dict[str, str]:
        return {"play": "start"}

    def other_keys(self) -> tuple[tuple[str, str], ...]:
        return ((f"1 to {LEVELS[-1]}", "Choose that opponent"),)

    # Choosing an opponent.

    def action_choose(self, level: int) -> None:
        self._level = level
        self.redraw()

    def action_step(self, steps: int) -> None:
        if self._level + steps in LEVELS:
            self.action_choose(self._level + steps)

    def on_key(self, event: events.Key) -> None:
        if event.key in map(str, LEVELS):
            self.action_choose(int(event.key))

    @on(events.Click, "#steps")
    def _click_a_step(self, event: events.Click) -> None:
        """As on a board, the first click chooses and the second plays."""
        level = self._steps.canvas.target_at(*(event.screen_offset - self._steps.region.offset))
        if level == self._level:
            self._links["play"].on_click()
        elif isinstance(level, int):
            self.action_choose(level)

    # Starting. Only a game against the next opponent becomes the one that home starts.

    @property
    def setup(self) -> Setup:
        """Against the chosen opponent."""
        return Setup.on_rung(self.game, self._level, self.session.preferences.name)

    @property
    def _friends(self) -> Setup:
        """On the chosen opponent's board."""
        preferences = self.session.preferences
        first, second = preferences.friends or (preferences.name, FRIEND)
        return self.setup._replace(players=(Person(first), Person(second)))

    async def action_challenge(self) -> None:
        is_next = self._level == self.session.preferences.next_level(self.game)
        await self.parlour.start(self.setup, once=not is_next)

    async def action_friend(self) -> None:
        await self.parlour.start(self._friends, once=True)

    async def action_twist(self) -> None:
        rules, (player, opponent) = self.setup
        if self._ladder.twist:
            setup = Setup(replace(rules, **self._ladder.twist), (player, opponent))
        else:
            setup = Setup(rules, (opponent, player))
        await self.parlour.start(setup, once=True)

    async def action_lesson(self) -> None:
        from tui.screens.learn.menu import lesson_screen

        if self._lesson is None:
            raise GAMES[self.game].lacks("lesson for this opponent")
        await self.parlour.open(lesson_screen(self.game, self._lesson))
