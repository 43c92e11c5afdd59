"""Reads and writes the files of a folder of results."""

import csv
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout

from core.model.game import Refusal
from core.model.text import listed

Settings = TypeVar("Settings")
GAMES = "games"


class _Versioned(msgspec.Struct):
    format: int


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it."""
    lock = FileLock(path / ".lock", blocking=False)
    try:
        # Bots are kept out of any folder that has this and the lock, so both exist from the start.
        (path / GAMES).mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise Refusal(f"Another run is using {path}.") from error
    except OSError as error:
        raise Refusal(f"Can't keep results in {path}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def require_free(path: Path, *names: str) -> None:
    """Refuse a folder in which a run would write over files that are not its own."""
    if taken := [name for name in names if os.path.lexists(path / name)]:
        raise Refusal(
            f"{path} is not a folder of this command's results, and has {listed(taken)} already."
            " Name another folder."
        )


def read_settings(path: Path, kind: type[Settings], newest_format: int) -> Settings | None:
    """None if there is no such file."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path's test raises on a name that is too long)
        return None
    data = path.read_bytes()
    try:
        if msgspec.json.decode(data, type=_Versioned).format > newest_format:
            raise Refusal(f"{path.parent} needs a newer Parlour.")
        return msgspec.json.decode(data, type=kind)
    except (ValueError, msgspec.DecodeError) as error:
        raise Refusal(f"{path} is damaged, or not Parlour's. Name another folder.") from error


def write_settings(path: Path, settings: msgspec.Struct) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(settings)).decode() + "\n")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def write_bytes(path: Path, data: bytes) -> None:
    """Whole or not at all, whenever the run is killed."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"Can't write {path}: {error.strerror}.") from error


def write_csv(path: Path, header: list[str], rows: Iterable[list[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *rows])
    # Without a byte order mark, Excel garbles names that aren't ASCII.
    write_text(path, ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue())
