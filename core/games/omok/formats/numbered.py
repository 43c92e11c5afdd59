"""Games as books and forums print them: `1. h8 i9 2. j10`, or a number before every move."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from core.games.omok.formats import pos
from core.games.omok.formats.transcript import Transcript, date_named, line_of, result_named
from core.model.game import BadRecord
from core.model.grid import Point
from core.model.match import MAX_MOVES
from core.model.text import folded, quoted

_PAIR = r"[0-9]{1,2},[0-9]{1,2}(?![0-9])"
_AFTER_NUMBER = rf"(?:[ \t]*+[.):]\s*+(?={pos.MOVE}|{_PAIR})|[ \t]++(?={pos.MOVE}))"

SIGN = rf"^[ \t]*+1{_AFTER_NUMBER}"

_GAME_START = re.compile(rf"(?={SIGN})", re.MULTILINE)
_TOKEN = re.compile(
    rf"(?P<result>{pos.RESULT})|(?P<pair>{_PAIR})|(?P<move>{pos.MOVE})[!?.]*+"
    r"|(?P<number>[0-9]{1,4})(?![0-9])(?:[ \t]*+[.):]++|(?=\s))|\*"
    rf"|(?P<other>[^\s{pos.SEPARATORS}]+)"
)
_TAG = re.compile(r'^[ \t]*+\[([A-Za-z]++) "([^"\n]*+)"\]', re.MULTILINE)
"""A header as in chess's PGN."""
_PROSE = re.compile(rf"^[ \t]*+(?![0-9]|{pos.MOVE}|{pos.RESULT}[ \t]*+$).+", re.MULTILINE)


def read(text: str, size: int) -> Iterator[Transcript | BadRecord]:
    """A line that starts with move 1 starts a game. Lines of prose, such as titles, are skipped."""
    lines = (line if _TAG.match(line) else folded(line) for line in text.split("\n"))
    for above, part in pairwise(_GAME_START.split("\n".join(lines))):
        tags = {name.lower(): value for name, value in _TAG.findall(above)}
        try:
            game = _game(_PROSE.sub("", part), size)
        except BadRecord as fault:
            yield fault
            continue
        yield replace(
            game,
            players=(tags.get("black", ""), tags.get("white", "")),
            result=game.result or result_named(tags.get("result", "")),
            date=date_named(tags.get("date", "")),
        )


def _game(text: str, size: int) -> Transcript:
    moves: list[tuple[Point | str, str]] = []
    result = None
    moves_to_a_number = {1, 2}
    for token in _TOKEN.finditer(text):
        number = len(moves) + 1
        if number > MAX_MOVES + 1:
            break
        if token["other"]:
            raise BadRecord(f"{quoted(token[0])} is not a point such as h8.", number)
        if token["number"]:
            before = int(token["number"]) - 1
            moves_to_a_number = {each for each in moves_to_a_number if each * before == len(moves)}
            if not moves_to_a_number:
                raise BadRecord(f"It is numbered {before + 1}: a move is missing or extra.", number)
        elif token["result"]:
            result = pos.result_after(len(moves), token[0])
        elif token["pair"]:
            moves.append((Point(*map(int, token[0].split(","))), ""))
        elif token["move"]:
            moves.append((pos.read_move(token["move"], size, number), token["move"]))
    return Transcript(size, line_of(moves), result=result)
