"""Which games a listing should show, as SQL."""

import re
from collections.abc import Sequence
from typing import TypedDict

from core.model.players import LEVEL_NAMES, Computer
from core.model.text import folded
from core.storage.documents import Kind

MAX_WORDS = 12

_DATE = re.compile(r"([0-9]{4})(?:[-./]([0-9]{1,2})(?:[-./]([0-9]{1,2}))?)?[-./]?")
_RESULT_WORDS = {
    "win": ("won", "win", "wins"),
    "loss": ("lost", "loss", "losses"),
    "draw": ("draw", "drawn", "draws", "1/2-1/2"),
    "unfinished": ("unfinished",),
}
_RESULT_OF_WORD = {word: result for result, words in _RESULT_WORDS.items() for word in words}
_WINNER_OF_SCORE = {"1-0": 0, "0-1": 1}
_NAME_OF = {
    "win": "CASE winner WHEN 0 THEN first WHEN 1 THEN second END",
    "loss": "CASE winner WHEN 0 THEN second WHEN 1 THEN first END",
}

Clause = tuple[str, Sequence[object]]
"""A test on `listings`, and the values for its question marks."""


class Filters(TypedDict, total=False):
    game: str
    result: str
    kind: Kind | None
    """Games that were played, unless it says otherwise. None means every kind."""
    text: str
    """As typed. Every word must fit: part of a name, a date or its start, or a result."""


def where_clause(
    owner: str, game: str = "", result: str = "", kind: Kind | None = Kind.PLAYED, text: str = ""
) -> Clause:
    words = folded(text).split()[:MAX_WORDS]
    results = [_RESULT_OF_WORD[word] for word in words if word in _RESULT_OF_WORD]
    words = [word for word in words if word not in _RESULT_OF_WORD]
    names = [word for word in words if not (word in _WINNER_OF_SCORE or _DATE.fullmatch(word))]
    columns = {"owner": owner, "game": game, "kind": kind}
    clauses: list[Clause] = [
        *((f"{column} = ?", [value]) for column, value in columns.items() if value),
        *(_result(each, names) for each in filter(None, (result, *results))),
        *map(_word, words),
    ]
    values = [value for _, values in clauses for value in values]
    return " AND ".join(f"({test})" for test, _ in clauses), values


def _result(result: str, names: list[str]) -> Clause:
    """A win is the owner's; in a game of other people, that of the first one named."""
    if names and result in _NAME_OF:
        theirs = f"result = 'finished' AND instr({_NAME_OF[result]}, ?)"
        return f"result = ? OR {theirs}", [result, names[0]]
    return "result = ?", [result]


def _word(word: str) -> Clause:
    if word in _WINNER_OF_SCORE:
        return "winner = ?", [_WINNER_OF_SCORE[word]]
    in_names = "instr(first, ?) OR instr(second, ?)"
    if date := _DATE.fullmatch(word):
        start = "-".join(part.zfill(2) for part in date.groups() if part)
        return f"{in_names} OR instr(date, ?) = 1", [word, word, start]
    computers = [
        str(Computer(level)) for level, name in enumerate(LEVEL_NAMES, 1) if word in folded(name)
    ]
    spellings = [word, *computers]
    return " OR ".join([in_names] * len(spellings)), [each for each in spellings for _ in (0, 1)]
