"""RenjuNet's database of tournament games: XML, often gzipped, and read as a stream."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, NamedTuple, NoReturn
from xml.parsers import expat

from core.games.omok.formats import pos
from core.games.omok.formats.transcript import (
    FlatNode,
    Transcript,
    date_named,
    line_of,
    recorded,
    rule_named,
)
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.game import BadRecord
from core.model.match import MAX_MOVES
from core.model.text import folded, prose, quoted
from core.model.tree import MAX_COMMENT, Node

MAX_BYTES = 256 * 2**20
"""Once it is unpacked."""
MAX_NESTING = 32
MAX_ROWS = 500_000
"""Of rules, players and tournaments together, and of games that wait for them."""

_CHUNK = 2**16
_LONGEST_TAG = 2**20
_GZIP = b"\x1f\x8b\x08"
_START = re.compile(rb"[^<(\[{]{0,64}<(?:[?!].{0,4000}?<)?database[\s>/]", re.DOTALL)
_TABLES = ("rule", "player", "tournament")
_NAME_PARTS = ("name", "surname")
_WINNERS = {"1": Stone.BLACK, "0": Stone.WHITE, "0.5": None}

Row = dict[str, str]
"""An element's attributes, and the text of its children."""


class RifGame(NamedTuple):
    """A game with its references looked up, still as text, which is cheap to send to a worker."""

    moves: str
    result: str
    players: tuple[str, str]
    rule: str
    date: str
    comment: str


def is_database(data: bytes, extension: str) -> bool:
    """UTF-16 is ASCII with zeros between, as far as the first tag goes."""
    return data.startswith(_GZIP) or bool(_START.match(data[:_CHUNK].replace(b"\0", b"")))


def read(data: bytes, encoding: str | None) -> Iterator[RifGame | BadRecord]:
    """The games before any damage are kept."""
    parser, fault = _Parser(), None
    try:
        for chunk in _chunks(data, encoding):
            parser.feed(chunk)
            if parser.has_tables:
                yield from parser.take_games()
    except BadRecord as error:
        fault = error
    yield from parser.take_games()
    if fault:
        yield fault


def transcript(game: RifGame) -> Transcript:
    words = game.moves.lower().split(maxsplit=MAX_MOVES)
    moves = ((pos.read_word(word, Omok.size, n), word) for n, word in enumerate(words, 1))
    _, *steps = line_of(moves)
    root = FlatNode(0, Node(comment=prose(game.comment).strip()[:MAX_COMMENT]))
    found = Transcript(
        Omok.size,
        [root, *steps],
        _rule(game.rule),
        game.players,
        recorded(_WINNERS[game.result]) if game.result in _WINNERS else None,
        date_named(game.date),
        usual_rule="renju",
    )
    if game.result and not found.result:
        warning = f"Its result, {quoted(game.result)}, is not 1, 0.5 or 0, and is left out."
        return replace(found, warnings=(warning,))
    return found


def _rule(name: str) -> str | None:
    """In the federation's Gomoku, six in a row doesn't win. "Free" is said of the opening."""
    if re.search(r"free.?style", folded(name)):
        return "freestyle"
    if "gomoku" in folded(name):
        return "exact"
    return rule_named(name.lower().replace("free", ""))


def _chunks(data: bytes, encoding: str | None) -> Iterator[bytes | str]:
    """The last is empty. Without `encoding`, the XML names its own."""
    stream: IO[bytes] | gzip.GzipFile = io.BytesIO(data.lstrip(b" \t\r\n"))
    if data.startswith(_GZIP):
        stream = gzip.GzipFile(fileobj=stream)
    source = io.TextIOWrapper(stream, encoding, "replace") if encoding else stream
    try:
        for _ in range(MAX_BYTES // _CHUNK + 1):
            yield (chunk := source.read(_CHUNK))
            if not chunk:
                return
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise BadRecord("The file is damaged or cut short from here on.") from error
    raise BadRecord(f"Only the first {MAX_BYTES >> 20} MB of a database are read.")


class _Parser:
    def __init__(self) -> None:
        self._tables: dict[str, dict[str, Row]] = {name: {} for name in _TABLES}
        self._games: list[Row] = []
        self._open: list[Row] = []
        """The elements that have begun and not ended, outermost first."""
        self._text: list[str] = []
        self._since_tag = 0
        self._is_database = False
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = self._expat.specified_attributes = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text.append
        self._expat.EntityDeclHandler = _refuse_entities

    @property
    def has_tables(self) -> bool:
        return all(self._tables.values())

    def feed(self, chunk: bytes | str) -> None:
        self._since_tag += len(chunk)
        try:
            self._expat.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            if not self._is_database:
                raise _something_else() from error
            why = expat.ErrorString(error.code) if chunk else "it is cut short"
            raise BadRecord(f"The XML is broken at line {error.lineno}: {why}.") from error
        except (LookupError, ValueError) as error:
            raise BadRecord("Its encoding can't be read as it stands. Give --encoding.") from error
        if self._since_tag > _LONGEST_TAG:
            raise BadRecord(f"The XML has a tag or a text of over {_LONGEST_TAG >> 20} MB.")
        if len(self._games) + sum(map(len, self._tables.values())) > MAX_ROWS:
            raise BadRecord(f"A database's tables can have at most {MAX_ROWS:,} rows.")

    def take_games(self) -> Iterator[RifGame]:
        games, self._games = self._games, []
        return map(self._looked_up, games)

    def _start(self, name: str, attributes: Row) -> None:
        if not (self._is_database or name == "database"):
            raise _something_else()
        if len(self._open) == MAX_NESTING:
            raise BadRecord(f"The XML nests more than {MAX_NESTING} deep.")
        self._is_database, self._since_tag = True, 0
        self._open.append(attributes)
        self._text.clear()

    def _end(self, name: str) -> None:
        row = self._open.pop()
        if name == "game":
            self._games.append(row)
        elif name in self._tables:
            self._tables[name][row.get("id", "")] = row
        elif name in ("move", "info") and self._open:
            self._open[-1][name] = "".join(self._text).strip()

    def _looked_up(self, game: Row) -> RifGame:
        rules, players, tournaments = self._tables.values()
        tournament = tournaments.get(game.get("tournament", ""), {})
        rule = rules.get(game.get("rule") or tournament.get("rule", ""), {}).get("name", "")
        black, white = (
            " ".join(players.get(game.get(color, ""), {}).get(part, "") for part in _NAME_PARTS)
            for color in ("black", "white")
        )
        facts = {
            "Tournament": tournament.get("name"),
            "Round": game.get("round"),
            "Rule": rule,
            "Swaps": game.get("swap"),
            "Other fifths": game.get("alt"),
        }
        lines = [f"{name}: {value}" for name, value in facts.items() if value]
        comment = "\n".join([*lines, game.get("info", "")])
        moves, result = game.get("move", ""), game.get("bresult", "").strip().removesuffix(".0")
        return RifGame(moves, result, (black, white), rule, tournament.get("start", ""), comment)


def _something_else() -> BadRecord:
    return BadRecord("It is not RenjuNet's database. If it is gzipped, unpack it first.")


def _refuse_entities(*declaration: object) -> NoReturn:
    """One could read another file, or expand a few bytes into gigabytes."""
    raise BadRecord("The XML declares entities, which Parlour doesn't expand.")
