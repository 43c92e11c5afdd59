"""Textual's driver for the Windows console, made to use our reader."""

import asyncio
from typing import Any

from textual.app import App
from textual.drivers.windows_driver import WindowsDriver

from tui.terminal import internals
from tui.terminal.driver import ParlourDriver
from tui.terminal.reader import InputReader


class ConsoleDriver(WindowsDriver, ParlourDriver):
    def __init__(self, reader: InputReader, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._reader = reader

    def start_application_mode(self) -> None:
        loop = asyncio.get_running_loop()
        internals.divert_console_input(lambda text: loop.call_soon_threadsafe(self._read, text))
        super().start_application_mode()

    def stop_application_mode(self) -> None:
        self.write(self.parting)
        super().stop_application_mode()

    def disable_input(self) -> None:
        super().disable_input()
        self._reader.close()

    def _read(self, text: str) -> None:
        """Shift and its like come as NUL."""
        self._reader.feed(text.replace("\0", "").encode())
