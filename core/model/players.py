"""Who can take a seat, and the PLAYER notation that names them."""

import re
from dataclasses import dataclass
from pathlib import Path

from core.model.game import BadOption
from core.model.text import printable, quoted

LEVELS = range(1, 9)
DEFAULT_LEVEL = 4
NAME_LIMIT = 40


@dataclass(frozen=True)
class Person:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Computer:
    level: int = DEFAULT_LEVEL
    nodes: int | None = None

    @property
    def name(self) -> str:
        return "Computer"

    def __str__(self) -> str:
        return f"computer:{self.level}{_limit(self.nodes)}"


@dataclass(frozen=True)
class Bot:
    """A Python file with `get_next_move`."""

    path: Path

    @property
    def name(self) -> str:
        return printable(self.path.stem)

    def __str__(self) -> str:
        return f"bot:{self.path}"


@dataclass(frozen=True)
class Brain:
    """A program that speaks the Gomocup protocol."""

    path: Path
    nodes: int | None = None

    @property
    def name(self) -> str:
        return printable(self.path.stem).removeprefix("pbrain-")

    def __str__(self) -> str:
        return f"pbrain:{self.path}{_limit(self.nodes)}"


Player = Person | Computer | Bot | Brain


def _limit(nodes: int | None) -> str:
    return "" if nodes is None else f",nodes={nodes}"


def parse_player(text: str) -> Player:
    """Read `Ada`, `computer`, `computer:8`, `bot:FILE.py` or `pbrain:PATH,nodes=10000`."""
    text = printable(text).strip()
    kind, colon, rest = text.partition(":")
    kind = kind.strip().lower()
    if colon and kind == "bot":
        return Bot(_path(rest, "bot:FILE.py"))
    if colon and kind == "pbrain":
        path, nodes = _split_nodes(rest)
        return Brain(_path(path, "pbrain:PATH"), nodes)
    if colon and kind == "computer":
        level, nodes = _split_nodes(rest)
        if level not in map(str, LEVELS):
            raise BadOption(f"The computer's level must be from 1 to 8, not {quoted(level)}.")
        return Computer(int(level), nodes)
    if re.fullmatch(r"computer\s*(,\s*nodes.*)?", kind):
        return Computer(nodes=_split_nodes(text)[1])
    if not text:
        raise BadOption("A player needs a name.")
    if len(text) > NAME_LIMIT:
        raise BadOption(f"A name can have at most {NAME_LIMIT} characters.")
    return Person(text)


def seated(text: str) -> Player:
    """The player that a record names. Whatever isn't PLAYER notation is just a name."""
    try:
        return parse_player(text)
    except BadOption:
        return Person(text[:NAME_LIMIT])


def _split_nodes(text: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(.*),\s*nodes\s*=(.*)", text, re.IGNORECASE)
    if found is None:
        return text.strip(), None
    if not re.fullmatch(r"0*[1-9][0-9]{0,14}", found[2].strip()):
        raise BadOption(f"nodes must be a whole number from 1 up, not {quoted(found[2])}.")
    return found[1].strip(), int(found[2])


def _path(text: str, form: str) -> Path:
    if not text.strip():
        raise BadOption(f"Name the file, as in {form}.")
    path = text.strip()
    # A shell leaves ~ alone in the middle of a word.
    return Path.home() / path[2:] if path.startswith("~/") else Path(path)
