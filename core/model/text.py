"""Small helpers for text that comes from people or goes to them."""

import re
import unicodedata
from collections.abc import Iterable

_JOINERS = "\u200c\u200d"  # Invisible, but part of how several scripts spell names.
_DIRECTION_MARKS = "\u200e\u200f\u061c"
"""Each acts as one invisible letter of its direction. An override would turn a whole line round."""
_UNSAFE_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_ESCAPE_SEQUENCE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # Colors and cursor movement.
    r"|\x1b[\]PX^_][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)"  # Titles, links and pictures.
    r"|\x1b[ -/]*[0-~]"
)
_REGIONAL_FLAG = re.compile(
    "(\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f)"
)
"""A black flag, and a region's code in invisible tags. Anywhere else, tags only hide text."""
_NOT_TYPED = dict.fromkeys(map(ord, _DIRECTION_MARKS + "\ufeff"))
_QUOTE_LIMIT = 24


def printable(text: str) -> str:
    """`text` without escape sequences or control characters, so that it can't steer a terminal."""
    if text.isprintable():
        return text
    pieces = _REGIONAL_FLAG.split(_ESCAPE_SEQUENCE.sub("", text))
    pieces[::2] = ("".join(filter(_is_safe, between_flags)) for between_flags in pieces[::2])
    return "".join(pieces)


def _is_safe(char: str) -> bool:
    return (
        unicodedata.category(char) not in _UNSAFE_CATEGORIES or char in _JOINERS + _DIRECTION_MARKS
    )


def prose(text: str) -> str:
    """`printable`, for text of several lines."""
    return "\n".join(printable(line.replace("\t", " ")) for line in text.split("\n"))


def single_line(text: str) -> str:
    return prose(text).replace("\n", " ").strip()


def quoted(text: str) -> str:
    """Someone's input, made safe and short enough to repeat in a message."""
    shown = printable(text.strip()[: 4 * _QUOTE_LIMIT])
    return f'"{shown}"' if len(shown) <= _QUOTE_LIMIT else f'"{shown[:_QUOTE_LIMIT]}..."'


def folded(text: str) -> str:
    """Typed text in lower case, with full-width digits and letters made plain."""
    return unicodedata.normalize("NFKC", text).translate(_NOT_TYPED).strip().lower()


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(items: Iterable[object], last_joint: str = "and") -> str:
    """As in "1, 2 and 4"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} {last_joint} {last}" if most else last
