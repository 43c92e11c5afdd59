"""The store's tables, their migration, and the one way that a row gets into each.

`games` and `notes` hold the documents. Every other table and column is worked out from them.
"""

import sqlite3
from collections.abc import Sequence

from core.model.text import folded, printable
from core.storage.documents import (
    Damaged,
    Document,
    GameDocument,
    Kind,
    NoteDocument,
    Summary,
    Topic,
    Value,
    decode,
    encode,
    microseconds,
    verified,
)

VERSION = 3
HISTORY_ORDER = "kind = 'imported', stamp DESC"
"""Latest first, but an import doesn't bury the owner's own games."""
COUNTED = "kind = 'played' AND result NOT IN ('unfinished', 'called-off')"
"""The listings that count in an owner's totals."""

# An empty file goes through every step, so that a new store and a migrated one can't differ.
_TO_FORMAT_2 = f"""
DROP TABLE IF EXISTS entries;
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
_TO_FORMAT_3 = """
DROP TABLE IF EXISTS entries;
ALTER TABLE sightings RENAME TO library_moves;
ALTER TABLE library_moves ADD COLUMN swapped INTEGER NOT NULL DEFAULT 0;
REPLACE INTO unindexed SELECT id FROM listings JOIN games USING (id)
WHERE kind = 'imported' AND instr(document, '"swap2": true');
CREATE INDEX notes_by_topic ON notes (topic);
CREATE INDEX listings_by_game ON listings (owner, game, stamp) WHERE kind = 'played';
CREATE INDEX listings_with_people ON listings (owner, stamp) WHERE room IS NOT NULL;
CREATE TABLE totals (
    owner TEXT NOT NULL,
    game TEXT NOT NULL,
    stamp INTEGER NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (owner, game, stamp)
);
CREATE TRIGGER totals_lose_a_game AFTER DELETE ON listings
WHEN old.kind = 'played' AND old.result != 'unfinished' BEGIN
    DELETE FROM totals WHERE owner = old.owner AND game = old.game AND stamp >= old.stamp; END
"""


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def bring_up_to_date(connection: sqlite3.Connection) -> None:
    """Make the tables in an empty file, or migrate an older one: all of it, or nothing."""
    if version_of(connection) == VERSION:
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        version = version_of(connection)  # Another copy of Parlour may have just done it.
        if version < 2:
            _execute(connection, _TO_FORMAT_2)
            for (text,) in connection.execute("SELECT document FROM games"):
                document = decode(text, GameDocument)
                _list(connection, document, document.summary())
        if version < 3:
            _execute(connection, _TO_FORMAT_3)
        connection.execute(f"PRAGMA user_version = {VERSION}")


def _execute(connection: sqlite3.Connection, script: str) -> None:
    """Unlike `executescript`, this stays inside the transaction."""
    for statement in script.split(";\n"):
        connection.execute(statement)


def verify(connection: sqlite3.Connection) -> None:
    """Read the whole file, and raise sqlite3.DatabaseError if any of it is damaged."""
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise Damaged("some of its pages are damaged")
    for table in ("games", "notes"):
        for (text,) in connection.execute(f"SELECT document FROM {table}"):
            verified(text)


def games_of(
    connection: sqlite3.Connection, query: str, values: Sequence[object] = ()
) -> list[GameDocument]:
    return [decode(text, GameDocument) for (text,) in connection.execute(query, values)]


def game_with_id(connection: sqlite3.Connection, game_id: str) -> GameDocument | None:
    found = games_of(connection, "SELECT document FROM games WHERE id = ?", [game_id])
    return found[0] if found else None


def next_stamp(connection: sqlite3.Connection) -> int:
    """Later than every game's, even if the clock has been set back."""
    (latest,) = connection.execute("SELECT coalesce(max(stamp), 0) FROM games").fetchone()
    return max(int(latest) + 1, microseconds())


def read_note(connection: sqlite3.Connection, owner: str, topic: Topic[Value]) -> Value | None:
    query = "SELECT document FROM notes WHERE owner = ? AND topic = ?"
    row = connection.execute(query, (owner, topic.name)).fetchone()
    return topic.value_in(decode(row[0], NoteDocument)) if row else None


def write_note(
    connection: sqlite3.Connection, owner: str, topic: Topic[Value], value: Value
) -> None:
    put(connection, NoteDocument(microseconds(), owner, topic.name, value))


def erase_note(connection: sqlite3.Connection, owner: str, topic: str) -> None:
    connection.execute("DELETE FROM notes WHERE owner = ? AND topic = ?", (owner, topic))


def put(connection: sqlite3.Connection, document: Document) -> None:
    text = encode(document)
    if isinstance(document, NoteDocument):
        row = (document.owner, document.topic, text)
        connection.execute("REPLACE INTO notes VALUES (?, ?, ?)", row)
        return
    summary = document.summary()
    connection.execute("REPLACE INTO games VALUES (?, ?, ?)", (summary.id, document.stamp, text))
    connection.execute("DELETE FROM listings WHERE id = ?", (summary.id,))
    _list(connection, document, summary)
    if document.kind is Kind.IMPORTED:
        connection.execute("REPLACE INTO unindexed VALUES (?)", (summary.id,))


def erase(connection: sqlite3.Connection, game_id: str, kind: Kind) -> None:
    indexes = ("library_moves", "unindexed") if kind is Kind.IMPORTED else ()
    for table in ("games", "listings", *indexes):
        connection.execute(f"DELETE FROM {table} WHERE id = ?", (game_id,))


def _list(connection: sqlite3.Connection, document: GameDocument, summary: Summary) -> None:
    facts = (
        document.kind,
        summary.game,
        *(folded(printable(summary.title or name)) for name in summary.players),
        summary.winner,
        document.date,
        summary.table.room or None,
        document.stamp,
    )
    owners = document.owners.items()
    rows = [(summary.id, owner, summary.result_for(seat), *facts) for owner, seat in owners]
    connection.executemany("INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
