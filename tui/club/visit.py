"""One visit, from the command that was typed after `ssh` to the last line that is printed."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from core.club.club import Club
from core.club.fair_share import Lanes
from core.club.visitor import Visitor, name_from_login
from core.engines import Engines
from core.model.game import Refusal
from core.storage.store import GUEST
from tui.catalog import ui_of
from tui.club import reports
from tui.club.app import VisitorApp
from tui.club.bot_visit import host_bot
from tui.club.commands import SshCommand, read_command, usage
from tui.club.plain import VisitorsConsole, play_plain
from tui.club.session import VisitorSession
from tui.drawing.terminal import Terminal
from tui.plain.learning import json_lines
from tui.session import Session
from tui.ssh.channel import Channel

_NEEDS_TERMINAL = "Parlour needs a terminal. Connect with ssh -t."
_DUMB = "Your TERM is dumb, so there is no full screen. Name a game, with no room, as in: omok"
_DROPPED = "The line dropped."
_DUMB_WATCHER = "Your TERM is dumb, so there is no screen to watch. Try: tournament show NAME"
_CRASHED = "Sorry, Parlour crashed."
_log = logging.getLogger(__name__)


class Visit:
    def __init__(self, club: Club, lanes: Lanes, motd: Callable[[], str], channel: Channel) -> None:
        self._club, self._lanes, self._motd, self._channel = club, lanes, motd, channel
        login = channel.login
        key, name = login.fingerprint, name_from_login(login.user)
        owner = club.members.owner_of(key) if key else GUEST + login.id
        self._visitor = Visitor(owner, name, login.address, key, login.is_moderator)

    async def run(self) -> None:
        channel = self._channel
        channel.on_end.append(self._note_cut_off)
        self._visitor.dismiss = channel.end
        try:
            await self._wait_at_the_door()
            command = read_command(channel.command)
            if command.seek:
                _log.info("%s brings a bot", self)
                bye = await host_bot(
                    self._club, self._visitor, command.seek, channel, self._admitted
                )
                _log.info("The bot of %s leaves: %s", self, bye.text)
                channel.close([], int(bye.reason == "refused"))
                return
            if command.name == "help":
                channel.close(usage(), 0, is_output=True)
                return
            is_errand = command.errand and not (command.tournament and channel.term)
            if is_errand or command.name in ("top", "games") or command.as_json:
                channel.close(await self._report(command), 0, is_output=True)
                return
            if channel.term is None:
                raise Refusal(_NEEDS_TERMINAL)
            if channel.term == "dumb":
                command = _line_by_line(command)
            channel.close(await self._play(command), 0)
        except Refusal as refusal:
            _log.info("%s is refused: %s", self, refusal)
            channel.close([str(refusal)], 1)
        except Exception:
            _log.exception("The visit of %s crashed", self)
            channel.close([self._with_saved_note(_CRASHED)], 1)

    async def _wait_at_the_door(self) -> None:
        if (seconds := self._club.door.delay_for(self._visitor)) and self._channel.ended is None:
            waiting = asyncio.create_task(asyncio.sleep(seconds))
            self._channel.on_end.append(waiting.cancel)
            await asyncio.wait([waiting])

    def _note_cut_off(self) -> None:
        self._visitor.cut_off = True

    @contextmanager
    def _admitted(self) -> Iterator[Engines]:
        """Gives the visitor's share of the engines."""
        if self._channel.ended is not None:
            raise Refusal(self._channel.ended or _DROPPED)
        self._club.arrive(self._visitor)
        try:
            yield self._lanes.share_of(self._club, self._visitor.owner)
        finally:
            self._club.depart(self._visitor)

    async def _report(self, command: SshCommand) -> list[str]:
        store, visitor = self._club.store, self._visitor
        if command.errand and command.errand.at_the_door:
            return await command.errand.run(self._club, visitor)
        with self._admitted() as engines:
            if command.errand:
                return await command.errand.run(self._club, visitor)
            if command.request:
                session = Session(store, engines, ui_of, Terminal(), owner=visitor.owner)
                lines = []
                async for line in json_lines(session, command.request):
                    if visitor.cut_off:  # Make no more puzzles for someone who has gone.
                        raise Refusal(self._channel.ended or _DROPPED)
                    lines.append(line)
                return lines
            if command.name == "games":
                return await store.soon(reports.games, store, visitor)
            return await store.soon(reports.top, store, command.of_game, as_json=command.as_json)

    async def _play(self, command: SshCommand) -> list[str]:
        channel = self._channel
        terminal = Terminal.detect(channel.environment)  # Never by the host's own environment.
        terminal = replace(terminal, unicode=terminal.unicode and not command.ascii)
        with self._admitted() as engines:
            session = await VisitorSession.begin(self._club, self._visitor, engines, terminal)
            session.graphics = command.graphics
            _log.info("%s arrives", self)
            began = time.monotonic()
            try:
                if channel.ended is None:
                    is_excused = partial(self._may_be_idle, command)
                    channel.end_when_idle(self._club.limits.idle_seconds, is_excused)
                    await (self._narrate if command.plain else self._show)(session, command)
            finally:
                await session.end()
                why = "" if channel.ended is None else f": {channel.ended or 'the line dropped'}"
                _log.info("%s leaves after %.0f s%s", self, time.monotonic() - began, why)
        return [*session.farewell, self._with_saved_note(channel.ended) if channel.ended else ""]

    def _may_be_idle(self, command: SshCommand) -> bool:
        """A projector needs no key, and nor does a player who waits for a tournament's game."""
        owner, tournaments = self._visitor.owner, self._club.tournaments.all
        return command.name == "watch" or any(each.is_playing(owner) for each in tournaments)

    async def _show(self, session: VisitorSession, command: SshCommand) -> None:
        channel = self._channel
        app = VisitorApp(session, channel.intake.events, command, channel.terminal, self._motd())
        refusal = await channel.show(app)
        if app.crashed or refusal:
            raise Refusal(self._with_saved_note(_CRASHED) if app.crashed else refusal)

    async def _narrate(self, session: VisitorSession, command: SshCommand) -> None:
        console = VisitorsConsole(self._channel.terminal, self._channel.intake.events)
        self._visitor.hear = lambda speaker, text: console.remark(f"\n{speaker}: {text}")
        playing = asyncio.create_task(play_plain(session, command, console))
        self._channel.on_end.append(playing.cancel)
        await asyncio.wait([playing])
        if playing.cancelled():
            console.write("\n")
        else:
            playing.result()

    def _with_saved_note(self, words: str) -> str:
        """Adds that the games are saved, except for a guest, who can't come back to them."""
        return words if self._visitor.is_guest else f"{words} Your games are saved."

    def __str__(self) -> str:
        visitor = self._visitor
        who = visitor.key or "a guest"
        return f'"{visitor.name}" ({who}, {visitor.address})'


def _line_by_line(command: SshCommand) -> SshCommand:
    if command.name == "watch":
        raise Refusal(_DUMB_WATCHER)
    if command.room or command.name in ("", "lobby", "analyze"):
        raise Refusal(_DUMB)
    return replace(command, plain=True)
