"""Reads what a bot sends. It holds one line at most, and stops at the first offense."""

from collections.abc import Callable
from typing import NamedTuple

from core.club.bots import lines
from core.club.bots.lines import BotMove, Ready, Resign
from core.model.text import quoted
from core.rate_limit import RateLimit

_STRAYS_AT_ONCE, _STRAYS_PER_SECOND = 20, 1
_PIECES_AT_ONCE, _PIECES_PER_SECOND = 500, 200


class Offense(NamedTuple):
    """Why a bot loses its game and its line."""

    reason: str
    phrase: str
    """It follows the bot's name, for all to read, and so has none of the bot's own text."""
    advice: str = ""


FLOOD = Offense("flood", "sent far more than it was asked for")
DEAF = Offense("disconnect", "stopped reading its lines")
_TOO_LONG = Offense("flood", f"sent a line of more than {lines.BOT_LINE_BYTES:,} bytes")


class Inbox:
    def __init__(self, on_news: Callable[[], None]) -> None:
        self.ready: Ready | None = None
        self.answer: BotMove | Resign | None = None
        """To the latest turn."""
        self.offense: Offense | None = None
        self._on_news = on_news
        self._turn = 0
        self._rest = b""
        self._strays = RateLimit(_STRAYS_AT_ONCE, _STRAYS_PER_SECOND)
        self._pieces = RateLimit(_PIECES_AT_ONCE, _PIECES_PER_SECOND)

    def next_turn(self) -> int:
        self._turn, self.answer = self._turn + 1, None
        return self._turn

    def convict(self, offense: Offense) -> None:
        self.offense = self.offense or offense
        self._on_news()

    def feed(self, data: bytes) -> None:
        if self._pieces.spend(1):
            self.convict(FLOOD)
        rest, self._rest = self._rest + data, b""
        while not self.offense:
            line, newline, after = rest.partition(b"\n")
            if len(line) > lines.BOT_LINE_BYTES:
                self.convict(_TOO_LONG)
            elif not newline:
                self._rest = line
                return
            elif not (line.strip() and self._take(line)) and self._strays.spend(1):
                self.convict(FLOOD)
            rest = after

    def _take(self, text: bytes) -> bool:
        """Returns whether the line was awaited. An answer can rightly come after its game's end."""
        try:
            line = lines.FROM_BOT.decode(text)
        except lines.UNREADABLE as error:
            advice = f"It sent {quoted(text.decode(errors='replace'))}: {str(error)[:200]}."
            self.convict(Offense("illegal", "sent a line that isn't in the protocol", advice))
            return True
        if isinstance(line, Ready):
            is_awaited = self.ready is None
            self.ready = self.ready or line
        elif not 0 < line.turn <= self._turn:
            self.convict(Offense("illegal", "answered a turn that it was never given"))
            return True
        elif is_awaited := line.turn == self._turn and self.answer is None:
            self.answer = line
        if is_awaited:
            self._on_news()
        return is_awaited
