"""Imported games, and an index of what was played from each of their positions."""

import hashlib
import json
import sqlite3
import time
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from core.model.record import Record
from core.model.text import folded
from core.storage import schema
from core.storage.documents import GameDocument, Kind, RecordJson, Value
from core.storage.search import MAX_WORDS, Clause
from core.storage.store import HOME, Store

# A transaction is short enough that a game being played meanwhile can still be saved.
_GAMES_AT_ONCE = 2000
_ROWS_AT_ONCE = 100_000
_GAMES_TO_AN_INDEXING = 50_000
"""Positions are scattered all over the index, so a thousand games touch as many of its pages as
this many do."""
_CACHE_KILOBYTES = 32_000
_NOT_THE_GAME = ("format", "id", "assisted", "table", "title")
_WORDING = ("DT", "RE", "RU")
"""The properties that keep a file's own words for the date, the result and the rule."""


class IndexedMove(NamedTuple):
    """A move from a position in one game. The game's own code gives the numbers their meaning."""

    position: int
    move: int
    ending: int
    swapped: bool
    """Whether the players ended up on each other's sides, as an opening rule may have it."""


class GameFilter(NamedTuple):
    player: str = ""
    """Each of its words must be a whole word of one player's name."""
    side: int | None = None
    """The one that this player ended up on, where 0 moves first."""
    since: int | None = None
    """A year. It leaves out games with no date."""


EVERY_GAME = GameFilter()
Indexer = Callable[[Record], Iterable[IndexedMove]]


class PreparedGame(NamedTuple):
    """All that can be worked out without the store, and so in another process."""

    data: RecordJson
    fingerprint: str
    incomplete: list[str]
    """The fingerprints of copies that this one completes."""
    moves: "array[int]"
    """The fields of each IndexedMove, end to end."""

    @classmethod
    def of(cls, record: Record, indexed_moves: Indexer) -> "PreparedGame":
        data, moves = record.to_json(), array("q", chain.from_iterable(indexed_moves(record)))
        return cls(data, _fingerprint(data), _incomplete_copies(record, data), moves)


_MovesById = dict[str, "array[int]"]
_FIELDS = len(IndexedMove._fields)


class Library:
    """Its methods block. On the event loop, call them through `Store.soon`."""

    def __init__(self, store: Store, indexed_moves: Indexer) -> None:
        self._store = store
        self._indexed_moves = indexed_moves

    def add(self, games: Iterable[Record | PreparedGame]) -> tuple[int, int]:
        """Returns how many were new or completed an earlier copy, and how many were duplicates."""
        prepared = (
            PreparedGame.of(game, self._indexed_moves) if isinstance(game, Record) else game
            for game in games
        )
        added = offered = 0
        waiting: _MovesById = {}
        try:
            while batch := list(islice(prepared, _GAMES_AT_ONCE)):
                new = self._write(partial(_add, batch=batch))
                added, offered = added + len(new), offered + len(batch)
                waiting.update(new)
                if len(waiting) >= _GAMES_TO_AN_INDEXING:
                    self._index(waiting)
                    waiting = {}
        finally:
            self._index(waiting)
        return added, offered - added

    def has_games_from(self, position: int) -> bool:
        self._index_the_rest()
        query = "SELECT 1 FROM library_moves WHERE position = ? LIMIT 1"
        return bool(self._store.database.run(lambda db: db.execute(query, [position]).fetchall()))

    def seen_from(self, position: int, only: GameFilter = EVERY_GAME) -> list[tuple[int, int, int]]:
        """Each move and ending, with the number of games that had them."""
        self._index_the_rest()
        rows, values = _rows_from(position, only)
        query = f"SELECT move, ending, count(*) {rows} GROUP BY move, ending"
        return self._store.database.run(lambda db: db.execute(query, values).fetchall())

    def games_from(
        self, position: int, endings: Sequence[int], most: int, only: GameFilter = EVERY_GAME
    ) -> list[Record]:
        """Those that went on from a position to one of these endings, the latest imported first."""
        rows, values = _rows_from(position, only)
        seen = f"SELECT id {rows} AND ending IN ({', '.join('?' for _ in endings)})"
        # The unary plus has SQLite walk the games from the latest, and stop once it has enough.
        query = f"SELECT document FROM games WHERE +id IN ({seen}) ORDER BY stamp DESC LIMIT ?"
        documents = self._store.documents(query, [*values, *endings, most])
        return [Record.from_json(each.record, self._store.games) for each in documents]

    def _index_the_rest(self) -> None:
        """Salvage brings the games back, but not the index. An import may have been killed, too."""
        query = f"SELECT document FROM unindexed JOIN games USING (id) LIMIT {_GAMES_AT_ONCE}"
        while documents := self._store.documents(query):
            records = (Record.from_json(each.record, self._store.games) for each in documents)
            self._index({r.id: PreparedGame.of(r, self._indexed_moves).moves for r in records})

    def _index(self, games: _MovesById) -> None:
        """In the order of the index, so that each of its pages is written once."""
        if not games:
            return
        import numpy as np  # The explorer's first frame doesn't need it.

        rows = np.frombuffer(b"".join(games.values()), np.int64).reshape(-1, _FIELDS)
        ids = np.repeat(np.array([*games], object), [len(m) // _FIELDS for m in games.values()])
        order = rows[:, 0].argsort()
        for start in range(0, len(order), _ROWS_AT_ONCE):
            part = order[start : start + _ROWS_AT_ONCE]
            self._write(partial(_insert_moves, columns=[*rows[part].T.tolist(), ids[part]]))
        done = [(game_id,) for game_id in sorted(games)]
        self._write(lambda db: db.executemany("DELETE FROM unindexed WHERE id = ?", done).rowcount)

    def _write(self, work: Callable[[sqlite3.Connection], Value]) -> Value:
        def with_more_cache(connection: sqlite3.Connection) -> Value:
            (usual,) = connection.execute("PRAGMA cache_size").fetchone()
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            try:
                return work(connection)
            finally:
                connection.execute(f"PRAGMA cache_size = {usual}")

        return self._store.database.run(with_more_cache, writes=True)


def _rows_from(position: int, only: GameFilter) -> Clause:
    """The FROM and WHERE of a query for the moves from a position."""
    if only == EVERY_GAME:
        return "FROM library_moves WHERE position = ?", [position]
    tests, values = ["position = ?"], list[object]([position])
    if only.since:
        tests.append("date >= ?")
        values.append(f"{only.since:04}")
    if words := folded(only.player).replace(",", " ").split()[:MAX_WORDS]:
        names = [f"CASE swapped WHEN {side} THEN first ELSE second END" for side in (0, 1)]
        names = names if only.side is None else [names[only.side]]
        has_word = "instr(' ' || replace({}, ',', ' ') || ' ', ?)"
        either = (" AND ".join([has_word.format(name)] * len(words)) for name in names)
        tests.append(f"({' OR '.join(either)})")
        values += [f" {word} " for word in words] * len(names)
    return f"FROM library_moves JOIN listings USING (id) WHERE {' AND '.join(tests)}", values


def _add(
    connection: sqlite3.Connection, batch: list[PreparedGame]
) -> list[tuple[str, "array[int]"]]:
    """An imported game's id is its fingerprint, and stays when a later copy completes the game."""
    new = []
    for data, game_id, incomplete, moves in batch:
        # An exported game brings the id that it has here.
        kept = _fingerprints_kept_as(connection, game_id, str(data.get("id")), *incomplete)
        if game_id in kept or game_id in kept.values():
            continue
        if earlier := next((each for each in incomplete if kept.get(each) in incomplete), None):
            game_id = earlier
            connection.executemany(
                "DELETE FROM library_moves WHERE position = ? AND move = ? AND id = ?",
                [(*moves[at : at + 2], game_id) for at in range(0, len(moves), _FIELDS)],
            )
        record = {key: value for key, value in data.items() if key != "table"} | {"id": game_id}
        stamp, owners = schema.next_stamp(connection), dict.fromkeys([HOME])
        schema.put(connection, GameDocument(stamp, owners, record, Kind.IMPORTED, time.time()))
        new.append((game_id, moves))
    return new


def _insert_moves(connection: sqlite3.Connection, columns: list[Iterable[object]]) -> None:
    into = "library_moves (position, move, ending, swapped, id)"
    connection.executemany(
        f"REPLACE INTO {into} VALUES (?, ?, ?, ?, ?)", zip(*columns, strict=True)
    )


def _fingerprint(data: RecordJson) -> str:
    game = {key: value for key, value in data.items() if key not in _NOT_THE_GAME}
    return hashlib.sha256(json.dumps(game, sort_keys=True).encode()).hexdigest()[:16]


def _incomplete_copies(record: Record, data: RecordJson) -> list[str]:
    """The fingerprints of this game without its result, without the file's wording, or both."""
    copies = [data]
    if (root := record.annotated) and root.properties.keys() & _WORDING:
        others = {name: each for name, each in root.properties.items() if name not in _WORDING}
        copies.append(record.with_tree(replace(root, properties=others)).to_json())
    if record.match.ruling:
        open_ended = [{key: each[key] for key in each if key != "detail"} for each in copies]
        copies += [each | {"winner": None, "reason": None} for each in open_ended]
    return list(map(_fingerprint, copies[1:]))


def _fingerprints_kept_as(connection: sqlite3.Connection, *ids: str) -> dict[str, str]:
    """By id, for those that the store has."""
    found = ((each, schema.game_with_id(connection, each)) for each in ids)
    return {each: _fingerprint(document.record) for each, document in found if document}
