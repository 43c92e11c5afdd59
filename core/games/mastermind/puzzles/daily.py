"""The daily puzzle: find the one code that fits these rows. Every row is needed."""

import datetime
from itertools import islice
from random import Random
from typing import NamedTuple

from core.coaching.advice import Puzzle
from core.games.mastermind.pegs import Code, Row, score
from core.games.mastermind.puzzles.posing import fitting_code
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.rules import Mastermind
from core.model.match import Match
from core.workers.thinking import Control


class Day(NamedTuple):
    rules: Mastermind
    rows: int
    blanks: int
    """Rows that score nothing, which are the easy way in."""


_WEEK = (
    Day(Mastermind(3, 5), rows=3, blanks=1),
    Day(Mastermind(4, 5), rows=4, blanks=1),
    Day(Mastermind(4, 6), rows=4, blanks=1),
    Day(Mastermind(4, 7), rows=5, blanks=1),
    Day(Mastermind(4, 8), rows=5, blanks=0),
    Day(Mastermind(5, 6), rows=5, blanks=0),
    Day(Mastermind(5, 8), rows=6, blanks=0),
)
_WEEKS_BEFORE_A_SECRET_RETURNS = 120


def daily(date: datetime.date, control: Control, salt: str = "") -> Puzzle:
    day = _WEEK[date.weekday()]
    codes = all_codes(day.rules)
    secrets = codes.shuffled(Random(f"{salt} {date.weekday()}" if salt else date.weekday()))
    week = date.toordinal() // len(_WEEK) % _WEEKS_BEFORE_A_SECRET_RETURNS
    secret = next(islice(secrets, week, None))
    rng = Random(f"{salt} {date}" if salt else date.toordinal())
    rows: list[Row] = []
    while (len(rows), _blanks(rows)) != (day.rows, day.blanks):
        rows = rows_for(secret, day.blanks, codes, rng)
    moves = map(str, (secret, *(row.guess for row in rows)))
    return fitting_code(Match.start(day.rules, moves=moves), control)


def rows_for(secret: Code, blanks: int, codes: CodeSet, rng: Random) -> list[Row]:
    """Rows that leave only `secret`, with none to spare and none that nearly shows it."""
    rows: list[Row] = []
    left = codes
    while len(left) > 1:
        guess = next(codes.shuffled(rng))
        row = Row(guess, score(secret, guess))
        blank_wanted = len(rows) < blanks
        if row.feedback.exact < len(secret) - 1 and bool(_blanks([row])) == blank_wanted:
            rows.append(row)
            left = left.fitting(row)
    for row in rows[::-1]:
        others = rows.copy()
        others.remove(row)
        if len(codes.fitting(*others)) == 1:
            rows = others
    return sorted(rows, key=lambda _: rng.random())


def _blanks(rows: list[Row]) -> int:
    return sum(not sum(row.feedback) for row in rows)
