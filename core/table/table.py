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
from typing import Any, Protocol

from msgspec import structs

from core.model.game import Outcome
from core.model.match import Match
from core.model.players import Person, Player, seated
from core.model.record import Record
from core.storage.store import Slot, Store
from core.table import contest
from core.table.clock import Clock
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
        self.undone: list[Match] = []
        self.offer: Offer | None = None
        self.activity: Activity | None = None
        self.remark = ""
        self.log: deque[str] = deque(maxlen=LOG_LINES)
        self.lines_logged = 0
        self._store = store
        self._unsaved = store.database.trouble
        self._tasks: set[asyncio.Task[None]] = set()
        self._flag: asyncio.TimerHandle | None = None
        self.clock = Clock.kept_in(record)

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
        if self.clock and self.clock.running is None and self._clock_should_start():
            self._set_clock(self.clock.switched(self.match.position.turn, time.monotonic()))
        for viewer in self.viewers:
            viewer.refresh()

    def write_log(self, lines: list[str]) -> None:
        self.log.extend(lines)
        self.lines_logged += len(lines)
        self.publish()

    async def change(self, match: Match, *, mover: int | None = None, remark: str = "") -> None:
        """Move on to `match`. The caller holds the lock."""
        clock = self.clock
        if clock and clock.running is not None:
            clock = clock if mover is None else clock.credited(mover)
            clock = clock.switched(None if match.outcome else match.position.turn, time.monotonic())
        await self._adopt(replace(self.record, match=match), clock, remark)

    async def swap_and_restart(self) -> None:
        """A rematch, in a slot of its own, with the seats exchanged. The caller holds the lock."""
        first, second = self.record.players
        goes_on = contest.has_second_round_to_come(self.record)
        earlier = (contest.effort(self.match),) if goes_on else ()
        state = structs.replace(self.record.table, earlier=earlier, pencil=())
        owners = self.slot.owners.items()
        self.slot = Slot({owner: seat if seat is None else 1 - seat for owner, seat in owners})
        record = Record.begin(self.match.rules, (seated(second), seated(first)))
        clock = self.clock and self.clock.restarted()
        await self._adopt(replace(record, table=state), clock, swap=True)

    async def seat_person(self, seat: int, person: Person, owner: str) -> None:
        async with self.lock:
            players = list(self.record.players)
            players[seat] = person.name
            self.record = replace(self.record, players=(players[0], players[1]))
            self.slot.owners[owner] = seat
            await self._save(self.record, self.clock)
            self.publish()

    async def save(self) -> str:
        """Save now, though nothing has changed. Returns why that failed, if it did."""
        async with self.lock:
            await self._save(self.record, self.clock)
            return self._unsaved

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` for as long as the table is open."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._set_clock(None)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _adopt(
        self, record: Record, clock: Clock | None, remark: str = "", *, swap: bool = False
    ) -> None:
        await self._save(record, clock)
        for viewer in self.viewers if swap else ():
            viewer.seats = frozenset(1 - seat for seat in viewer.seats)
        self.record, self.remark = record, remark
        self.offer = self.activity = None
        self.revision += 1
        self._set_clock(clock)
        self.publish()

    async def _save(self, record: Record, clock: Clock | None) -> None:
        if clock:
            record = clock.switched(None, time.monotonic()).keep_in(record)
        self._unsaved = await self._store.save_soon(self.slot, record)

    def _contest(self) -> str:
        if not (self.by_agreement and contest.has_rounds(self.match)):
            return ""
        return contest.standing(self.match, self.record.players, self.record.table.earlier)

    @property
    def owes_a_round(self) -> bool:
        """Whether there is a next round that neither player may refuse."""
        return False

    def _clock_should_start(self) -> bool:
        both_here = self.presence(0) is self.presence(1) is Presence.HERE
        return both_here and self.match.outcome is None

    def _set_clock(self, clock: Clock | None) -> None:
        self.clock = clock
        if self._flag:
            self._flag.cancel()
        if clock and clock.running is not None:
            left, revision = clock.left(clock.running, time.monotonic()), self.revision
            self._flag = asyncio.get_running_loop().call_later(
                left, lambda: self.spawn(self._run_out(revision))
            )

    async def _run_out(self, revision: int) -> None:
        async with self.lock:
            if revision == self.revision:
                seat = self.match.position.turn
                detail = f"{self.players[seat].name} ran out of time"
                await self.change(self.match.ended(Outcome(1 - seat, "timeout", detail)))
