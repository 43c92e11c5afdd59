"""Imported games, and an index of what was played from each of their positions."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from core.model.record import Record
from core.storage import schema
from core.storage.documents import GameDocument, Kind, RecordJson
from core.storage.store import HOME, Store

_BATCH = 500
"""Games to a transaction: few enough that a game being played meanwhile can still be saved."""
_NOT_THE_GAME = ("format", "id", "assisted", "table", "title")
_WORDING = ("DT", "RE", "RU")
"""The properties that keep a file's own words for the date, the result and the rule."""


class IndexedMove(NamedTuple):
    """A move from a position in one game. The game's own code gives the numbers their meaning."""

    position: int
    move: int
    ending: int


class _Offered(NamedTuple):
    data: RecordJson
    incomplete: list[str]
    """The fingerprints of copies that this one completes."""
    indexed_moves: list[IndexedMove]


class Library:
    """Its methods block. On the event loop, call them through `Store.soon`."""

    def __init__(
        self, store: Store, indexed_moves: Callable[[Record], Iterable[IndexedMove]]
    ) -> None:
        self._store = store
        self._indexed_moves = indexed_moves

    def add(self, records: Iterable[Record]) -> tuple[int, int]:
        """Returns how many were new or completed an earlier copy, and how many were duplicates."""
        prepared = (
            _Offered(
                record.to_json(), _incomplete_copies(record), list(self._indexed_moves(record))
            )
            for record in records
        )
        added = offered = 0
        while batch := list(islice(prepared, _BATCH)):
            added += self._store.database.run(partial(_add, batch=batch), writes=True)
            offered += len(batch)
        return added, offered - added

    def seen_from(self, position: int) -> list[tuple[int, int, int]]:
        """Each move and ending, with the number of games that had them."""
        self._index_the_rest()
        rows = "FROM library_moves WHERE position = ?"
        query = f"SELECT move, ending, count(*) {rows} GROUP BY move, ending"
        return self._store.database.run(lambda db: db.execute(query, (position,)).fetchall())

    def games_from(self, position: int, endings: Sequence[int], most: int) -> list[Record]:
        """Those that went on from a position to one of these endings, the latest imported first."""
        marks = ", ".join("?" for _ in endings)
        seen = f"SELECT id FROM library_moves WHERE position = ? AND ending IN ({marks})"
        query = f"SELECT document FROM games WHERE id IN ({seen}) ORDER BY stamp DESC LIMIT ?"
        documents = self._store.documents(query, [position, *endings, most])
        return [Record.from_json(each.record, self._store.games) for each in documents]

    def _index_the_rest(self) -> None:
        """Salvage brings the games back, but not the index."""
        query = f"SELECT document FROM unindexed JOIN games USING (id) LIMIT {_BATCH}"
        while documents := self._store.documents(query):
            records = (Record.from_json(each.record, self._store.games) for each in documents)
            found = {record.id: list(self._indexed_moves(record)) for record in records}
            self._store.database.run(partial(_index, games=found), writes=True)


def _add(connection: sqlite3.Connection, batch: list[_Offered]) -> int:
    """An imported game's id is its fingerprint, and stays when a later copy completes the game."""
    new, added = {}, 0
    for data, incomplete, indexed_moves in batch:
        game_id = _fingerprint(data)
        # An exported game brings the id that it has here.
        kept = _fingerprints_kept_as(connection, game_id, str(data.get("id")), *incomplete)
        if game_id in kept or game_id in kept.values():
            continue
        if earlier := next((each for each in incomplete if kept.get(each) in incomplete), None):
            game_id = earlier
            connection.executemany(
                "DELETE FROM library_moves WHERE position = ? AND move = ? AND id = ?",
                [(each.position, each.move, game_id) for each in indexed_moves],
            )
        record = {key: value for key, value in data.items() if key != "table"} | {"id": game_id}
        stamp, owners = schema.next_stamp(connection), dict.fromkeys([HOME])
        schema.put(connection, GameDocument(stamp, owners, record, Kind.IMPORTED, time.time()))
        new[game_id] = indexed_moves
        added += 1
    _index(connection, new)
    return added


def _index(connection: sqlite3.Connection, games: dict[str, list[IndexedMove]]) -> None:
    # In the order of the index, each of its pages is written once.
    rows = sorted((*move, game_id) for game_id, found in games.items() for move in found)
    connection.executemany("INSERT OR IGNORE INTO library_moves VALUES (?, ?, ?, ?)", rows)
    connection.executemany("DELETE FROM unindexed WHERE id = ?", [(each,) for each in games])


def _fingerprint(data: RecordJson) -> str:
    game = {key: value for key, value in data.items() if key not in _NOT_THE_GAME}
    return hashlib.sha256(json.dumps(game, sort_keys=True).encode()).hexdigest()[:16]


def _incomplete_copies(record: Record) -> list[str]:
    """The fingerprints of this game without its result, without the file's wording, or both."""
    copies = [record]
    if (root := record.annotated) and root.properties.keys() & _WORDING:
        others = {name: each for name, each in root.properties.items() if name not in _WORDING}
        copies.append(record.with_tree(replace(root, properties=others)))
    if record.match.ruling:
        copies += [replace(each, match=replace(each.match, ruling=None)) for each in copies]
    return [_fingerprint(each.to_json()) for each in copies[1:]]


def _fingerprints_kept_as(connection: sqlite3.Connection, *ids: str) -> dict[str, str]:
    """By id, for those that the store has."""
    found = ((each, schema.game_with_id(connection, each)) for each in ids)
    return {each: _fingerprint(document.record) for each, document in found if document}
