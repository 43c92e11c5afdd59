"""A game's options and players, and the settings that hold for every game."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from textual import events, on
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Input

from core.catalog import GAMES
from core.model.game import BadOption, Rules
from core.model.players import LEVELS, Computer, Person, Player, parse_player
from tui.drawing.canvas import Canvas
from tui.drawing.terminal import Graphics, Stones
from tui.drawing.theme import THEMES, Look
from tui.screens.page import Page
from tui.session import Session
from tui.settings.preferences import DEPTHS, FRIEND, Preferences, Setup
from tui.widgets.bindings import bind
from tui.widgets.form import Changed, ChoiceRow, Form, Heading, TextRow
from tui.widgets.painted import Painted
from tui.widgets.text import Paragraph

_SWITCH = (False, True)
_CLOCKS = ("", "1+2", "3+2", "5+3", "10+5", "15+10", "30+20")


class FormScreen(Page):
    """Enter, on any line of its form, is the action `play`."""

    CSS_PATH = "options.tcss"
    AUTO_FOCUS = "Form ChoiceRow, Form Input"
    BINDINGS = [bind("play", label="done", help="Done")]

    enter_does = "done"
    """For the key bar."""

    def rows(self) -> ComposeResult:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield Form(*self.rows())
        yield Paragraph(id="help")

    def key_labels(self) -> dict[str, str]:
        return {"play": self.enter_does}

    @on(events.DescendantFocus)
    def _show_help(self) -> None:
        self.query_one("#help", Paragraph).show(self.query_one(Form).help or " ")

    @on(Input.Submitted)
    async def _finish(self) -> None:
        await self.run_action("play")


class RuleChoices:
    """A line for each of a game's options."""

    def __init__(self, session: Session, game: str, rules: Rules | None = None) -> None:
        """They start at `rules`, or else as the game was last played."""
        self._options = session.ui(game).options(rules or session.preferences.setup(game).rules)
        self.editions = self._options.editions
        self.lines = {
            option: ChoiceRow(option.label, option.value, option.values, option.help)
            for option in self._options.lines
        }

    def rules(self) -> Rules:
        for option, line in self.lines.items():
            option.value = line.value
        return self._options.rules()


class GameChoice(ChoiceRow[str]):
    """Chooses a game. Of its `option_rows`, only the chosen game's are shown."""

    def __init__(
        self, session: Session, rules: Rules, help: str = "", others: Iterable[Rules] = ()
    ) -> None:
        """It starts at `rules`. Another game starts as in `others`, or as it was last played."""
        super().__init__("Game", rules.name, tuple(GAMES), help, str.title)
        given = {each.name: each for each in (*others, rules)}
        self.options = {game: RuleChoices(session, game, given.get(game)) for game in GAMES}
        self.option_rows = [row for each in self.options.values() for row in each.lines.values()]
        self.on_changed()

    def on_changed(self) -> None:
        for row in self.option_rows:
            row.display = row in self.options[self.value].lines.values()

    def rules(self) -> Rules:
        return self.options[self.value].rules()


class _Edition(ChoiceRow[str]):
    """Sets several options at once, and names the game that they make."""

    def __init__(self, options: RuleChoices) -> None:
        self._editions, self._lines = options.editions, options.lines
        help = "A well-known game. It sets the lines below."
        super().__init__("Edition", self._matching(), tuple(self._editions), help)
        self.display = bool(self._editions)

    def _matching(self) -> str:
        chosen = {option: line.value for option, line in self._lines.items()}.items()
        return next((name for name, of in self._editions.items() if of.items() <= chosen), "custom")

    def keep_in_step(self, changed: Changed) -> None:
        if changed.choice is self:
            for option, value in self._editions[self.value].items():
                self._lines[option].value = value
                self._lines[option].refresh()
        elif self.value != self._matching():
            self.value = self._matching()
            self.refresh()


class _Seat:
    def __init__(self, title: str, player: Player, usual_name: str) -> None:
        program = None if isinstance(player, Person) else player
        kinds = list(dict.fromkeys([None, *map(Computer, LEVELS), program]))
        self.kind = ChoiceRow(
            title, program, kinds, "Level 1 is gentle; 8 is full strength.", _kind
        )
        self.name = TextRow("  name", usual_name if program else player.name, "Type a name.")
        self.name.display = program is None

    def follow(self, other: "_Seat", mine: str) -> None:
        """A person who is left to play alone is the player, and not a guest."""
        field, is_person = self.name.field, self.kind.value is None
        self.name.display = is_person
        if is_person and other.kind.value and field.value == FRIEND:
            field.value = mine
        if not is_person:
            field.value = FRIEND if other.name.field.value == mine else mine

    def player(self) -> Player:
        if self.kind.value:
            return self.kind.value
        if not isinstance(person := parse_player(self.name.field.value), Person):
            raise BadOption("That name is taken by a program. Choose another.")
        return person


def _kind(program: Player | None) -> str:
    if isinstance(program, Computer):
        return f"computer, level {program.level}"
    return str(program or "a person")


def clock_choice(chosen: str, remark: str) -> ChoiceRow[str]:
    def in_words(clock: str) -> str:
        return "{} min + {} s".format(*clock.split("+")) if "+" in clock else "none"

    help = f"Each side's time, and what a move adds. {remark}"
    return ChoiceRow("Clock", chosen, _CLOCKS, help, in_words)


def _notation(letters: bool) -> str:
    return "h8" if letters else "8,8"


class _Sample(Painted):
    """Each game in text, while the line above it has the focus."""

    def __init__(self, session: Session, line: Widget) -> None:
        super().__init__(self._paint)
        self._session, self._line, self.display = session, line, False

    def on_mount(self) -> None:
        self.watch(self._line, "has_focus", self._show, init=False)

    def _show(self, shown: bool) -> None:
        self.display = shown
        if shown:
            self.call_after_refresh(self.scroll_visible, animate=False)

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        canvas, step = Canvas(width, height, look.theme.back), width // len(GAMES)
        for place, game in enumerate(GAMES):
            picture = self._session.ui(game).picture(step - 1, height, look.as_text)
            canvas.paste(place * step + 1, 0, picture)
        return canvas


class _Settings:
    """A line for each preference that holds for every game."""

    def __init__(self, session: Session) -> None:
        now, asks = session.preferences, "Auto asks the terminal."
        self.theme = ChoiceRow("Theme", now.theme, tuple(THEMES))
        self.numbers = ChoiceRow("Move numbers", now.numbers, _SWITCH, "On Omok's stones.")
        self.letters = ChoiceRow(
            "Coordinates", now.letters, _SWITCH, "How Omok's points are written.", _notation
        )
        self.animations = ChoiceRow("Animations", now.animations, _SWITCH)
        self.graphics = ChoiceRow(
            "Graphics", now.graphics, tuple(Graphics), f"Boards as pictures or as text. {asks}"
        )
        self.colors = ChoiceRow("Color depth", now.colors, ("auto", *DEPTHS), asks)
        self.ascii = ChoiceRow(
            "ASCII only", now.ascii, _SWITCH, "For fonts in which the lines don't meet."
        )
        self.stones = ChoiceRow(
            "Stones", now.stones, tuple(Stones), "On a small text board. Choose what looks round."
        )
        self.clock = clock_choice(now.clock, "From the next game on.")
        self.bell = ChoiceRow(
            "Bell", now.bell, _SWITCH, "Rings for a challenge, and for your move in another game."
        )
        self.lines: list[Widget] = [self.theme, self.numbers, self.letters, self.animations]
        self.lines += [self.graphics, self.colors, self.ascii]
        self.lines += [self.stones, _Sample(session, self.stones), self.clock]
        if not session.is_at_home:
            self.lines.append(self.bell)

    def applied_to(self, preferences: Preferences) -> Preferences:
        return replace(
            preferences,
            theme=self.theme.value,
            numbers=self.numbers.value,
            letters=self.letters.value,
            animations=self.animations.value,
            graphics=self.graphics.value,
            colors=self.colors.value,
            ascii=self.ascii.value,
            stones=self.stones.value,
            clock=self.clock.value,
            bell=self.bell.value,
        )


class OptionsScreen(FormScreen):
    AUTO_FOCUS = "Form .first"
    BINDINGS = [bind("settings", "back", help="Back"), bind("theme")]

    def __init__(self, game: str, setup: Setup | None = None) -> None:
        """It starts at `setup`, or as the game was last played. No game leaves only settings."""
        super().__init__()
        self.game = game
        self.name_it(game.title(), "Options")
        self._at_first = setup
        self._seats: list[_Seat] = []
        self._settings = _Settings(self.session)

    def rows(self) -> ComposeResult:
        if self.game:
            yield from self._game_lines()
        else:
            self._settings.theme.add_class("first")
        yield Heading("Every game")
        yield from self._settings.lines

    def _game_lines(self) -> ComposeResult:
        preferences = self.session.preferences
        rules, players = self._at_first = self._at_first or preferences.setup(self.game)
        self._options = RuleChoices(self.session, self.game, rules)
        yield Heading(self.game.title())
        yield _Edition(self._options)
        next(iter(self._options.lines.values())).add_class("first")
        yield from self._options.lines.values()
        yield Heading("Players")
        for title, player in zip(rules.seats, players, strict=True):
            usual_name = FRIEND if Person(preferences.name) in players else preferences.name
            self._seats.append(seat := _Seat(title, player, usual_name))
            yield from (seat.kind, seat.name)

    def _setup(self) -> Setup:
        return Setup(self._options.rules(), (self._seats[0].player(), self._seats[1].player()))

    @property
    def _on_settings(self) -> bool:
        return self.focused in self._settings.lines

    def key_labels(self) -> dict[str, str]:
        return {} if self._on_settings else {"play": "start a new game"}

    @on(Changed)
    async def _apply(self, changed: Changed) -> None:
        for edition in self.query(_Edition):
            edition.keep_in_step(changed)
        for seat, other in zip(self._seats, self._seats[::-1], strict=True):
            seat.follow(other, self.session.preferences.name)
        await self.parlour.choose(self._settings.applied_to(self.session.preferences))

    def action_theme(self) -> None:
        self._settings.theme.action_turn(1)

    async def action_play(self) -> None:
        if self._on_settings:
            await self.action_back()
        else:
            await self.parlour.start(self._setup())

    async def action_back(self) -> None:
        """Changed options that make a game are kept for the next one."""
        if self.game:
            with suppress(BadOption):
                if (setup := self._setup()) != self._at_first:
                    await self.session.adopt(self.session.preferences.remembering(setup))
        await self.parlour.back()
