"""Runs the tournaments: pairs each round, opens its rooms, and takes in their results.

A result's one source is the stored game. It is copied into the tournament, which a restart does
again if it must, so a kill neither loses it nor counts it twice. A round is stored before any of
its rooms opens, and every change before anyone is shown it.
"""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from core.club.chores import Chores
from core.club.limits import Limits
from core.club.room import Terms
from core.club.rooms import Rooms
from core.club.standings import ClubStore
from core.club.tournaments import archive
from core.club.tournaments.pairing import next_round
from core.club.tournaments.room import Settlement, TournamentRoom
from core.club.tournaments.tournament import (
    Decided,
    Encounter,
    PairingSystem,
    Tournament,
    TournamentState,
    return_game_id,
)
from core.club.visitor import NAME_LIMIT, marked
from core.model.players import Person
from core.model.record import Record, TableState
from core.storage import schema
from core.storage.database import StoreTrouble
from core.storage.documents import GameDocument
from core.storage.store import GUEST, Slot
from core.table.changes import Changes

_log = logging.getLogger(__name__)


class Director:
    def __init__(self, store: ClubStore, limits: Limits, rooms: Rooms, changes: Changes) -> None:
        self._store, self._limits, self._rooms, self._club_changes = store, limits, rooms, changes
        self.tournaments: dict[str, Tournament] = {}
        """By name, oldest first."""
        self.changes = Changes()
        self.lock = asyncio.Lock()
        """Held from reading a tournament until its change is stored."""
        self.rooms: dict[str, TournamentRoom] = {}
        """Those in play, by their encounters' game ids. No owner has a seat in two."""
        self.pauses: dict[str, float] = {}
        """When each pause between rounds ends, by tournament, on the `time.monotonic` clock."""
        self._due = asyncio.Event()
        self._chores = Chores()
        self._is_running = False
        self._grace_ends = 0.0
        self._owed_grace: set[str] = set()
        """Those who were playing when the server last stopped."""

    async def resume(self) -> None:
        """Call before anyone is let in."""
        store = self._store
        for tournament in await store.soon(store.database.run, archive.read_all):
            self.tournaments[tournament.name] = _without_guests(tournament)
            if tournament.state is TournamentState.PLAYING:
                self.pauses[tournament.name] = time.monotonic() + self._pause_for(tournament)
        self._grace_ends = time.monotonic() + self._limits.restart_seconds
        self._owed_grace = {
            each.owner
            for tournament in self.tournaments.values()
            if tournament.state is TournamentState.PLAYING
            for each in tournament.active
        }
        async with self.lock:  # Or a game that is yet to be read would be begun afresh.
            for tournament in self.tournaments.values():
                for encounter in tournament.pending:
                    await self._reopen(tournament, encounter)
        self._wake()

    async def close(self) -> None:
        """Each clock is stored as it stands."""
        async with self.lock:
            await asyncio.gather(*(room.save() for room in self.rooms.values()))
            await self._chores.cancel()
        for room in self.rooms.values():
            await room.close()

    def terms_of(self, tournament: Tournament) -> Terms:
        rules = self._store.games.rules_for(tournament.game, tournament.options)
        return Terms(rules, tournament.clock, tournament.rated)

    async def started(self, tournament: Tournament) -> Tournament:
        """A Swiss gets its number of rounds now, which latecomers don't add to."""
        if tournament.rounds_asked is None and tournament.system is PairingSystem.SWISS:
            tournament = structs.replace(tournament, rounds_asked=tournament.usual_rounds)
        first = await asyncio.to_thread(next_round, tournament)
        return structs.replace(tournament, state=TournamentState.PLAYING, rounds=(first,))

    # The caller of these holds the lock.

    async def keep(self, tournament: Tournament) -> None:
        """Raises StoreTrouble, and then nothing has changed."""
        await self._write(lambda db: archive.write(db, tournament))
        self._adopt(tournament)

    async def keep_anyway(self, tournament: Tournament) -> None:
        """Play goes on when the disk fails, and the next change that is stored has it all."""
        try:
            await self.keep(tournament)
        except StoreTrouble as trouble:
            _log.error("Not saving the tournament %s: %s", tournament.name, trouble)
            self._adopt(tournament)

    async def discard(self, name: str) -> None:
        await self._write(lambda db: archive.erase(db, name))
        del self.tournaments[name]
        self.pauses.pop(name, None)
        self._announce()

    def _adopt(self, tournament: Tournament) -> None:
        self.tournaments[tournament.name] = tournament
        self._announce()

    async def _write(self, work: Callable[[sqlite3.Connection], None]) -> None:
        await self._store.write_soon(lambda: self._store.database.run(work, writes=True))

    def _announce(self) -> None:
        self.changes.announce()
        self._club_changes.announce()
        self._wake()

    def _wake(self) -> None:
        self._due.set()
        if not self._is_running:
            self._is_running = True
            self._chores.start(self._run())

    async def _run(self) -> None:
        while True:
            waits = [end - time.monotonic() for end in self.pauses.values()]
            with suppress(TimeoutError):
                async with asyncio.timeout(min(waits, default=None)):
                    await self._due.wait()
            self._due.clear()
            async with self.lock:
                for tournament in list(self.tournaments.values()):
                    if tournament.state is TournamentState.PLAYING:
                        try:
                            await self._advance(tournament)
                        except Exception:
                            _log.exception("The tournament %s is held up", tournament.name)
                            self.pauses.pop(tournament.name, None)
                self._close_rooms()

    async def _advance(self, before: Tournament) -> None:
        tournament, name = before, before.name
        for encounter in before.pending:
            if ending := self._ending_of(before, encounter):
                tournament = _ended(tournament, encounter, ending)
        if tournament.pending:
            self.pauses.pop(name, None)
        elif name not in self.pauses:
            self.pauses[name] = time.monotonic() + self._pause_for(tournament)
            self.changes.announce()
        if not tournament.pending and time.monotonic() >= self.pauses[name]:
            self.pauses.pop(name, None)
            if encounters := await asyncio.to_thread(next_round, tournament):
                tournament = structs.replace(tournament, rounds=(*tournament.rounds, encounters))
            else:
                tournament = structs.replace(tournament, state=TournamentState.FINISHED)
        if tournament is not before:
            await self.keep_anyway(tournament)
        self._seat(tournament)

    def _pause_for(self, tournament: Tournament) -> float:
        is_over = len(tournament.rounds) >= tournament.round_count or len(tournament.active) < 2
        has_people = not all(each.is_bot for each in tournament.active)
        return self._limits.round_pause_seconds if has_people and not is_over else 0

    def _ending_of(self, tournament: Tournament, encounter: Encounter) -> Settlement | None:
        if room := self.rooms.get(encounter.game_id):
            return room.ending
        gone = [seat for seat, o in enumerate(encounter.owners) if not tournament.is_playing(o)]
        if len(gone) == 2:
            return Settlement(None, Decided.ANNULLED)
        return Settlement(float(gone[0]), Decided.FORFEIT) if gone else None

    def _seat(self, tournament: Tournament) -> None:
        """An encounter waits while either player is busy in another tournament."""
        busy = {owner for room in self.rooms.values() for owner in room.slot.owners}
        active = {each.owner for each in tournament.active}
        for encounter in tournament.pending:
            if room := self.rooms.get(encounter.game_id):
                for owner, seat in room.slot.owners.items():
                    if owner not in active and room.is_under_way:
                        room.spawn(room.abandon(seat or 0))
            elif busy.isdisjoint(encounter.owners) and active.issuperset(encounter.owners):
                owners: dict[str, int | None] = {o: seat for seat, o in enumerate(encounter.owners)}
                record = self._first_game(tournament, encounter)
                self._open(tournament, encounter, [record], Slot(owners, encounter.game_id))

    def _first_game(self, tournament: Tournament, encounter: Encounter) -> Record:
        names = {each.owner: marked(each.name, each.is_bot) for each in tournament.competitors}
        first, second = (Person(names[owner]) for owner in encounter.owners)
        numbers = f"-{len(tournament.rounds)}-{tournament.rounds[-1].index(encounter) + 1}"
        rules, clock, rated = self.terms_of(tournament)
        state = TableState(
            room=tournament.name[: NAME_LIMIT - len(numbers)] + numbers,
            rated=rated and not any(owner.startswith(GUEST) for owner in encounter.owners),
            moved_at=time.time(),
            tournament=tournament.name,
        )
        record = replace(Record.begin(rules, (first, second)), table=state)
        return clock.timed(record) if clock else record

    async def _reopen(self, tournament: Tournament, encounter: Encounter) -> None:
        def read(db: sqlite3.Connection) -> list[GameDocument]:
            return list(
                filter(None, (schema.game_with_id(db, each) for each in encounter.game_ids))
            )

        store = self._store
        if games := await store.soon(store.database.run, read):
            slot = Slot(games[-1].owners, games[-1].summary().id, games[-1].stamp)
            self._open(tournament, encounter, list(map(store.record_of, games)), slot)

    def _open(
        self, tournament: Tournament, encounter: Encounter, games: list[Record], slot: Slot
    ) -> None:
        is_owed = not self._owed_grace.isdisjoint(encounter.owners)
        room = TournamentRoom(
            games,
            self._store,
            slot,
            self._rooms.on_change,
            self._limits,
            both_sides=tournament.both_sides,
            grace_seconds=self._grace_ends - time.monotonic() if is_owed else 0,
        )
        self.rooms[encounter.game_id] = room
        self._store.awaited.update(encounter.game_ids)
        self._rooms.live.append(room)
        room.publish()
        self.changes.announce()
        players = filter(None, map(tournament.competitor, encounter.owners))
        pause = 0 if all(each.is_bot for each in players) else self._limits.round_pause_seconds / 3
        self._chores.start(self._referee(room, pause))

    async def _referee(self, room: TournamentRoom, pause_seconds: float) -> None:
        if room.slot.stamp is None:
            await room.save()
        await room.referee(pause_seconds, self._wake)
        self._wake()

    def _close_rooms(self) -> None:
        pending = {each.game_id for t in self.tournaments.values() for each in t.pending}
        for game_id in self.rooms.keys() - pending:
            self._store.awaited -= {game_id, return_game_id(game_id)}
            self._chores.start(self._release(self.rooms.pop(game_id)))
            self._announce()

    async def _release(self, room: TournamentRoom) -> None:
        await room.release()
        await self._rooms.close_if_empty(room)


def _without_guests(tournament: Tournament) -> Tournament:
    """None of them can come back after a restart."""
    for each in tournament.active:
        if each.owner.startswith(GUEST) and tournament.is_playing(each.owner):
            tournament = tournament.without(each.owner)
    return tournament


def _ended(tournament: Tournament, encounter: Encounter, ending: Settlement) -> Tournament:
    tournament = tournament.with_encounter(encounter.settled(ending.result, ending.decided))
    for seat in ending.absent:
        tournament = tournament.without(encounter.owners[seat])
    return tournament
