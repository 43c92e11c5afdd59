"""Picks out the Java files that a bot needs, wherever a student has put them.

Only those are compiled: the rest of a hand-out, or an old copy, may not compile at all.
"""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from core.bots.child import ProgramFailed
from core.bots.language import SOURCE_BYTES, read_source

PACKAGE = "omok_client_package"
MOST_SOURCES = 500

_GAME_BOARD = "public class GameBoard { public enum DollType { EMPTY, WHITE, BLACK } }"
_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'\\?.'""", re.DOTALL)
_BRACE_OR_TYPE = re.compile(
    r"[{}]|\b(?P<public>public\s+(?:(?:abstract|final|sealed|strictfp)\s+)*@?)?"
    r"(?:class|interface|enum|record)\s+(?P<name>\w{1,100})"
)


def bare(text: str) -> str:
    """Java source without its comments and strings."""
    return _NOT_CODE.sub(" ", text)


@dataclass(frozen=True)
class Source:
    label: str
    """The file's name in messages."""
    text: str

    @cached_property
    def code(self) -> str:
        return bare(self.text)

    @cached_property
    def package(self) -> str:
        found = re.match(r"\s*package\s+(\w{1,100}(\.\w{1,100}){0,9})\s*;", self.code)
        return found[1] if found else ""

    @cached_property
    def types(self) -> list[re.Match[str]]:
        """The declarations at the top level."""
        depth, found = 0, []
        for token in _BRACE_OR_TYPE.finditer(self.code):
            if not token["name"]:
                depth += 1 if token[0] == "{" else -1
            elif depth == 0:
                found.append(token)
        return found

    @property
    def proper_path(self) -> Path:
        public = [each for each in self.types if each["public"]]
        name = next((each["name"] for each in public or self.types), "OmokAI")
        return Path(*self.package.split("."), f"{name}.java")

    def class_with(self, member: re.Pattern[str]) -> str:
        """The full name of OmokAI, or else of the class that has `member`."""
        found = member.search(self.code)
        before = [each["name"] for each in self.types if not found or each.start() < found.start()]
        is_usual = not before or any(each["name"] == "OmokAI" for each in self.types)
        return ".".join(filter(None, (self.package, "OmokAI" if is_usual else before[-1])))

    def names_used(self) -> tuple[set[str], set[str]]:
        """Its words, and whatever in it could be the name of a package."""
        dotted = set(re.findall(r"[\w.]{1,300}", self.code))
        parts = [name.split(".") for name in dotted]
        packages = {".".join(each[:length]) for each in parts for length in range(1, len(each))}
        return {word for each in parts for word in each}, packages | {self.package}


def needed_by(path: Path, files: Iterable[Path]) -> list[Source]:
    """The bot's own first. Of two files that declare one class, the nearer to the bot is used."""

    def read(file: Path) -> Source:
        return Source(os.path.relpath(file, path.parent), read_source(file))

    def distance(file: Path) -> tuple[bool, int, Path]:
        return not file.is_relative_to(path.parent), len(file.parts), file

    if path.is_file() and path.stat().st_size > SOURCE_BYTES:
        raise ProgramFailed(f"doesn't compile: {path.name} is over {SOURCE_BYTES >> 20} MB")
    bot, others = read(path), (file for file in files if file.suffix.lower() == ".java")
    neighbors = map(read, sorted(others, key=distance)[:MOST_SOURCES])
    declared: dict[tuple[str, str], Source] = {}
    for source in (bot, *neighbors, *_game_boards(bot.package)):
        for each in source.types:
            declared.setdefault((source.package, each["name"]), source)
    needed = [bot]
    for source in needed:  # It grows as we go.
        words, packages = source.names_used()
        for (package, name), other in declared.items():
            if name in words and package in packages and other not in needed:
                needed.append(other)
    return needed


def _game_boards(package: str) -> Iterator[Source]:
    for name in (PACKAGE, package):
        yield Source("GameBoard.java", f"package {name}; {_GAME_BOARD}" if name else _GAME_BOARD)
