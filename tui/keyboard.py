"""Turns the bytes that a terminal sends into Textual's events."""

import asyncio
import codecs
from collections.abc import Callable

from textual._xterm_parser import XTermParser
from textual.constants import ESCAPE_DELAY
from textual.message import Message


class _Parser(XTermParser):
    # Textual's cache on this method would keep every parser alive, and its app with it.
    _parse_extended_key = XTermParser._parse_extended_key.__wrapped__  # type: ignore[assignment]


class KeyReader:
    def __init__(self, deliver: Callable[[Message], None]) -> None:
        self._deliver = deliver
        self._parser = _Parser()
        # A terminal in a legacy encoding sends bytes that aren't UTF-8.
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        self._timer: asyncio.TimerHandle | None = None

    def feed(self, data: bytes) -> None:
        # An Enter typed before the terminal was made raw has become a line feed.
        if text := self._decode(data).replace("\r\n", "\r").replace("\n", "\r"):
            self.close()
            try:
                for message in self._parser.feed(text):
                    self._deliver(message)
            except (ValueError, ArithmeticError, LookupError):
                self._parser = _Parser()  # A sequence with a senseless number has broken it.
            # Only the silence after it tells a lone Esc from the start of a sequence.
            self._timer = asyncio.get_running_loop().call_later(ESCAPE_DELAY + 0.01, self._tick)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _tick(self) -> None:
        for message in self._parser.tick():
            self._deliver(message)
