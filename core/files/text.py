"""Reads a file that someone names: never too much of it, and as text however it was saved."""

import errno
import math
import re
import sys
from contextlib import nullcontext
from pathlib import Path

from core.model.game import Refusal

STDIN = Path("-")

_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# With every encoding to choose from, a short name is usually misread.
_LEGACY = ["euc_kr", "cp932", "gb18030", "cp1252"]
_SGF_LABEL = re.compile(rb"CA\[([\w -]{1,20})\]", re.IGNORECASE)
_PADDING = "\x1a\0"  # DOS ended a file with the first.


class TooLarge(Refusal):
    """A file has more bytes than its reader takes."""


def read_at_most(path: Path, limit: int, *, dash_is_stdin: bool = False) -> bytes:
    """All of a file. Raises OSError, or TooLarge without reading the rest."""
    piped = dash_is_stdin and path == STDIN
    if piped and sys.stdin is None:
        raise OSError(errno.EBADF, "It is closed")
    if not piped and path.is_dir():  # Windows would say that permission is denied.
        raise IsADirectoryError(errno.EISDIR, "Is a directory", str(path))
    with nullcontext(sys.stdin.buffer) if piped else path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise TooLarge(f"{path} is too large: it can have at most {limit:,} bytes.")
    return data


def decoded(data: bytes) -> str:
    """The text, with plain line ends and no byte-order marks. Never fails."""
    from charset_normalizer import from_bytes  # Slow to import, and a launch seldom needs it.

    unicode = _UNICODE if b"\0" in data else ["utf_8"]
    declared = [label.decode() for label in _SGF_LABEL.findall(data)[:1]]
    # Text in another encoding is almost never valid UTF-8, so that outranks a label.
    fitting = (
        from_bytes(data, cp_isolation=encodings, threshold=math.inf)
        for encodings in (unicode, declared, _LEGACY)
        if encodings
    )
    readings = [str(match) for match in next(filter(None, fitting), ())]
    text = min(readings or [data.decode(errors="replace")], key=_unmatched_brackets)
    return re.sub(r"\r\n?", "\n", text.replace("\ufeff", "").rstrip(_PADDING))


def _unmatched_brackets(text: str) -> int:
    """Half of a two-byte character can look like `]`, so a wrong reading would lose SGF moves."""
    bare = re.sub(r"\\.", "", text)
    return abs(bare.count("[") - bare.count("]"))
