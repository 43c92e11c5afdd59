"""How RenLib's two kinds of file are told, and its single positions. These need no NumPy."""

import re
from collections.abc import Iterator

from core.games.omok.formats.transcript import Transcript, line_of
from core.model.game import BadRecord
from core.model.grid import Point
from core.model.text import counted

SIZE = 15
RULE = "renju"
MAGIC = b"\xffRenLib\xff"
CENTER = b"\x78"

_OLD_START = re.compile(rb"\x78[\x00\x08\x10\x18]")
_POS_TEXT = re.compile(rb"\s*+(?>(?:[a-z] ?[0-9]{1,2}[\s,;]*+)*)", re.IGNORECASE)
_NEVER_STARTS_TEXT = re.compile(rb"[\x01-\x08\x0e-\x1f]")


def is_library(data: bytes, extension: str) -> bool:
    """The oldest files have no header, and start with a move on the center."""
    if extension == "lib" and data.startswith(CENTER):
        return True
    return data.startswith(MAGIC) or bool(_OLD_START.match(data))


def is_position(data: bytes, extension: str) -> bool:
    """RenLib's .pos is a count, and then a byte a move: `15 * row + column` from 0.

    It has no header. Text whose first byte happens to give its length would repeat a letter.
    """
    if data and data[0] == len(data) - 1 == len(set(data[1:])):
        return not _POS_TEXT.fullmatch(data)
    return extension == "pos" and bool(_NEVER_STARTS_TEXT.match(data))


def read_position(data: bytes, encoding: str | None) -> Iterator[Transcript | BadRecord]:
    count, points = data[0], data[1:]
    if count != len(points):
        yield BadRecord(f"It says that it has {counted(count, 'move')}, but has {len(points):,}.")
    else:
        moves = ((Point(point // SIZE + 1, point % SIZE + 1), "") for point in points)
        yield Transcript(SIZE, line_of(moves), usual_rule=RULE)
