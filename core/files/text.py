"""Reads a file that someone names: never too much of it, and as text however it was saved."""

import sys
from contextlib import nullcontext
from pathlib import Path

from core.model.game import Refusal

STDIN = Path("-")


class TooLarge(Refusal):
    """A file has more bytes than its reader takes."""


def read_at_most(path: Path, limit: int) -> bytes:
    """All of a file, or of standard input for `-`. Raises OSError, or TooLarge at once."""
    if path == STDIN and sys.stdin is None:
        raise OSError(0, "It is closed")
    with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise TooLarge(f"{path} has more than {limit:,} bytes.")
    return data
