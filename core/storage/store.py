"""What the rest of Parlour asks of the store."""

import asyncio
import json
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import ParamSpec, TypeVar

from core.model.record import KnownGames, Record, new_id
from core.storage import schema
from core.storage.database import Database, StoreTrouble
from core.storage.paths import data_dir
from core.storage.schema import Document

HOME = "home"
"""The owner of what is played at this machine's own keyboard. A visitor's is their key."""

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass
class Slot:
    """Where one live game is saved."""

    owners: dict[str, int | None] = field(default_factory=dict)
    """Who keeps the game, each with their seat if exactly one is theirs."""
    id: str = field(default_factory=new_id)
    stamp: int | None = None
    """When this slot was last read or written, to notice another copy's writes."""


@dataclass(frozen=True)
class StoredGame:
    """A stored game as one owner sees it. Listing games doesn't replay them; `open` does."""

    document: Document
    owner: str
    games: KnownGames = field(repr=False, compare=False)

    @property
    def data(self) -> Document:
        """The record's JSON."""
        record: Document = self.document["record"]
        return record

    @property
    def seat(self) -> int | None:
        seat: int | None = self.document["owners"].get(self.owner)
        return seat

    @property
    def result(self) -> str:
        return schema.result_of(self.data, self.seat)

    @property
    def saved_at(self) -> float:
        return float(self.document["stamp"] / 1e6)

    def open(self) -> tuple[Record, Slot]:
        slot = Slot(dict(self.document["owners"]), self.data["id"], self.document["stamp"])
        return Record.from_json(self.data, self.games), slot


class Store:
    """Its methods block. On the event loop, call them through `soon`."""

    def __init__(self, games: KnownGames, path: Path | None = None, label: str = "") -> None:
        self._games = games
        self.database = Database(path or data_dir() / "parlour.db", label)
        self._thread = ThreadPoolExecutor(1, "store")
        self._last_stamp = 0
        self._unsaved: dict[str, tuple[Slot, Record]] = {}
        """Games that the disk wouldn't take, by id. They are listed too, and tried again."""

    async def soon(
        self,
        method: Callable[Arguments, Result],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Result:
        """Run on the store's own thread, in the order asked, even if the caller is cancelled."""
        job = self._thread.submit(method, *arguments, **options)
        return await asyncio.shield(asyncio.wrap_future(job))

    def close(self) -> None:
        self._thread.shutdown()
        self._save_again()
        self.database.close()

    def save(self, slot: Slot, record: Record) -> str:
        """Returns why the game didn't reach the disk, or nothing when it did."""

        def write(connection: sqlite3.Connection) -> tuple[str, int]:
            row = connection.execute("SELECT stamp FROM games WHERE id = ?", (slot.id,)).fetchone()
            # If another copy has played on in this game, both versions are kept.
            game_id = new_id() if row and row[0] != slot.stamp else slot.id
            stamp = self._stamp()
            data = record.to_json() | {"id": game_id}
            schema.put(connection, schema.game_document(data, slot.owners, stamp))
            return game_id, stamp

        self._unsaved[tried := slot.id] = slot, record
        try:
            slot.id, slot.stamp = self.database.run(write, writes=True)
        except StoreTrouble as trouble:
            return str(trouble)
        del self._unsaved[tried]
        return self.database.trouble

    def _save_again(self) -> None:
        for slot, record in list(self._unsaved.values()):
            if self.save(slot, record):
                return

    def _unsaved_entries(self, owner: str, game: str, result: str) -> list[StoredGame]:
        entries = []
        for slot, record in reversed(self._unsaved.values()):
            data, stamp = record.to_json() | {"id": slot.id}, slot.stamp or self._stamp()
            entry = StoredGame(schema.game_document(data, slot.owners, stamp), owner, self._games)
            if owner in slot.owners and game in ("", data["game"]) and result in ("", entry.result):
                entries.append(entry)
        return entries

    def _filter(self, owner: str, game: str, result: str) -> tuple[str, dict[str, object]]:
        """A WHERE clause for the saved games that match, and its values."""
        filters = {"owner": owner, "game": game, "result": result}
        tests = [f"{column} = :{column}" for column, value in filters.items() if value]
        tests.append("id NOT IN (SELECT value FROM json_each(:unsaved))")
        return " AND ".join(tests), {**filters, "unsaved": json.dumps(list(self._unsaved))}

    def entries(
        self, owner: str, *, game: str = "", result: str = "", limit: int = -1, offset: int = 0
    ) -> list[StoredGame]:
        """An owner's games, latest first."""
        self._save_again()
        where, values = self._filter(owner, game, result)
        query = (
            f"SELECT document FROM entries JOIN games USING (id) WHERE {where} "
            "ORDER BY entries.stamp DESC LIMIT :limit OFFSET :offset"
        )
        unsaved = self._unsaved_entries(owner, game, result)
        first = unsaved[offset:] if limit < 0 else unsaved[offset : offset + limit]
        values |= {"limit": limit - len(first), "offset": max(0, offset - len(unsaved))}
        saved = self._documents(query, values)
        return first + [StoredGame(each, owner, self._games) for each in saved]

    def count(self, owner: str, *, game: str = "", result: str = "") -> int:
        where, values = self._filter(owner, game, result)
        query = f"SELECT count(*) FROM entries WHERE {where}"
        saved = self.database.run(lambda db: int(db.execute(query, values).fetchone()[0]))
        return saved + len(self._unsaved_entries(owner, game, result))

    def latest_unfinished(self, owner: str) -> StoredGame | None:
        return next(iter(self.entries(owner, result="unfinished", limit=1)), None)

    def everything(self) -> list[Document]:
        """Every owner's records, oldest first."""
        documents = self._documents("SELECT document FROM games ORDER BY stamp", {})
        return [document["record"] for document in documents]

    def delete(self, owner: str, game_id: str) -> None:
        """Take a game out of an owner's history. It is erased once nobody keeps it."""

        def write(connection: sqlite3.Connection) -> None:
            query = "SELECT document FROM games WHERE id = ?"
            for (text,) in connection.execute(query, (game_id,)).fetchall():
                document = schema.read(text)
                document["owners"].pop(owner, None)
                schema.put(connection, document)
                if not document["owners"]:
                    connection.execute("DELETE FROM games WHERE id = ?", (game_id,))

        self.database.run(write, writes=True)
        self._unsaved.pop(game_id, None)

    def note(self, owner: str, topic: str) -> Document:
        """Something small that an owner keeps, such as their settings. Empty if there is none."""
        query = "SELECT document FROM notes WHERE owner = :owner AND topic = :topic"
        found = self._documents(query, {"owner": owner, "topic": topic})
        return dict(found[0]["value"]) if found else {}

    def keep_note(self, owner: str, topic: str, value: Document) -> None:
        document = schema.note_document(owner, topic, value, self._stamp())
        self.database.run(lambda connection: schema.put(connection, document), writes=True)

    def _documents(self, query: str, values: dict[str, object]) -> list[Document]:
        return self.database.run(
            lambda connection: [schema.read(text) for (text,) in connection.execute(query, values)]
        )

    def _stamp(self) -> int:
        self._last_stamp = max(self._last_stamp + 1, time.time_ns() // 1000)
        return self._last_stamp
