"""How the members of a club did in one day's puzzles."""

import datetime
from typing import Any, NamedTuple

from core.learning.attempt import Attempt, topic_of
from core.live.standings import ClubStore
from core.spec import GameSpec

_LISTED = 50


class DailyBoard(NamedTuple):
    title: str
    results: list[tuple[str, str]]
    """Each a name and a result in words, best first."""


def boards_of(store: ClubStore, spec: GameSpec[Any], date: datetime.date) -> list[DailyBoard]:
    attempts = [
        (name, Attempt(**note)) for _, name, note in store.notes_on(topic_of(spec.name, date))
    ]
    attempts.sort(key=lambda each: (not each[1].solved, each[1].hints, each[1].tries))
    ended = [(name, attempt.summary) for name, attempt in attempts if attempt.over]
    return [DailyBoard("The daily puzzle", ended[:_LISTED])]
