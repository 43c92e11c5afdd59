"""One SSH session: the command that was asked for, the keys that follow, and the answer."""

import asyncio
import contextvars
import time
from collections.abc import Callable, Coroutine, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from asyncssh import EXTENDED_DATA_STDERR, SSHServerChannel, SSHServerSession
from textual import events
from textual.app import App

from core.model.text import counted, printable
from tui.ssh import internals
from tui.ssh.intake import Intake
from tui.ssh.terminal import RemoteTerminal
from tui.terminal.display import display_of
from tui.terminal.driver import WindowSize
from tui.terminal.internals import forget_closed_apps
from tui.terminal.reader import Dropped

LARGEST_WINDOW = (250, 80)
_USUAL_WINDOW = (80, 24)
_EARLY_BYTES = 4096
_SECONDS_BETWEEN_RESIZES = 0.1
_ABOUT_THE_TERMINAL = ("COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE")


class Login(NamedTuple):
    user: str
    address: str
    fingerprint: str
    """Of the key that the client proved. It is empty if there was none."""
    id: str
    """Tells one connection from another. All the channels of a connection share it."""
    is_moderator: bool


Handler = Callable[["Channel"], Coroutine[object, object, None]]


class Channel(SSHServerSession[bytes]):
    """asyncssh calls its methods from outside the app, so they only ever post to the app."""

    def __init__(self, login: Login, handler: Handler) -> None:
        self.login, self._handler = login, handler
        self.task: asyncio.Task[None] | None = None
        self.intake = Intake(self.terminal_size_changed)
        self.ended: str | None = None
        """Why it is ending without the client's asking. It is empty if the line dropped."""
        self.on_end: list[Callable[[], object]] = []
        self._loop = asyncio.get_running_loop()
        self._app: App[str] | None = None
        self._size = _USUAL_WINDOW
        self._too_large = False
        self._diverted: Callable[[bytes], None] | None = None
        self._early = b""
        """The first bytes, which can come before the handler has asked for them."""
        self._is_at_eof = False
        self._resizing: asyncio.TimerHandle | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._last_key = time.monotonic()

    # For the handler.

    @property
    def command(self) -> str:
        return self._channel.get_command() or ""

    @property
    def term(self) -> str | None:
        """None if the client asked for no terminal."""
        return self._channel.get_terminal_type()

    @property
    def environment(self) -> dict[str, str]:
        """What the client has said about its terminal."""
        sent = self._channel.get_environment_bytes().items()
        variables = {name.decode(): value.decode(errors="replace") for name, value in sent}
        return variables | {"TERM": self.term or ""}

    async def show(self, app: App[str]) -> str | None:
        """Run an app until it exits or the channel ends. Returns the app's message, if any."""
        self._app = app
        self._mention_size()
        try:
            return await app.run_async(size=self._size)
        finally:
            self._app = None
            forget_closed_apps()

    def divert(self, receive: Callable[[bytes], None]) -> None:
        """For a program: `receive` gets all its bytes, and an empty piece at their end."""
        self._diverted = receive
        if self._early:
            receive(self._early)
        if self._is_at_eof:
            receive(b"")

    def end(self, why: str) -> None:
        if self.ended is None:
            self.ended = why
            for callback in self.on_end:
                callback()
            if self._app:
                self._app.exit()

    def end_when_idle(self, seconds: float, is_excused: Callable[[], bool]) -> None:
        if is_excused():
            self._last_key = time.monotonic()
        if (left := self._last_key + seconds - time.monotonic()) > 0:
            wait = min(left, seconds / 2)
            self._idle = self._loop.call_later(wait, self.end_when_idle, seconds, is_excused)
        else:
            minutes = counted(max(1, round(seconds / 60)), "minute")
            self.end(f"You were idle for {minutes}, so goodbye for now.")

    def close(self, lines: Iterable[str], status: int, *, is_output: bool = False) -> None:
        """Restore the terminal, and print. With no terminal, only output goes to stdout."""
        self.intake.close()
        self.on_end.clear()
        for timer in filter(None, (self._idle, self._resizing)):
            timer.cancel()
        self.terminal.restore()
        stream = None if is_output else EXTENDED_DATA_STDERR
        for line in map(printable, filter(None, lines)):
            if self.term is not None:
                self.terminal.write(f"{line}\r\n")
            else:
                with suppress(BrokenPipeError):
                    self._channel.write(f"{line}\n".encode(), stream)
        self._channel.exit(status)

    # What asyncssh reports.

    def connection_made(self, channel: SSHServerChannel[bytes]) -> None:
        self._channel, self.terminal = channel, RemoteTerminal(channel)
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
        self.task = asyncio.create_task(self._handler(self), context=contextvars.Context())

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self.ended is None and self._diverted:
            self._diverted(data)
        elif self.ended is None:
            self._last_key = time.monotonic()
            self._early += data[: _EARLY_BYTES - len(self._early)]
            self.intake.feed(data)

    def eof_received(self) -> bool:
        """No more keys can come, but those that came still count, and the screen stays."""
        self._is_at_eof = True
        if self._diverted:
            self._diverted(b"")
        return True

    def terminal_size_changed(self, width: int, height: int, *pixels: int) -> None:
        self._fit(width, height, *pixels)
        if self._resizing is None:
            wait = _SECONDS_BETWEEN_RESIZES + self.terminal.effort.spend(1)
            self._resizing = self._loop.call_later(wait, self._resize)

    def pause_writing(self) -> None:
        self.terminal.stalled = True

    def resume_writing(self) -> None:
        if self.terminal.resume() and self._app:
            self._app.call_later(display_of(self._app).repaint)

    # The window's size.

    def _fit(self, width: int, height: int, *pixels: int) -> None:
        """A client that doesn't know its size says 0."""
        self.terminal.window = WindowSize(width, height, *pixels)
        asked = (width or _USUAL_WINDOW[0], height or _USUAL_WINDOW[1])
        self._size = (min(asked[0], LARGEST_WINDOW[0]), min(asked[1], LARGEST_WINDOW[1]))
        self._too_large = self._size != asked

    def _resize(self) -> None:
        self._resizing = None
        if self._app:
            if self._too_large:
                self.terminal.draw("\x1b[2J")
                self._app.call_later(display_of(self._app).repaint)
            self._app.post_message(events.Resize.from_dimensions(self._size, None))
            self._mention_size()

    def _mention_size(self) -> None:
        if self._too_large:
            most = "Sorry, this parlour draws at most {}x{}.".format(*LARGEST_WINDOW)
            self.intake.events.put_nowait(Dropped(most))
