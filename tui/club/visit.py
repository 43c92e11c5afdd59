"""One SSH session, from the visitor's command to the last line that they read."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from asyncssh import EXTENDED_DATA_STDERR, SSHServerChannel, SSHServerSession
from textual import events

from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.text import counted, printable
from tui.catalog import ui_of
from tui.club import reports
from tui.club.app import VisitorApp
from tui.club.commands import Command, read_command, usage
from tui.club.host import Host
from tui.club.plain import VisitorsConsole, play_plain
from tui.club.session import VisitorSession
from tui.drawing.terminal import Terminal
from tui.session import Session
from tui.ssh import internals
from tui.ssh.intake import Intake
from tui.ssh.terminal import RemoteTerminal
from tui.terminal.internals import forget_closed_apps
from tui.terminal.link import WindowSize
from tui.terminal.reader import Dropped

LARGEST_WINDOW = (250, 80)
_USUAL_WINDOW = (80, 24)
_SECONDS_BETWEEN_RESIZES = 0.1
_NEEDS_TERMINAL = "Parlour needs a terminal. Connect with ssh -t."
_DUMB = "Your TERM is dumb, so there is no full screen. Name a game, with no room, as in: omok"
_CRASHED = "Sorry, Parlour crashed."
_ABOUT_THE_TERMINAL = ("COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE")
_log = logging.getLogger(__name__)


class Visit(SSHServerSession[bytes]):
    """Its methods are called from outside the app, so they only ever post to it."""

    def __init__(self, host: Host, visitor: Visitor, address: str) -> None:
        self.visitor, self.address = visitor, address
        self.task: asyncio.Task[None] | None = None
        self._host = host
        self._loop = asyncio.get_running_loop()
        self._app: VisitorApp | None = None
        self._stop: Callable[[], object] = lambda: None
        self._intake = Intake(self.terminal_size_changed)
        self._size = _USUAL_WINDOW
        self._too_large = False
        self._resizing: asyncio.TimerHandle | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._last_key = time.monotonic()
        self._last_words = ""

    def end(self, words: str) -> None:
        """Restore the visitor's terminal, and tell them why."""
        if not self.visitor.cut_off:
            self.visitor.cut_off, self._last_words = True, words
            self._stop()

    # What asyncssh reports.

    def connection_made(self, channel: SSHServerChannel[bytes]) -> None:
        self._channel, self._remote = channel, RemoteTerminal(channel)
        internals.keep_only(channel, _ABOUT_THE_TERMINAL)

    def connection_lost(self, error: Exception | None) -> None:
        self.end("")

    def pty_requested(
        self, term: str, size: tuple[int, int, int, int], modes: Mapping[int, int]
    ) -> bool:
        self._fit(*size)
        return True

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        self.task = asyncio.create_task(self._run(), context=contextvars.Context())

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if not self.visitor.cut_off:
            self._last_key = time.monotonic()
            self._intake.feed(data)

    def eof_received(self) -> bool:
        """No more keys can come, but those that came still count, and the screen stays."""
        return True

    def terminal_size_changed(self, width: int, height: int, *pixels: int) -> None:
        self._fit(width, height, *pixels)
        if self._resizing is None:
            wait = _SECONDS_BETWEEN_RESIZES + self._remote.effort.spend(1)
            self._resizing = self._loop.call_later(wait, self._resize)

    def pause_writing(self) -> None:
        self._remote.stalled = True

    def resume_writing(self) -> None:
        if self._remote.resume() and self._app:
            self._app.call_later(self._app.repaint)

    # The window, and idleness.

    def _fit(self, width: int, height: int, *pixels: int) -> None:
        """A client that doesn't know its size says 0."""
        self._remote.window = WindowSize(width, height, *pixels)
        asked = (width or _USUAL_WINDOW[0], height or _USUAL_WINDOW[1])
        self._size = (min(asked[0], LARGEST_WINDOW[0]), min(asked[1], LARGEST_WINDOW[1]))
        self._too_large = self._size != asked

    def _resize(self) -> None:
        self._resizing = None
        if self._app:
            if self._too_large:
                self._remote.draw("\x1b[2J")
                self._app.call_later(self._app.repaint)
            self._app.post_message(events.Resize.from_dimensions(self._size, None))
            self._mention_size()

    def _mention_size(self) -> None:
        if self._too_large:
            most = "Sorry, this parlour draws at most {}x{}.".format(*LARGEST_WINDOW)
            self._intake.events.put_nowait(Dropped(most))

    def _watch_idleness(self) -> None:
        allowed = self._host.limits.idle_seconds
        if (left := self._last_key + allowed - time.monotonic()) > 0:
            self._idle = self._loop.call_later(left, self._watch_idleness)
        else:
            minutes = counted(max(1, round(allowed / 60)), "minute")
            self.end(f"You were idle for {minutes}, so goodbye for now.")

    # The visit itself.

    async def _run(self) -> None:
        try:
            command = read_command(self._channel.get_command() or "")
            if command.name in ("top", "games") or command.as_json:
                self._close(await self._report(command), 0, is_output=True)
                return
            if self._channel.get_terminal_type() is None:
                raise Refusal(_NEEDS_TERMINAL)
            if self._channel.get_terminal_type() == "dumb":
                command = _line_by_line(command)
            self._close(usage() if command.name == "help" else await self._stay(command), 0)
        except Refusal as refusal:
            _log.info("%s is refused: %s", self, refusal)
            self._close([str(refusal)], 1)
        except Exception:
            _log.exception("The visit of %s crashed", self)
            self._close([self._reassuring(_CRASHED)], 1)

    async def _report(self, command: Command) -> list[str]:
        store = self._host.lobby.store
        with self._host.admitted(self) as engines:
            if command.wish:
                session = Session(store, engines, ui_of, Terminal(), owner=self.visitor.owner)
                return await reports.learning(session, command.wish, self.visitor)
            if command.name == "games":
                return await store.soon(reports.games, store, self.visitor)
            return await store.soon(reports.top, store, command.of_game, as_json=command.as_json)

    async def _stay(self, command: Command) -> list[str]:
        terminal = self._terminal()
        terminal = replace(terminal, unicode=terminal.unicode and not command.ascii)
        with self._host.admitted(self) as engines:
            session = await VisitorSession.begin(self._host.lobby, self.visitor, engines, terminal)
            session.graphics = command.graphics
            _log.info("%s arrives", self)
            began = time.monotonic()
            try:
                if not self.visitor.cut_off:
                    self._watch_idleness()
                    await (self._narrate if command.plain else self._show)(session, command)
            finally:
                self._stop = lambda: None
                await session.end()
                why = f": {self._last_words or 'the line dropped'}" if self.visitor.cut_off else ""
                _log.info("%s leaves after %.0f s%s", self, time.monotonic() - began, why)
        return [*session.farewell, self._last_words and self._reassuring(self._last_words)]

    async def _show(self, session: VisitorSession, command: Command) -> None:
        app = self._app = VisitorApp(
            session, self._intake.events, command, self._remote, self._host.rules.motd()
        )
        self._stop = app.exit
        self._mention_size()
        try:
            refusal = await app.run_async(size=self._size)
        finally:
            self._app = None
            forget_closed_apps()
        if app.crashed or refusal:
            raise Refusal(self._reassuring(_CRASHED) if app.crashed else refusal)

    async def _narrate(self, session: VisitorSession, command: Command) -> None:
        console = VisitorsConsole(self._remote, self._intake.events)
        playing = asyncio.create_task(play_plain(session, command, console))
        self._stop = playing.cancel
        await asyncio.wait([playing])
        if playing.cancelled():
            console.write("\n")
        else:
            playing.result()

    def _terminal(self) -> Terminal:
        """Judged by what the visitor's client sent, never by the host's own environment."""
        sent = self._channel.get_environment_bytes().items()
        environment = {name.decode(): value.decode(errors="replace") for name, value in sent}
        return Terminal.detect({**environment, "TERM": self._channel.get_terminal_type() or ""})

    def _reassuring(self, words: str) -> str:
        """A guest has no way back to their games."""
        return words if self.visitor.is_guest else f"{words} Your games are saved."

    def _close(self, lines: list[str], status: int, *, is_output: bool = False) -> None:
        self._intake.close()
        for timer in filter(None, (self._idle, self._resizing)):
            timer.cancel()
        self._remote.restore()
        for line in map(printable, filter(None, lines)):
            if self._channel.get_terminal_type() is not None:
                self._remote.write(f"{line}\r\n")
            else:
                with suppress(BrokenPipeError):
                    self._channel.write(
                        f"{line}\n".encode(), None if is_output else EXTENDED_DATA_STDERR
                    )
        self._channel.exit(status)

    def __str__(self) -> str:
        who = "a guest" if self.visitor.is_guest else self.visitor.owner
        return f'"{self.visitor.name}" ({who}, {self.address})'


def _line_by_line(command: Command) -> Command:
    if command.room or command.name in ("", "lobby", "analyze"):
        raise Refusal(_DUMB)
    return replace(command, plain=True)
