"""The store's tables, and the one way that a row gets into each.

Every row is a JSON document that says all there is to say about itself. The other columns only
index it, so a damaged file can be rebuilt from whichever documents survive.
"""

import hashlib
import json
import re
import sqlite3
import time
import zlib
from enum import StrEnum
from typing import Any

from core.model.text import folded, printable

VERSION = 2
DOCUMENT = re.compile(r'\{"parlour": (?:(?!\{"parlour": )[ -~])*?, "check": "[0-9a-f]{8}"\}')
"""A stored document: printable ASCII, ending with a checksum of all that comes before."""

Document = dict[str, Any]


class Kind(StrEnum):
    PLAYED = "played"
    """Only these are resumed, and count in the stats."""
    ANALYSIS = "analysis"
    IMPORTED = "imported"


HISTORY_ORDER = "kind = 'imported', stamp DESC"
"""Latest first, but an import doesn't bury the owner's own games."""

_TABLES = f"""
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY,
    stamp INTEGER NOT NULL,
    document TEXT NOT NULL
);
CREATE INDEX games_by_time ON games (stamp, id);
CREATE TABLE listings (
    id TEXT NOT NULL,
    owner TEXT NOT NULL,
    result TEXT NOT NULL,
    kind TEXT NOT NULL,
    game TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    winner INTEGER,
    date TEXT NOT NULL,
    room TEXT,
    stamp INTEGER NOT NULL,
    PRIMARY KEY (id, owner)
);
CREATE INDEX listings_in_history ON listings (owner, {HISTORY_ORDER});
CREATE INDEX listings_by_result ON listings (owner, kind, result, stamp);
CREATE INDEX listings_by_room ON listings (room, stamp) WHERE room IS NOT NULL;
CREATE TABLE sightings (
    position INTEGER NOT NULL,
    move INTEGER NOT NULL,
    ending INTEGER NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (position, move, ending, id)
) WITHOUT ROWID;
CREATE TABLE unindexed (id TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS notes (
    owner TEXT NOT NULL,
    topic TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (owner, topic)
)
"""
# A copy of the older Parlour may still be running, and would take a missing table for damage.
_RETIRE_ENTRIES = """
CREATE TRIGGER retired BEFORE INSERT ON entries
BEGIN SELECT RAISE(ABORT, 'Parlour was updated, so start it again'); END
"""


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def bring_up_to_date(connection: sqlite3.Connection) -> None:
    """Make the tables in an empty file, or migrate an older one: all of it, or nothing."""
    if version_of(connection) == VERSION:
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if (version := version_of(connection)) == VERSION:  # Another copy has just done it.
            return
        for statement in _TABLES.split(";"):
            connection.execute(statement)
        for (text,) in connection.execute("SELECT document FROM games"):
            _list(connection, read(text))
        if version == 1:
            connection.execute("DELETE FROM entries")
            connection.execute(_RETIRE_ENTRIES)
        connection.execute(f"PRAGMA user_version = {VERSION}")


def game_document(
    record: Document, owners: dict[str, int | None], stamp: int, kind: Kind
) -> Document:
    """`owners` maps each person who keeps the game to their seat, if exactly one is theirs.

    `stamp` gives the order of saving, and runs ahead of the clock if that was set back.
    """
    facts = {"stamp": stamp, "saved": time.time(), "kind": kind, "owners": owners}
    return {"parlour": "game", **facts, "record": record}


def kind_of(document: Document) -> Kind:
    return Kind(document.get("kind", Kind.PLAYED))


def saved_at(document: Document) -> float:
    return float(document.get("saved", document["stamp"] / 1e6))


def date_of(document: Document) -> str:
    """When an imported game was played, if that is known; and when any other was last saved."""
    if kind_of(document) is Kind.IMPORTED:
        return str(document["record"].get("started", "")).partition("T")[0]
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(saved_at(document)))


def note_document(owner: str, topic: str, value: Document, stamp: int) -> Document:
    return {"parlour": "note", "stamp": stamp, "owner": owner, "topic": topic, "value": value}


def review_topic(record: Document) -> str:
    """Of the note that holds a game's review. Games with the same moves share one."""
    played = [record.get(key) for key in ("game", "options", "seed", "setup", "given", "moves")]
    return f"review {hashlib.sha256(json.dumps(played).encode()).hexdigest()[:24]}"


def written(document: Document) -> str:
    body = json.dumps(document)[:-1]
    return body + _ending(body)


def read(text: object) -> Document:
    """Raises ValueError if so much as a letter has changed: SQLite wouldn't notice that."""
    body = str(text)[: -len(_ending(""))]
    if text != body + _ending(body):
        raise ValueError("a stored document doesn't match its checksum")
    document: Document = json.loads(body + "}")
    return document


def _ending(body: str) -> str:
    return f', "check": "{zlib.crc32(body.encode()):08x}"}}'


def result_of(record: Document, seat: int | None) -> str:
    if record["reason"] is None:
        return "unfinished"
    if record["winner"] is None:
        return "draw"
    if seat is None:
        return "finished"
    return "win" if record["winner"] == seat else "loss"


def put(connection: sqlite3.Connection, document: Document) -> None:
    text = written(document)
    if document["parlour"] == "note":
        row = (document["owner"], document["topic"], text)
        connection.execute("REPLACE INTO notes VALUES (?, ?, ?)", row)
        return
    game_id = document["record"]["id"]
    connection.execute("REPLACE INTO games VALUES (?, ?, ?)", (game_id, document["stamp"], text))
    connection.execute("DELETE FROM listings WHERE id = ?", (game_id,))
    _list(connection, document)
    if kind_of(document) is Kind.IMPORTED:
        connection.execute("REPLACE INTO unindexed VALUES (?)", (game_id,))


def erase(connection: sqlite3.Connection, document: Document) -> None:
    indexes = ("sightings", "unindexed") if kind_of(document) is Kind.IMPORTED else ()
    for table in ("games", "listings", *indexes):
        connection.execute(f"DELETE FROM {table} WHERE id = ?", (document["record"]["id"],))


def _list(connection: sqlite3.Connection, document: Document) -> None:
    record = document["record"]
    facts = (
        kind_of(document),
        record["game"],
        *(folded(printable(record.get("title", name))) for name in record["players"]),
        record["winner"],
        date_of(document),
        record.get("table", {}).get("room"),
        document["stamp"],
    )
    owners = document["owners"].items()
    rows = [(record["id"], owner, result_of(record, seat), *facts) for owner, seat in owners]
    connection.executemany("INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
