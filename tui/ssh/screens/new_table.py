"""The options of a new table."""

from core.catalog import GAMES
from core.live.room import TimeControl
from core.live.visitor import read_room
from tui.drawing.canvas import Canvas, Span
from tui.drawing.prose import wrapped
from tui.games import face_of
from tui.keys import Key
from tui.screens.options import option_fields
from tui.ssh.screens.hosted import HostedPage
from tui.ssh.session import VisitorSession
from tui.widgets.bars import KeyHint
from tui.widgets.form import WIDTH, Field, Form

_CLOCKS = (None, *map(TimeControl.read, ("1+2", "3+2", "5+3", "10+5", "15+10", "30+20")))
_PICTURE_WIDTHS = range(22, 38)
_HEIGHT = 13


def _clock_in_words(clock: TimeControl | None) -> str:
    return f"{clock.minutes} min + {clock.increment} s" if clock else "none"


class NewTablePage(HostedPage):
    def __init__(self, session: VisitorSession) -> None:
        super().__init__(session)
        self._game = Field(
            "Game", next(iter(GAMES)), tuple(GAMES), "", str.title, heading="New table"
        )
        self._seat = Field(
            "You play",
            0,
            (0, 1),
            "A rematch swaps the seats.",
            lambda n: GAMES[self.game].rules.seats[n],
        )
        self._clock = Field(
            "Clock", None, _CLOCKS, "Each player's time, and what a move adds.", _clock_in_words
        )
        self._room = Field("Room name", "", (), "For a friend's --room. Leave it empty for any.")
        self._options = {game: option_fields(session.preferences.setup(game)) for game in GAMES}
        self._lay_form()

    def _lay_form(self) -> None:
        self.game = self._game.value
        options = self._options[self.game].values()
        self._form = Form([self._game, self._seat, self._clock, self._room, *options])

    async def press(self, key: Key) -> None:
        if not self._form.press(key):
            await super().press(key)
        elif self._game.value != self.game:
            self._lay_form()

    async def click(self, target: object, x: int, y: int) -> None:
        self._form.click(target)
        if self._game.value != self.game:
            self._lay_form()

    async def do_play(self) -> None:
        options = {name: field.value for name, field in self._options[self.game].items()}
        name = read_room(self._room.value) if self._room.value.strip() else ""
        rules, visitor = GAMES.rules_for(self.game, options), self.session.visitor
        place = await self.lobby.open(visitor, name, rules, self._clock.value, self._seat.value)
        await self.parlour.sit(place)

    def crumbs(self) -> tuple[str, ...]:
        return "Lobby", "New table"

    def key_hints(self) -> list[KeyHint]:
        enter = self.key_hint("play", "open the table")
        return [self.arrows_hint("←↑↓→", "change"), enter, self.key_hint("back")]

    def paint(self, width: int, height: int) -> Canvas:
        theme, face = self.look.theme, face_of(self.game)
        canvas = Canvas(width, height, theme.back)
        wide = min(width - WIDTH - 7, _PICTURE_WIDTHS[-1])
        beside = wide + 3 if wide in _PICTURE_WIDTHS else 0
        x, top = (width - WIDTH - beside) // 2, max(0, (height - _HEIGHT - 3) // 2)
        if beside:
            canvas.paste(x, top, face.picture(wide, _HEIGHT, self.look))
        canvas.paste(x + beside, top, self._form.paint(_HEIGHT, self.look))
        note = self.complaint or self._form.current.help or face.tagline
        for y, line in enumerate(wrapped(note, width - 2), top + _HEIGHT + 1):
            canvas.centered(y, [Span(line, theme.bad if self.complaint else theme.muted)])
        return canvas
