"""A game's options and players, and the settings that hold for every game."""

from contextlib import suppress
from dataclasses import asdict, replace

from core.catalog import GAMES
from core.model.game import BadOption
from core.model.players import LEVELS, Computer, Person, Player, parse_player
from tui.drawing.canvas import Canvas, Span
from tui.drawing.prose import wrapped
from tui.drawing.theme import THEMES
from tui.games import face_of
from tui.keys import Key
from tui.preferences import DEPTHS, Setup
from tui.screens.page import Page
from tui.session import Session
from tui.widgets.bars import KeyHint
from tui.widgets.form import WIDTH, Field, Form

_PERSON = "a person"


def option_fields(setup: Setup) -> dict[str, Field]:
    """The fields of a game's rules, by the option's name."""
    chosen = asdict(setup.rules)
    fields = {
        option.name: Field(option.label, chosen[option.name], option.values, option.help)
        for option in face_of(setup.rules.name).options
    }
    for first in list(fields.values())[:1]:
        first.heading = setup.rules.name.title()
    return fields


def _kind_in_words(kind: object) -> str:
    return f"computer, level {kind.level}" if isinstance(kind, Computer) else str(kind)


class _Seat:
    def __init__(self, title: str, player: Player, usual_name: str) -> None:
        kinds: list[object] = [_PERSON, *map(Computer, LEVELS)]
        kind = _PERSON if isinstance(player, Person) else player
        kinds += [kind] * (kind not in kinds)
        self.kind = Field(
            title, kind, kinds, "Level 1 is gentle; 8 is full strength.", _kind_in_words
        )
        name = player.name if isinstance(player, Person) else usual_name
        self.name = Field(
            "  name", name, (), "Type a name.", visible=lambda: self.kind.value == _PERSON
        )

    def player(self) -> Player:
        player: Player = self.kind.value
        if self.kind.value == _PERSON:
            player = parse_player(self.name.value)
            if not isinstance(player, Person):
                raise BadOption("That name is taken by a program. Choose another.")
        return player


class OptionsPage(Page):
    def __init__(self, session: Session, game: str) -> None:
        super().__init__(session)
        self.game = game
        self._options: dict[str, Field] = {}
        self._seats: list[_Seat] = []
        if game:
            self._add_game(session.preferences.setup(game))
        self._settings = self._settings_fields()
        players = [field for seat in self._seats for field in (seat.kind, seat.name)]
        self._form = Form([*self._options.values(), *players, *self._settings.values()])

    def _add_game(self, setup: Setup) -> None:
        self._options = option_fields(setup)
        mine = self.session.preferences.name
        people = [player.name for player in setup.players if isinstance(player, Person)]
        for seat, (title, player) in enumerate(zip(setup.rules.seats, setup.players, strict=True)):
            usual = "Guest" if mine in people and seat else mine
            self._seats.append(_Seat(title, player, usual))
        self._seats[0].kind.heading = "Players"

    def _settings_fields(self) -> dict[str, Field]:
        now, switch = self.session.preferences, (False, True)
        return {
            "theme": Field("Theme", now.theme, tuple(THEMES), heading="Every game"),
            "aids": Field(
                "Aids", now.aids, switch, "Shows what the engine sees. Marks games as assisted."
            ),
            "numbers": Field("Move numbers", now.numbers, switch, "On Omok's stones."),
            "animations": Field("Animations", now.animations, switch),
            "colors": Field(
                "Color depth", now.colors, ("auto", *DEPTHS), "Try true if the wood looks flat."
            ),
            "ascii": Field(
                "ASCII only", now.ascii, switch, "For fonts in which the lines don't meet."
            ),
        }

    @property
    def _on_settings(self) -> bool:
        return self._form.current in self._settings.values()

    def _setup(self) -> Setup:
        rules = GAMES.rules_for(
            self.game, {name: field.value for name, field in self._options.items()}
        )
        return Setup(rules, (self._seats[0].player(), self._seats[1].player()))

    async def press(self, key: Key) -> None:
        if self._form.press(key):
            await self._apply_settings()
        else:
            await super().press(key)

    async def click(self, target: object, x: int, y: int) -> None:
        self._form.click(target)
        await self._apply_settings()

    async def _apply_settings(self) -> None:
        chosen = {name: field.value for name, field in self._settings.items()}
        if (preferences := replace(self.session.preferences, **chosen)) != self.session.preferences:
            await self.session.adopt(preferences)

    async def do_play(self) -> None:
        if self._on_settings:
            await self.do_back()
        else:
            await self.parlour.start(self._setup())

    async def do_back(self) -> None:
        """Options that make a game are kept for the next one."""
        if self.game:
            with suppress(BadOption):
                await self.session.adopt(self.session.preferences.remembering(self._setup()))
        await super().do_back()

    async def do_settings(self) -> None:
        await self.do_back()

    async def do_theme(self) -> None:
        self._settings["theme"].turn(1)
        await self._apply_settings()

    def crumbs(self) -> tuple[str, ...]:
        return (*[self.game.title()] * bool(self.game), "Options")

    def key_hints(self) -> list[KeyHint]:
        enter = self.key_hint("play", "done" if self._on_settings else "start a new game")
        return [self.arrows_hint("←↑↓→", "change"), enter, self.key_hint("back")]

    def paint(self, width: int, height: int) -> Canvas:
        theme = self.look.theme
        canvas = Canvas(width, height, theme.back)
        form = self._form.paint(height - 3, self.look)
        top = max(1, (height - 21) // 2)
        canvas.paste((width - WIDTH) // 2, top, form)
        note = wrapped(self.complaint or self._form.current.help, width - 2)[0]
        canvas.centered(
            min(height - 1, top + 20), [Span(note, theme.bad if self.complaint else theme.muted)]
        )
        return canvas
