"""The SQLite file, and what to do when it is unwritable, damaged or too new."""

import re
import sqlite3
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from core.model.game import Refusal
from core.model.text import counted
from core.storage import salvage, schema
from core.system import is_on_network_disk

Result = TypeVar("Result")

_WAIT_FOR_LOCK_SECONDS = 5
# The system caches the file anyway, and a server's memory shouldn't follow its growth.
_SMALL_CACHE = "PRAGMA cache_size = -128"
# SQLITE_ERROR also covers what a build of SQLite lacks, which is no fault of the file's.
_BROKEN_SCHEMA = re.compile(r"no such (table|column)|has \d+ columns|already exists|file format")


class StoreTrouble(Refusal):
    """The store couldn't do what was asked."""


class _TooNew(Exception):
    pass


class Database:
    """Any thread may use it. When the file can't be used, a copy in memory stands in.

    Reading has a connection of its own, so however long it takes, it doesn't hold up a write.
    """

    def __init__(self, path: Path, label: str = "") -> None:
        """`label` stands for the path in `trouble`, for readers who mustn't learn it."""
        self.path = path
        self._label = label or str(path)
        self.trouble = ""
        """Why nothing reaches the disk, if that is so."""
        self.news = ""
        """What happened to a damaged file."""
        self.too_new = False
        self._inode: int | None = None
        self._reading, self._writing = threading.RLock(), threading.RLock()
        self._reader: sqlite3.Connection | None = None
        """Only with a write-ahead log can one connection read while another writes."""
        self._writer = self._open()

    def run(self, work: Callable[[sqlite3.Connection], Result], *, writes: bool = False) -> Result:
        """Do `work` in one transaction. What it writes is on the disk when this returns.

        Damage found on the way is mended, and `work` is done again.
        """
        try:
            if self._was_moved():  # Another copy of Parlour found it damaged.
                with self._reading, self._writing:
                    if self._was_moved():
                        self._reopen()
            writer = self._writer
            try:
                return self._transact(work, writes)
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if self._inode is None or not _is_damage(error):
                    raise
                # Windows won't rename a file that is open, if only by a cursor in the traceback.
                traceback.clear_frames(error.__traceback__)
                with self._reading, self._writing:
                    if writer is self._writer:  # Otherwise another thread has mended it.
                        self._mend()
                return self._transact(work, writes)
        except (sqlite3.Error, OSError) as error:
            raise StoreTrouble(f"{cause_of(error)} ({self._label})") from error

    def close(self) -> None:
        if self._reader:
            self._reader.close()
        self._writer.close()
        self._reader = None

    def _transact(self, work: Callable[[sqlite3.Connection], Result], writes: bool) -> Result:
        if not writes:
            with self._reading:
                if reader := self._reader:
                    with reader:
                        reader.execute("BEGIN")
                        return work(reader)
        with self._writing, self._writer:
            self._writer.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            return work(self._writer)

    def _was_moved(self) -> bool:
        return self._inode is not None and self._inode != _inode_of(self.path)

    def _mend(self) -> None:
        self.close()
        try:
            aside = salvage.set_aside(self.path)
        finally:
            self._reopen()
        self._refill(self._writer, aside)

    def _reopen(self) -> None:
        self.close()
        self._writer = self._open()

    def _open(self) -> sqlite3.Connection:
        try:
            try:
                return self._open_file()
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if not _is_damage(error):
                    raise
                aside = salvage.set_aside(self.path)
                return self._refill(self._open_file(), aside)
        except _TooNew:
            self.too_new = True
            self.trouble = (
                f"{self._label} is from a newer version of Parlour, and is left untouched"
            )
        except (sqlite3.Error, OSError) as error:
            self.trouble = f"{cause_of(error)} ({self._label})"
        self._inode = None
        return self._open_in_memory()

    def _open_file(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = _connect(str(self.path))
        try:
            shares_memory = not is_on_network_disk(self.path)
            _prepare(connection, shares_memory=shares_memory)
            if shares_memory:
                self._reader = _connect(str(self.path))
                self._reader.execute(_SMALL_CACHE)
        except BaseException:
            connection.close()
            raise
        self._inode = _inode_of(self.path)
        return connection

    def _open_in_memory(self) -> sqlite3.Connection:
        for mode in () if self.too_new else ("mode=ro", "immutable=1"):
            uri = f"{self.path.absolute().as_uri()}?{mode}"
            with (
                suppress(sqlite3.Error, ValueError),
                closing(sqlite3.connect(uri, timeout=0, uri=True)) as file,
            ):
                if 0 < schema.version_of(file) <= schema.VERSION:
                    file.backup(memory := _connect(":memory:"))
                    schema.bring_up_to_date(memory)
                    return memory
        schema.bring_up_to_date(memory := _connect(":memory:"))
        return memory

    def _refill(self, connection: sqlite3.Connection, aside: Path) -> sqlite3.Connection:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for document in salvage.surviving_documents(aside):
                schema.put(connection, document)
        (games,) = connection.execute("SELECT count(*) FROM games").fetchone()
        self.news = (
            f"The saved games were damaged. Recovered {counted(games, 'game')}; "
            f"the old file is kept as {aside}."
        )
        return connection


def _connect(name: str) -> sqlite3.Connection:
    return sqlite3.connect(
        name, timeout=_WAIT_FOR_LOCK_SECONDS, isolation_level=None, check_same_thread=False
    )


def _prepare(connection: sqlite3.Connection, *, shares_memory: bool) -> None:
    """A write-ahead log needs memory that all its users share, which two machines can't."""
    if not shares_memory:
        # Only while it has the file to itself can SQLite read an old log without that memory.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    if schema.version_of(connection) > schema.VERSION:
        raise _TooNew
    if shares_memory:
        _use_write_ahead_log(connection)
    else:
        connection.execute("PRAGMA journal_mode = DELETE")
        connection.execute("PRAGMA locking_mode = NORMAL")
    # Every commit waits for the disk. On macOS, only a full fsync gets past the drive's own cache.
    connection.execute("PRAGMA synchronous = EXTRA")
    connection.execute("PRAGMA fullfsync = ON")
    connection.execute(_SMALL_CACHE)
    # Otherwise salvage would bring deleted games back.
    connection.execute("PRAGMA secure_delete = ON")
    schema.bring_up_to_date(connection)


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """SQLite doesn't wait for its lock here, so two first launches at once must retry."""
    give_up = time.monotonic() + _WAIT_FOR_LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


def _inode_of(path: Path) -> int:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return -1


def _code(error: Exception) -> int:
    """SQLite's primary result code. A bad checksum or bad UTF-8 has none, and means damage."""
    return int(vars(error).get("sqlite_errorcode", sqlite3.SQLITE_CORRUPT)) & 0xFF


def _is_damage(error: Exception) -> bool:
    if isinstance(error, sqlite3.ProgrammingError):
        return False
    if _code(error) == sqlite3.SQLITE_ERROR:
        return bool(_BROKEN_SCHEMA.search(str(error)))
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cause_of(error: Exception) -> str:
    return ((error.strerror if isinstance(error, OSError) else None) or str(error)).lower()
