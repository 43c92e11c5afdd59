"""Imported games, and an index of what was played from each of their positions."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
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


class Sighting(NamedTuple):
    """A move from a position in one game. The game's own code gives the numbers their meaning."""

    position: int
    move: int
    ending: int


class Library:
    """Its methods block. On the event loop, call them through `Store.soon`."""

    def __init__(self, store: Store, sightings: Callable[[Record], Iterable[Sighting]]) -> None:
        self._store = store
        self._sightings = sightings

    def add(self, records: Iterable[Record]) -> tuple[int, int]:
        """Returns how many were new, and how many were there already."""
        prepared = ((record.to_json(), list(self._sightings(record))) for record in records)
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
            found = {record.id: list(self._sightings(record)) for record in records}
            self._store.database.run(partial(_index, games=found), writes=True)


def _add(connection: sqlite3.Connection, batch: list[tuple[RecordJson, list[Sighting]]]) -> int:
    new = {}
    for data, sightings in batch:
        game_id = _fingerprint(data)
        if game_id not in _fingerprints_kept_as(connection, game_id, str(data.get("id"))):
            record = {key: value for key, value in data.items() if key != "table"} | {"id": game_id}
            stamp, owners = schema.next_stamp(connection), dict.fromkeys([HOME])
            schema.put(connection, GameDocument(stamp, owners, record, Kind.IMPORTED, time.time()))
            new[game_id] = sightings
    _index(connection, new)
    return len(new)


def _index(connection: sqlite3.Connection, games: dict[str, list[Sighting]]) -> None:
    # In the order of the index, each of its pages is written once.
    rows = sorted((*sighting, game_id) for game_id, found in games.items() for sighting in found)
    connection.executemany("INSERT OR IGNORE INTO library_moves VALUES (?, ?, ?, ?)", rows)
    connection.executemany("DELETE FROM unindexed WHERE id = ?", [(each,) for each in games])


def _fingerprint(data: RecordJson) -> str:
    game = {key: value for key, value in data.items() if key not in _NOT_THE_GAME}
    return hashlib.sha256(json.dumps(game, sort_keys=True).encode()).hexdigest()[:16]


def _fingerprints_kept_as(connection: sqlite3.Connection, *ids: str) -> list[str]:
    """An imported game's id is its fingerprint. An exported one brings the id that it has here."""
    found = schema.games_of(connection, "SELECT document FROM games WHERE id IN (?, ?)", ids)
    return [_fingerprint(document.record) for document in found]
