"""The one reader of input. It tells keys, pasted text, composed text and replies apart.

Textual's parser names keys and clicks well, but types out any sequence that it doesn't know. So
the bytes are cut into whole sequences here, and it is asked about one at a time.
"""

import asyncio
import codecs
import re
import time
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.messages import TerminalSupportsSynchronizedOutput

from core.model.text import folded, printable, prose
from tui.terminal import internals

PASTE_BYTES = 16 * 1024

_ESC = "\x1b"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_PASTE = re.compile(r"\x1b\[200~.*?(?:\x1b\[201~|\Z)", re.DOTALL)
_LONE_ESCAPE_SECONDS = 0.1
_LOST_END_SECONDS = 1
"""After so long a silence, the rest of an escape sequence isn't coming."""
_STALLED_PASTE_SECONDS = 10
"""A paste waits much longer, because the rest of it would be taken for commands."""
_CTRL_C = b"\x03"
_PASTE_CUT_OFF = "Sorry, the end of that paste never came, so it was dropped."

_SEQUENCE = re.compile(
    r"\x1b(?:\[M... | \[\[[A-E] | \[\d+\$"  # An old mouse, the Linux console, rxvt.
    r"| \[(?![M\[])[ -?]*+[@-~] | O\d*+[@-~]"
    r"| (?:_G|P[0-9>!]|\][0-9])[ -~]*+(?:\x1b\\|\a))",  # A string, which only a terminal sends.
    re.VERBOSE | re.DOTALL,
)
_UNFINISHED = re.compile(
    r"\x1b(?:(?:_G|P[0-9>!]|\][0-9])[ -~]*+\x1b? | [_P\]] | \[M.{0,2} | \[\[ | \[[ -?]*+ | O\d*+)?",
    re.VERBOSE | re.DOTALL,
)
_LONGEST_KEY = 32
_WORD_EDITING = ("b", "f", "\x7f")
"""With Alt, these move and delete by words in a text field."""
_UNDERSTOOD = (events.Key, events.MouseEvent, events.Resize, TerminalSupportsSynchronizedOutput)

_QWERTY = "qwertyuiopasdfghjklzxcvbnm"
_LAYOUTS = (
    "йцукенгшщзфывапролдячсмить",  # Russian
    "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",  # Korean
    "qςερτυθιοπασδφγηξκλζχψωβνμ",  # Greek
)
_LATIN = {char: key for layout in _LAYOUTS for char, key in zip(layout, _QWERTY, strict=True)}

# The kitty keyboard protocol.
_KITTY_KEY = re.compile(
    r"\x1b\[(?P<code>\d+)(?::\d*(?::(?P<base>\d+))?)?"
    r"(?:;(?P<modifiers>\d*)(?::[12])?)?(?:;(?P<text>[\d:]+))?u"
)
_SHIFT, _LOCKS = 1, 64 | 128
_FIRST_FUNCTION_KEY = 57344
_SILENT_KEYS = (range(57358, 57364), range(57428, 57455))
"""Caps Lock and its like, the media keys, and the modifiers by themselves."""


@dataclass
class Reply(Message):
    """A terminal's answer to a question, or any other sequence that is no key."""

    sequence: str


@dataclass
class Dropped(Message):
    """Some input was thrown away."""

    reason: str


class Pasted(events.Paste):
    """Its `text` is one line, for a field. A record may need the `lines` as they came."""

    def __init__(self, text: str) -> None:
        super().__init__(printable(" ".join(text.split())))
        self.lines = prose(text.replace("\r", "\n"))
        self.size = len(text.encode(errors="replace"))

    def within(self, most: int) -> "Pasted | Dropped":
        too_long = Dropped(f"Sorry, a paste can have at most {most:,} bytes.")
        return too_long if self.size > most else self


Pasted.handler_name = events.Paste.handler_name


class InputReader:
    """Delivers pasted and composed text as a `Paste`, which only a text field takes."""

    def __init__(self, deliver: Callable[[Message], None], bound_keys: Container[str] = ()) -> None:
        self._deliver, self._bound_keys = deliver, bound_keys
        # A terminal in a legacy encoding sends bytes that aren't UTF-8.
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        self._unread = ""
        self._pasted: str | None = None
        self._paste_deadline = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def feed(self, data: bytes, is_flood: Callable[[int], bool] = lambda typed: False) -> None:
        """`is_flood` is told how much isn't pasted. A flood's keys are skipped, which is quick."""
        self.close()
        if data == _CTRL_C and self._pasted is not None:
            self._give_up()
            return
        # Keys that are pressed meanwhile must not keep a paste that lost its end open for ever.
        if self._pasted is None or len(data) > _LONGEST_KEY:
            self._paste_deadline = time.monotonic() + _STALLED_PASTE_SECONDS
        # An Enter typed before the terminal was made raw has become a line feed.
        self._unread += self._decode(data).replace("\r\n", "\r").replace("\n", "\r")
        typed = _PASTE.sub("", ("" if self._pasted is None else _PASTE_START) + self._unread)
        read_keys = self._skip_to_paste if is_flood(len(typed)) else self._read_one
        while self._unread and (read_keys() if self._pasted is None else self._read_paste()):
            pass
        if self._unread or self._pasted is not None:
            self._timer = asyncio.get_running_loop().call_later(self._patience(), self._give_up)

    def _patience(self) -> float:
        """How many seconds to wait for the rest of what has begun."""
        in_start_mark = len(self._unread) > len("\x1b[") and _PASTE_START.startswith(self._unread)
        if self._pasted is not None or in_start_mark:
            return self._paste_deadline - time.monotonic()
        return _LONE_ESCAPE_SECONDS if self._unread == _ESC else _LOST_END_SECONDS

    def _give_up(self) -> None:
        """Stop waiting for the rest. Only silence tells a lone Esc from a sequence's start."""
        if self._pasted is not None:
            self._deliver(Dropped(_PASTE_CUT_OFF))
        elif self._unread == _ESC:
            self._deliver(events.Key("escape", _ESC))
        self._unread, self._pasted = "", None

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _take(self, count: int) -> str:
        taken, self._unread = self._unread[:count], self._unread[count:]
        return taken

    def _read_one(self) -> bool:
        """Returns False if more must come first."""
        if not self._unread.startswith(_ESC):
            self._type(self._take(1))
        elif found := _SEQUENCE.match(self._unread):
            # A number in it may be no character, or no place on the screen.
            with suppress(ValueError, ArithmeticError, LookupError):
                self._read_sequence(self._take(found.end()))
        elif _UNFINISHED.fullmatch(self._unread):
            return False
        elif (cut_short := _UNFINISHED.match(self._unread)) and cut_short.end() > 2:
            self._take(len(cut_short[0].removesuffix(_ESC)))
        else:
            self._read_alt()
        return True

    def _skip_to_paste(self) -> bool:
        skipped, started, self._unread = self._unread.partition(_PASTE_START)
        if started:
            self._pasted = ""
        elif _UNFINISHED.fullmatch(tail := skipped[skipped.rfind(_ESC) :]):
            self._unread = tail
        return bool(started)

    def _read_alt(self) -> None:
        """Esc and a character mean Alt if that is bound, and otherwise two keys typed ahead."""
        char = self._unread[1]
        name = f"alt+{self._key_for(char).key}" if char != _ESC else ""
        if name in self._bound_keys:
            self._take(2)
            self._deliver(events.Key(name, None))
        elif char in _WORD_EDITING:
            self._read_sequence(self._take(2))
        else:
            self._deliver(events.Key("escape", self._take(1)))

    def _read_sequence(self, sequence: str) -> None:
        if sequence == _PASTE_START:
            self._pasted = ""
        elif kitty := _KITTY_KEY.fullmatch(sequence):
            self._read_kitty_key(kitty)
        else:
            self._deliver(_understood(sequence) or Reply(sequence))

    def _read_kitty_key(self, found: re.Match[str]) -> None:
        code, held = int(found["code"]), (int(found["modifiers"] or 1) - 1) & ~_LOCKS
        text = "".join(chr(int(part)) for part in (found["text"] or "").split(":") if part)
        if any(code in keys for keys in _SILENT_KEYS):
            return
        if code == 0 or len(text) > 1:
            self._deliver(Pasted(text).within(PASTE_BYTES))
        elif held <= _SHIFT and (text or ord(" ") <= code < _FIRST_FUNCTION_KEY):
            self._type(text or chr(code))
        else:
            if ord("~") < code < _FIRST_FUNCTION_KEY:
                code = int(found["base"] or ord(_latin_key(chr(code))))
            if key := _understood(f"\x1b[{code};{held + 1}u"):
                self._deliver(key)

    def _read_paste(self) -> bool:
        assert self._pasted is not None
        text, ended, self._unread = self._unread.partition(_PASTE_END)
        if not ended:  # The mark may have been cut in two.
            text, self._unread = text[: -len(_PASTE_END)], text[-len(_PASTE_END) :]
        self._pasted = (self._pasted + text)[: PASTE_BYTES + 1]
        if ended:
            text, self._pasted = self._pasted, None
            self._deliver(Pasted(text).within(PASTE_BYTES))
        return bool(ended)

    def _type(self, char: str) -> None:
        self._deliver(self._key_for(char))

    def _key_for(self, char: str) -> events.Key:
        """A binding goes by the key that was pressed, and a text field by the character."""
        key = _understood(char.lower() if char.lower() in self._bound_keys else _latin_key(char))
        return events.Key(key.key if isinstance(key, events.Key) else char, char)


def _latin_key(char: str) -> str:
    """`Q`, `ｑ`, `й` and `ㅂ` are all the q key. A character on no known key stands for itself."""
    key = _LATIN.get(char.lower()) or folded(char)
    return key if len(key) == 1 else char


def _understood(sequence: str) -> Message | None:
    could_be_key = len(sequence) <= _LONGEST_KEY and _ESC not in sequence[1:]
    parsed = internals.parse(sequence) if could_be_key else []
    return next((each for each in parsed if isinstance(each, _UNDERSTOOD)), None)
