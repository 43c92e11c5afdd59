"""The first Gomocups' format: two lines of names, then `x,y,milliseconds` from 0, on 20x20."""

import re
from collections.abc import Iterator
from itertools import groupby

from core.games.omok.formats.transcript import Transcript, line_of
from core.model.game import BadRecord
from core.model.grid import Point
from core.model.text import quoted

SIZE = 20

_MOVE = r"([0-9]{1,4})[ \t]*+,[ \t]*+([0-9]{1,4})[ \t]*+,[ \t]*+-?[0-9]++"
_LIKE_A_MOVE = r"-?[0-9]++[ \t]*+[,;]"
_NAME = rf"(?!piskvork|{_LIKE_A_MOVE})\S[^\n]*+\n\s*+"

SIGN = rf"^[ \t]*+{_NAME}{_NAME}{_MOVE}"


def read(text: str) -> Iterator[Transcript | BadRecord]:
    """Files that were joined end to end give a game each."""
    lines = filter(None, map(str.strip, text.split("\n")))
    names: list[str] = []
    for are_moves, group in groupby(lines, lambda line: bool(re.match(_LIKE_A_MOVE, line))):
        if are_moves:
            yield _game(names[-2:], list(group))
        else:
            names = list(group)


def _game(names: list[str], lines: list[str]) -> Transcript | BadRecord:
    if len(names) != 2:
        return BadRecord("Two lines of names must come before the moves.")
    moves = []
    for number, line in enumerate(lines[: SIZE * SIZE + 1], 1):
        if not (move := re.fullmatch(_MOVE, line)):
            return BadRecord(f"{quoted(line)} is not x,y,milliseconds.", number)
        moves.append((Point(int(move[2]) + 1, int(move[1]) + 1), line))
    has_times = any(line.rpartition(",")[2].strip(" \t-0") for line in lines)
    return Transcript(SIZE, line_of(moves), players=(names[0], names[1]), has_times=has_times)
