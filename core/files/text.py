"""Reads a file that someone names: never too much of it, and as text however it was saved."""

import codecs
import errno
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path

from core.model.game import BadOption, Refusal
from core.model.text import quoted

STDIN = Path("-")

_PADDING = "\x1a\0"  # DOS ended a file with the first.
_ADVICE = "If its text looks wrong, give --encoding."
_EXAMPLES = "gbk, big5, shift_jis, euc-kr, cp1251 or utf-8"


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


def decoded(data: bytes, encoding: str | None = None) -> str:
    """The text, with plain line ends and no byte-order marks. Never fails."""
    text = data.decode(encoding or _detected(data), "replace")
    return re.sub(r"\r\n?", "\n", text.replace("\ufeff", "").rstrip(_PADDING))


def encoding_of(
    data: bytes, warn: Callable[[str], None], chosen: str | None = None, label: str | None = None
) -> str:
    """The codec that the user chose, or else the file's own label, or else a guess.

    Warns of a guess, and of bytes that the codec can't read.
    """
    encoding = chosen or _labelled_or_guessed(data, label, warn)
    if not _fits(data, encoding):
        warn(f"Some of its text is not {encoding}, and is lost. Give --encoding {_EXAMPLES}.")
    return encoding


def codec_named(name: str) -> str:
    """Python's codec. As on the web, a name such as Shift_JIS means its Windows superset."""
    import webencodings

    web = webencodings.lookup(name)
    with suppress(LookupError, ValueError):
        codec = codecs.lookup(web.codec_info.name if web and web.name != "replacement" else name)
        b"\xff".decode(codec.name, "replace")  # Codecs such as rot13 and idna aren't for files.
        return codec.name
    raise BadOption(f"{quoted(name)} is not an encoding such as {_EXAMPLES}.")


def _labelled_or_guessed(data: bytes, label: str | None, warn: Callable[[str], None]) -> str:
    found = _detected(data)
    if data.isascii():
        return label or found
    if found.startswith("utf"):
        if not label or label.startswith("utf"):
            return found
        # An editor that saves a file as Unicode leaves the old label in it. But a short name in
        # GBK can be valid UTF-8 by chance, and is then no shorter when read as that.
        if len(decoded(data, label)) > len(decoded(data, found)) or not _fits(data, label):
            warn(f"It is labelled {label}, but was saved as {found}, and is read as that.")
            return found
        warn(f"It is read as {label}, as labelled, but could be {found}. {_ADVICE}")
        return label
    if label and not _is_mostly_lost(decoded(data, label)):
        return label
    wrong = f"It is labelled {label}, but isn't. " if label else ""
    warn(f"{wrong}Its encoding is guessed to be {found}. {_ADVICE}")
    return found


def _fits(data: bytes, encoding: str) -> bool:
    try:
        data.rstrip(b"\x1a").decode(encoding)
    except UnicodeError:
        return False
    return True


def _is_mostly_lost(text: str) -> bool:
    """A few bad bytes are damage, and a guess would garble the rest too."""
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") > foreign / 2


def _detected(data: bytes) -> str:
    import chardet  # A launch seldom needs it.

    found = chardet.detect(
        data.rstrip(b"\x1a"),
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
        # These are rare today, and a few letters of Chinese or Korean often fit them too.
        exclude_encodings=["euc_jis_2004", "koi8-r", "koi8-u"],
    )
    return found["encoding"] or "utf-8"
