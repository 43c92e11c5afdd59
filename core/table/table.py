"""A live match: the only thing in Parlour that changes.

Every change is saved before anyone is shown it, and has a new revision. A move names the
revision that it answers, so one that arrives late is dropped. That settles undo while the
computer thinks, a key pressed twice, and races between visitors.
"""

import asyncio
import time
from collections import deque
from collections.abc import Coroutine
from dataclasses import replace
from typing import Protocol

from msgspec import structs

from core.model.game import Outcome
from core.model.match import Match
from core.model.players import Person, Player
from core.model.record import Record, new_id
from core.storage.store import Slot, Store
from core.table import contest
from core.table.clock import Clock, Timekeeper
from core.table.snapshot import Activity, Offer, Played, Presence, Snapshot

LOG_LINES = 200


class Viewer(Protocol):
    seats: frozenset[int]

    def refresh(self) -> None: ...


class Table:
    """People and programs act on a table through a `Place`."""

    def __init__(self, record: Record, store: Store, slot: Slot, *, by_agreement: bool = False):
        self.record = record
        self.slot = slot
        self.by_agreement = by_agreement
        self.revision = 0
        self.lock = asyncio.Lock()
        """Held from checking a change until it is saved and shown."""
        self.viewers: list[Viewer] = []
        self.undone: list[tuple[Match, Clock | None]] = []
        self.offer: Offer | None = None
        self.activity: Activity | None = None
        self.remark = ""
        self.log: deque[str] = deque(maxlen=LOG_LINES)
        self.lines_logged = 0
        self._store = store
        self._unsaved = store.database.trouble
        self._tasks: set[asyncio.Task[None]] = set()
        self._timekeeper = Timekeeper(Clock.kept_in(record), self._on_clock)

    @property
    def clock(self) -> Clock | None:
        return self._timekeeper.clock

    @property
    def match(self) -> Match:
        return self.record.match

    @property
    def players(self) -> tuple[Player, Player]:
        """An empty name is a seat that nobody has taken yet."""
        return self.record.seated_players

    def presence(self, seat: int) -> Presence:
        if not self.record.players[seat]:
            return Presence.VACANT
        here = any(seat in viewer.seats for viewer in self.viewers)
        return Presence.HERE if here else Presence.AWAY

    def snapshot(self, seats: frozenset[int], *, sees_all: bool = False) -> Snapshot:
        match = self.match
        position = match.position
        if not (sees_all or match.outcome):
            position = position.seen_by(
                position.turn if len(seats) > 1 else min(seats, default=None)
            )
        return Snapshot(
            revision=self.revision,
            rules=match.rules,
            players=self.players,
            seats=seats,
            position=position,
            moves=tuple(
                Played(before.turn, move)
                for before, move in zip(match.positions, match.moves, strict=False)
                if not before.in_setup
            ),
            outcome=match.outcome,
            assisted=self.record.assisted,
            presence=(self.presence(0), self.presence(1)),
            watchers=sum(not viewer.seats for viewer in self.viewers),
            by_agreement=self.by_agreement,
            room=self.record.table.room,
            tournament=self.record.table.tournament,
            offer=self.offer,
            clock=self.clock,
            contest=self._contest(),
            round_to_come=self.by_agreement and contest.has_second_round_to_come(self.record),
            activity=self.activity,
            remark=self.remark,
            log=tuple(self.log),
            unsaved=self._unsaved,
        )

    def publish(self) -> None:
        """Show everyone the table as it stands."""
        if self.clock and self._clock_should_start():
            self._timekeeper.start(self.match.position.turn)
        for viewer in self.viewers:
            viewer.refresh()

    def write_log(self, lines: list[str]) -> None:
        self.log.extend(lines)
        self.lines_logged += len(lines)
        self.publish()

    # The caller of each of these holds the lock.

    async def change(self, match: Match, *, mover: int | None = None, remark: str = "") -> None:
        """Move on to `match`: by a move of `mover`'s, or else by a ruling or a takeback."""
        was_running = self._timekeeper.is_running
        self._timekeeper.stop()
        clock = self.clock
        if clock and mover is not None:
            clock = clock.noted().credited(mover) if was_running else clock.noted()
        elif clock and not match.outcome:
            clock = clock.taken_back(len(self.match.moves) - len(match.moves))
        await self._adopt(replace(self.record, match=match), clock, remark, runs=was_running)

    async def undo(self, earlier: Match) -> None:
        clock = self.clock and self.clock.switched(None, time.monotonic())
        self.undone.append((self.match, clock))
        await self.change(earlier)

    async def redo(self) -> None:
        match, clock = self.undone.pop()
        self._timekeeper.stop()
        await self._adopt(replace(self.record, match=match), clock)

    async def swap_and_restart(self) -> None:
        """A rematch or a second round, in a slot of its own, with the seats exchanged."""
        self.slot, record = self._next_game(self.record)
        await self._adopt(record, self.clock and self.clock.restarted(), swap=True)

    # These take the lock themselves.

    async def seat_person(self, seat: int, person: Person, owner: str) -> None:
        async with self.lock:
            players = list(self.record.players)
            players[seat] = person.name
            self.record = self._stamped(replace(self.record, players=(players[0], players[1])))
            self.slot.owners[owner] = seat
            await self._save(self.record)
            self.publish()

    async def mark_assisted(self) -> None:
        async with self.lock:
            self.record = replace(self.record, assisted=True)
            if self.slot.stamp is not None:
                await self._save(self.record)
            self.publish()

    async def save(self) -> str:
        """Save now, though nothing has changed. Returns why that failed, if it did."""
        async with self.lock:
            await self._save(self.record)
            if self._timekeeper.is_running:
                self.publish()
            return self._unsaved

    async def hold(self, seconds: float) -> None:
        """Let nothing happen for a while, on nobody's clock."""
        async with self.lock:
            with self._timekeeper.paused():
                await asyncio.sleep(seconds)

    def spawn(self, work: Coroutine[object, object, None]) -> None:
        """Run `work` for as long as the table is open."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._timekeeper.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _next_game(self, ended: Record) -> tuple[Slot, Record]:
        goes_on = contest.has_second_round_to_come(ended)
        earlier = (contest.effort(ended.match),) if goes_on else ()
        state = structs.replace(ended.table, earlier=earlier, continued=False, pencil=())
        first, second = ended.seated_players
        record = replace(Record.begin(ended.match.rules, (second, first)), table=state)
        held = self.slot.owners.items()
        owners = {owner: seat if seat is None else 1 - seat for owner, seat in held}
        slot = Slot(owners, self._next_id())
        return slot, self.clock.restarted().keep_in(record) if self.clock else record

    def _next_id(self) -> str:
        return new_id()

    async def _adopt(
        self,
        record: Record,
        clock: Clock | None,
        remark: str = "",
        *,
        runs: bool = False,
        swap: bool = False,
    ) -> None:
        """The clock has been stopped. If it `runs` again, that is only once the save is done."""
        record = self._stamped(record)
        await self._save(record, clock)
        for viewer in self.viewers if swap else ():
            viewer.seats = frozenset(1 - seat for seat in viewer.seats)
        self.record, self.remark = record, remark
        self.offer = self.activity = None
        self.revision += 1
        self._timekeeper.clock = clock
        if runs and not self.match.outcome:
            self._timekeeper.start(self.match.position.turn)
        self.publish()

    def _stamped(self, record: Record) -> Record:
        if not record.table.room:
            return record
        return replace(record, table=structs.replace(record.table, moved_at=time.time()))

    async def _save(self, record: Record, clock: Clock | None = None) -> None:
        with self._timekeeper.paused():
            clock = clock or self.clock
            self._unsaved = await self._write(clock.keep_in(record) if clock else record)

    async def _write(self, record: Record) -> str:
        return await self._store.save_soon(self.slot, record)

    def _contest(self) -> str:
        if not (self.by_agreement and contest.has_rounds(self.match)):
            return ""
        return contest.standing(self.record)

    @property
    def owes_a_round(self) -> bool:
        """Whether there is a next round that neither player may refuse."""
        return False

    def _clock_should_start(self) -> bool:
        both_here = self.presence(0) is self.presence(1) is Presence.HERE
        return both_here and self.match.outcome is None

    def _on_clock(self) -> None:
        if self._timekeeper.has_run_out:
            self.spawn(self._run_out())
        else:
            self.publish()

    async def _run_out(self) -> None:
        async with self.lock:
            if self._timekeeper.has_run_out:
                seat = self.match.position.turn
                detail = f"{self.players[seat].name} ran out of time"
                await self.change(self.match.ended(Outcome(1 - seat, "timeout", detail)))
