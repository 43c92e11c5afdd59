"""Pos notation: one game a line, as in `h8i9j10`, with rows counted from the bottom."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from core.files.format import Warn
from core.games.omok.formats.transcript import (
    DASHES,
    SCORE,
    Transcript,
    line_of,
    recorded,
    result_named,
)
from core.games.omok.geometry import is_on_board
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.game import PASS, BadRecord, Outcome
from core.model.grid import Point
from core.model.match import MAX_MOVES
from core.model.text import folded, quoted

MOVE = r"(?:pass|[a-z] ?[0-9]{1,2}(?![0-9]))"
RESULT = rf"(?:{SCORE}|(?:(?:black|white) )?resign(?:s|ed)?\b\.?)"
SEPARATORS = rf",;{DASHES}"
"""For a character class."""
_GAP = rf"[ \t{SEPARATORS}]*+"
SIGN = rf"^[ \t]*+(?:pass{_GAP})?[a-z] ?[0-9]{{1,2}}{_GAP}(?:$|{MOVE})"

_TOKEN = re.compile(rf"({MOVE})|[^\s{SEPARATORS}]+")
_LAST_RESULT = re.compile(rf"(?<=[\s,;]){RESULT}$")
_BEFORE_LONE_RESULT = re.compile(rf"\n(?={RESULT}$)", re.MULTILINE)
_MAYBE_WRAPPED = (
    "It is read as a new game, but could be the rest of the line above. If it is, join the two."
)


def read(text: str, size: int) -> Iterator[Transcript | BadRecord]:
    above: set[Point | str] = set()
    has_warned = False
    lines = "\n".join(map(folded, text.split("\n")))
    for line in _BEFORE_LONE_RESULT.sub(" ", lines).split("\n"):
        ending = _LAST_RESULT.search(line)
        try:
            moves = read_line(line[: ending.start()] if ending else line, size) if line else []
        except BadRecord as fault:
            moves = []
            yield fault
        points = {point for point, _ in moves}
        if moves:
            result = result_after(len(moves), ending[0]) if ending else None
            # Two games nearly always share a point, and two parts of one game never do.
            warns = bool(above) and above.isdisjoint(points) and not has_warned
            has_warned |= warns
            warnings = (_MAYBE_WRAPPED,) if warns else ()
            yield Transcript(size, line_of(moves), result=result, warnings=warnings)
        above = set() if ending else points


def result_after(moves: int, text: str) -> Outcome:
    """A bare "resigns" is said of the player whose turn it is."""
    return result_named(text) or recorded(Stone(moves % 2).other, "R")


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


def read_word(word: str, size: int, number: int) -> Point | str:
    """One move that stands alone, in lower case."""
    if point := _points(size).get(word):
        return point
    if not re.fullmatch(MOVE, word):
        raise BadRecord(f"{quoted(word)} is not a point such as h8.", number)
    return read_move(word, size, number)


@cache
def _points(size: int) -> dict[str, Point]:
    return {written([point], size): point for point in Omok(size).points()}


def read_move(text: str, size: int, number: int) -> Point | str:
    if text == PASS:
        return PASS
    point = Point(size + 1 - int(text[1:]), ord(text[0]) - ord("a") + 1)
    if not is_on_board(point, size):
        cause = f"It is off a {size}x{size} board. Give the board's size with --size."
        raise BadRecord(cause, number, text)
    return point


def write(game: Transcript, warn: Warn) -> bytes:
    points = game.plain_moves("pos")
    if not points:
        raise BadRecord("pos can't hold a game with no moves.")
    game.warn_of_losses("pos", warn)
    return f"{written(points, game.size)}\n".encode()


def written(points: Iterable[Point], size: int) -> str:
    return "".join(f"{chr(ord('a') + col - 1)}{size + 1 - row}" for row, col in points)
