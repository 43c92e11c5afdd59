"""Pos notation: one game a line, as in `h8i9j10`, with rows counted from the bottom."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from core.files.format import Warn
from core.games.omok.formats.transcript import Transcript, line_of
from core.model.game import PASS, BadRecord
from core.model.grid import Point
from core.model.match import MAX_MOVES
from core.model.text import folded, quoted

MOVE = r"(?:pass|[a-z] ?[0-9]{1,2}(?![0-9]))"
SIGN = rf"^[ \t]*+(?:pass[ \t,;]*+)?[a-z] ?[0-9]{{1,2}}[ \t,;]*+(?:$|{MOVE})"

_TOKEN = re.compile(rf"({MOVE})|[^\s,;]+")


def read(text: str, size: int) -> Iterator[Transcript | BadRecord]:
    for line in text.split("\n"):
        if line.strip():
            try:
                yield Transcript(size, line_of(read_line(line, size)))
            except BadRecord as fault:
                yield fault


def read_line(line: str, size: int) -> list[tuple[Point | str, str]]:
    """Each move, with its spelling."""
    moves = []
    for number, token in enumerate(islice(_TOKEN.finditer(folded(line)), MAX_MOVES + 1), 1):
        if not token[1]:
            raise BadRecord(f"{quoted(token[0])} is not a point such as h8.", number)
        moves.append((read_move(token[0], size, number), token[0]))
    if not moves:
        raise BadRecord("The line holds no moves.")
    return moves


def read_move(text: str, size: int, number: int) -> Point | str:
    if text == PASS:
        return PASS
    point = Point(size + 1 - int(text[1:]), ord(text[0]) - ord("a") + 1)
    if not 1 <= min(point) <= max(point) <= size:
        cause = f"It is off a {size}x{size} board. Give the board's size with --size."
        raise BadRecord(cause, number, text)
    return point


def write(game: Transcript, warn: Warn) -> bytes:
    points = game.plain_moves("pos", warn)
    if not points:
        raise BadRecord("pos can't hold a game with no moves.")
    return f"{written(points, game.size)}\n".encode()


def written(points: Iterable[Point], size: int) -> str:
    return "".join(f"{chr(ord('a') + col - 1)}{size + 1 - row}" for row, col in points)
