"""How the members of a club did in one day's puzzles."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from core.club.standings import ClubStore
from core.learning.attempt import Attempt, topic_of
from core.progress.daily_game import DailyResult
from core.spec import GameSpec

_LISTED = 50


class DailyBoard(NamedTuple):
    title: str
    results: list[tuple[str, str]]
    """Each a name and a result in words, best first."""


def boards_of(store: ClubStore, spec: GameSpec, date: datetime.date) -> list[DailyBoard]:
    attempts = store.notes_on(topic_of(spec.name, date))
    boards = [_board("Daily puzzle", [row for row in attempts if row[2].over])]
    if spec.daily_game:
        daily = spec.daily_game()
        boards.insert(0, _board(daily.title, store.notes_on(daily.result_topic(date))))
    return boards


def _board(title: str, notes: Sequence[tuple[str, str, Attempt | DailyResult]]) -> DailyBoard:
    best = sorted(notes, key=lambda note: note[2].rank)[:_LISTED]
    return DailyBoard(title, [(name, result.summary) for _, name, result in best])
