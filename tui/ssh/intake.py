"""A visitor's input, cut down to what a person could have meant."""

import re
import time
from collections.abc import Callable

from textual.message import Message

from tui.keyboard import KeyReader
from tui.ssh.allowance import Allowance

PASTE_BYTES = 200
TOO_FAST = "Sorry, that was too many keys at once, so some were dropped."
TOO_LONG = f"Sorry, a paste can have at most {PASTE_BYTES} bytes."

_BURST_BYTES, _BYTES_PER_SECOND = 4096, 2048
_PASTE_MARK = re.compile(rb"(\x1b\[20[01]~)")
_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_PASTE_SILENCE_SECONDS = 1


class Intake:
    def __init__(self, deliver: Callable[[Message], None], refuse: Callable[[str], None]) -> None:
        self._deliver, self._refuse = deliver, refuse
        self._reader = KeyReader(deliver)
        self._allowance = Allowance(_BURST_BYTES, _BYTES_PER_SECOND)
        self._pasted: int | None = None
        """How many bytes of a paste have come, while inside one."""
        self._tail = b""
        self._last_heard = 0.0

    def feed(self, data: bytes) -> None:
        now = time.monotonic()
        if self._pasted is not None and now - self._last_heard > _PASTE_SILENCE_SECONDS:
            self._pasted = None  # Its end was lost, and it mustn't swallow the keys that follow.
            self._start_afresh()
        self._last_heard = now
        # A mark can be cut in two, so the end of the last data is looked at again.
        seen, joined = len(self._tail), self._tail + data
        self._tail = joined[1 - len(_PASTE_START) :]
        for piece in _PASTE_MARK.split(joined):
            self._take(piece[seen:], piece)
            seen = max(0, seen - len(piece))

    def close(self) -> None:
        self._reader.close()

    def _take(self, fresh: bytes, piece: bytes) -> None:
        if piece == _PASTE_START and self._pasted is None:
            self._pasted = 0
        elif self._pasted is not None:
            self._pasted += len(fresh)
        too_long = (self._pasted or 0) > PASTE_BYTES + len(_PASTE_END)
        if piece == _PASTE_END:
            self._pasted = None
        if too_long or self._allowance.spend(len(fresh)):
            self._start_afresh()
            self._refuse(TOO_LONG if too_long else TOO_FAST)
        else:
            self._reader.feed(fresh)

    def _start_afresh(self) -> None:
        self._reader.close()
        self._reader = KeyReader(self._deliver)
