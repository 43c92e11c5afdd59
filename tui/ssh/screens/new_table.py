"""The options of a new table."""

from textual import on
from textual.app import ComposeResult

from core.catalog import GAMES
from core.live.room import TimeControl
from core.live.visitor import read_room
from tui.screens.options import FormScreen, RuleChoices
from tui.ssh.screens.hosted import HostedPage
from tui.widgets.form import Changed, Choice, Form, Heading, TextRow
from tui.widgets.text import Paragraph

_CLOCKS = (None, *map(TimeControl.read, ("1+2", "3+2", "5+3", "10+5", "15+10", "30+20")))


def _clock_in_words(clock: TimeControl | None) -> str:
    return f"{clock.minutes} min + {clock.increment} s" if clock else "none"


class NewTableScreen(FormScreen, HostedPage):
    TITLE = "Lobby › New table"

    def __init__(self) -> None:
        super().__init__()
        self.game = next(iter(GAMES))
        self._game = Choice("Game", self.game, tuple(GAMES), shown=str.title)
        self._seat = Choice("You play", 0, (0, 1), "A rematch swaps the seats.", self._seat_name)
        self._clock = Choice(
            "Clock", None, _CLOCKS, "Each player's time, and what a move adds.", _clock_in_words
        )
        self._room = TextRow("Room name", "", "For a friend's --room. Leave it empty for any.")
        self._options = {game: RuleChoices(self.session, game) for game in GAMES}

    def _seat_name(self, seat: int) -> str:
        return GAMES[self.game].rules.seats[seat]

    def body(self) -> ComposeResult:
        with Form():
            yield from (Heading("New table"), self._game, self._seat, self._clock, self._room)
            yield Heading("Rules")
            for options in self._options.values():
                yield from options.lines.values()
        yield Paragraph(id="help")

    def on_mount(self) -> None:
        self.redraw()

    @on(Changed)
    def redraw(self) -> None:
        self.game = self._game.value
        self._seat.refresh()
        for game, options in self._options.items():
            for line in options.lines.values():
                line.display = game == self.game

    def key_labels(self) -> dict[str, str]:
        return {"play": "open the table"}

    async def action_play(self) -> None:
        typed, rules = self._room.field.value, self._options[self.game].rules()
        name, visitor = read_room(typed) if typed.strip() else "", self.session.visitor
        place = await self.lobby.open(visitor, name, rules, self._clock.value, self._seat.value)
        await self.parlour.show_table(place)
