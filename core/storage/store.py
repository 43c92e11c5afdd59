"""What the rest of Parlour asks of the store."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import ParamSpec, TypeVar

from core.model.record import KnownGames, Record, new_id
from core.storage import schema
from core.storage.database import Database, StoreTrouble
from core.storage.paths import data_dir
from core.storage.schema import Document, Kind
from core.storage.search import Search

HOME = "home"
"""The owner of what is played at this machine's own keyboard. A visitor's is their key."""

_EXPORT_BATCH = 200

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
    kind: Kind = Kind.PLAYED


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
        return schema.saved_at(self.document)

    @property
    def date(self) -> str:
        return schema.date_of(self.document)

    @property
    def kind(self) -> Kind:
        return schema.kind_of(self.document)

    def open(self) -> tuple[Record, Slot]:
        """An imported game stays as it came: saving in its slot makes an analysis."""
        if self.kind is Kind.IMPORTED:
            slot = Slot({self.owner: None}, kind=Kind.ANALYSIS)
        else:
            owners, stamp = dict(self.document["owners"]), self.document["stamp"]
            slot = Slot(owners, self.data["id"], stamp, self.kind)
        return Record.from_json(self.data, self.games), slot


class Store:
    """Its methods block. On the event loop, call them through `soon`."""

    def __init__(self, games: KnownGames, path: Path | None = None, label: str = "") -> None:
        self.games = games
        self.database = Database(path or data_dir() / "parlour.db", label)
        self._thread = ThreadPoolExecutor(1, "store")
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
            stamp = next_stamp(connection)
            self.saving(connection, slot, record)
            data = record.to_json() | {"id": game_id}
            schema.put(connection, schema.game_document(data, slot.owners, stamp, slot.kind))
            return game_id, stamp

        self._unsaved[tried := slot.id] = slot, record
        try:
            slot.id, slot.stamp = self.database.run(write, writes=True)
        except StoreTrouble as trouble:
            return str(trouble)
        del self._unsaved[tried]
        return self.database.trouble

    def saving(self, connection: sqlite3.Connection, slot: Slot, record: Record) -> None:
        """Write whatever must be saved together with this game, or not at all."""

    def _save_again(self) -> None:
        for slot, record in list(self._unsaved.values()):
            if self.save(slot, record):
                return

    def entries(
        self,
        owner: str,
        *,
        game: str = "",
        result: str = "",
        kind: Kind | None = Kind.PLAYED,
        text: str = "",
        limit: int = -1,
        offset: int = 0,
    ) -> list[StoredGame]:
        """An owner's games, latest first. No `kind` means every kind."""
        self._save_again()
        search = Search(owner, game, result, kind, text)
        unsaved = self._unsaved_documents(search)
        first = unsaved[offset:] if limit < 0 else unsaved[offset : offset + limit]
        where, values = self._where_saved(search)
        # A first page of one result comes straight from that index, which is by stamp alone.
        order = "stamp DESC" if kind and result else schema.HISTORY_ORDER
        page = f"SELECT id, kind, stamp FROM listings WHERE {where} ORDER BY {order}"
        query = (
            f"SELECT (SELECT document FROM games WHERE id = page.id) "
            f"FROM ({page} LIMIT ? OFFSET ?) AS page ORDER BY {order}"
        )
        saved = self.documents(query, [*values, limit - len(first), max(0, offset - len(unsaved))])
        return [StoredGame(each, owner, self.games) for each in first + saved]

    def count(
        self,
        owner: str,
        *,
        game: str = "",
        result: str = "",
        kind: Kind | None = Kind.PLAYED,
        text: str = "",
    ) -> int:
        search = Search(owner, game, result, kind, text)
        where, values = self._where_saved(search)
        query = f"SELECT count(*) FROM listings WHERE {where}"
        saved = self.database.run(lambda db: int(db.execute(query, values).fetchone()[0]))
        return saved + len(self._unsaved_documents(search))

    def _where_saved(self, search: Search) -> tuple[str, list[object]]:
        where, values = search.where()
        marks = ", ".join("?" for _ in self._unsaved)
        return f"{where} AND id NOT IN ({marks})", [*values, *self._unsaved]

    def _unsaved_documents(self, search: Search) -> list[Document]:
        """They are put in a store of their own, so that the same search can be run on them."""
        if not self._unsaved:
            return []
        with closing(sqlite3.connect(":memory:")) as memory:
            schema.bring_up_to_date(memory)
            for slot, record in self._unsaved.values():
                data, stamp = record.to_json() | {"id": slot.id}, slot.stamp or next_stamp(memory)
                schema.put(memory, schema.game_document(data, slot.owners, stamp, slot.kind))
            where, values = search.where()
            query = f"SELECT document FROM listings JOIN games USING (id) WHERE {where}"
            rows = memory.execute(f"{query} ORDER BY games.rowid DESC", values)
            return [schema.read(text) for (text,) in rows]

    def latest_unfinished(self, owner: str) -> StoredGame | None:
        return next(iter(self.entries(owner, result="unfinished", limit=1)), None)

    def everything(self) -> Iterator[Document]:
        """Every owner's records, oldest first, read a few at a time."""
        query = "SELECT document FROM games WHERE (stamp, id) > (?, ?) ORDER BY stamp, id LIMIT ?"
        after = -1, ""
        while documents := self.documents(query, [*after, _EXPORT_BATCH]):
            yield from (document["record"] for document in documents)
            after = documents[-1]["stamp"], documents[-1]["record"]["id"]

    def delete(self, owner: str, game_id: str) -> None:
        """Take a game out of an owner's history. It is erased once nobody keeps it."""

        def write(connection: sqlite3.Connection) -> None:
            query = "SELECT document FROM games WHERE id = ?"
            for (text,) in connection.execute(query, (game_id,)).fetchall():
                document = schema.read(text)
                document["owners"].pop(owner, None)
                schema.put(connection, document)
                review = owner, schema.review_topic(document["record"])
                connection.execute("DELETE FROM notes WHERE owner = ? AND topic = ?", review)
                if not document["owners"]:
                    schema.erase(connection, document)

        self.database.run(write, writes=True)
        self._unsaved.pop(game_id, None)

    def note(self, owner: str, topic: str) -> Document:
        """Something small that an owner keeps, such as their settings. Empty if there is none."""
        query = "SELECT document FROM notes WHERE owner = ? AND topic = ?"
        found = self.documents(query, [owner, topic])
        return dict(found[0]["value"]) if found else {}

    def keep_note(self, owner: str, topic: str, value: Document) -> None:
        document = schema.note_document(owner, topic, value, _now())
        self.database.run(lambda connection: schema.put(connection, document), writes=True)

    def documents(self, query: str, values: Sequence[object] = ()) -> list[Document]:
        return self.database.run(
            lambda connection: [schema.read(text) for (text,) in connection.execute(query, values)]
        )


def next_stamp(connection: sqlite3.Connection) -> int:
    """Later than every game's, even if the clock has been set back."""
    (latest,) = connection.execute("SELECT coalesce(max(stamp), 0) FROM games").fetchone()
    return max(int(latest) + 1, _now())


def _now() -> int:
    return time.time_ns() // 1000
