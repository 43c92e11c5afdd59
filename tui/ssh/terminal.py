"""A client's terminal, at the far end of an SSH channel."""

import asyncio
from contextlib import suppress
from typing import Any

from asyncssh import SSHServerChannel
from textual.app import App

from core.rate_limit import RateLimit
from tui.ssh import internals
from tui.terminal.driver import ParlourDriver, WindowSize

# The second screen, no cursor, clicks and the wheel, and marked pastes. Mouse motion stays off:
# nothing uses it, and each step would cost as much as a key.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?1000h\x1b[?1006h\x1b[?2004h\x1b[?7l"
_RESTORE = "\x1b[0m\x1b[?7h\x1b[?2004l\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?1049l\x1b[?25h"

KEYS_AT_ONCE, KEYS_PER_SECOND = 200, 60
_BYTES_OF_A_STEP, _BYTES_WORTH_A_KEY = 8000, 1000
"""A cursor step's frame is free. Beyond that size, each 1,000 bytes of text count as a key."""
_TEXT_BACKLOG = 256 * 1024
"""So much text may queue behind a picture. Past that, frames are dropped and all is sent again."""
_PICTURE_BACKLOG, _SECONDS_BETWEEN_LOOKS = 16 * 1024, 0.05
_PICTURE_SECONDS_AT_ONCE, _PICTURE_SECONDS_PER_SECOND = 3, 0.4
_PICTURE_BYTES_PER_SECOND = 10_000_000
"""About what the server can encrypt, so that sending counts like drawing."""


class RemoteTerminal:
    """While the visitor isn't reading, text frames are dropped and pictures wait."""

    def __init__(self, channel: SSHServerChannel[bytes]) -> None:
        self._channel = channel
        self._entered = False
        self.stalled = False
        self._backlog = 0
        """Text that was drawn while stalled, in bytes."""
        self.window = WindowSize()
        self.effort = RateLimit(KEYS_AT_ONCE, KEYS_PER_SECOND)
        """Counted in keys. Pictures have their own limit, which delays frames and never a key."""
        self._picture_effort = RateLimit(_PICTURE_SECONDS_AT_ONCE, _PICTURE_SECONDS_PER_SECOND)

    def resume(self) -> bool:
        """Returns whether a frame was dropped while it was stalled."""
        dropped = self._backlog > _TEXT_BACKLOG
        self.stalled, self._backlog = False, 0
        return dropped

    def draw(self, codes: str) -> None:
        if self.stalled:
            self._backlog += len(codes)
        if self._entered and self._backlog <= _TEXT_BACKLOG:
            self.effort.spend(max(0, len(codes) - _BYTES_OF_A_STEP) / _BYTES_WORTH_A_KEY)
            self.write(codes)

    async def until_ready_for_picture(self) -> None:
        if wait := self._picture_effort.spend(0):
            await asyncio.sleep(wait)
        # asyncssh tells when a channel has room again, but not when its socket has.
        while self.stalled or self._unsent_bytes() > _PICTURE_BACKLOG:  # noqa: ASYNC110
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    def _unsent_bytes(self) -> int:
        connection = self._channel.get_extra_info("connection")
        return internals.unsent_bytes(connection) if connection else 0

    def draw_picture(self, codes: str, effort: float) -> None:
        self._picture_effort.spend(effort + len(codes) / _PICTURE_BYTES_PER_SECOND)
        if self._entered:
            self.write(codes)

    def enter(self) -> None:
        self._entered = True
        self.write(_ENTER)

    def restore(self, parting: str = "") -> None:
        if self._entered:
            self._entered = False
            self.write(parting + _RESTORE)

    def write(self, text: str) -> None:
        with suppress(BrokenPipeError):
            self._channel.write(text.encode(errors="replace"))


class RemoteDriver(ParlourDriver):
    """Output only: input comes through the channel's `Intake`."""

    def __init__(self, terminal: RemoteTerminal, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._terminal = terminal

    def write(self, data: str) -> None:
        self._terminal.draw(data)

    def window_size(self) -> WindowSize:
        return self._terminal.window

    async def until_ready_for_picture(self) -> None:
        await self._terminal.until_ready_for_picture()

    def write_picture(self, codes: str, effort: float) -> None:
        self._terminal.draw_picture(codes, effort)

    def start_application_mode(self) -> None:
        self._terminal.enter()

    def stop_application_mode(self) -> None:
        self._terminal.restore(self.parting)

    def disable_input(self) -> None:
        pass

    def open_url(self, url: str, new_tab: bool = True) -> None:
        """Does nothing, since it would open on the host."""

    def deliver_binary(self, *_: Any, **__: Any) -> None:
        """Does nothing, since the file would be written on the host."""
