"""Lists the files of folders and archives, and unpacks each hand-in within limits."""

import bz2
import gzip
import hashlib
import io
import lzma
import re
import tarfile
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from core.files.text import decoded
from core.model.text import counted, printable

MEGABYTES = 50
MOST_FILES = 1000
ZIP_DEPTH = 3
TAR_MEGABYTES = 200
"""A tar has no index, so all of it is decompressed before any file can be chosen."""

_ARCHIVE = re.compile(r"\.(zip|tgz|tar((-\d+)?\.(gz|bz2|xz))?)$", re.IGNORECASE)
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda packed: gzip.GzipFile(fileobj=packed),
    b"BZ": bz2.BZ2File,
    b"\xfd7": lzma.LZMAFile,
}
"""By a file's first bytes, since `tar cf hw.tar.gz` compresses nothing."""
_LONGEST_PATH = 200
_REPORTS = (".pdf", ".doc", ".docx", ".odt", ".hwp", ".hwpx", ".ppt", ".pptx", ".mp4", ".mov")
_NOT_ON_EVERY_SYSTEM = re.compile(r'[\\/:*?"<>|]|[. ]$')
_CLUTTER = ("__macosx", "__pycache__", "venv", "node_modules", "thumbs.db", "desktop.ini")
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
BAD_ZIP = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
"""What `zipfile` raises on a damaged one, besides OSError."""

Decode = Callable[[bytes], str]
"""Reads names that don't say how they are encoded."""


class Unreadable(Exception):
    """The message is a phrase that follows the file's name."""


@dataclass(frozen=True)
class FileEntry:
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

    @property
    def is_archive(self) -> bool:
        return bool(_ARCHIVE.search(self.path.name))

    @property
    def stem(self) -> str:
        """The name without its ending, which may be a double one such as `.tar.gz`."""
        return _ARCHIVE.sub("", self.path.name) if self.is_archive else self.path.stem

    def at(self, *parts: str) -> "FileEntry":
        return replace(self, parts=parts)


FOLDER = ""
"""The last part of an entry that stands for a folder, so that an empty one is listed too."""


def on_disk(path: Path, *parts: str) -> FileEntry:
    return FileEntry(parts, size := path.stat().st_size, partial(_file_bytes, path, size))


def in_folder(
    folder: Path, skip: Callable[[Path], bool], decode: Decode, *above: str
) -> Iterator[FileEntry]:
    """Follows only links at the top: the teacher made those, and a student made any deeper one."""
    for path in sorted(folder.iterdir()):
        name = _file_name(path.name, decode)
        parts = (*above, _plain(name))
        if _is_clutter(name):
            continue
        try:
            if above and path.is_symlink():
                yield _refused(parts, "is a link")
            elif path.is_file():
                yield on_disk(path, *parts)
            elif path.is_dir() and not skip(path):
                yield FileEntry((*parts, FOLDER), 0, bytes)
                yield from in_folder(path, skip, decode, *parts)
        except OSError as error:
            yield _refused((*parts, "..."), f"can't be read ({error.strerror})")


def _in_archive(name: str, data: bytes) -> list[FileEntry]:
    """The files of a zip or a tar. Raises Unreadable."""
    is_zip = name.lower().endswith(".zip")
    try:
        return list(in_zip(ZipFile(io.BytesIO(data)), decoded) if is_zip else _in_tar(data))
    except (*BAD_ZIP, OSError, tarfile.TarError, lzma.LZMAError, RecursionError) as error:
        kind = "zip" if is_zip else "tar"
        raise Unreadable(f"is damaged, or not a {kind}: make it again") from error


def in_zip(archive: ZipFile, decode: Decode) -> Iterator[FileEntry]:
    for info, name in zip(archive.infolist(), _names(archive, decode), strict=True):
        yield from _member(name, info.file_size, partial(_member_bytes, archive, info))


def _in_tar(data: bytes) -> Iterator[FileEntry]:
    if decompress := _DECOMPRESSORS.get(data[:2]):
        data = decompress(io.BytesIO(data)).read((TAR_MEGABYTES << 20) + 1)
    if len(data) > TAR_MEGABYTES << 20:
        raise Unreadable(f"unpacks to over {TAR_MEGABYTES} MB")
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8") as archive:
        for info in archive:
            name, content = (
                _file_name(info.name, decoded),
                memoryview(data)[info.offset_data :][: info.size],
            )
            if info.isfile() and not info.issparse():
                yield from _member(name, len(content), content.tobytes)
            elif not info.isdir():
                yield from _member(name, 0, partial(_refuse, "is a link or a special file"))


def _member(name: str, size: int, read: Callable[[], bytes]) -> Iterator[FileEntry]:
    """The entry for a path in an archive, unless it is clutter."""
    *folders, last = re.split(r"[/\\]", name)
    parts = tuple(map(_plain, (*(part for part in folders if part not in ("", ".")), last)))
    if ".." in parts:
        yield _refused(parts, "leads outside its folder")
    elif not any(map(_is_clutter, parts)):
        yield FileEntry(parts, size, read)


def _file_name(name: str, decode: Decode) -> str:
    """Python keeps the bytes of a name that isn't UTF-8 as surrogates, which can't be shown."""
    return name if name.isprintable() else decode(name.encode(errors="surrogateescape"))


def _names(archive: ZipFile, decode: Decode) -> list[str]:
    """A zip may not say how its names are encoded. They share one encoding, so are read at once."""
    members = archive.infolist()
    unsure = [each.filename for each in members if not each.flag_bits & _NAMED_IN_UTF8]
    guessed = decode("\n".join(unsure).encode("cp437", "replace")).split("\n")
    meant = dict(zip(unsure, guessed, strict=True)) if len(guessed) == len(unsure) else {}
    return [meant.get(each.filename, each.filename) for each in members]


def _plain(name: str) -> str:
    return printable(unicodedata.normalize("NFC", name))


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _refused(parts: tuple[str, ...], why: str) -> FileEntry:
    return FileEntry(parts, 0, partial(_refuse, why))


def _refuse(why: str) -> bytes:
    raise Unreadable(why)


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


class Unpacker:
    """Sources go first, and small files before large, so a limit costs what is least needed."""

    def __init__(self, folder: Path, suffixes: Collection[str]) -> None:
        self.folder = folder
        self._suffixes = suffixes
        self._digests: dict[str, str] = {}
        self._left_out: dict[str, list[PurePosixPath]] = defaultdict(list)
        self._files = 0
        self.size = 0
        self.seen: list[PurePosixPath] = []
        """Every file but the archives that were opened."""

    @property
    def written(self) -> list[Path]:
        return [Path(name) for name in self._digests]

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self._digests.items())).encode()).hexdigest()

    @property
    def omissions(self) -> list[str]:
        """A sentence for each reason that files were left out for."""
        return [
            f"Left out {first}{_and_more(len(others))}, which {why}."
            for why, (first, *others) in self._left_out.items()
        ]

    def unpack(self, entries: Iterable[FileEntry], depth: int = 0) -> None:
        files = [entry for entry in entries if entry.parts[-1:] not in ((), (FOLDER,))]
        archives = sum(entry.is_archive for entry in files)
        for entry in sorted(files, key=lambda each: (each.suffix not in self._suffixes, each.size)):
            try:
                if entry.is_archive:
                    self._open(entry, depth + 1, is_alone=archives == 1)
                    continue
                self.seen.append(entry.path)
                if entry.suffix not in _REPORTS:
                    self._write(entry)
            except Unreadable as why:
                self._left_out[str(why)].append(entry.path)

    def _take(self, entry: FileEntry) -> bytes:
        if self.size + entry.size > MEGABYTES << 20:
            raise Unreadable(f"would take the hand-in past {MEGABYTES} MB")
        if self._files == MOST_FILES:
            raise Unreadable(f"would take the hand-in past {MOST_FILES:,} files")
        self.size, self._files = self.size + entry.size, self._files + 1
        return entry.read()

    def _open(self, entry: FileEntry, depth: int, *, is_alone: bool) -> None:
        """Unpacks an archive in place, or in a folder of its name if its files could clash."""
        if depth > ZIP_DEPTH:
            raise Unreadable(f"is inside {ZIP_DEPTH} other zips")
        beside, members = entry.parts[:-1], _in_archive(entry.path.name, self._take(entry))
        clashes = {PurePosixPath(*beside, *each.parts) for each in members} & set(self.seen)
        if clashes or not is_alone:
            beside += (entry.stem,)
        self.unpack((each.at(*beside, *each.parts) for each in members), depth)

    def _write(self, entry: FileEntry) -> None:
        data = self._take(entry)
        path = Path(*(_NOT_ON_EVERY_SYSTEM.sub("_", part) for part in entry.parts))
        if len(str(path)) > _LONGEST_PATH:
            raise Unreadable(f"has a path of over {_LONGEST_PATH} characters")
        try:
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(data)
        except OSError as error:
            raise Unreadable("can't be saved under that name") from error
        self._digests[path.as_posix()] = hashlib.sha256(data).hexdigest()


def _and_more(number: int) -> str:
    return f" (and {counted(number, 'other')})" if number else ""
