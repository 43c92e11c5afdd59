"""A backup is one zip file: a whole copy of the store, and a host's keys."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import BinaryIO, NamedTuple

from core.model.game import Refusal
from core.model.text import counted
from core.storage import schema
from core.storage.database import Database, cause_of
from core.storage.paths import is_writable, store_path
from core.storage.salvage import unused_name

_STORE = "parlour.db"
_KEYS = "ssh_host_*_key"
_LABEL = b"Parlour backup"
"""The zip's comment. Only a file that has it is ever replaced."""
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)
"""What zipfile raises for a broken file. RuntimeError is for a password or an unknown method."""


class Contents(NamedTuple):
    games: int
    host_keys: list[str]
    set_aside: list[Path]
    """What a restore found in its way, under the names that it has now."""


def back_up(file: Path) -> Contents:
    """Parlour may be running. An earlier backup is replaced only once the new one is whole."""
    store, target = store_path(), Path(os.path.realpath(file))
    if not store.exists():
        raise Refusal(f"There is nothing to back up: {store} doesn't exist.")
    if target.exists() and not _is_backup(target):
        raise Refusal(f"{file} exists and is not a backup, so it is left alone. Name a new file.")
    keys = sorted(store.parent.glob(_KEYS))
    try:
        with _scratch_in(target.parent) as scratch:
            games = _copy_store(store, scratch / _STORE)
            with (
                _new_private_file(scratch / "backup") as out,
                zipfile.ZipFile(out, "w", strict_timestamps=False) as archive,
            ):
                archive.comment = _LABEL
                for path in (scratch / _STORE, *keys):
                    archive.write(path, path.name, zipfile.ZIP_DEFLATED, compresslevel=1)
            _move_into_place(scratch / "backup", target)
    except (OSError, sqlite3.Error) as error:
        raise Refusal(f"Can't back up to {file}: {cause_of(error)}.") from error
    return Contents(games, [key.name for key in keys], [])


def restore_from(file: Path) -> Contents:
    """Nothing changes until the whole backup has been checked, and nothing is overwritten."""
    store = store_path()
    try:
        with closing(Database(store)) as present:
            _require_no_games(present)
            with _scratch_in(store.parent) as scratch:
                games = _unpack(file, scratch)
                has_notes = _require_no_games(present)  # Unpacking may have taken a while.
                keys = sorted(scratch.glob(_KEYS))
                # The store goes last, so that a restore that was cut short can be run again.
                set_aside = [old for key in keys for old in _restore_key(key, store.parent)]
                if has_notes:
                    set_aside.append(unused_name(store, "before-restore"))
                    _copy(store, set_aside[-1])
                _copy(scratch / _STORE, store)
    except (OSError, sqlite3.Error) as error:
        raise Refusal(f"Can't restore {file}: {cause_of(error)}.") from error
    return Contents(games, [key.name for key in keys], set_aside)


def _is_backup(path: Path) -> bool:
    if path.is_file():
        with suppress(OSError, *_UNREADABLE), zipfile.ZipFile(path) as archive:
            return archive.comment == _LABEL
        return path.stat().st_size == 0  # As `mktemp` leaves it.
    return False


def _copy_store(store: Path, copy: Path) -> int:
    """Returns the number of games."""
    try:
        _copy(store, copy)
        with closing(sqlite3.connect(copy)) as connection:
            connection.execute("PRAGMA journal_mode = DELETE")  # So that it is all in one file.
            schema.verify(connection)
            return _count(connection, "games")
    except sqlite3.OperationalError:  # Such as a full disk, which is no fault of the store's.
        raise
    except sqlite3.DatabaseError as error:
        raise Refusal(
            f"{store} is damaged, so no backup was made. `parlour doctor` recovers what it can."
        ) from error


def _copy(source: Path, target: Path) -> None:
    """SQLite copies one moment of the store, log included, and other users of either see it."""
    # On a read-only disk, SQLite can only open a store that it knows won't change.
    frozen = not (is_writable(source.parent) or Path(f"{source}-wal").exists())
    uri = f"{source.absolute().as_uri()}?{'immutable=1' if frozen else 'mode=rw'}"
    with (
        closing(sqlite3.connect(uri, uri=True)) as reader,
        closing(sqlite3.connect(target)) as writer,
    ):
        writer.execute("PRAGMA fullfsync = ON")
        reader.backup(writer, progress=_give_up_if_locked)


def _give_up_if_locked(status: int, _left: int, _pages: int) -> None:
    """SQLite has waited some seconds by now, and Python would try again for ever."""
    if status == sqlite3.SQLITE_BUSY:
        raise sqlite3.OperationalError("another program has locked the store")


def _require_no_games(database: Database) -> bool:
    """Returns whether it holds anything else, such as settings or finished lessons."""
    if database.trouble:
        raise Refusal(f"Nothing can be restored: {database.trouble}.")
    if games := database.run(lambda connection: _count(connection, "games")):
        raise Refusal(
            f"{database.path.parent} already has {counted(games, 'game')}, so nothing was "
            "restored. Move that folder away first, or set XDG_DATA_HOME to another."
        )
    return database.run(lambda connection: _count(connection, "notes")) > 0


def _unpack(file: Path, folder: Path) -> int:
    """Returns the number of games."""
    broken = f"{file} is damaged or cut short, so nothing was restored."
    foreign = f"{file} is not a file that `parlour backup` wrote."
    with file.open("rb") as opened:
        if not opened.seekable():
            raise Refusal("A backup can't be read from a pipe. Save it as a file first.")
        if opened.read(2) != b"PK":
            raise Refusal(foreign)
        try:
            with zipfile.ZipFile(opened) as archive:
                if _STORE not in archive.namelist():
                    raise Refusal(broken if archive.comment == _LABEL else foreign)
                # Each other method has errors of its own, and new Pythons add more methods.
                if any(each.compress_type not in _METHODS for each in archive.infolist()):
                    raise Refusal(broken)
                for name in archive.namelist():
                    with archive.open(name) as packed:  # This checks the name, too.
                        if name == _STORE or (fnmatchcase(name, _KEYS) and Path(name).name == name):
                            with _new_private_file(folder / name) as out:
                                shutil.copyfileobj(packed, out)
        except _UNREADABLE as error:
            raise Refusal(broken) from error
    try:
        with closing(sqlite3.connect(folder / _STORE, isolation_level=None)) as connection:
            if schema.version_of(connection) > schema.VERSION:
                raise Refusal(f"{file} is from a newer version of Parlour. Upgrade to restore it.")
            schema.verify(connection)
            schema.bring_up_to_date(connection)
            return _count(connection, "games")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise Refusal(broken) from error


def _restore_key(key: Path, folder: Path) -> list[Path]:
    """Returns where another key of that name has gone, if there was one."""
    target, set_aside = folder / key.name, []
    if target.exists() and target.read_bytes() != key.read_bytes():
        set_aside.append(target.rename(unused_name(target, "before-restore")))
    _move_into_place(key, target)
    return set_aside


def _count(connection: sqlite3.Connection, table: str) -> int:
    return int(connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """A private folder on the same disk, from which a file can be moved in one step."""
    with tempfile.TemporaryDirectory(prefix=".parlour-", dir=folder) as name:
        yield Path(name)


@contextmanager
def _new_private_file(path: Path) -> Iterator[BinaryIO]:
    path.touch(mode=0o600, exist_ok=False)
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _move_into_place(path: Path, target: Path) -> None:
    path.replace(target)
    with suppress(OSError):  # Windows can't open a folder.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
