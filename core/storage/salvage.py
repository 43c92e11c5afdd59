"""Moving a damaged store out of the way, and reading what is left of it."""

import re
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from itertools import chain, count
from pathlib import Path

from core.storage.documents import DOCUMENT, Damaged, Document, GameDocument, NoteDocument, decode

# From SQLite's file format, at its default page size.
_PAGE, _PAGE_NUMBER, _LOG_HEADER, _FRAME_HEADER = 4096, 4, 32, 24
_FIRST_PART = re.compile(rb'(\{"parlour": [ -~]*+)(\0...)', re.DOTALL)
"""The start of a document, and what may be the number of the page on which it goes on."""


def unused_name(path: Path, why: str) -> Path:
    """Beside `path`, as in parlour.db.damaged-20260501-120000."""
    stem = f"{path.name}.{why}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (path.with_name(f"{stem}-{n}" if n else stem) for n in count())
    return next(name for name in names if not name.exists())


def set_aside(path: Path) -> Path:
    """Rename the store and its log."""
    aside = path.rename(unused_name(path, "damaged"))
    for log in ("wal", "journal"):
        with suppress(FileNotFoundError):
            Path(f"{path}-{log}").rename(f"{aside}-{log}")
    Path(f"{path}-shm").unlink(missing_ok=True)
    return aside


def surviving_documents(aside: Path) -> list[Document]:
    """Oldest first, so that writing them in order leaves the newest copy of each."""
    texts = chain(_queried(aside), _raw(_bytes_of(aside), _bytes_of(Path(f"{aside}-wal"))))
    found = (document for text in texts for document in _documents_in(text))
    return sorted(found, key=lambda document: document.stamp)


def _queried(path: Path) -> Iterator[str]:
    """Rows that SQLite can still reach."""
    uri = f"{path.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as connection:
        query = "SELECT document FROM games UNION ALL SELECT document FROM notes"
        for (text,) in connection.execute(query):
            yield str(text)


def _bytes_of(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _raw(file: bytes, log: bytes) -> Iterator[str]:
    """The bytes as they lie, and then each long document pieced together from its pages."""
    yield from (data.decode("latin-1") for data in (file, log))
    pages = {at // _PAGE + 1: file[at : at + _PAGE] for at in range(0, len(file), _PAGE)}
    yield from _long_documents(file, pages)
    for at in range(_LOG_HEADER, len(log), _FRAME_HEADER + _PAGE):
        number = int.from_bytes(log[at : at + _PAGE_NUMBER])
        pages[number] = log[at + _FRAME_HEADER : at + _FRAME_HEADER + _PAGE]
    yield from _long_documents(log, pages)


def _long_documents(data: bytes, pages: Mapping[int, bytes]) -> Iterator[str]:
    """Each overflow page starts with the number of the next."""
    for first in _FIRST_PART.finditer(data):
        parts, number = {0: first[1]}, int.from_bytes(first[2])
        while number in pages and number not in parts:
            parts[number] = pages[number][_PAGE_NUMBER:]
            number = int.from_bytes(pages[number][:_PAGE_NUMBER])
        if len(parts) > 1:
            yield b"".join(parts.values()).decode("latin-1")


def _documents_in(text: str) -> Iterator[Document]:
    for found in DOCUMENT.findall(text):
        with suppress(Damaged):
            is_note = found.startswith('{"parlour": "note"')
            yield decode(found, NoteDocument) if is_note else decode(found, GameDocument)
