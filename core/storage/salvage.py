"""Moving a damaged store out of the way, and reading what is left of it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from core.storage import schema
from core.storage.schema import Document


def set_aside(path: Path) -> Path:
    """Rename the store and its log to a name that nothing has yet."""
    stem = f"{path.name}.damaged-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (path.with_name(f"{stem}-{n}" if n else stem) for n in count())
    aside = next(name for name in names if not name.exists())
    path.rename(aside)
    with suppress(FileNotFoundError):
        Path(f"{path}-wal").rename(f"{aside}-wal")
    Path(f"{path}-shm").unlink(missing_ok=True)
    return aside


def surviving_documents(aside: Path) -> list[Document]:
    """Oldest first, so that writing them in order leaves the newest copy of each."""
    texts = [*_queried(aside), *_raw(aside), *_raw(Path(f"{aside}-wal"))]
    found = (document for text in texts for document in _documents_in(text))
    return sorted(found, key=lambda document: document["stamp"])


def _queried(path: Path) -> Iterator[str]:
    """Rows that SQLite can still reach. Only it can piece together one that spans pages."""
    uri = f"{path.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as connection:
        query = "SELECT document FROM games UNION ALL SELECT document FROM notes"
        for (text,) in connection.execute(query):
            yield str(text)


def _raw(path: Path) -> Iterator[str]:
    with suppress(OSError):
        yield path.read_bytes().decode("latin-1")


def _documents_in(text: str) -> Iterator[Document]:
    for found in schema.DOCUMENT.finditer(text):
        with suppress(ValueError):
            yield schema.read(found[0])
