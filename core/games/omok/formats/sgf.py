"""The Smart Game Format: what its properties mean for Omok."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import chain, zip_longest
from string import ascii_lowercase

from core.games.omok.formats.sgf_syntax import Property, escaped, main_lines
from core.games.omok.formats.transcript import Transcript, Written, rule_named
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.game import BadRecord, Outcome
from core.model.grid import Point
from core.model.match import RECORDED
from core.model.text import folded, quoted

SIGN = r"\(\s*+(?:;|[a-z]{1,2}\[)"

_COLORS = ("B", "W")
_SETUP = ("AB", "AW")
_ENDINGS = {
    "R": ("resigned", "by resignation"),
    "T": ("timeout", "on time"),
    "F": ("forfeit", "by forfeit"),
}
_FORFEITS = ("crash", "illegal", "disconnect")


def read(text: str) -> Iterator[Transcript | BadRecord]:
    for line in main_lines(text):
        try:
            yield line if isinstance(line, BadRecord) else _game(line)
        except BadRecord as fault:
            yield fault


def _game(line: list[Property]) -> Transcript:
    facts = {name: re.sub(r"[\n\t]", " ", value).strip() for name, value in reversed(line)}
    rule = rule_named(facts.get("RU", ""))
    warnings = []
    # Plain "Gomoku" leaves open whether six in a row wins.
    if not rule and facts.get("RU", "").lower() not in ("", "gomoku", "omok"):
        warnings.append(f"The rule {quoted(facts['RU'])} is unknown and is left out.")
    if any(name in facts for name in _SETUP):
        warnings.append("The stones that were set up are read as the first moves.")
    return Transcript(
        _size(facts.get("SZ") or str(Omok.size)),
        tuple(_move(number, *move) for number, move in enumerate(_stones(line), 1)),
        rule,
        (facts.get("PB", ""), facts.get("PW", "")),
        _result(facts.get("RE", "")),
        _date(facts.get("DT", "")),
        tuple(warnings),
    )


def _size(text: str) -> int:
    sides = re.fullmatch(r"([0-9]{1,4})(?:\s*:\s*\1)?", text)
    if not sides:
        raise BadRecord(f"SZ must be the side of a square board, not {quoted(text)}.")
    return int(sides[1])


def _stones(line: list[Property]) -> list[Property]:
    """The moves, after any stones that were set up, dealt out in turn."""
    moves: list[Property] = []
    for item in line:
        if item.name in _COLORS:
            moves.append(item)
        elif item.name == "AE" or (item.name in _SETUP and moves):
            raise BadRecord(f"{item.name} edits the board, which no move does.", len(moves) + 1)
    black, white = ([item for item in line if item.name == name] for name in _SETUP)
    if len(black) - len(white) not in (0, 1):
        raise BadRecord(f"No game has {len(black)} black and {len(white)} white stones set up.")
    return [*filter(None, chain(*zip_longest(black, white))), *moves]


def _move(number: int, name: str, value: str) -> Written:
    letters, color = "".join(folded(value).split()), Stone((number - 1) % 2)
    if not letters:
        raise BadRecord("Omok has no passing.", number, f"{name}[]")
    if not re.fullmatch("[a-z]{2}", letters):
        raise BadRecord(f"{quoted(value)} is not a point such as hh.", number)
    text = f"{name}[{letters}]"
    if name[-1] != _COLORS[color]:
        raise BadRecord(f"It is {color.label}'s turn.", number, text)
    col, row = (ascii_lowercase.index(letter) + 1 for letter in letters)
    return Written(Point(row, col), text)


def _result(text: str) -> Outcome | None:
    if text.lower() in ("0", "draw", "jigo"):
        return Outcome(None, RECORDED, "as recorded")
    if won := re.match(r"([BW])\s*\+\s*(.?)", text.upper()):
        return Outcome(_COLORS.index(won[1]), *_ENDINGS.get(won[2], (RECORDED, "as recorded")))
    return None


def _date(text: str) -> str:
    with suppress(ValueError):
        return date.fromisoformat(text[:10]).isoformat()
    return ""


def write(game: Transcript) -> str:
    facts = {
        "FF": "4",
        "GM": "4",
        "CA": "UTF-8",
        "SZ": str(game.size),
        "RU": game.rule,
        "PB": game.players[Stone.BLACK],
        "PW": game.players[Stone.WHITE],
        "DT": game.date,
        "RE": _result_text(game.result) if game.result else "",
    }
    root = "".join(f"{name}[{escaped(value)}]" for name, value in facts.items() if value)
    moves = "".join(
        f";{_COLORS[number % 2]}[{ascii_lowercase[col - 1]}{ascii_lowercase[row - 1]}]"
        for number, ((row, col), _) in enumerate(game.moves)
    )
    return f"(;{root}{moves})"


def _result_text(result: Outcome) -> str:
    if result.winner is None:
        return "0"
    reason = "forfeit" if result.reason in _FORFEITS else result.reason
    letter = next((letter for letter, (word, _) in _ENDINGS.items() if word == reason), "")
    return f"{_COLORS[result.winner]}+{letter}"
