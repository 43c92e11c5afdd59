"""Games as books and forums print them: `1. h8 i9 2. j10`, or a number before every move.

PlayOK's records are of this kind, with Swap2's choices and empty turns among the moves.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from string import ascii_uppercase

from core.games.omok.formats import pos
from core.games.omok.formats.transcript import (
    FlatNode,
    Transcript,
    date_named,
    line_of,
    result_named,
)
from core.games.omok.opening_rules import MOST_FIFTHS
from core.games.omok.rules import SIZES, Omok
from core.games.omok.shapes import Stone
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
    r"|[(\[](?P<offers>[^()\[\]]{1,200}+)[)\]]|(?P<turn>(?:black|white)\b|(?<!\S)--(?!\S))"
    rf"|(?P<other>[^\s{pos.SEPARATORS}]+)"
)
_TAG = re.compile(r'^[ \t]*+\[([A-Za-z]++) "([^"\n]*+)"\]', re.MULTILINE)
"""A header as in chess's PGN."""
_PROSE = re.compile(rf"^[ \t]*+(?![0-9]|{pos.MOVE}|{pos.RESULT}[ \t]*+$).+", re.MULTILINE)
_SWAP2 = re.compile(rf"{pos.MOVE}\s++(?:[0-9]\.\s++)?(?:black|white)\s++(?:[0-9]\.|--)")
_BEFORE_WRAPPED_TURN = re.compile(r"\n(?=[ \t]*+(?:black|white|--)\s++(?:[0-9]|--|[a-z][0-9]))")
_PLAYOK_GOMOKU = "61"
_FIFTH = 5


def read(text: str, size: int) -> Iterator[Transcript | BadRecord]:
    """A line that starts with move 1 starts a game. Lines of prose, such as titles, are skipped."""
    lines = (line if _TAG.match(line) else folded(line) for line in text.split("\n"))
    for above, part in pairwise(_GAME_START.split("\n".join(lines))):
        tags = {name.lower(): value for name, value in _TAG.findall(above)}
        try:
            yield _game(part, tags, size)
        except BadRecord as fault:
            yield fault


def _game(text: str, tags: dict[str, str], size: int) -> Transcript:
    is_playok = "gametype" in tags or bool(_SWAP2.search(text))
    if "gametype" in tags:
        size = _playok_size(tags["gametype"], size)
    if is_playok:
        text = _BEFORE_WRAPPED_TURN.sub(" ", text)
    moves: list[tuple[Point | str, str]] = []
    offers: list[tuple[Point | str, str]] = []
    result, turns, is_swapped = None, 0, False
    turns_to_a_number = {1, 2}
    for token in _TOKEN.finditer(_PROSE.sub("", text)):
        number = len(moves) + 1
        if number > MAX_MOVES + 1:
            break
        if token["number"]:
            before = int(token["number"]) - 1
            turns_to_a_number = {each for each in turns_to_a_number if each * before == turns}
            if not turns_to_a_number:
                raise BadRecord(f"It is numbered {before + 1}: a move is missing or extra.", number)
        elif token["result"]:
            result = pos.result_after(turns, token[0])
        elif token["pair"] or token["move"]:
            moves.append(_move(token, size, number))
            turns += 1
        elif token["turn"] and is_playok:
            turns += 1
            if token[0] != "--":  # The opener chooses after five stones, and the other after three.
                is_swapped = (token[0] == "black") != (len(moves) == _FIFTH)
        elif token["offers"] and len(moves) == _FIFTH:
            offers += [_move(each, size, _FIFTH) for each in _TOKEN.finditer(token["offers"])]
        elif token["other"] or token["offers"] or (token["turn"] and token[0] != "--"):
            raise _not_a_point(token, number)
    first, second = tags.get("black", ""), tags.get("white", "")
    result = result or result_named(tags.get("result", ""))
    if is_swapped and result and result.winner is not None:
        result = replace(result, winner=int(Stone(result.winner).other))
    return Transcript(
        size,
        _with_offers(line_of(moves), offers, size),
        players=(second, first) if is_swapped else (first, second),
        result=result,
        date=date_named(tags.get("date", "")),
        usual_rule="renju" if offers else "exact" if is_playok else Omok.rule,
    )


def _move(token: re.Match[str], size: int, number: int) -> tuple[Point | str, str]:
    if token["move"]:
        return pos.read_move(token["move"], size, number), token["move"]
    if not token["pair"]:
        raise _not_a_point(token, number)
    return Point(*map(int, token[0].split(","))), ""


def _not_a_point(token: re.Match[str], number: int) -> BadRecord:
    return BadRecord(f"{quoted(token[0])} is not a point such as h8.", number)


def _playok_size(game_type: str, unstated: int) -> int:
    kind, size, *_ = (*game_type.replace(" ", "").split(","), "")
    if kind != _PLAYOK_GOMOKU:
        raise BadRecord(f"Its GameType is {quoted(game_type)}, and PlayOK's Gomoku is 61.")
    if size and size not in map(str, SIZES):
        raise BadRecord(f"The size must be from {SIZES[0]} to {SIZES[-1]}, not {quoted(size)}.")
    return int(size or unstated)


def _with_offers(
    steps: list[FlatNode], offers: list[tuple[Point | str, str]], size: int
) -> list[FlatNode]:
    """They become labels after move 4. As variations, the explorer would count them as games."""
    if not offers:
        return steps
    points = dict.fromkeys([steps[_FIFTH].node.move, *(str(point) for point, _ in offers)])
    free = set(map(str, Omok(size).points())) - {step.node.move for step in steps[:_FIFTH]}
    if len(points) > MOST_FIFTHS or not points.keys() <= free:
        raise BadRecord(f"The fifths on offer must be up to {MOST_FIFTHS} empty points.", _FIFTH)
    labels = dict(zip(points, ascii_uppercase, strict=False))
    fourth = steps[_FIFTH - 1]
    node = replace(fourth.node, comment="The fifth moves on offer. A was kept.", labels=labels)
    return [*steps[: _FIFTH - 1], fourth._replace(node=node), *steps[_FIFTH:]]
