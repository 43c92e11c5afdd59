"""What someone made of each day's code and puzzles."""

import calendar
import datetime
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from core.learning.attempt import Attempt, topic_of
from core.learning.learner import Learner
from core.progress.daily_game import DailyGame, colored
from core.storage.database import StoreTrouble


class DailyState(Enum):
    WAITING = auto()
    SOLVED = auto()
    HELPED = auto()
    FAILED = auto()


class DailyEntry(NamedTuple):
    """One of a day's dailies. It gives nothing away."""

    title: str
    summary: str
    state: DailyState = DailyState.WAITING
    grid: Sequence[str] = ()


async def month_of(learner: Learner, date: datetime.date) -> dict[int, list[DailyEntry]]:
    """By day of the month: the whole games, and then the puzzles."""
    return await learner.store.soon(_read_month, learner, date)


def _read_month(learner: Learner, date: datetime.date) -> dict[int, list[DailyEntry]]:
    games = learner.engines.games
    dailies = [spec.daily_game() for spec in games.values() if spec.daily_game]
    days = range(1, calendar.monthrange(date.year, date.month)[1] + 1)
    return {
        day: [
            *(_game_entry(learner, daily, date.replace(day=day)) for daily in dailies),
            *(_puzzle_entry(learner, game, date.replace(day=day)) for game in games),
        ]
        for day in days
    }


def _game_entry(learner: Learner, daily: DailyGame, date: datetime.date) -> DailyEntry:
    with suppress(StoreTrouble):
        if result := learner.store.read_note(learner.owner, daily.result_topic(date)):
            state = _ending(solved=result.solved, helped=result.assisted)
            return DailyEntry(daily.title, result.summary, state, result.grid)
    return DailyEntry(daily.title, "not broken yet")


def _puzzle_entry(learner: Learner, game: str, date: datetime.date) -> DailyEntry:
    title, attempt = f"{game.title()} puzzle", Attempt()
    with suppress(StoreTrouble):
        attempt = learner.store.read_note(learner.owner, topic_of(game, date)) or attempt
    if not attempt.over:
        return DailyEntry(title, attempt.summary)
    state = _ending(solved=attempt.solved, helped=attempt.hints > 0)
    return DailyEntry(title, attempt.summary, state, [attempt.marks] if attempt.marks else [])


def _ending(*, solved: bool, helped: bool) -> DailyState:
    if not solved:
        return DailyState.FAILED
    return DailyState.HELPED if helped else DailyState.SOLVED


def day_to_share(date: datetime.date, entries: Iterable[DailyEntry], *, in_color: bool) -> str:
    """Those that are over, each with its grid. It is empty if none is."""
    lines = []
    for entry in entries:
        if entry.state is not DailyState.WAITING:
            grid = map(colored, entry.grid) if in_color else entry.grid
            lines += [f"{entry.title}: {entry.summary}", *grid]
    return "\n".join([f"Parlour dailies {date}", *lines]) if lines else ""
