"""A whole game that is the same for everyone on a day, with a streak and a grid to share."""

import datetime
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from msgspec import Struct

from core.model.game import Outcome
from core.model.match import Match
from core.model.players import Player
from core.model.record import Record, TableState
from core.model.text import counted
from core.storage.database import StoreTrouble
from core.storage.documents import Topic
from core.storage.store import HOME, Slot, Store

_SOLVER = 0
_GAMES_SEARCHED = 500
_CLUB, _SALT = "club", Topic("daily salt", str)
_COLORED = str.maketrans({"●": "🟩", "○": "🟡", "·": "⬛", "×": "❌"})


def colored(marks: str) -> str:
    """A line of a grid as emoji, which keep their color when pasted, and differ in shape too."""
    return marks.translate(_COLORED)


def salt_for(store: Store, owner: str) -> str:
    """What a club mixes into the seeds of its dailies, so that no other Parlour can work them out.

    It is drawn when it is first needed, and is empty at home. This blocks.
    """
    if owner == HOME:
        return ""
    salt = store.read_note(_CLUB, _SALT)
    return salt or store.update_note(_CLUB, _SALT, lambda old: old or os.urandom(16).hex())


class DailyResult(Struct, frozen=True, omit_defaults=True):
    """It gives nothing away, so anyone may see it."""

    grid: list[str]
    """A line for each guess: ● for what was right, ○ for what was near, and · for the rest."""
    solved: bool
    assisted: bool
    on_the_day: bool = True

    @property
    def summary(self) -> str:
        guesses = counted(len(self.grid), "guess", "guesses")
        result = f"broken in {guesses}" if self.solved else "not broken"
        return f"{result}, with help" if self.assisted else result

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """The best results sort first."""
        return not self.solved, self.assisted, len(self.grid)


class DailyReport(Struct, frozen=True):
    title: str
    summary: str
    grid: list[str]
    streak: int = 0

    def to_share(self, *, in_color: bool = False) -> list[str]:
        return [f"{self.title}: {self.summary}", *map(colored if in_color else str, self.grid)]


class DailyProgress(Struct, frozen=True):
    """How far someone has got in a day's game, in any window. Deleting the game leaves this."""

    moves: tuple[str, ...]
    ruling: Outcome | None
    assisted: bool

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(record.match.moves, record.match.ruling, record.assisted)

    def is_at(self, match: Match) -> bool:
        return (self.moves, self.ruling) == (match.moves, match.ruling)

    def put_into(self, record: Record) -> Record:
        match = Match.start(record.match.rules, record.match.seed, self.moves)
        return replace(record, match=replace(match, ruling=self.ruling), assisted=self.assisted)


@dataclass(frozen=True)
class DailyGame:
    """The methods that take a store block, as it does."""

    noun: str
    """What is set each day, as in "code"."""
    match_on: Callable[[datetime.date, str], Match]
    """Given a date and a salt: the start, with its secret in place."""
    grid: Callable[[Match], list[str]]

    @property
    def title(self) -> str:
        return f"Daily {self.noun}"

    def result_topic(self, date: datetime.date) -> Topic[DailyResult]:
        return Topic(f"daily {self.noun} {date}", DailyResult)

    def progress_topic(self, date: datetime.date) -> Topic[DailyProgress]:
        return Topic(f"daily {self.noun} {date} progress", DailyProgress)

    def streak(self, store: Store, owner: str, today: datetime.date) -> int:
        """The days in a row that were solved on the day itself.

        Today may be still to play, and a day with help is skipped.
        """
        days = 0
        for date in map(datetime.date.fromordinal, range(today.toordinal(), 0, -1)):
            result = store.read_note(owner, self.result_topic(date))
            if result is None or not result.on_the_day:
                if date != today:
                    break
            elif not result.solved:
                break
            elif not result.assisted:
                days += 1
        return days

    def open(
        self, store: Store, owner: str, date: datetime.date, players: tuple[Player, Player]
    ) -> tuple[Record, Slot | None]:
        """There is one go a day, so a second start opens the same game, even if it was deleted."""
        match = self.match_on(date, salt_for(store, owner))
        new = Record.begin(match.rules, players)
        record, slot = replace(new, match=match, table=TableState(daily=date)), None
        with suppress(StoreTrouble):
            games = store.entries(owner, game=match.rules.name, limit=_GAMES_SEARCHED)
            if stored := next((each for each in games if each.summary.table.daily == date), None):
                record, slot = stored.open()
            elif store.read_note(owner, self.result_topic(date)):
                record = replace(record, assisted=True)  # They have seen the answer.
            if progress := store.read_note(owner, self.progress_topic(date)):
                record = progress.put_into(record)
        return record, slot

    def conclude(self, store: Store, owner: str, record: Record) -> DailyReport | None:
        """None until a day's game is over."""
        if not (record.match.outcome and (date := record.table.daily)):
            return None
        result, days = self._result_of(record), 0
        with suppress(StoreTrouble):
            result = self.keep_result(store, owner, record)
            days = self.streak(store, owner, date) if result.on_the_day else 0
        summary = f"{result.summary}, streak {days}" if days else result.summary
        return DailyReport(f"Parlour daily {self.noun} {date}", summary, result.grid, days)

    def keep_result(self, store: Store, owner: str, record: Record) -> DailyResult:
        """Of a day's game that is over. Returns the day's first result, which stands."""
        assert record.table.daily
        topic = self.result_topic(record.table.daily)
        return store.update_note(owner, topic, lambda first: first or self._result_of(record))

    def _result_of(self, record: Record) -> DailyResult:
        outcome = record.match.outcome
        solved = outcome is not None and outcome.winner == _SOLVER
        on_the_day = record.table.daily == datetime.date.today()
        return DailyResult(self.grid(record.match), solved, record.assisted, on_the_day)
