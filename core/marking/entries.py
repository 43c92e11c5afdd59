"""A folder or a zip, as one list of files that have not been read yet."""

import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from core.files.text import decoded
from core.model.text import printable

_CLUTTER = ("__macosx", "__pycache__", "venv", "node_modules", "thumbs.db", "desktop.ini")
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
BAD_ZIP = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
"""What `zipfile` raises on a damaged one, besides OSError."""


class Unreadable(Exception):
    """The message is a phrase that follows the file's name."""


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes]
    """At most `size` bytes, or raises Unreadable."""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(*self.parts)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def at(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


FOLDER = ""
"""The last part of an entry that stands for a folder, so that an empty one is listed too."""


def in_folder(folder: Path, skip: Callable[[Path], bool], *above: str) -> Iterator[Entry]:
    """Links are followed only at the top, where they are the teacher's."""
    for path in sorted(folder.iterdir()):
        name = decoded(os.fsencode(path.name)) if not path.name.isprintable() else path.name
        parts = (*above, _plain(name))
        if _is_clutter(name):
            continue
        try:
            if above and path.is_symlink():
                yield _refused(parts, "is a link")
            elif path.is_file():
                yield Entry(parts, size := path.stat().st_size, partial(_file_bytes, path, size))
            elif path.is_dir() and not skip(path):
                yield Entry((*parts, FOLDER), 0, bytes)
                yield from in_folder(path, skip, *parts)
        except OSError as error:
            yield _refused((*parts, "..."), f"can't be read ({error.strerror})")


def in_zip(archive: ZipFile) -> Iterator[Entry]:
    for info, name in zip(archive.infolist(), _names(archive), strict=True):
        *folders, last = re.split(r"[/\\]", name)
        parts = tuple(map(_plain, (*(part for part in folders if part not in ("", ".")), last)))
        if ".." in parts:
            yield _refused(parts, "leads outside its folder")
        elif not any(map(_is_clutter, parts)):
            yield Entry(parts, info.file_size, partial(_member_bytes, archive, info))


def _names(archive: ZipFile) -> list[str]:
    """A zip from Windows or macOS doesn't say how its names are encoded. All are alike, though."""
    members = archive.infolist()
    unsure = [each.filename for each in members if not each.flag_bits & _NAMED_IN_UTF8]
    guessed = decoded("\n".join(unsure).encode("cp437", "replace")).split("\n")
    meant = dict(zip(unsure, guessed, strict=True)) if len(guessed) == len(unsure) else {}
    return [meant.get(each.filename, each.filename) for each in members]


def _plain(name: str) -> str:
    return printable(unicodedata.normalize("NFC", name))


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _refused(parts: tuple[str, ...], why: str) -> Entry:
    def read() -> bytes:
        raise Unreadable(why)

    return Entry(parts, 0, read)


def _file_bytes(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise Unreadable(f"can't be read ({error.strerror})") from error


def _member_bytes(archive: ZipFile, info: ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise Unreadable("has a password: zip it again without one")
    # `zipfile` can't unpack the other methods a little at a time, so no limit would hold.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("is compressed in an unusual way: zip it again with the usual settings")
    try:
        with archive.open(info) as member:
            return member.read(info.file_size)
    except (*BAD_ZIP, OSError) as error:
        raise Unreadable("is damaged: zip it again") from error
