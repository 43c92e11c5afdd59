"""Reads a file of games in any format that Parlour knows. A bad game doesn't lose the others."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from core.files.format import (
    BinaryFormat,
    Format,
    Labelled,
    Parsed,
    PictureFormat,
    Replay,
    TextFormat,
    Warn,
)
from core.files.text import STDIN, TooLarge, decoded, encoding_of, read_at_most
from core.model.game import BadRecord
from core.model.record import Record
from core.model.text import listed, printable

MAX_BYTES = 16 * 2**20
MAX_BINARY_BYTES = 256 * 2**20
"""Room for a library of the most moves, each with a label."""
MAX_GAMES = 1_000_000
MAX_MOVES_HELD = 200_000
"""For `read_games`, which keeps every position of every game in memory."""


class NoGames(BadRecord):
    """The file is empty, or is something else."""


class FoundGame(NamedTuple):
    """One game of a file, or the reason that it can't be had."""

    source: str
    """As in "club.sgf, game 2"."""
    game: Record | BadRecord
    warnings: tuple[str, ...] = ()
    """Each names the source."""
    has_times: bool = False

    def error(self, fault: BadRecord) -> str:
        return refusal_of(self.source, fault)


def refusal_of(source: str, fault: BadRecord) -> str:
    return f"{', '.join(filter(None, (source, fault.place)))}: {fault.cause}"


class PendingGame(NamedTuple):
    """One game of a file, which may not have been through the rules yet."""

    source: str
    game: Parsed | Replay
    of_file: tuple[str, ...] = ()
    """Warnings about the whole file come with its first game."""

    def checked(self) -> FoundGame:
        game, warnings, has_times = self.game if isinstance(self.game, Parsed) else self.game()
        named = (*self.of_file, *(f"{self.source}: {each}" for each in warnings))
        return FoundGame(self.source, game, named, has_times)


@dataclass
class Reading:
    records: list[Record] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """Never empty when `records` is."""
    is_something_else: bool = False
    """Whether it is in no format at all, as opposed to being a broken record."""


def read_games(path: Path, formats: Sequence[Format], encoding: str | None = None) -> Reading:
    """Every game in a file, or on standard input for `-`."""
    return _gathered(games_in(path, formats, encoding))


def read_pasted(text: str, formats: Sequence[Format]) -> Reading:
    """Every game in text that someone typed or pasted."""
    plain = re.sub(r"\r\n?", "\n", text)
    games = _numbered("The text", lambda warn: _in_text(plain, "", formats))
    return _gathered(map(PendingGame.checked, games))


def _gathered(games: Iterable[FoundGame]) -> Reading:
    reading, held = Reading(), 0
    for found in games:
        if held > MAX_MOVES_HELD:
            limit = f"Only the first {MAX_MOVES_HELD:,} moves of a file are read at once."
            reading.errors.append(found.error(BadRecord(limit)))
            break
        reading.warnings += found.warnings
        if isinstance(found.game, BadRecord):
            reading.errors.append(found.error(found.game))
            reading.is_something_else = isinstance(found.game, NoGames)
        else:
            reading.records.append(found.game)
            held += found.game.tree.size + found.game.match.given
    return reading


def games_in(
    path: Path, formats: Sequence[Format], encoding: str | None = None
) -> Iterator[FoundGame]:
    """The games of a file, one at a time. There is always at least one, or the reason why not."""
    return map(PendingGame.checked, pending_in(path, formats, encoding))


def pending_in(
    path: Path, formats: Sequence[Format], encoding: str | None = None
) -> Iterator[PendingGame]:
    name = "standard input" if path == STDIN else printable(str(path))
    return _numbered(name, partial(_in_file, path, formats, encoding))


def _numbered(
    name: str, read: Callable[[Warn], Iterator[Parsed | Replay]]
) -> Iterator[PendingGame]:
    of_file: list[str] = []
    try:
        games = read(lambda warning: of_file.append(f"{name}: {warning}"))
    except BadRecord as fault:
        yield PendingGame(name, Parsed(fault))
        return
    number = 0
    for number, game in enumerate(games, 1):
        source = f"{name}, game {number}"
        if number > MAX_GAMES:
            limit = f"Only {MAX_GAMES:,} games are read from one file."
            yield PendingGame(source, Parsed(BadRecord(limit)))
            return
        yield PendingGame(source, game, tuple(dict.fromkeys(of_file)))
        of_file.clear()
    if not number:
        yield PendingGame(name, Parsed(NoGames("It holds no games.")))


def _in_file(
    path: Path, formats: Sequence[Format], encoding: str | None, warn: Warn
) -> Iterator[Parsed | Replay]:
    try:
        data = read_at_most(path, MAX_BINARY_BYTES, dash_is_stdin=True)
    except OSError as error:
        raise BadRecord(f"{error.strerror or error}.") from error
    except TooLarge as error:
        raise _too_large() from error
    extension = path.suffix[1:].lower()
    for form in formats:
        if isinstance(form, BinaryFormat) and form.fits(data, extension):
            return form.read(data, encoding)
    if len(data) > MAX_BYTES:
        raise _too_large()
    cuts = (form.labelled(data) for form in formats if isinstance(form, TextFormat))
    parts = next(filter(None, cuts), [Labelled(data, None)])
    return _in_text(_text_of(parts, encoding, warn), extension, formats)


def _too_large() -> BadRecord:
    limits = f"{MAX_BYTES >> 20} MB, or {MAX_BINARY_BYTES >> 20} MB if it is a .lib or .rif"
    return BadRecord(f"A file can be at most {limits}. Split it into smaller ones.")


def _text_of(parts: list[Labelled], chosen: str | None, warn: Warn) -> str:
    """Files that were joined keep their own encodings. Parts with one label are judged together."""
    alike = defaultdict(list)
    for data, label in parts:
        alike[label].append(data)
    codecs = {label: encoding_of(b"".join(alike[label]), warn, chosen, label) for label in alike}
    runs = groupby(parts, lambda part: codecs[part.label])
    return "".join(decoded(b"".join(part.data for part in run), codec) for codec, run in runs)


def _in_text(text: str, extension: str, formats: Sequence[Format]) -> Iterator[Parsed | Replay]:
    """The format is the one whose sign comes first. Only without any does the extension count."""
    if not text.strip():
        raise NoGames("It holds no games.")
    by_name = {form.name.lower(): form for form in formats if isinstance(form, TextFormat)}
    signs = "|".join(f"(?P<{name}>{form.sign})" for name, form in by_name.items())
    sign = re.search(signs, text, re.IGNORECASE | re.MULTILINE)
    name = str(sign.lastgroup) if sign else extension
    if name not in by_name:
        readable = (form.name for form in formats if not isinstance(form, PictureFormat))
        names = listed(dict.fromkeys(readable), "or")
        raise NoGames(f"It is not a record in any format that Parlour reads: {names}.")
    return by_name[name].read(text)
