"""The classic protocol's lines, and how they are read from a socket."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

from core.games.omok.shapes import Stone
from core.model.grid import Point

LINE_LIMIT = 4096
MOST_REFUSALS = 20


class LineTooLong(Exception):
    pass


@dataclass(frozen=True)
class Welcome:
    color: Stone

    def __str__(self) -> str:
        return f"WELCOME {self.color.name}"


@dataclass(frozen=True)
class Enter:
    prompt: str

    def __str__(self) -> str:
        return f"ENTER {self.prompt}"


@dataclass(frozen=True)
class Message:
    text: str

    def __str__(self) -> str:
        return f"MESSAGE {self.text}"


@dataclass(frozen=True)
class ValidMove:
    color: Stone
    point: Point

    def __str__(self) -> str:
        return f"VALID_MOVE {self.color.name},{self.point}"


@dataclass(frozen=True)
class Win:
    color: Stone

    def __str__(self) -> str:
        return f"WIN {self.color.name} "  # Clients match on the trailing space.


@dataclass(frozen=True)
class Draw:
    def __str__(self) -> str:
        return "DRAW"


ServerLine = Welcome | Enter | Message | ValidMove | Win | Draw


def parse(line: str) -> ServerLine | None:
    """None for a line that a client ignores."""
    word, _, rest = line.partition(" ")
    color = Stone.__members__.get(rest.strip().partition(" ")[0])
    move = re.fullmatch(r"(BLACK|WHITE),([0-9]{1,9}),([0-9]{1,9})", rest.replace(" ", ""))
    match word:
        case "WELCOME" if color is not None:
            return Welcome(color)
        case "WIN" if color is not None:
            return Win(color)
        case "VALID_MOVE" if move:
            return ValidMove(Stone[move[1]], Point(int(move[2]), int(move[3])))
        case "ENTER":
            return Enter(rest)
        case "MESSAGE":
            return Message(rest)
        case "DRAW":
            return Draw()
    return None


async def lines(reader: asyncio.StreamReader) -> AsyncIterator[str]:
    """Until the connection ends, however it ends. Raises LineTooLong without waiting for more."""
    rest = b""
    with suppress(OSError):
        while data := await reader.read(LINE_LIMIT):
            *whole, rest = (rest + data).split(b"\n")
            for line in whole:
                yield _within_limit(line).decode(errors="replace")
            _within_limit(rest)
            await asyncio.sleep(0)  # A full buffer would otherwise never let the screen run.
    if rest:
        yield _within_limit(rest).decode(errors="replace")


def _within_limit(line: bytes) -> bytes:
    if len(line := line.removesuffix(b"\r")) > LINE_LIMIT:
        raise LineTooLong
    return line


def send(writer: asyncio.StreamWriter, *said: ServerLine | str) -> None:
    if not writer.is_closing():
        writer.write("".join(f"{line}\n" for line in said).encode())
