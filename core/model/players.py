"""Who can take a seat, the PLAYER notation that names them, and how a program plays there."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from msgspec import Struct

from core.model.game import BadOption, Position
from core.model.text import printable, quoted

LEVELS = range(1, 9)
LEVEL_NAMES = ("Pip", "Clover", "Puddle", "Mitten", "Bramble", "Ember", "Sage", "Onyx")
"""What the computer is called on the screens, at each level."""
DEFAULT_LEVEL = 4
NAME_LIMIT = 40

_SCRIPTS = (".py", ".jar", ".java", ".js", ".rb", ".sh", ".exe")


class Person(Struct, frozen=True):
    name: str

    def __str__(self) -> str:
        return self.name


class Computer(Struct, frozen=True):
    level: int = DEFAULT_LEVEL
    nodes: int | None = None

    @property
    def name(self) -> str:
        return "Computer"

    def __str__(self) -> str:
        return f"computer:{self.level}{_limit(self.nodes)}"


@dataclass(frozen=True)
class Bot:
    """A source file with a function that answers with a move."""

    path: Path
    author: str = ""
    """Stands for the file's name in messages."""

    @property
    def name(self) -> str:
        return printable(self.author or self.path.stem)

    def __str__(self) -> str:
        return f"bot:{self.path.as_posix()}"


@dataclass(frozen=True)
class Brain:
    """A program that speaks the Gomocup protocol."""

    command: str
    """A path, or a command with arguments."""
    nodes: int | None = None

    @property
    def name(self) -> str:
        """In `python engine.py -v`, the engine is the script and not its interpreter."""
        words = [word.strip("'\"") for word in re.findall(r"""'[^']*'|"[^"]*"|\S+""", self.command)]
        script = next((word for word in words if word.lower().endswith(_SCRIPTS)), words[0])
        file = self.command if os.path.lexists(self.command) else script
        return printable(Path(file).stem).removeprefix("pbrain-")

    def __str__(self) -> str:
        return f"pbrain:{self.command}{_limit(self.nodes)}"


Player = Person | Computer | Bot | Brain


def _limit(nodes: int | None) -> str:
    return "" if nodes is None else f",nodes={nodes}"


def parse_player(text: str) -> Player:
    """Read `Ada`, `computer`, `computer:8`, `bot:FILE.py` or `pbrain:PATH,nodes=10000`."""
    text = printable(text).strip()
    kind, colon, rest = text.partition(":")
    kind = kind.strip().lower()
    if colon and kind == "bot":
        return Bot(Path(_file(rest, "bot:FILE.py")))
    if colon and kind == "pbrain":
        command, nodes = _split_nodes(rest)
        return Brain(_file(command, "pbrain:PATH"), nodes)
    if colon and kind == "computer":
        level, nodes = _split_nodes(rest)
        if level not in map(str, LEVELS):
            raise BadOption(f"The computer's level must be from 1 to 8, not {quoted(level)}.")
        return Computer(int(level), nodes)
    if re.fullmatch(r"computer\s*(,\s*nodes.*)?", kind):
        return Computer(nodes=_split_nodes(text)[1])
    if not text:
        raise BadOption("A player needs a name.")
    if text.lower().endswith((".py", ".java")):
        raise BadOption(f"{quoted(text)} looks like a file. Did you mean bot:{text}?")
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


def _file(text: str, form: str) -> str:
    if not text.strip():
        raise BadOption(f"Name the file, as in {form}.")
    path = text.strip()
    # A shell leaves ~ alone in the middle of a word.
    return f"{Path.home()}{path[1:]}" if path.startswith("~/") else path


class Forfeit(Exception):
    """An agent has lost by its own fault."""

    def __init__(
        self, reason: str, name: str, phrase: str, diagram: str = "", trace: str = ""
    ) -> None:
        super().__init__(reason, name, phrase, diagram, trace)
        self.reason = reason
        """A stable word: "crash", "timeout", "illegal" or "disconnect"."""
        self.name, self.phrase = name, phrase
        self.detail = f"{name} {phrase}"
        """As in "Ada took more than 2 s to move"."""
        self.diagram = diagram
        self.trace = trace.rstrip()
        """A traceback, or else advice."""
        # The traceback comes last, because a short log shows only its end.
        self.evidence = f"{diagram}\n{trace}".strip("\n")
        """Lines for its author: the position and the traceback."""

    def __str__(self) -> str:
        return self.detail


class Agent(Protocol):
    async def choose(self, position: Position) -> str:
        """A legal move, or raise Forfeit. May be cancelled, and then asked about any position."""

    async def close(self) -> None: ...


class Program(Agent, Protocol):
    """Someone else's, in a process of its own."""

    async def get_ready(self, position: Position) -> None:
        """Start before the first `choose` would, or raise Forfeit."""


@runtime_checkable
class Hurried(Protocol):
    """An agent that can be told how long to think."""

    budget: float | None
    """The seconds to spend on the next move, if there is a clock."""
