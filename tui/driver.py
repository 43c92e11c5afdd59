"""Textual's terminal driver, made to survive a hang-up and input that isn't UTF-8."""

import asyncio
import io
import os
import select
import sys
from contextlib import suppress

from textual.drivers.linux_driver import LinuxDriver

from tui.keyboard import KeyReader


class _Output(io.TextIOWrapper):
    """Textual's writer thread would die of an error here, and the app wait for it forever."""

    def write(self, text: str, /) -> int:
        data = text.encode(errors="replace")
        with suppress(OSError):
            while data:
                select.select([], [self], [])
                data = data[os.write(self.fileno(), data) :]
        return len(text)


class LocalDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        assert sys.__stdout__
        self._file = _Output(io.FileIO(sys.__stdout__.fileno(), "w", closefd=False))
        self._keys = KeyReader(self.process_message)
        super().start_application_mode()  # type: ignore[no-untyped-call]
        asyncio.get_running_loop().add_reader(self.fileno, self._read)

    def run_input_thread(self) -> None:
        """Input is read on the event loop instead, so quitting has no thread to wait for."""

    def disable_input(self) -> None:
        self._loop.remove_reader(self.fileno)
        self._keys.close()
        super().disable_input()

    def _read(self) -> None:
        try:
            data = os.read(self.fileno, 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self._keys.feed(data)
        else:
            self._loop.remove_reader(self.fileno)
            self._app.exit()
