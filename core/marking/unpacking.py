"""Copies one hand-in into a folder of its own, with its archives opened, and within limits."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

from core.marking.entries import FOLDER, FileEntry, Unreadable, in_archive
from core.model.text import counted

MEGABYTES = 50
MOST_FILES = 1000
ZIP_DEPTH = 3

_LONGEST_PATH = 200
_REPORTS = (".pdf", ".doc", ".docx", ".odt", ".hwp", ".hwpx", ".ppt", ".pptx", ".mp4", ".mov")
_NOT_ON_EVERY_SYSTEM = re.compile(r'[\\/:*?"<>|]|[. ]$')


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
        """Its files go beside it, unless they could be mixed up with another version's."""
        if depth > ZIP_DEPTH:
            raise Unreadable(f"is inside {ZIP_DEPTH} other zips")
        beside, members = entry.parts[:-1], in_archive(entry.path.name, self._take(entry))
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
