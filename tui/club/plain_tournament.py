"""Taking part in a tournament line by line."""

import asyncio

from core.club.room import Room
from core.club.tournaments.tournament import Tournament, TournamentState
from core.model.game import Refusal
from core.model.text import folded, printable
from tui.club import tournament_words
from tui.club.session import VisitorSession
from tui.club.tournament_commands import standings_lines
from tui.drawing.ascii import to_ascii
from tui.plain.console import Console
from tui.plain.game import PlainGame

_COMMANDS = "Between games you can type standings, start, leave, join or quit."
_SECONDS_BETWEEN_LOOKS = 0.5


class PlainTournament:
    def __init__(self, session: VisitorSession, name: str, console: Console) -> None:
        self._session, self._name, self._console = session, name, console
        self._desk, self._visitor = session.club.tournaments, session.visitor
        self._told: object = None

    @property
    def _tournament(self) -> Tournament:
        return self._desk.named(self._name)

    async def play(self) -> None:
        """Until it is over, or the person quits."""
        await self._session.enter_tournament(self._name)
        if self._tournament.state is not TournamentState.FINISHED:
            terms = ", ".join(tournament_words.terms(self._desk, self._tournament))
            self._say(f"{self._name}: {terms}", _COMMANDS)
        while self._tournament.state is not TournamentState.FINISHED:
            room = self._desk.game_of(self._visitor.owner)
            if not await (self._play_at(room) if room else self._wait()):
                return
        self._say(*standings_lines(self._tournament), tournament_words.winners(self._tournament))

    def _say(self, *lines: str) -> None:
        for line in map(printable, lines):
            shown = line if self._session.terminal.unicode else "".join(map(to_ascii, line))
            self._console.write(f"{shown}\n")

    async def _play_at(self, room: Room) -> bool:
        """Both games, if the pairing has two. Returns whether the person is still here."""
        session, visitor = self._session, self._visitor
        place = session.hold(await session.club.lobby.join(visitor, room))
        visitor.doing = f"playing {room.match.rules.name.title()}"
        while self._desk.game_of(visitor.owner) is room:
            if place.snapshot.outcome:
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                continue
            self._say("", f"Your game in {place.snapshot.tournament} is ready.")
            await PlainGame(session, place, self._console).play()
            if not place.snapshot.outcome:
                return False
            self._say(*filter(None, [place.snapshot.contest]))
        place.leave()
        visitor.doing = ""
        return True

    def _stage(self) -> object:
        """What is worth a new line when it changes. A screen reader would say every countdown."""
        now, owner = self._tournament, self._visitor.owner
        own = tournament_words.own_state(self._desk, now, owner, "Type join")
        return now.state, len(now.rounds), bool(now.pending), own, self._desk.game_of(owner)

    async def _wait(self) -> bool:
        """For news or a command. What was half typed is dropped, so it never becomes a move."""
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)  # A result takes a moment to be counted.
        now, stage = self._tournament, self._stage()
        if now.state is TournamentState.FINISHED or self._desk.game_of(self._visitor.owner):
            return True
        if self._told != stage:
            self._told = stage
            own = tournament_words.own_state(self._desk, now, self._visitor.owner, "Type join")
            self._say(f"{own} {tournament_words.what_next(self._desk, now)}".strip())
        reading = asyncio.create_task(self._console.read(">", hidden=False))
        try:
            while not reading.done() and self._stage() == stage:
                await asyncio.wait([reading], timeout=_SECONDS_BETWEEN_LOOKS)
        finally:
            reading.cancel()
        if not reading.done():
            self._say("")
            return True
        return (typed := reading.result()) is not None and await self._obey(folded(typed))

    async def _obey(self, command: str) -> bool:
        acts = {"start": self._desk.start, "leave": self._desk.leave, "join": self._desk.join}
        try:
            if command in acts:
                await acts[command](self._visitor, self._name)
            elif command == "standings":
                self._say(*standings_lines(self._tournament))
            elif command in ("quit", "exit", "q"):
                return False
            else:
                self._say(_COMMANDS)
        except Refusal as refusal:
            self._say(str(refusal))
        return True
