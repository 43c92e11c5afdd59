"""The values that the store holds, and their text on disk.

Each is one JSON document that says all there is to say about itself and ends with a checksum, so
a damaged file can be rebuilt from whichever documents survive.
"""

import hashlib
import json
import re
import sqlite3
import time
import zlib
from collections.abc import Mapping
from enum import StrEnum
from typing import Generic, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from core.model.game import CALLED_OFF, Refusal
from core.model.match import Match
from core.model.record import KnownGames, TableState

Value = TypeVar("Value")
RecordJson = dict[str, object]
"""A record as `Record.to_json` writes it. `Summary` is the typed way to look inside."""
Result = Literal["win", "loss", "draw", "finished", "unfinished", "called-off"]
"""For one owner. A game that was won is just "finished" for an owner with no seat of their own."""

DOCUMENT = re.compile(r'\{"parlour": (?:(?!\{"parlour": )[ -~])*?, "check": "[0-9a-f]{8}"\}')
"""Finds a game or a note among raw bytes."""


class Damaged(sqlite3.DatabaseError):
    """A document has changed since it was written, which SQLite itself wouldn't notice."""


class Kind(StrEnum):
    PLAYED = "played"
    """Only these are resumed, and count in the stats."""
    ANALYSIS = "analysis"
    IMPORTED = "imported"


class Variation(Struct):
    moves: list[str]


class Annotation(Struct):
    comment: str = ""


class Edited(Struct, array_like=True, omit_defaults=True, tag=0):
    depth: int
    move: str
    comment: str = ""
    labels: dict[str, str] = {}
    properties: dict[str, tuple[str, ...]] = {}


class Untouched(Struct, array_like=True, tag=1):
    """Whole branches from one fork, as a span of one of the packed trees."""

    depth: int
    tree: int
    start: int
    end: int


class Edits(Struct):
    """A large tree, as what differs from the packed trees that it came from."""

    trees: list[str]
    """Their digests."""
    nodes: list[Edited | Untouched]
    """In preorder."""
    moves: int


class Summary(Struct):
    """What a stored record says, without replaying its moves."""

    id: str
    game: str
    options: dict[str, object]
    players: tuple[str, str]
    moves: list[str]
    winner: int | None
    reason: str | None
    assisted: bool
    setup: list[str] = []
    started: str = ""
    title: str = ""
    variations: list[Variation] = []
    notes: list[Annotation] = []
    edits: Edits | None = None
    """For a large analysis, in place of its variations and notes."""
    table: TableState = msgspec.field(default_factory=TableState)

    def numbered_moves(self, games: KnownGames) -> int:
        """All of them, but for an opening's choices on the main line."""
        try:
            start = Match.start(games.rules_for(self.game, self.options))
        except Refusal:  # It must still be listed, if only to be deleted.
            return self.all_moves
        return self.all_moves - len(self.moves) + start.last_number(self.moves)

    @property
    def all_moves(self) -> int:
        """With those of the variations."""
        if self.edits:
            return self.edits.moves
        return len(self.moves) + sum(len(line.moves) for line in self.variations)

    def result_for(self, seat: int | None) -> Result:
        if self.reason is None:
            return "unfinished"
        if self.winner is None:
            return "called-off" if self.reason == CALLED_OFF else "draw"
        if seat is None:
            return "finished"
        return "win" if self.winner == seat else "loss"


class GameDocument(Struct, tag_field="parlour", tag="game"):
    stamp: int
    """The order of saving, in microseconds. It runs ahead of the clock if that was set back."""
    owners: dict[str, int | None]
    """Who keeps the game, each with their seat if exactly one is theirs."""
    record: RecordJson
    kind: Kind = Kind.PLAYED
    saved: float = 0
    """By the clock. A document without it goes by its stamp."""

    def summary(self) -> Summary:
        try:
            return msgspec.convert(self.record, Summary)
        except msgspec.ValidationError:  # A game from someone's file, with a table of its own.
            return msgspec.convert(self.record | {"table": {}}, Summary)

    @property
    def saved_at(self) -> float:
        return self.saved or self.stamp / 1e6

    @property
    def date(self) -> str:
        """When an imported game was played, if that is known; and when any other was last saved."""
        if self.kind is Kind.IMPORTED:
            return self.summary().started.partition("T")[0]
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.saved_at))


class NoteDocument(Struct, tag_field="parlour", tag="note"):
    stamp: int
    owner: str
    topic: str
    value: object


Document = GameDocument | NoteDocument


class Topic(NamedTuple, Generic[Value]):
    """Names something small that an owner keeps, such as their preferences, and gives its type."""

    name: str
    type: type[Value]

    def value_in(self, note: NoteDocument) -> Value | None:
        """None if the note is of another shape, such as a review by an earlier coach."""
        try:
            return msgspec.convert(note.value, self.type, str_keys=True)
        except msgspec.ValidationError:
            return None


def review_topic(record: Mapping[str, object]) -> str:
    """The name of the note that holds a game's review. Games with the same moves share one."""
    played = [record.get(key) for key in ("game", "options", "seed", "setup", "given", "moves")]
    return f"review {hashlib.sha256(json.dumps(played).encode()).hexdigest()[:24]}"


def encode(value: object) -> str:
    # Salvage looks for printable ASCII, and msgspec's own encoder would write UTF-8.
    body = json.dumps(msgspec.to_builtins(value))[:-1]
    return body + _checksum(body)


def decode(text: object, kind: type[Value]) -> Value:
    return msgspec.convert(json.loads(verified(text)), kind, str_keys=True)


def verified(text: object) -> str:
    """The JSON without its checksum, or raise Damaged."""
    body = str(text)[: -len(_checksum(""))]
    if text != body + _checksum(body):
        raise Damaged("a stored document doesn't match its checksum")
    return body + "}"


def _checksum(body: str) -> str:
    return f', "check": "{zlib.crc32(body.encode()):08x}"}}'


def microseconds() -> int:
    return time.time_ns() // 1000
