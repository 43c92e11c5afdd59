"""Turns a client's bytes into events, and drops what comes faster than a person could type."""

import asyncio
from collections.abc import Callable

from textual import events
from textual.message import Message

from core.rate_limit import RateLimit
from tui.terminal.reader import PASTE_BYTES, Dropped, InputReader, Pasted

KEYS_WAITING = 500
TOO_FAST = "Sorry, that was too many keys at once, so some were dropped."

_BURST_BYTES, _BYTES_PER_SECOND = 4096, 2048


class Intake:
    def __init__(self, resize: Callable[[int, int], None]) -> None:
        self.events: asyncio.Queue[Message] = asyncio.Queue()
        self._resize = resize
        self._reader = InputReader(self._deliver)
        self._keys = RateLimit(_BURST_BYTES, _BYTES_PER_SECOND)
        self._keys_and_pastes = RateLimit(_BURST_BYTES + 2 * PASTE_BYTES, _BYTES_PER_SECOND)
        self._dropping = self._in_debt = False

    def feed(self, data: bytes) -> None:
        self._in_debt = bool(self._keys_and_pastes.spend(len(data)))
        self._reader.feed(data, self._is_flood)

    def _is_flood(self, typed: int) -> bool:
        if too_fast := bool(self._keys.spend(typed)) or self._in_debt:
            self._say_too_fast()
        return too_fast

    def close(self) -> None:
        self._reader.close()

    def _deliver(self, event: Message) -> None:
        if isinstance(event, events.Resize):
            self._resize(*event.size)
        elif self.events.qsize() < KEYS_WAITING and not (
            self._in_debt and isinstance(event, Pasted)
        ):
            self._dropping = False
            self.events.put_nowait(event)
        else:
            self._say_too_fast()

    def _say_too_fast(self) -> None:
        if not self._dropping:
            self._dropping = True
            self.events.put_nowait(Dropped(TOO_FAST))
