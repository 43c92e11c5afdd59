"""Textual's terminal driver, made to use our reader and to survive a hang-up."""

import asyncio
import fcntl
import io
import os
import select
import struct
import sys
import termios
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from tui.terminal import internals
from tui.terminal.driver import ParlourDriver, WindowSize
from tui.terminal.reader import InputReader

assert sys.platform != "win32"

_STDOUT = 1


class _Output(io.TextIOWrapper):
    """Textual's writer thread would die of an error here, and the app wait for it forever."""

    def write(self, text: str, /) -> int:
        data = text.encode(errors="replace")
        with suppress(OSError):
            while data:
                select.select([], [self], [])
                data = data[os.write(self.fileno(), data) :]
        return len(text)


class PosixDriver(LinuxDriver, ParlourDriver):
    def __init__(self, reader: InputReader, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._reader, self._hang_up = reader, app.exit
        internals.set_output(self, _Output(io.FileIO(_STDOUT, "w", closefd=False)))

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        asyncio.get_running_loop().add_reader(self.fileno, self._read)

    def stop_application_mode(self) -> None:
        self.write(self.parting)
        super().stop_application_mode()

    def window_size(self) -> WindowSize:
        with suppress(OSError):
            size = fcntl.ioctl(_STDOUT, termios.TIOCGWINSZ, bytes(8))
            lines, columns, width, height = struct.unpack("4H", size)
            return WindowSize(columns, lines, width, height)
        return WindowSize()

    def run_input_thread(self) -> None:
        """Input is read on the event loop instead, so quitting has no thread to wait for."""

    def disable_input(self) -> None:
        asyncio.get_running_loop().remove_reader(self.fileno)
        self._reader.close()
        super().disable_input()

    def _read(self) -> None:
        try:
            data = os.read(self.fileno, 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self._reader.feed(data)
        else:
            asyncio.get_running_loop().remove_reader(self.fileno)
            self._hang_up()
