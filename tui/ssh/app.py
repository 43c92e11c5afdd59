"""The app as a visitor gets it: with a lobby, and at a pace that leaves time for the others."""

import asyncio
from functools import partial
from typing import cast

from textual import events
from textual.driver import Driver

from core.live.place import Place
from core.live.snapshot import Presence
from core.model.record import Record
from core.storage.hosted import room_of
from core.storage.store import Slot, StoredGame
from tui.app import ParlourApp
from tui.keys import Key
from tui.screens.game import GamePage
from tui.screens.page import Page
from tui.ssh import internals
from tui.ssh.commands import Command
from tui.ssh.driver import Line, LineDriver
from tui.ssh.screens.front import FrontPage
from tui.ssh.screens.lobby import LobbyPage
from tui.ssh.session import VisitorSession


class VisitorApp(ParlourApp):
    CSS_PATH = "../parlour.tcss"
    session: VisitorSession

    def __init__(self, session: VisitorSession, command: Command, line: Line) -> None:
        driver = cast(type[Driver], partial(LineDriver, line))
        super().__init__(session, lambda _: self._obey(command), driver)
        internals.share_parsed_styles(self)
        self._line = line
        self._notice = ""

    async def _obey(self, command: Command) -> None:
        lobby, visitor = self.session.lobby, self.session.visitor
        if command.rules and command.room:
            place = await lobby.enter(visitor, command.room, command.rules, command.clock)
            await self.sit(place)
            if notice := _surprise(place, command):
                self.tell(notice)
        elif command.rules:
            await self.begin(command.begin(visitor.name), sees_all=command.sees_all)
        elif command.name == "resume":
            await self.resume(await self.session.unfinished())
        else:
            await (self.go_to_lobby() if command.name == "lobby" else self.go_home())

    # Moving between screens.

    async def go(self, page: Page) -> None:
        self.session.visitor.doing = _doing(page)
        self.session.lobby.announce()
        await super().go(page)

    async def go_home(self) -> None:
        session = self.session
        await self.go(FrontPage(session, await session.lobby.latest(session.visitor)))

    async def go_to_lobby(self) -> None:
        await self.go(LobbyPage(self.session))

    async def back(self) -> None:
        if isinstance(self.page, GamePage) and self.page.snapshot.by_agreement:
            await self.go_to_lobby()
        else:
            await super().back()

    async def sit(self, place: Place) -> None:
        """Show a table that the lobby has let this visitor in to."""
        await self.go(GamePage(self.session, self.session.hold(place)))

    async def resume(self, entry: StoredGame) -> None:
        if room_of(entry):
            await self.sit(await self.session.lobby.rejoin(self.session.visitor, entry))
        else:
            await super().resume(entry)

    async def play(
        self, record: Record, slot: Slot | None = None, *, sees_all: bool = False
    ) -> None:
        if slot is None:
            await self.session.lobby.require_space(self.session.visitor)
        await super().play(record, slot, sees_all=sees_all)

    # Input.

    def tell(self, notice: str) -> None:
        """Show `notice` once the keys before it are done with. Safe from outside the app."""
        if not self._notice:
            self.call_later(self._show_notice)
        self._notice = notice

    def _show_notice(self) -> None:
        notice, self._notice = self._notice, ""
        if self.page:
            self.page.complaint = notice
            self.page.repaint()

    def catch_up(self) -> None:
        """Frames were dropped, so send everything again."""
        if self.page:
            self.page.redraw()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.MouseEvent):
            await self._take_turn()
        await super().on_event(event)

    async def _press(self, key: Key) -> None:
        await self._take_turn()
        await super()._press(key)

    async def _take_turn(self) -> None:
        """Keys that have piled up wait for the other visitors', and for this one's allowance."""
        if self.session.visitor.cut_off:
            return
        if (debt := self._line.effort.spend(1)) or self.message_queue_size:
            await asyncio.sleep(debt)


def _surprise(place: Place, command: Command) -> str:
    """How a room differs from what the visitor who named it would expect."""
    table, clock = place.snapshot, place.snapshot.clock
    windows = sum(viewer.seats == place.seats for viewer in place.table.viewers)
    if Presence.VACANT in table.presence and windows > 1:
        return "This seat is yours already. An opponent needs another SSH key, or none."
    other_rules = command.rules not in (table.rules, type(table.rules)())
    other_clock = command.clock not in (None, clock and (clock.allowance / 60, clock.increment))
    return "This room was opened with other options, and keeps them." * (other_rules or other_clock)


def _doing(page: Page) -> str:
    if not isinstance(page, GamePage):
        return ""
    return f"{'playing' if page.snapshot.seats else 'watching'} {page.game.title()}"
