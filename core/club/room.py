"""A table that visitors share, under a name."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from core.club.chat import Chat
from core.club.visitor import Visitor, marked
from core.model.game import Outcome, Refusal, Rules
from core.model.players import Person
from core.model.record import Record
from core.storage.database import StoreTrouble
from core.storage.store import Slot, Store
from core.table import contest
from core.table.clock import TimeControl
from core.table.snapshot import Presence
from core.table.table import Table


class Terms(NamedTuple):
    """What two people agree to play."""

    rules: Rules
    clock: TimeControl | None = None
    rated: bool = False

    def for_visitor(self, visitor: Visitor) -> "Terms":
        """A guest plays only casual games."""
        return self._replace(rated=self.rated and not visitor.is_guest)

    def __str__(self) -> str:
        about = ", ".join((*self.rules.describe(), str(self.clock or "no clock")))
        return f"{self.rules.name.title()} ({about}), {'rated' if self.rated else 'casual'}"


def goes_on(record: Record) -> bool:
    """Whether there is more to play: of this game, or of the contest that it began."""
    return record.match.outcome is None or contest.has_second_round_to_come(record)


def _owes_a_round(record: Record) -> bool:
    is_over = record.match.outcome is not None
    is_binding = record.table.rated or bool(record.table.tournament)
    return is_binding and is_over and contest.has_second_round_to_come(record)


class Room(Table):
    def __init__(
        self, record: Record, store: Store, slot: Slot, on_change: Callable[["Room"], None]
    ) -> None:
        super().__init__(record, store, slot, by_agreement=True)
        self.name = record.table.room
        self.chat = Chat()
        self.challenged: str | None = None
        """The key that the vacant seat is kept for."""
        self.is_kept = False
        """Whether it stays live with nobody at it."""
        self._on_change = on_change
        self._leaver = ""
        self._hurried: tuple[int, float] | None = None
        """A revision, and the seconds that were given for a move from it."""
        self._overdue: asyncio.TimerHandle | None = None
        self.on_show_until = 0.0
        """Its board is on a projector until then, on the `time.monotonic` clock."""
        self._casual_for: int | None = None
        """The seat whose player turned a rated table into a casual one."""
        self._second_round: tuple[Slot, Record] | None = None
        # A game that was stored without the time of its last move goes by when it was saved.
        if slot.stamp and not record.table.moved_at:
            state = structs.replace(record.table, moved_at=slot.stamp / 1e6)
            self.record = replace(record, table=state)

    @property
    def vacant_seat(self) -> int | None:
        return next((seat for seat, name in enumerate(self.record.players) if not name), None)

    @property
    def terms(self) -> Terms:
        clock = self.clock
        control = TimeControl(clock.allowance / 60, round(clock.increment)) if clock else None
        return Terms(self.match.rules, control, self.record.table.rated)

    @property
    def is_under_way(self) -> bool:
        return self.vacant_seat is None and self.match.outcome is None

    @property
    def owes_a_round(self) -> bool:
        return _owes_a_round(self.record)

    @property
    def owner_to_move(self) -> str | None:
        turn = self.match.position.turn if self.is_under_way else None
        return next((owner for owner, seat in self.slot.owners.items() if seat == turn), None)

    def awaits(self, owner: str) -> bool:
        """Whether it is that player's move, while they are away from the table."""
        away = self.presence(self.match.position.turn) is Presence.AWAY
        return away and owner == self.owner_to_move

    def awaited_by(self) -> str:
        """Who is waiting for the next move, as in "Ada (Omok)"."""
        waiting = self.players[1 - self.match.position.turn]
        return f"{waiting.name} ({self.match.rules.name.title()})"

    def would_seat(self, visitor: Visitor) -> bool:
        is_new = visitor.owner not in self.slot.owners
        return self.vacant_seat is not None and is_new and self.challenged in (None, visitor.owner)

    async def take_seat(self, seat: int, visitor: Visitor, *, casual: bool) -> None:
        if casual and self.record.table.rated:
            self._casual_for = seat
            self._set_rated(False)
        if self.slot.owners:
            self.challenged, self.remark = None, ""
        await self.seat_person(seat, Person(marked(visitor.name, visitor.is_bot)), visitor.owner)

    def show_as_void(self) -> None:
        self._set_rated(False)
        self.remark = "A moderator has voided this game."
        self.publish()

    def _set_rated(self, rated: bool) -> None:
        self.record = replace(self.record, table=structs.replace(self.record.table, rated=rated))

    def can_vacate(self, seat: int) -> bool:
        """Whether its player is away, and nobody has moved yet."""
        is_bound = self.match.moves or self.match.outcome or self.record.table.earlier
        return self.presence(seat) is Presence.AWAY and not is_bound

    async def vacate(self, seat: int) -> None:
        """If it can be: the table is then as it was before that player came."""
        async with self.lock:
            if not self.can_vacate(seat):
                return
            held, (first, second) = self.slot.owners, self.record.players
            self.slot.owners = {owner: at for owner, at in held.items() if at != seat}
            remark = f"{self.players[seat].name} left, so the seat is open again."
            if self._casual_for == seat and self.slot.owners:
                self._casual_for = None
                self._set_rated(True)
            self.challenged = None
            self._timekeeper.stop()
            record = replace(self.record, players=(first, "") if seat else ("", second))
            if self.slot.owners:
                await self._adopt(record, self.clock and self.clock.restarted(), remark)
                return
            with suppress(StoreTrouble):
                for owner in held:
                    await self._store.soon(self._store.delete, owner, self.slot.id)
            self.record, self.slot, self.remark = record, Slot(), ""
            self.publish()

    def decline(self, visitor: Visitor) -> None:
        if self.challenged != visitor.owner:
            raise Refusal("That table holds no challenge to you.")
        self.challenged = None
        self.remark = f"{visitor.name} declined, so the seat is open to anyone."
        self.publish()

    def publish(self) -> None:
        if self._leaver and self.match.outcome is None:
            self.offer = None
            self.remark = f"{self._leaver} has left for good, so the game will end shortly."
        if self.match.outcome:
            self.chat.open_to_players()
        super().publish()
        self._on_change(self)

    def _clock_should_start(self) -> bool:
        """Once both have moved in a rated game, staying away doesn't stop its clock."""
        attended = any(viewer.seats for viewer in self.viewers)
        runs_anyway = contest.is_rated(self.record) and self.is_under_way and attended
        return runs_anyway or super()._clock_should_start()

    async def _write(self, record: Record) -> str:
        """A rated contest's second round is stored with the end of its first, in one transaction.

        So whatever happens next, there is an unfinished rated game, which nobody can delete.
        """
        if not _owes_a_round(record):
            return await super()._write(record)
        if self._second_round is None:
            slot, second = super()._next_game(record)
            self._second_round = slot, self._stamped(second)
        first = replace(record, table=structs.replace(record.table, continued=True))
        return await self._store.save_soon(self.slot, first, self._second_round)

    def _next_game(self, ended: Record) -> tuple[Slot, Record]:
        self._casual_for = None
        stored, self._second_round = self._second_round, None
        return stored or super()._next_game(ended)

    def hurry(self, seconds: float | None) -> None:
        """The player to move loses after so long. Saying so again doesn't put that off."""
        hurried = None if seconds is None else (self.revision, seconds)
        if hurried != self._hurried:
            if self._overdue:
                self._overdue.cancel()
            self._hurried, self._overdue = hurried, None
            if hurried:
                self._overdue = asyncio.get_running_loop().call_later(
                    hurried[1], lambda: self.spawn(self._rule_overdue(hurried))
                )

    def seconds_to_move(self) -> float:
        """What the clock and `hurry` leave the player to move."""
        seat, clock, overdue = self.match.position.turn, self.clock, self._overdue
        left = overdue.when() - asyncio.get_running_loop().time() if overdue else math.inf
        return max(0, min(left, clock.left(seat, time.monotonic()) if clock else math.inf))

    async def _rule_overdue(self, hurried: tuple[int, float]) -> None:
        async with self.lock:
            if self._hurried == hurried:
                seat, seconds = self.match.position.turn, hurried[1]
                reason, what = "timeout", f"took more than {seconds:g} s to move"
                if self.presence(seat) is Presence.AWAY:
                    reason, what = "disconnect", f"was away for {seconds:g} s"
                outcome = Outcome(1 - seat, reason, f"{self.players[seat].name} {what}")
                await self.change(self.match.ended(outcome))

    async def close(self) -> None:
        self.hurry(None)
        await super().close()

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
                self._leaver = ""
