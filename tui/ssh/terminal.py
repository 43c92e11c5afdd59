"""A visitor's terminal, at the far end of an SSH channel."""

from contextlib import suppress
from typing import Any

from asyncssh import SSHServerChannel
from textual.app import App
from textual.driver import Driver

from tui.ssh.allowance import Allowance

# The second screen, no cursor, clicks and the wheel, and marked pastes. Mouse motion stays off:
# nothing uses it, and each step would cost as much as a key.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?1000h\x1b[?1006h\x1b[?2004h\x1b[?7l"
_RESTORE = "\x1b[0m\x1b[?7h\x1b[?2004l\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?1049l\x1b[?25h"

KEYS_AT_ONCE, KEYS_PER_SECOND = 200, 60
_BYTES_WORTH_A_KEY = 1000


class RemoteTerminal:
    """While the visitor isn't reading, frames are dropped."""

    def __init__(self, channel: SSHServerChannel[bytes]) -> None:
        self._channel = channel
        self._entered = False
        self.stalled = False
        self.effort = Allowance(KEYS_AT_ONCE, KEYS_PER_SECOND)
        """In keys. Output counts too, as a key that redraws the screen is that much more work."""

    def draw(self, codes: str) -> None:
        if self._entered and not self.stalled:
            self.effort.spend(len(codes) / _BYTES_WORTH_A_KEY)
            self.write(codes)

    def enter(self) -> None:
        self._entered = True
        self.write(_ENTER)

    def restore(self) -> None:
        if self._entered:
            self._entered = False
            self.write(_RESTORE)

    def write(self, text: str) -> None:
        with suppress(BrokenPipeError):
            self._channel.write(text.encode(errors="replace"))


class RemoteDriver(Driver):
    """Output only: input comes through the visit's `Intake`."""

    def __init__(self, terminal: RemoteTerminal, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._terminal = terminal

    def write(self, data: str) -> None:
        self._terminal.draw(data)

    def start_application_mode(self) -> None:
        self._terminal.enter()

    def stop_application_mode(self) -> None:
        self._terminal.restore()

    def disable_input(self) -> None:
        pass

    def open_url(self, url: str, new_tab: bool = True) -> None:
        """It would open on the host."""

    def deliver_binary(self, *_: Any, **__: Any) -> None:
        """It would be written on the host."""
