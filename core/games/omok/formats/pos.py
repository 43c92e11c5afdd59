"""Pos notation: one game a line, as in `h8i9j10`, with rows counted from the bottom."""

import re
from collections.abc import Iterator
from itertools import islice

from core.games.omok.formats.transcript import Transcript, Written
from core.model.game import BadRecord
from core.model.grid import Point
from core.model.text import folded, quoted

SIGN = r"^[ \t]*+(?:[a-z] ?[0-9]{1,2}[ \t,;]*+)(?:$|[a-z] ?[0-9])"

_TOKEN = re.compile(r"([a-z]) ?([0-9]{1,2})(?![0-9])|[^\s,;]+")


def read(text: str, size: int) -> Iterator[Transcript | BadRecord]:
    for line in text.split("\n"):
        if line.strip():
            yield _game(folded(line), size)


def _game(line: str, size: int) -> Transcript | BadRecord:
    moves: list[Written] = []
    # One move more than the board holds is enough for the rules to refuse the game.
    for number, token in enumerate(islice(_TOKEN.finditer(line), size * size + 1), 1):
        if not token[1]:
            return BadRecord(f"{quoted(token[0])} is not a point such as h8.", number)
        point = Point(size + 1 - int(token[2]), ord(token[1]) - ord("a") + 1)
        if not 1 <= min(point) <= max(point) <= size:
            cause = f"It is off a {size}x{size} board. Give the board's size with --size."
            return BadRecord(cause, number, token[0])
        moves.append(Written(point, token[0]))
    return Transcript(size, tuple(moves)) if moves else BadRecord("The line holds no moves.")


def write(game: Transcript) -> str:
    if not game.moves:
        raise BadRecord("pos can't hold a game with no moves.")
    points = (move.point for move in game.moves)
    return "".join(f"{chr(ord('a') + col - 1)}{game.size + 1 - row}" for row, col in points)
