"""The app as a visitor gets it: with a lobby, and at a pace that leaves time for the others."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import cast

from textual import events
from textual.binding import Binding
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen

from core.club.chat import MESSAGE_LIMIT
from core.club.room import Room, Terms
from core.model.record import Record
from core.model.text import listed
from core.storage.database import StoreTrouble
from core.storage.store import Slot, StoredGame
from core.study.study import empty_board
from core.table.place import Place
from core.table.snapshot import Presence
from tui.app import ParlourApp
from tui.club.commands import SshCommand
from tui.club.screens.chat import ChatBox
from tui.club.screens.front import FrontScreen
from tui.club.screens.lobby import LobbyScreen
from tui.club.screens.stakes import Stakes
from tui.club.screens.tournament import TournamentScreen
from tui.club.screens.watch import WatchScreen, subject_named
from tui.club.session import VisitorSession
from tui.club.usher import Usher
from tui.screens.learn.menu import screen_for
from tui.screens.play.game import GameScreen
from tui.ssh.terminal import RemoteDriver, RemoteTerminal
from tui.terminal.reader import Pasted, Reply

_NEWS_SECONDS, _ANNOUNCEMENT_SECONDS = 15, 30
_USUAL_PASTE_BYTES = 200
_CHAT_PASTE_BYTES = 4 * MESSAGE_LIMIT
"""A whole message, in any script."""


class VisitorApp(ParlourApp):
    CSS_PATH = ["../parlour.tcss", "screens/chat.tcss"]
    BINDINGS = [
        Binding("tab", "chat", "chat", tooltip="Chat"),
        Binding("ctrl+l", "lobby", tooltip="The lobby: play other people", priority=True),
    ]
    session: VisitorSession

    def __init__(
        self,
        session: VisitorSession,
        inputs: asyncio.Queue[Message],
        command: SshCommand,
        terminal: RemoteTerminal,
        motd: str,
    ) -> None:
        driver = cast(type[Driver], partial(RemoteDriver, terminal))
        super().__init__(session, inputs, lambda _: self._obey(command), driver)
        self._terminal, self._motd = terminal, motd
        self._only_watches, self._usher = command.name == "watch", Usher(self, session)

    async def _obey(self, command: SshCommand) -> None:
        club, visitor = self.session.club, self.session.visitor
        if self._only_watches:  # A whole hall may see it, so it shows none of this key's own news.
            await self.go(WatchScreen(await subject_named(club, visitor, command.room)))
            return
        visitor.hear = partial(self.call_later, self._show_announcement)
        if (game := command.game) and command.room:
            terms = Terms(game.rules, game.clock, rated=not command.casual)
            place = await club.lobby.enter(visitor, command.room, terms)
            await self.show_table(place)
            if notice := _room_notice(place, terms):
                self.session.warnings.append(notice)
        elif game and game.daily:
            await self.play(*await self.session.open_game(game, visitor.name))
        elif game:
            await self.begin(game.begin(visitor.name), sees_all=game.sees_all)
        elif command.request:
            await self.go(screen_for(command.request))
        elif command.studied:
            await self.go(self.analysis(empty_board(command.studied)))
        elif command.tournament:
            await self.session.enter_tournament(command.tournament)
            await self.go(TournamentScreen(command.tournament))
            await self._usher.seat()
        elif self._usher.game:
            await self._usher.seat()
        elif command.name == "resume":
            await self.resume(await self.session.unfinished())
        else:
            await (self.action_lobby() if command.name == "lobby" else self.go_home())
        visitor.tell = self._tell
        visitor.mention = partial(self.call_later, self.notify, markup=False)
        self.run_worker(self._usher.keep_watch())
        await self._greet()

    # News.

    async def _greet(self) -> None:
        """Shows the host's message, and names the games in which it is the visitor's move."""
        if self._motd:
            self.notify(self._motd, timeout=_NEWS_SECONDS, markup=False)
        visitor = self.session.visitor
        with suppress(StoreTrouble):
            rooms = await self.session.club.rooms.held_by(visitor)
            if rivals := [room.awaited_by() for room in rooms if room.awaits(visitor.owner)]:
                self._tell(f"It is your move against {listed(rivals)}.")

    def _tell(self, news: str) -> None:
        """Other visitors' tasks call this, so the notice is queued for this app's own task."""
        self.call_later(self._show_news, news)

    def _show_news(self, news: str) -> None:
        way = "" if isinstance(self.page, LobbyScreen) else " Ctrl+L opens the lobby."
        self.notify(news + way, timeout=_NEWS_SECONDS, markup=False)
        if self.session.preferences.bell:
            self.bell()

    def _show_announcement(self, speaker: str, text: str) -> None:
        """No other notice has a title, so nobody can forge one."""
        seconds = _ANNOUNCEMENT_SECONDS
        self.notify(text, title=speaker, severity="warning", timeout=seconds, markup=False)
        if self.session.preferences.bell:
            self.bell()

    # Keys.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("lobby", "palette"):
            return not self._only_watches
        return action != "chat" or self.screen.has_class("-with-chat")

    def action_chat(self) -> None:
        self.clear_notifications()
        self.screen.query_one(ChatBox).enter()

    async def action_lobby(self) -> None:
        await self.go(LobbyScreen())

    # Moving between screens.

    async def open(self, screen: Screen[None]) -> None:
        await super().open(screen)
        self._say_what_they_do()

    async def _close_screen(self) -> None:
        await super()._close_screen()
        self._say_what_they_do()

    def _say_what_they_do(self) -> None:
        doing = next(filter(None, map(_doing, self.screen_stack[::-1])), "")
        if doing != self.session.visitor.doing:
            self.session.visitor.doing = doing
            self.session.club.changes.announce()

    async def go_home(self) -> None:
        session = self.session
        await session.climb()
        await self.go(FrontScreen(await session.club.lobby.latest(session.visitor)))

    async def back(self) -> None:
        page, is_last = self.page, len(self.screen_stack) <= 2
        is_shared = isinstance(page, GameScreen) and page.snapshot.by_agreement
        if is_last and isinstance(page, GameScreen) and page.snapshot.tournament:
            await self.go(TournamentScreen(page.snapshot.tournament))
        elif is_last and (is_shared or isinstance(page, TournamentScreen)):
            await self.action_lobby()
        else:
            await super().back()

    def table(self, place: Place) -> Screen[None]:
        club, room = self.session.club, place.table
        self.session.hold(place)
        stakes = chat = None
        if isinstance(room, Room):
            stakes = Stakes(club, room, place)
            chat = ChatBox(room.chat, place) if club.chat else None
        return GameScreen(place, stakes=stakes, chat=chat)

    async def resume(self, entry: StoredGame) -> None:
        if entry.summary.table.room:
            await self.show_table(await self.session.club.lobby.rejoin(self.session.visitor, entry))
        else:
            await super().resume(entry)

    async def sit_down(self, record: Record, slot: Slot | None, *, sees_all: bool = False) -> Place:
        if slot is None:
            await self.session.club.lobby.require_space(self.session.visitor)
        return await super().sit_down(record, slot, sees_all=sees_all)

    async def take(self, event: Message) -> None:
        """Cuts pastes short, and delays input that goes over this visitor's rate limit."""
        if await self._usher.takes(event):
            return
        if isinstance(event, Pasted):
            if self.page and self.page.TAKES_RECORDS:
                self._terminal.effort.spend(event.size / _USUAL_PASTE_BYTES)
            else:
                is_chat = self.screen.has_class("-chatting")
                event = event.within(_CHAT_PASTE_BYTES if is_chat else _USUAL_PASTE_BYTES)
        if not isinstance(event, events.MouseUp | Reply):
            await asyncio.sleep(self._terminal.effort.spend(1))
        await super().take(event)


def _room_notice(place: Place, asked: Terms) -> str:
    """A warning if the room isn't what the visitor asked for. Otherwise empty."""
    table, clock = place.snapshot, place.snapshot.clock
    windows = sum(viewer.seats == place.seats for viewer in place.table.viewers)
    if Presence.VACANT in table.presence and windows > 1:
        return "This seat is yours already. An opponent needs another SSH key, or none."
    other_rules = asked.rules not in (table.rules, type(table.rules)())
    other_clock = asked.clock not in (None, clock and (clock.allowance / 60, clock.increment))
    if other_rules or other_clock:
        return "This room was opened with other options, and keeps them."
    return ""


def _doing(screen: Screen[None]) -> str:
    if isinstance(screen, WatchScreen):
        return (
            f"at {screen.tournament_name}" if isinstance(screen, TournamentScreen) else "watching"
        )
    if not isinstance(screen, GameScreen):
        return ""
    return f"{'playing' if screen.snapshot.seats else 'watching'} {screen.game.title()}"
