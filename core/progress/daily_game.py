"""A whole game that is the same for everyone on a day, with a streak and a grid to share."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from core.model.match import Match
from core.model.players import Computer, Person
from core.model.record import Record
from core.model.table_state import TableState
from core.model.text import counted
from core.storage.database import StoreTrouble
from core.storage.store import Slot, Store

_SOLVER = 0
_GAMES_SEARCHED = 500


@dataclass(frozen=True)
class DailyResult:
    """It gives nothing away, so anyone may see it."""

    grid: list[str]
    """A line for each guess."""
    solved: bool
    assisted: bool

    @property
    def summary(self) -> str:
        guesses = counted(len(self.grid), "guess", "guesses")
        result = f"broken in {guesses}" if self.solved else "not broken"
        return f"{result}, with help" if self.assisted else result

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """The best results sort first."""
        return not self.solved, self.assisted, len(self.grid)


@dataclass(frozen=True)
class DailyGame:
    """The methods that take a store block, as it does."""

    noun: str
    """What is set each day, as in "code"."""
    match_on: Callable[[datetime.date], Match]
    """With its secret in place."""
    grid: Callable[[Match], list[str]]

    @property
    def title(self) -> str:
        return f"Daily {self.noun}"

    def topic_of(self, date: datetime.date) -> str:
        """What the store files a result under."""
        return f"daily {self.noun} {date}"

    def date_of(self, record: Record) -> datetime.date | None:
        """None for any game but a day's."""
        if date := record.table.daily:
            start, match = self.match_on(date), record.match
            if (match.rules, match.moves[: len(start.moves)]) == (start.rules, start.moves):
                return date
        return None

    def result_in(self, note: dict[str, Any]) -> DailyResult | None:
        return DailyResult(**note) if note else None

    def result_on(self, store: Store, owner: str, date: datetime.date) -> DailyResult | None:
        return self.result_in(store.note(owner, self.topic_of(date)))

    def streak(self, store: Store, owner: str, today: datetime.date) -> int:
        """The days solved in a row. Today may be still to play, and a day with help is skipped."""
        days = 0
        for date in map(datetime.date.fromordinal, range(today.toordinal(), 0, -1)):
            result = self.result_on(store, owner, date)
            if result and result.solved:
                days += 0 if result.assisted else 1
            elif result or date != today:
                break
        return days

    def open(
        self, store: Store, owner: str, date: datetime.date, players: tuple[Person, Computer]
    ) -> tuple[Record, Slot | None]:
        """There is one go a day, so a second start opens the same game."""
        match, known = self.match_on(date), False
        with suppress(StoreTrouble):
            for stored in store.entries(owner, game=match.rules.name, limit=_GAMES_SEARCHED):
                if stored.data.get("table", {}).get("daily") == str(date):
                    return stored.open()
            known = self.result_on(store, owner, date) is not None  # The game was deleted.
        new = Record.begin(match.rules, players)
        return replace(new, match=match, assisted=known, table=TableState(daily=date)), None

    def conclude(self, store: Store, owner: str, record: Record) -> list[str]:
        """If a day's game is over, keep its result unless it has one. Returns lines to share."""
        outcome, date = record.match.outcome, self.date_of(record)
        if not (outcome and date):
            return []
        result = DailyResult(self.grid(record.match), outcome.winner == _SOLVER, record.assisted)
        days = 0
        with suppress(StoreTrouble):
            result = self.result_on(store, owner, date) or result
            store.keep_note(owner, self.topic_of(date), asdict(result))
            days = self.streak(store, owner, date)
        headline = f"Parlour daily {self.noun} {date}: {result.summary}"
        return [f"{headline}, streak {days}" if days else headline, *result.grid]
