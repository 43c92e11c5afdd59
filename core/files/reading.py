"""Reads a file of games in any format that Parlour knows. A bad game doesn't lose the others."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from core.files import json_games
from core.files.decoding import decoded
from core.games.omok.formats import pos, psq, sgf
from core.games.omok.formats.transcript import Transcript
from core.games.omok.rules import SIZES, Omok
from core.model.game import require_range
from core.model.record import BadRecord, Record, player_name
from core.model.text import printable

MAX_BYTES = 16 * 2**20
MAX_GAMES = 100_000
MAX_MOVES_HELD = 200_000
"""For `read_games`, which keeps every position of every game in memory."""
STDIN = Path("-")

# The format whose sign comes first in the text is the file's, whatever the file is called.
_SIGNS = re.compile(
    r"(?P<json>^[ \t\[]*+\{|\A\s*+\[\s*+\])"
    r"|(?P<psq>^[ \t]*+piskvork)"
    r"|(?P<sgf>\(\s*+(?:;|[a-z]{1,2}\[))"
    r"|(?P<pos>^[ \t]*+(?:[a-z] ?[0-9]{1,2}[ \t,;]*+)(?:$|[a-z] ?[0-9]))",
    re.IGNORECASE | re.MULTILINE,
)

Unchecked = dict[str, Any] | Transcript | BadRecord


class Entry(NamedTuple):
    """One game of a file, or the reason that it can't be had."""

    source: str
    """As in "club.sgf, game 2"."""
    game: Record | BadRecord
    warnings: tuple[str, ...] = ()
    """Each names the source."""

    def error(self, fault: BadRecord) -> str:
        return f"{', '.join(filter(None, (self.source, fault.place)))}: {fault.cause}"


@dataclass
class Reading:
    records: list[Record] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """Never empty when `records` is."""


def read_games(path: Path, size: int = Omok.size) -> Reading:
    """Every game in a file, or on standard input for `-`. `size` is for pos, which gives none."""
    reading, held = Reading(), 0
    for entry in entries(path, size):
        if held > MAX_MOVES_HELD:
            limit = f"Only the first {MAX_MOVES_HELD:,} moves of a file are read at once."
            reading.errors.append(entry.error(BadRecord(limit)))
            break
        reading.warnings += entry.warnings
        if isinstance(entry.game, BadRecord):
            reading.errors.append(entry.error(entry.game))
        else:
            reading.records.append(entry.game)
            held += len(entry.game.match.moves)
    return reading


def entries(path: Path, size: int = Omok.size) -> Iterator[Entry]:
    """The games of a file, one at a time. There is always at least one entry."""
    require_range("The size", size, SIZES)
    name = "standard input" if path == STDIN else printable(str(path))
    try:
        games = _games(decoded(_bytes(path)), path.suffix, size)
    except BadRecord as fault:
        yield Entry(name, fault)
        return
    number = 0
    for number, game in enumerate(games, 1):
        source = f"{name}, game {number}"
        if number > MAX_GAMES:
            yield Entry(source, BadRecord(f"Only {MAX_GAMES:,} games are read from one file."))
            return
        yield _entry(source, game)
    if not number:
        yield Entry(name, BadRecord("It holds no games."))


def _bytes(path: Path) -> bytes:
    if path == STDIN and sys.stdin is None:
        raise BadRecord("It is closed.")
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadRecord(f"{error.strerror or error}.") from error
    if len(data) > MAX_BYTES:
        raise BadRecord(f"A file can be at most {MAX_BYTES >> 20} MB. Split it into smaller ones.")
    return data


def _games(text: str, suffix: str, size: int) -> Iterator[Unchecked]:
    if not text.strip():
        raise BadRecord("It holds no games.")
    readers: dict[str, Callable[[str], Iterator[Unchecked]]] = {
        "json": json_games.read,
        "sgf": sgf.read,
        "psq": psq.read,
        "pos": lambda text: pos.read(text, size),
    }
    sign = _SIGNS.search(text)
    form = str(sign.lastgroup) if sign else suffix[1:].lower()
    if form not in readers:
        raise BadRecord("It is not a record in JSON, SGF, psq or pos.")
    return readers[form](text)


def _entry(source: str, game: Unchecked) -> Entry:
    warnings: list[str] = []
    if isinstance(game, BadRecord):
        return Entry(source, game)
    try:
        record = Record.from_json(game) if isinstance(game, dict) else _record(game, warnings)
    except BadRecord as fault:
        return Entry(source, fault)
    return Entry(source, record, tuple(f"{source}: {warning}" for warning in warnings))


def _record(game: Transcript, warnings: list[str]) -> Record:
    names = zip(map(player_name, game.players), Omok.seats, strict=True)
    black, white = (name or seat for name, seat in names)
    return Record(game.to_match(warnings.append), (black, white), started=game.date)
