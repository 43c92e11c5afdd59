"""Small helpers for text that comes from people or goes to them."""

import unicodedata
from collections.abc import Iterable

_JOINERS = "\u200c\u200d"  # Invisible, but part of how several scripts spell names.
_QUOTE_LIMIT = 24


def printable(text: str) -> str:
    """`text` without control characters, so that it can't steer a terminal."""
    if text.isprintable():
        return text
    return "".join(
        char
        for char in text
        if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs", "Zl", "Zp")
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
    return unicodedata.normalize("NFKC", text).replace("\ufeff", "").strip().lower()


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(items: Iterable[object], last_joint: str = "and") -> str:
    """As in "1, 2 and 4"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} {last_joint} {last}" if most else last
