"""Finds the games in JSON text: one object, an array of them, or one a line.

Each object is cut out before it is parsed, so a broken one costs no more than its own length and
leaves the others readable.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from core.files.format import Assumed, Parsed, TextFormat
from core.model.game import BadRecord, Rules
from core.model.record import KnownGames, Record
from core.model.text import quoted

MAX_NESTING = 32
SIGN = r"^[ \t\[]*+\{|\A\s*+\[\s*+\]"

# A line that opens a record shows where a game starts after another was cut short.
_RECORD = re.compile(
    r'^(?=[ \t]*+\{\s*+"(?:format|game|options|moves|assisted)")', re.IGNORECASE | re.MULTILINE
)
_TOKEN = re.compile(r'"(?>(?:[^"\\\n]++|\\.)*)"?|[{}\[\]]')
_OUTSIDE = re.compile(r"[\[\]{]|[^\s,][^\n{]*+")
_DEPTH = {"{": 1, "[": 1, "}": -1, "]": -1}
# What a copy from a web page or a chat brings along. No line of JSON starts this way.
_WRAPPING = re.compile(r"^[ \t]*+(?://|#|```).*", re.MULTILINE)


@dataclass(frozen=True)
class _Assuming:
    """Supplies the rule, in a game that has that option and a record that leaves it out."""

    games: KnownGames
    rule: str

    def rules_for(self, game: str, options: Mapping[str, object]) -> Rules:
        rules = self.games.rules_for(game, options)
        if "rule" not in asdict(rules):
            return rules
        return self.games.rules_for(game, {"rule": self.rule, **options})


def json_format(games: KnownGames, assumed: Assumed) -> TextFormat:
    if assumed.rule:
        games = _Assuming(games, assumed.rule)

    def replayed(found: dict[str, Any] | BadRecord) -> Parsed:
        if isinstance(found, BadRecord):
            return Parsed(found)
        try:
            record = Record.from_json(found, games)
        except BadRecord as fault:
            return Parsed(fault)
        if found.get("started") and not record.started:
            return Parsed(record, ('"started" is no date such as 2026-05-03, and is left out.',))
        return Parsed(record)

    return TextFormat(
        "JSON",
        SIGN,
        lambda text: map(replayed, _objects(text)),
        lambda record, _: f"{json.dumps(record.to_json())}\n".encode(),
    )


def _objects(text: str) -> Iterator[dict[str, Any] | BadRecord]:
    text, open_arrays = _WRAPPING.sub("", text), 0
    cuts = [0, *(record.start() for record in _RECORD.finditer(text)), len(text)]
    for at, end in pairwise(cuts):
        broken = False
        while token := _OUTSIDE.search(text, at, end):
            at = token.end()
            if token[0] == "{":
                at, deepest = _object_end(text, token.start(), end)
                game = _parse(text[token.start() : at], deepest)
                broken = isinstance(game, BadRecord)
                yield game
            elif token[0] in "[]":
                open_arrays += _DEPTH[token[0]]
            elif not broken:
                broken = True
                yield BadRecord(f"A game must be a JSON object, not {quoted(token[0])}.")
    if open_arrays > 0 and not broken:
        yield BadRecord('The file is cut short: its array has no closing "]".')


def _object_end(text: str, start: int, limit: int) -> tuple[int, int]:
    """Where the object that opens at `start` ends, and how deep it nests."""
    depth = deepest = 0
    for token in _TOKEN.finditer(text, start, limit):
        depth += _DEPTH.get(token[0], 0)
        deepest = max(deepest, depth)
        if depth == 0:
            return token.end(), deepest
    return limit, deepest


def _parse(text: str, deepest: int) -> dict[str, Any] | BadRecord:
    if deepest > MAX_NESTING:
        return BadRecord(f"The JSON nests more than {MAX_NESTING} deep.")
    try:
        game: dict[str, Any] = json.loads(text, parse_float=_number, parse_constant=_number)
    except json.JSONDecodeError as error:
        if rest := text[error.pos :].strip():
            return BadRecord(f"The JSON is broken at {quoted(rest)}.")
        return BadRecord("The JSON is cut short.")
    except ValueError:
        return BadRecord("The JSON holds a number that is out of range.")
    return game


def _number(text: str) -> float:
    """Some programs write 15 as 15.0."""
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return int(number) if number.is_integer() else number
