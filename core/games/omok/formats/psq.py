"""Piskvork's and Gomocup's format: a header, `x,y,milliseconds` a line, and a loose trailer."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from core.files.format import Warn
from core.games.omok.formats.transcript import Transcript, line_of, recorded, rule_named
from core.games.omok.rules import Omok
from core.model.game import BadRecord
from core.model.grid import Point
from core.model.text import quoted

SIGN = r"^[ \t]*+piskvork"

_HEADER = re.compile(r"piskvorky?\s*([0-9]{1,4})\s*x\s*([0-9]{1,4})\b", re.IGNORECASE)
_GAME_START = re.compile(r"^(?=[ \t]*+piskvorky?[ \t]*+[0-9])", re.IGNORECASE | re.MULTILINE)
_MOVE = re.compile(r"(-?[0-9]{1,4})\s*,\s*(-?[0-9]{1,4})(?:\s*,\s*(-?[0-9]*))?")
_BROKEN_MOVE = re.compile(r"-?[0-9]+\s*[,;].*|[^,]*,\s*[0-9]+\s*,\s*[0-9]+")
_NUMBER = re.compile(r"-?[0-9]+")
# Gomocup's last line, as in "1,Renju". 0 is a draw; 1 and 2 don't say which color won.
_LEAGUE = re.compile(r"([0-9])\s*,\s*([^\W\d][^,]+)")
_LEAGUES = {"freestyle": "Freestyle", "exact": "Standard", "korean": "Korean", "renju": "Renju"}
_DRAWN = " draw"


def read(text: str) -> Iterator[Transcript | BadRecord]:
    """Files that were joined end to end give a game each."""
    for part in _GAME_START.split(text):
        if lines := [bare for line in part.split("\n") if (bare := line.strip())]:
            try:
                yield _game(lines[0], lines[1:])
            except BadRecord as fault:
                yield fault


def _game(header: str, lines: list[str]) -> Transcript:
    sides = _HEADER.match(header)
    if not sides:
        raise BadRecord(f'{quoted(header)} is not a header such as "Piskvorky 15x15, 11:11, 0".')
    if int(sides[1]) != int(sides[2]):
        raise BadRecord(f"The board must be square, not {sides[1]}x{sides[2]}.")
    found = list(filter(None, takewhile(bool, map(_MOVE.fullmatch, lines))))
    moves = [(Point(int(move[2]), int(move[1])), move[0]) for move in found]
    trailer = lines[len(moves) :]
    if any(_BROKEN_MOVE.fullmatch(line) and not _LEAGUE.fullmatch(line) for line in trailer):
        raise BadRecord(f"{quoted(trailer[0])} is not x,y,milliseconds.", len(moves) + 1)
    warnings = []
    if moves and moves[-1][0] in (point for point, _ in moves[:-1]):
        warnings.append(f"The last move, move {len(moves)}, is on a taken point and is left out.")
        moves.pop()
    names = [_unquoted(line) for line in takewhile(_is_name, trailer)]
    black, white = names if len(names) == 2 else ("", "")
    league = _LEAGUE.fullmatch(trailer[-1]) if trailer else None
    rule = rule_named(league[2]) if league else None
    if league and not rule:
        raise BadRecord(f"Its rule is {quoted(league[2])}, which Parlour doesn't play.")
    # Only a tournament times its moves. Elsewhere 0 can also mean that the game isn't over.
    is_timed = any((move[3] or "").strip("-0") for move in found)
    is_drawn = league and league[1] == "0" and (is_timed or league[2].lower().endswith(_DRAWN))
    result = recorded(None) if is_drawn else None
    size, players = int(sides[1]), (black, white)
    return Transcript(
        size, line_of(moves), rule, players, result, warnings=tuple(warnings), has_times=is_timed
    )


def _is_name(line: str) -> bool:
    return not (_NUMBER.fullmatch(line) or _BROKEN_MOVE.fullmatch(line) or _GAME_START.match(line))


def _unquoted(name: str) -> str:
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] == '"' else name


def write(game: Transcript, warn: Warn) -> bytes:
    lines = [f"Piskvorky {game.size}x{game.size}, 11:11, 0"]
    lines += [f"{col},{row},0" for row, col in game.plain_moves("psq")]
    # Quotes keep a name such as 42 from being read as part of the trailer.
    lines += [n if n and _is_name(n) and n == _unquoted(n) else f'"{n}"' for n in game.players]
    lines.append("-1")
    rule = game.rule or Omok.rule
    if game.result and game.result.winner is None:
        lines.append(f"0,{_LEAGUES[rule]}{_DRAWN}")
        game = replace(game, is_ruling=False)
    elif rule != Omok.rule:
        winner = game.result.winner if game.result else None
        lines.append(f"{0 if winner is None else winner + 1},{_LEAGUES[rule]}")
    game.warn_of_losses("psq", warn, ["the players"], rule)
    return "".join(f"{line}\n" for line in lines).encode()
