"""The terms of a game with another person: at a new table, with whoever comes, or by challenge."""

from textual import on
from textual.app import ComposeResult

from core.catalog import GAMES
from core.club.room import Terms
from core.club.visitor import read_room
from core.storage.hosted import GUEST
from core.table.clock import TimeControl
from core.table.place import Place
from tui.club.screens.hosted import HostedPage
from tui.screens.play.options import FormScreen, RuleChoices, clock_choice
from tui.widgets.form import Changed, Choice, Form, Heading, TextRow
from tui.widgets.text import Paragraph


class TermsScreen(FormScreen, HostedPage):
    def __init__(self, heading: str, enter_does: str, *, with_guest: bool = False) -> None:
        super().__init__()
        self.name_it("Lobby", heading)
        self._heading, self._enter_does = heading, enter_does
        self.game = self.session.preferences.last_game or next(iter(GAMES))
        self._game = Choice("Game", self.game, tuple(GAMES), shown=str.title)
        self.seat = Choice("You play", 0, (0, 1), "A rematch swaps the seats.", self._seat_name)
        self._clock = clock_choice("", "With none, a game can take days.")
        stakes = (False,) if with_guest or self.session.visitor.is_guest else (True, False)
        self._rated = Choice("Rated", stakes[0], stakes, "A game with a guest is never rated.")
        self._options = {game: RuleChoices(self.session, game) for game in GAMES}

    def _seat_name(self, seat: int) -> str:
        return GAMES[self.game].rules.seats[seat]

    def own_lines(self) -> ComposeResult:
        return ()

    async def sit(self, terms: Terms) -> Place:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        with Form():
            yield from (Heading(self._heading), self._game, self.seat, self._clock)
            yield from (*self.own_lines(), self._rated, Heading("Rules"))
            for options in self._options.values():
                yield from options.lines.values()
        yield Paragraph(id="help")

    def on_mount(self) -> None:
        self.redraw()

    @on(Changed)
    def redraw(self) -> None:
        self.game = self._game.value
        self.seat.refresh()
        for game, options in self._options.items():
            for line in options.lines.values():
                line.display = game == self.game

    def key_labels(self) -> dict[str, str]:
        return {"play": self._enter_does}

    async def action_play(self) -> None:
        clock = TimeControl.read(self._clock.value) if self._clock.value else None
        terms = Terms(self._options[self.game].rules(), clock, self._rated.value)
        await self.parlour.show_table(await self.sit(terms))


class NewTableScreen(TermsScreen):
    def __init__(self) -> None:
        super().__init__("New table", "open the table")
        self._room = TextRow("Room name", "", "For a friend's --room. Leave it empty for any.")

    def own_lines(self) -> ComposeResult:
        yield self._room

    async def sit(self, terms: Terms) -> Place:
        typed = self._room.field.value
        name = read_room(typed) if typed.strip() else ""
        return await self.lobby.open(self.session.visitor, name, terms, self.seat.value)


class PairingScreen(TermsScreen):
    def __init__(self) -> None:
        super().__init__("Play whoever wants the same", "find an opponent")
        self.seat.help = "Someone who is waiting already keeps their seat."

    async def sit(self, terms: Terms) -> Place:
        return await self.lobby.pair(self.session.visitor, terms, self.seat.value)


class ChallengeScreen(TermsScreen):
    def __init__(self, rival: str, name: str) -> None:
        super().__init__(
            f"Challenge {name}", "send the challenge", with_guest=rival.startswith(GUEST)
        )
        self._rival = rival

    async def sit(self, terms: Terms) -> Place:
        return await self.lobby.challenge(self.session.visitor, self._rival, terms, self.seat.value)
