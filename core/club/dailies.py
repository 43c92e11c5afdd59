"""How the members of a club did in one day's puzzles."""

import datetime
from typing import NamedTuple

from core.club.standings import ClubStore
from core.learning.attempt import topic_of
from core.progress.daily_game import DailyGame, DailyResult
from core.spec import GameSpec

_LISTED = 50


class DailyBoard(NamedTuple):
    title: str
    results: list[tuple[str, str]]
    """Each a name and a result in words, best first."""


def boards_of(store: ClubStore, spec: GameSpec, date: datetime.date) -> list[DailyBoard]:
    games = [_game_board(store, spec.daily_game(), date)] if spec.daily_game else []
    return [*games, _puzzle_board(store, spec.name, date)]


def _puzzle_board(store: ClubStore, game: str, date: datetime.date) -> DailyBoard:
    attempts = [row[1:] for row in store.notes_on(topic_of(game, date))]
    attempts.sort(key=lambda each: (not each[1].solved, each[1].hints, each[1].tries))
    ended = [(name, attempt.summary) for name, attempt in attempts if attempt.over]
    return DailyBoard("Daily puzzle", ended[:_LISTED])


def _game_board(store: ClubStore, daily: DailyGame, date: datetime.date) -> DailyBoard:
    notes = store.notes_on(daily.result_topic(date))
    results = sorted((row[1:] for row in notes), key=_rank)
    return DailyBoard(daily.title, [(name, result.summary) for name, result in results[:_LISTED]])


def _rank(row: tuple[str, DailyResult]) -> tuple[bool, bool, int]:
    return row[1].rank
