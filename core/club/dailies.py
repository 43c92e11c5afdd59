"""How the members of a club did in one day's puzzles."""

import datetime
from typing import Any, NamedTuple

from core.club.standings import ClubStore
from core.learning.attempt import Attempt, topic_of
from core.progress.daily_game import DailyGame, DailyResult
from core.spec import GameSpec
from core.storage.documents import Topic

_LISTED = 50


class DailyBoard(NamedTuple):
    title: str
    results: list[tuple[str, str]]
    """Each a name and a result in words, best first."""


def boards_of(store: ClubStore, spec: GameSpec[Any], date: datetime.date) -> list[DailyBoard]:
    games = [_game_board(store, spec.daily_game(), date)] if spec.daily_game else []
    return [*games, _puzzle_board(store, spec.name, date)]


def _puzzle_board(store: ClubStore, game: str, date: datetime.date) -> DailyBoard:
    attempts = [row[1:] for row in store.notes_on(Topic(topic_of(game, date), Attempt))]
    attempts.sort(key=lambda each: (not each[1].solved, each[1].hints, each[1].tries))
    ended = [(name, attempt.summary) for name, attempt in attempts if attempt.over]
    return DailyBoard("Daily puzzle", ended[:_LISTED])


def _game_board(store: ClubStore, daily: DailyGame, date: datetime.date) -> DailyBoard:
    notes = store.notes_on(Topic(daily.topic_of(date), DailyResult))
    results = sorted((row[1:] for row in notes), key=_rank)
    return DailyBoard(daily.title, [(name, result.summary) for name, result in results[:_LISTED]])


def _rank(row: tuple[str, DailyResult]) -> tuple[bool, bool, int]:
    return row[1].rank
