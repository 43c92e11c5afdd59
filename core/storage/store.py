"""What the rest of Parlour asks of the store."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, ParamSpec, Protocol, TypeVar, Unpack

from core.model.record import KnownGames, Record, new_id
from core.storage import schema, totals
from core.storage.database import Database, StoreTrouble
from core.storage.documents import (
    GameDocument,
    Kind,
    RecordJson,
    Result,
    Summary,
    Topic,
    Value,
    microseconds,
    review_topic,
)
from core.storage.paths import store_path
from core.storage.search import Filters, where_clause

HOME = "home"
"""The owner of what is played at this machine's own keyboard. A visitor's is their key."""
GUEST = "guest:"
"""A visitor without a key gets an owner that starts with this, and lasts for one visit."""

_EXPORT_BATCH = 200

Arguments = ParamSpec("Arguments")


@dataclass
class Slot:
    """Where one live game is saved."""

    owners: dict[str, int | None] = field(default_factory=dict)
    """Who keeps the game, each with their seat if exactly one is theirs."""
    id: str = field(default_factory=new_id)
    stamp: int | None = None
    """The game's stamp as this slot last saw it. A different one means another copy has saved."""
    kind: Kind = Kind.PLAYED


@dataclass(frozen=True)
class StoredGame:
    """A stored game as one owner sees it. Listing games doesn't replay them; `open` does."""

    document: GameDocument
    owner: str
    store: "Store" = field(repr=False, compare=False)

    @cached_property
    def summary(self) -> Summary:
        return self.document.summary()

    @property
    def data(self) -> RecordJson:
        return self.document.record

    @property
    def id(self) -> str:
        return self.summary.id

    @property
    def seat(self) -> int | None:
        return self.document.owners.get(self.owner)

    @property
    def result(self) -> Result:
        return self.summary.result_for(self.seat)

    @property
    def saved_at(self) -> float:
        return self.document.saved_at

    @property
    def date(self) -> str:
        return self.document.date

    @property
    def kind(self) -> Kind:
        return self.document.kind

    def open(self) -> tuple[Record, Slot]:
        """An imported game stays as it came: saving in its slot makes an analysis."""
        if self.kind is Kind.IMPORTED:
            slot = Slot({self.owner: None}, kind=Kind.ANALYSIS)
        else:
            slot = Slot(dict(self.document.owners), self.id, self.document.stamp, self.kind)
        return self.store.record_of(self.document), slot


class Totals(Protocol):
    """A value that finished games are added to, oldest first. msgspec must be able to store it."""

    def add(self, game: StoredGame) -> None: ...


SomeTotals = TypeVar("SomeTotals", bound=Totals)


class _Save(NamedTuple):
    slot: Slot
    record: Record
    asked_at: int

    @property
    def is_large(self) -> bool:
        return self.slot.kind is Kind.ANALYSIS and self.record.tree.is_packed

    def document(self, game_id: str, stamp: int) -> GameDocument:
        if self.is_large:
            from core.storage import packed_trees  # Here, and not at launch: it imports NumPy.

            record = packed_trees.record_with_edits(self.record) | {"id": game_id}
        else:
            record = self.record.to_json() | {"id": game_id}
        return GameDocument(stamp, self.slot.owners, record, self.slot.kind, time.time())


class Store:
    """Its methods block. On the event loop, save with `save_soon` and do the rest through `soon`.

    Each of the two has a thread of its own, so a move never waits behind a long reading.
    """

    def __init__(self, games: KnownGames, path: Path | None = None, label: str = "") -> None:
        self.games = games
        self.database = Database(path or store_path(), label)
        self._thread = ThreadPoolExecutor(1, "store")
        self._saver = ThreadPoolExecutor(1, "saver")
        self._lock = threading.Lock()
        self._group: list[_Save] = []
        """Saves that came while the disk was busy. They will share one commit."""
        self._commit: Future[str] | None = None
        """The commit of the latest group."""
        self._unsaved: dict[str, _Save] = {}
        """Games that the disk wouldn't take, by id. They are listed too, and tried again."""

    async def soon(
        self,
        method: Callable[Arguments, Value],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Value:
        """Run off the loop, after all that was asked before, even if the caller is cancelled."""
        earlier = [self._commit] if self._commit else []

        def job() -> Value:
            wait(earlier)
            return method(*arguments, **options)

        return await asyncio.shield(asyncio.wrap_future(self._thread.submit(job)))

    def close(self) -> None:
        self._thread.shutdown()
        self._save_again()
        self._saver.shutdown()
        self.database.close()

    # Saving games.

    async def save_soon(self, slot: Slot, record: Record, *more: tuple[Slot, Record]) -> str:
        """Returns once the game is on the disk, or else with the reason why it isn't.

        Any more games are saved in the same transaction.
        """
        return await asyncio.shield(asyncio.wrap_future(self._join_group((slot, record), *more)))

    def save(self, slot: Slot, record: Record) -> str:
        """As `save_soon`, but it blocks."""
        return self._join_group((slot, record)).result()

    def expect(self, record: Record) -> None:
        """Compress a large tree meanwhile, so that its first change doesn't wait for that."""
        if record.annotated and record.annotated.is_packed:
            from core.storage import packed_trees

            self._saver.submit(packed_trees.compress, record.annotated)

    async def write_soon(self, job: Callable[[], Value]) -> Value:
        """Update notes that a move waits for, ahead of any reading.

        The job runs on the saver's own thread, so it must not save, list or delete games.
        """
        return await asyncio.shield(asyncio.wrap_future(self._saver.submit(job)))

    def saving(self, connection: sqlite3.Connection, slot: Slot, record: Record) -> None:
        """Write whatever must be saved together with this game, or not at all."""

    def _join_group(self, *games: tuple[Slot, Record]) -> Future[str]:
        with self._lock:
            if not (self._group and self._commit):
                self._commit = self._saver.submit(self._commit_group)
            self._group += [_Save(slot, record, microseconds()) for slot, record in games]
            return self._commit

    def _commit_group(self) -> str:
        with self._lock:
            latest_of_each = {id(save.slot): save for save in self._group}
            self._group = []
        return self._commit_all(list(latest_of_each.values()))

    def _commit_all(self, saves: list[_Save]) -> str:
        try:
            written = self.database.run(
                lambda connection: [self._write(connection, save) for save in saves], writes=True
            )
        except StoreTrouble as trouble:
            self._unsaved = self._unsaved | {save.slot.id: save for save in saves}
            return str(trouble)
        self._forget_unsaved({save.slot.id for save in saves})
        for save, (game_id, stamp) in zip(saves, written, strict=True):
            save.slot.id, save.slot.stamp = game_id, stamp
        return self.database.trouble

    def _write(self, connection: sqlite3.Connection, save: _Save) -> tuple[str, int]:
        slot = save.slot
        row = connection.execute("SELECT stamp FROM games WHERE id = ?", (slot.id,)).fetchone()
        # If another copy has played on in this game, both versions are kept.
        game_id = new_id() if row and row[0] != slot.stamp else slot.id
        stamp = schema.next_stamp(connection)
        self.saving(connection, slot, save.record)
        document = save.document(game_id, stamp)
        if save.is_large:
            from core.storage import packed_trees

            packed_trees.keep(connection, document.record)
        schema.put(connection, document)
        return game_id, stamp

    def _forget_unsaved(self, ids: set[str]) -> None:
        """Only the saver changes `_unsaved`, and by replacing it, so any thread may read it."""
        self._unsaved = {key: save for key, save in self._unsaved.items() if key not in ids}

    def _save_again(self) -> None:
        def until_one_fails() -> None:
            for save in self._unsaved.values():
                if self._commit_all([save]):
                    return

        if self._unsaved:
            self._saver.submit(until_one_fails).result()

    # Reading and deleting games.

    def entries(
        self, owner: str, *, limit: int = -1, offset: int = 0, **filters: Unpack[Filters]
    ) -> list[StoredGame]:
        """An owner's games, latest first."""
        self._save_again()
        unsaved, where, values = self._split(owner, filters)
        first = unsaved[offset:] if limit < 0 else unsaved[offset : offset + limit]
        # A page of one result or one game comes straight from its index, which is by stamp alone.
        narrowed = filters.get("result") or filters.get("game")
        order = (
            "stamp DESC" if narrowed and filters.get("kind", Kind.PLAYED) else schema.HISTORY_ORDER
        )
        page = f"SELECT id, kind, stamp FROM listings WHERE {where} ORDER BY {order}"
        query = (
            f"SELECT (SELECT document FROM games WHERE id = page.id) "
            f"FROM ({page} LIMIT ? OFFSET ?) AS page ORDER BY {order}"
        )
        saved = self.documents(query, [*values, limit - len(first), max(0, offset - len(unsaved))])
        return [StoredGame(each, owner, self) for each in first + saved]

    def count(self, owner: str, **filters: Unpack[Filters]) -> int:
        unsaved, where, values = self._split(owner, filters)
        query = f"SELECT count(*) FROM listings WHERE {where}"
        saved = self.database.run(lambda db: int(db.execute(query, values).fetchone()[0]))
        return saved + len(unsaved)

    def _split(self, owner: str, filters: Filters) -> tuple[list[GameDocument], str, list[object]]:
        """The unsaved games that fit a search, and the SQL that finds the rest."""
        where, values = where_clause(owner, **filters)
        if not (unsaved := self._unsaved):
            return [], where, [*values]
        # They go into a store of their own, so that the same search can be run on them.
        with closing(sqlite3.connect(":memory:")) as memory:
            schema.bring_up_to_date(memory)
            for game_id, save in unsaved.items():
                schema.put(memory, save.document(game_id, save.slot.stamp or save.asked_at))
            query = f"SELECT document FROM listings JOIN games USING (id) WHERE {where}"
            found = schema.games_of(memory, f"{query} ORDER BY games.rowid DESC", values)
        marks = ", ".join("?" for _ in unsaved)
        return found, f"{where} AND id NOT IN ({marks})", [*values, *unsaved]

    def find(self, owner: str, game_id: str) -> StoredGame | None:
        if save := self._unsaved.get(game_id):
            document: GameDocument | None = save.document(game_id, save.slot.stamp or save.asked_at)
        else:
            document = self.database.run(lambda db: schema.game_with_id(db, game_id))
        if document and owner in document.owners:
            return StoredGame(document, owner, self)
        return None

    def totals(
        self, owner: str, game: str, kind: type[SomeTotals], before: StoredGame | None = None
    ) -> SomeTotals:
        """Of all the owner's finished games of one game, or of those that ended before one."""

        def add(total: SomeTotals, document: GameDocument) -> None:
            total.add(StoredGame(document, owner, self))

        unsaved, _, _ = self._split(owner, {"game": game})
        is_saved = before and before.id not in self._unsaved
        stamp = before.document.stamp if before and is_saved else totals.LATEST
        total = totals.add_up(self.database, owner, game, kind, add, stamp)
        for document in [] if is_saved else reversed(unsaved):
            if before and document.summary().id == before.id:
                break
            if document.summary().result_for(None) not in ("unfinished", "called-off"):
                add(total, document)
        return total

    def latest_unfinished(self, owner: str) -> StoredGame | None:
        return next(iter(self.entries(owner, result="unfinished", limit=1)), None)

    def everything(self) -> Iterator[RecordJson]:
        """Every owner's records, oldest first, read a few at a time."""
        query = "SELECT document FROM games WHERE (stamp, id) > (?, ?) ORDER BY stamp, id LIMIT ?"
        after = -1, ""
        while documents := self.documents(query, [*after, _EXPORT_BATCH]):
            for document in documents:
                is_large = "edits" in document.record
                yield self.record_of(document).to_json() if is_large else document.record
            after = documents[-1].stamp, documents[-1].summary().id

    def record_of(self, document: GameDocument) -> Record:
        record = Record.from_json(document.record, self.games)
        if "edits" in document.record and (edits := document.summary().edits):
            from core.storage import packed_trees

            return record.with_tree(packed_trees.edited_tree(edits, self.read_note))
        return record

    def documents(self, query: str, values: Sequence[object] = ()) -> list[GameDocument]:
        return self.database.run(lambda connection: schema.games_of(connection, query, values))

    def delete(self, owner: str, game_id: str) -> None:
        """Take a game out of an owner's history. It is erased once nobody keeps it."""

        def write(connection: sqlite3.Connection) -> None:
            if document := schema.game_with_id(connection, game_id):
                document.owners.pop(owner, None)
                review = owner, review_topic(document.record)
                connection.execute("DELETE FROM notes WHERE owner = ? AND topic = ?", review)
                if document.owners:
                    schema.put(connection, document)
                else:
                    schema.erase(connection, game_id, document.kind)
                    if edits := document.summary().edits:
                        from core.storage import packed_trees

                        packed_trees.release(connection, edits)

        self.database.run(write, writes=True)
        if game_id in self._unsaved:
            self._saver.submit(self._forget_unsaved, {game_id}).result()

    # Notes.

    def read_note(self, owner: str, topic: Topic[Value]) -> Value | None:
        return self.database.run(lambda connection: schema.read_note(connection, owner, topic))

    def write_note(self, owner: str, topic: Topic[Value], value: Value) -> None:
        self.database.run(lambda db: schema.write_note(db, owner, topic, value), writes=True)

    def update_note(
        self, owner: str, topic: Topic[Value], change: Callable[[Value | None], Value]
    ) -> Value:
        """Read and write as one step, which no other window or process can come between."""

        def update(connection: sqlite3.Connection) -> Value:
            value = change(schema.read_note(connection, owner, topic))
            schema.write_note(connection, owner, topic, value)
            return value

        return self.database.run(update, writes=True)
