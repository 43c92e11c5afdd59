"""The lobby's forms: the terms of a game with another person, and the visitor's name."""

from textual import on
from textual.app import ComposeResult

from core.catalog import GAMES
from core.club.room import Terms
from core.club.visitor import read_room
from core.model.text import counted
from core.storage.store import GUEST
from core.table.clock import TimeControl
from core.table.place import Place
from tui.club.screens.hosted import session_of
from tui.screens.play.options import FormScreen, GameChoice, clock_choice
from tui.widgets.form import Changed, ChoiceRow, Heading, TextRow

_KEPT = "Your name, settings and games follow your SSH key."
_NOT_KEPT = "A guest's name and games last for one visit."


class TermsScreen(FormScreen):
    def __init__(self, *, pairing: bool = False, rival: tuple[str, str] | None = None) -> None:
        """For a new table, unless it is for `pairing`, or to challenge a `rival` (key and name)."""
        super().__init__()
        self._is_pairing, self._rival = pairing, rival[0] if rival else ""
        self._heading, self.enter_does = "New table", "open the table"
        seat_help = "A rematch swaps the seats."
        if rival:
            self._heading, self.enter_does = f"Challenge {rival[1]}", "send the challenge"
        elif pairing:
            self._heading, self.enter_does = "Play whoever wants the same", "find an opponent"
            seat_help = "Someone who is waiting already keeps their seat."
        self.name_it("Lobby", self._heading)
        self._room = TextRow("Room name", "", "For a friend's --room. Leave it empty for any.")
        self.game = self.session.preferences.last_game or next(iter(GAMES))
        rules = self.session.preferences.setup(self.game).rules
        clock_help = "With none, a game can take days."
        club = session_of(self).club
        for window in club.people.windows_of(self._rival):
            if window.program:
                rules, self.game = window.program.rules, window.program.rules.name
                minutes = counted(round(club.limits.move_against_bot_seconds / 60), "minute")
                clock_help = f"With none, a bot waits {minutes} for each move."
        self._game = GameChoice(self.session, rules)
        self._seat = ChoiceRow("You play", 0, (0, 1), seat_help, self._seat_name)
        self._clock = clock_choice("", clock_help)
        with_guest = self._rival.startswith(GUEST) or session_of(self).visitor.is_guest
        stakes = (False,) if with_guest else (True, False)
        self._rated = ChoiceRow("Rated", stakes[0], stakes, "A game with a guest is never rated.")

    def _seat_name(self, seat: int) -> str:
        return GAMES[self.game].rules.seats[seat]

    def rows(self) -> ComposeResult:
        yield from (Heading(self._heading), self._game, self._seat, self._clock)
        if not (self._is_pairing or self._rival):
            yield self._room
        yield from (self._rated, Heading("Rules"), *self._game.option_rows)

    @on(Changed)
    def _follow_game(self) -> None:
        self.game = self._game.value
        self._seat.refresh()

    async def action_play(self) -> None:
        clock = TimeControl.read(self._clock.value) if self._clock.value else None
        terms = Terms(self._game.rules(), clock, self._rated.value)
        await self.parlour.go(self.parlour.table(await self._sit(terms, self._seat.value)))

    async def _sit(self, terms: Terms, seat: int) -> Place:
        lobby, visitor = session_of(self).club.lobby, session_of(self).visitor
        if self._rival:
            return await lobby.challenge(visitor, self._rival, terms, seat)
        if self._is_pairing:
            return await lobby.pair(visitor, terms, seat)
        typed = self._room.field.value
        return await lobby.open(visitor, read_room(typed) if typed.strip() else "", terms, seat)


class RenameScreen(FormScreen):
    TITLE = "Lobby › Name"
    enter_does = "keep it"

    def rows(self) -> ComposeResult:
        visitor = session_of(self).visitor
        yield Heading("What others call you")
        yield TextRow("Name", visitor.name, _NOT_KEPT if visitor.is_guest else _KEPT)

    async def action_play(self) -> None:
        await session_of(self).rename(self.query_one(TextRow).field.value)
        await self.parlour.back()
