"""The store's tables, and the one way that a row gets into each.

Every row is a JSON document that says all there is to say about itself. The other columns only
index it, so a damaged file can be rebuilt from whichever documents survive.
"""

import json
import re
import sqlite3
import zlib
from typing import Any

VERSION = 1
DOCUMENT = re.compile(r'\{"parlour": (?:(?!\{"parlour": )[ -~])*?, "check": "[0-9a-f]{8}"\}')
"""A stored document: printable ASCII, ending with a checksum of all that comes before."""

Document = dict[str, Any]

TABLES = f"""
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY,
    stamp INTEGER NOT NULL,
    document TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS entries (
    id TEXT NOT NULL,
    owner TEXT NOT NULL,
    game TEXT NOT NULL,
    result TEXT NOT NULL,
    stamp INTEGER NOT NULL,
    PRIMARY KEY (id, owner)
);
CREATE INDEX IF NOT EXISTS entries_by_time ON entries (owner, stamp);
CREATE INDEX IF NOT EXISTS entries_by_result ON entries (owner, result, stamp);
CREATE TABLE IF NOT EXISTS notes (
    owner TEXT NOT NULL,
    topic TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (owner, topic)
);
PRAGMA user_version = {VERSION};
"""


def game_document(record: Document, owners: dict[str, int | None], stamp: int) -> Document:
    """`owners` maps each person who keeps the game to their seat, if exactly one is theirs."""
    return {"parlour": "game", "stamp": stamp, "owners": owners, "record": record}


def note_document(owner: str, topic: str, value: Document, stamp: int) -> Document:
    return {"parlour": "note", "stamp": stamp, "owner": owner, "topic": topic, "value": value}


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
    record, stamp = document["record"], document["stamp"]
    entries = [
        (record["id"], owner, record["game"], result_of(record, seat), stamp)
        for owner, seat in document["owners"].items()
    ]
    connection.execute("REPLACE INTO games VALUES (?, ?, ?)", (record["id"], stamp, text))
    connection.execute("DELETE FROM entries WHERE id = ?", (record["id"],))
    connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", entries)
