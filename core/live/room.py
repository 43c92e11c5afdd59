"""A table that visitors share, under a name."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from core.live import contest
from core.live.clock import Clock
from core.live.table import Table
from core.model.game import BadOption, Outcome, Rules
from core.model.players import Person
from core.model.record import Record
from core.model.text import quoted
from core.storage.store import Slot, Store

_MINUTES, _INCREMENTS = range(1, 181), range(181)


class TimeControl(NamedTuple):
    minutes: float
    increment: int
    """Seconds added for each move."""

    @classmethod
    def read(cls, text: str) -> "TimeControl":
        found = re.fullmatch(r"([0-9]{1,3})(?:\+([0-9]{1,3}))?", text.replace(" ", ""))
        if not found or int(found[1]) not in _MINUTES or int(found[2] or 0) not in _INCREMENTS:
            raise BadOption(
                f"A clock is up to {_MINUTES[-1]} minutes and {_INCREMENTS[-1]} seconds a move, "
                f"as in 5+3, not {quoted(text)}."
            )
        return cls(int(found[1]), int(found[2] or 0))

    def timed(self, record: Record) -> Record:
        return Clock.fresh(60 * self.minutes, self.increment).keep_in(record)

    def __str__(self) -> str:
        return f"{self.minutes:g}+{self.increment}"


def first_record(name: str, rules: Rules, clock: TimeControl | None) -> Record:
    """Both seats are vacant."""
    record = replace(Record.begin(rules, (Person(""), Person(""))), table={"room": name})
    return clock.timed(record) if clock else record


def goes_on(record: Record) -> bool:
    """Whether there is more to play: of this game, or of the contest that it began."""
    return record.match.outcome is None or contest.has_second_round_to_come(record)


class Room(Table):
    def __init__(
        self, record: Record, store: Store, slot: Slot, on_change: Callable[[], None]
    ) -> None:
        super().__init__(record, store, slot, by_agreement=True)
        self.name: str = record.table["room"]
        self._on_change = on_change
        self._leaver = ""

    @property
    def vacant_seat(self) -> int | None:
        return next((seat for seat, name in enumerate(self.record.players) if not name), None)

    @property
    def time_control(self) -> TimeControl | None:
        clock = self.clock
        return TimeControl(clock.allowance / 60, round(clock.increment)) if clock else None

    def publish(self) -> None:
        if self._leaver and self.match.outcome is None:
            self.offer = None
            self.remark = f"{self._leaver} has left for good, so the game will end shortly."
        super().publish()
        self._on_change()

    async def abandon(self, seat: int, after_seconds: float) -> None:
        """End the game for a player who can't come back, if the other has waited."""
        slot, name = self.slot, self.players[seat].name
        self._leaver = name
        self.publish()
        await asyncio.sleep(after_seconds)
        async with self.lock:
            waited = any(1 - seat in viewer.seats for viewer in self.viewers)
            if waited and self.slot is slot and self.match.outcome is None:
                outcome = Outcome(1 - seat, "abandoned", f"{name} left")
                await self.change(self.match.ended(outcome))
