"""Reads and writes the files of a folder of results."""

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from core.model.game import Refusal
from core.model.text import listed


@contextmanager
def locked(path: Path, *subfolders: str) -> Iterator[None]:
    """Make the folder, and keep other runs out of it."""
    lock = FileLock(path / ".lock", blocking=False)
    try:
        for name in subfolders:
            (path / name).mkdir(parents=True, exist_ok=True)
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


def read_json(path: Path) -> dict[str, Any] | None:
    """None if the file is missing or damaged."""
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(found := json.loads(path.read_bytes()), dict):
            return found
    return None


def write_text(path: Path, text: str) -> None:
    """Whole or not at all, whenever the run is killed."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(text.encode(errors="replace"))
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"Can't write {path}: {error.strerror}.") from error


def write_csv(path: Path, header: list[str], rows: Iterable[list[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *rows])
    # Without a byte order mark, Excel garbles names that aren't ASCII.
    write_text(path, ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue())
