"""Takes a tournament's player to each game, and back to the standings after it.

The game opens over whatever they were doing, so Esc from the standings finds that as it was.
"""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from textual import events
from textual.message import Message

from core.club.room import Room
from tui.club.screens.tournament import TournamentScreen
from tui.club.session import VisitorSession
from tui.screens.play.game import GameScreen
from tui.screens.too_small import TooSmall

if TYPE_CHECKING:
    from tui.app import ParlourApp

_QUIET_SECONDS, _LONGEST_WAIT_SECONDS = 1, 8
"""A game opens only once no key has come for a while, so that none lands in it as a move."""
_RESULT_SECONDS = 5
_SECONDS_BETWEEN_LOOKS = 0.5
_TYPED = events.Key, events.Paste, events.MouseEvent


class _Summons(Message):
    """It goes through the queue of keys, so it never cuts into what a key has set going."""

    def __init__(self, room: Room, *, is_over: bool = False) -> None:
        super().__init__()
        self.room, self.is_over = room, is_over


class Usher:
    def __init__(self, app: "ParlourApp", session: VisitorSession) -> None:
        self._app, self._club, self._visitor = app, session.club, session.visitor
        self._session = session
        self._called_to = ""
        """The id of the latest game that they were taken to. They may leave it, and stay away."""
        self._foretold = ""
        self._is_calling = False
        self._last_key = 0.0

    @property
    def game(self) -> Room | None:
        return self._club.tournaments.game_of(self._visitor.owner)

    async def keep_watch(self) -> None:
        last: Room | None = None
        ended_at = 0.0
        while True:
            if room := self.game:
                last, ended_at = room, time.monotonic()
                if room.slot.id != self._called_to and not room.match.outcome:
                    await self._call(room)
                elif room.match.outcome:
                    self._foretell(room, "The second game begins in a moment, with sides swapped.")
            elif last:
                self._foretell(last, "Back to the standings in a moment.")
                if time.monotonic() > ended_at + _RESULT_SECONDS:
                    self._app.inputs.put_nowait(_Summons(last, is_over=True))
                    last = None
            # Nothing announces the second game of a pairing, or that a result has been seen.
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_BETWEEN_LOOKS if last else None):
                    await self._club.tournaments.changes.wait()

    def _foretell(self, room: Room, news: str) -> None:
        """Once for each game that has ended, to a player who is still looking at it."""
        if self._foretold != room.slot.id and self._is_at(room):
            self._foretold = room.slot.id
            self._app.notify(news, timeout=_RESULT_SECONDS)

    async def _call(self, room: Room) -> None:
        self._called_to = room.slot.id
        if self._is_at(room):
            return
        rival = room.players[1 - (room.slot.owners[self._visitor.owner] or 0)].name
        self._app.notify(f"Your game against {rival} is ready. One moment…", markup=False)
        if self._session.preferences.bell:
            self._app.bell()
        self._is_calling, self._last_key = True, time.monotonic()
        latest = self._last_key + _LONGEST_WAIT_SECONDS
        while (wait := min(self._last_key + _QUIET_SECONDS, latest) - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        self._app.inputs.put_nowait(_Summons(room))

    async def takes(self, event: Message) -> bool:
        """Whether this input is dealt with: it is the usher's own, or a key that came too late."""
        if isinstance(event, _Summons):
            if not event.is_over:
                self._is_calling = False
                with self._app.complaining():
                    await self.seat()
            elif self._is_at(event.room) and not self._app.screen.has_class("-chatting"):
                await self._app.back()
            return True
        is_quitting = isinstance(event, events.Key) and event.key == "ctrl+c"
        if self._is_calling and isinstance(event, _TYPED) and not is_quitting:
            self._last_key = time.monotonic()
            return True
        return False

    def _is_at(self, room: Room) -> bool:
        screen = self._app.screen
        return isinstance(screen, GameScreen) and screen.place.table is room

    async def seat(self) -> None:
        """At their game, if they have one, with its tournament's screen under it."""
        app, room = self._app, self.game
        if room is None or self._is_at(room):
            return
        self._called_to, name = room.slot.id, room.record.table.tournament
        with app.batch_update():
            while self._is_spent(app.screen, name):
                await app.pop_screen()
            if any(map(_would_lose_on_time, app.screen_stack)):
                await app.go(TournamentScreen(name))
            elif not (
                isinstance(app.screen, TournamentScreen) and app.screen.tournament_name == name
            ):
                await app.open(TournamentScreen(name))
            await app.open(app.table(await self._club.lobby.join(self._visitor, room)))
        app.screen.check_idle()

    def _is_spent(self, screen: object, tournament: str) -> bool:
        """Whether there is no need to return to it, as to an earlier game of the tournament."""
        is_earlier = isinstance(screen, GameScreen) and screen.snapshot.tournament == tournament
        return is_earlier or isinstance(screen, TooSmall)


def _would_lose_on_time(screen: object) -> bool:
    """A game against the computer is closed instead, which stops its clock. It is in History."""
    if not isinstance(screen, GameScreen):
        return False
    table = screen.snapshot
    return bool(table.clock and not table.outcome and not table.by_agreement)
