"""Finds the main line of each game in SGF text, in one pass and with no recursion.

A main line follows the first variation at each branch, so it is all that comes before a game's
first closing parenthesis. Real files lack semicolons and hold stray characters: both are let by.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from core.model.game import BadRecord

GAME_START = re.compile(r"\(\s*+(?:;|[A-Za-z]{1,2}\[)")
# Only a game's first node has these, so they show where one starts after another was cut short.
_ROOT = re.compile(r"\(\s*+;\s*+(?:GM|FF|SZ|CA|AP)\s*+\[[^\[\]\\]{0,80}\]", re.IGNORECASE)
_TOKEN = re.compile(
    r"(?P<name>[A-Za-z]++)|\[(?P<value>(?:[^\]\\]++|\\.)*+)\]?|(?P<mark>[();])", re.DOTALL
)
_LOOSE_MOVE = re.compile(r"\b[BW]\[[a-z]{2}\]", re.IGNORECASE)
_MOVES = ("B", "W")


class Property(NamedTuple):
    """One value. A property with several gives one of these for each."""

    name: str
    value: str


def main_lines(text: str) -> Iterator[list[Property] | BadRecord]:
    cuts = [0, *(root.start() for root in _ROOT.finditer(text)), len(text)]
    for start, end in pairwise(cuts):
        part = text[start:end]
        game = GAME_START.search(part)
        if _LOOSE_MOVE.search(part, 0, game.start() if game else len(part)):
            yield BadRecord('There are moves before the "(;" that starts a game.')
        while game:
            line, closed_at = _tree(part, game.start())
            game = GAME_START.search(part, closed_at)
            if _LOOSE_MOVE.search(part, closed_at, game.start() if game else len(part)):
                line = BadRecord('There are moves after the ")" that ends the game.')
            yield line


def _tree(text: str, start: int) -> tuple[list[Property] | BadRecord, int]:
    """The main line of the game that opens at `start`, and where that game ends."""
    line: list[Property] = []
    fault = None
    depth, name, previous, on_main_line = 0, "", "", True
    for token in _TOKEN.finditer(text, start):
        if token["mark"] == ")":
            on_main_line = False
        if previous in (";B", ";W") and token["value"] is None and not fault:
            fault = BadRecord('The move has no "[" and point.', _count_moves(line) + 1)
        if token["name"]:
            name = _plain_name(token["name"])
        elif token["mark"]:
            name = ""
            depth += {"(": 1, ")": -1, ";": 0}[token["mark"]]
            if depth == 0:
                return fault or line, token.end()
        elif on_main_line and not name:
            fault = fault or BadRecord("A value has no name.", _count_moves(line) + 1)
        elif on_main_line:
            line.append(Property(name, _unescaped(token["value"])))
        is_first_name = on_main_line and previous == ";" and token["name"]
        previous = ";" + name if is_first_name else token["mark"] or ""
    cause = 'The game is cut short: a "]" or ")" is missing.'
    return fault or BadRecord(cause, _count_moves(line)), len(text)


def _count_moves(line: list[Property]) -> int:
    return sum(name in _MOVES for name, _ in line)


def _plain_name(name: str) -> str:
    """Old files pad names with small letters, as in `SiZe`; some newer ones are all small."""
    capitals = "".join(filter(str.isupper, name))
    return capitals if len(name) > 2 and capitals else name.upper()


def _unescaped(value: str) -> str:
    return re.sub(r"\\\n|\\(.)", r"\1", value) if "\\" in value else value


def escaped(value: str) -> str:
    return re.sub(r"([\[\]\\])", r"\\\1", value)
