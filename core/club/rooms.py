"""Keeps a club's rooms: in memory while somebody is in one, and otherwise only in the store."""

import asyncio
import time
from dataclasses import replace
from random import choice, randrange
from weakref import WeakKeyDictionary

from core.club.chat import Chat
from core.club.limits import Limits
from core.club.room import Room, Terms, goes_on
from core.club.standings import ClubStore
from core.club.visitor import People, Visitor
from core.model.players import Person
from core.model.record import Record, TableState
from core.storage.store import Slot, StoredGame
from core.table.changes import Changes

_WOODS = ("ash", "birch", "cedar", "elm", "hazel", "larch", "maple", "oak", "rowan", "yew")
_CHATS_KEPT = 500


class Rooms:
    def __init__(self, store: ClubStore, limits: Limits, people: People, changes: Changes) -> None:
        self._store, self._limits, self._people, self._changes = store, limits, people, changes
        self.live: list[Room] = []
        self.lock = asyncio.Lock()
        """Held from finding a room until it is live, so that a game never has two tables."""
        self._chats: dict[str, Chat] = {}
        """The chats of the latest rooms to be put away, by their games' ids."""
        self._turns_told: WeakKeyDictionary[Room, int] = WeakKeyDictionary()

    # Finding a room.

    async def new(self, visitor: Visitor, name: str, terms: Terms) -> Room:
        """Both seats are vacant. If it has no name, it is given a free one."""
        state = TableState(room=name or await self._free_name(visitor), rated=terms.rated)
        record = replace(Record.begin(terms.rules, (Person(""), Person(""))), table=state)
        return self._load(terms.clock.timed(record) if terms.clock else record, Slot())

    def of(self, entry: StoredGame) -> Room:
        return self._live_for(entry) or self._load(*entry.open())

    async def named(self, visitor: Visitor, name: str) -> Room | None:
        """The visitor's own game comes first, even once others have taken over the name."""
        store, owner = self._store, visitor.owner
        for entry in await store.soon(store.unfinished_rooms, owner):
            if entry.summary.table.room == name:
                return self.of(entry)
        if live := [room for room in self.live if room.name == name]:
            return max(live, key=lambda room: owner in room.slot.owners)
        kept = await store.soon(store.latest_in_room, owner, name, self._limits.room_seconds)
        room = kept and self._load(*kept.open())
        return room if room and goes_on(room.record) and not self.deserted_seats(room) else None

    async def held_by(self, visitor: Visitor) -> list[Room]:
        """The visitor's unfinished games with people, whether or not anyone is at them."""
        store, owner = self._store, visitor.owner
        games = await store.soon(
            lambda: [(each, each.open()) for each in store.unfinished_rooms(owner)]
        )
        return [self._live_for(entry) or self._load(*opened) for entry, opened in games]

    def bars_help(self, owner: str) -> bool:
        """Whether they are playing in a tournament's game, or in a rated one on a clock."""
        return any(
            room.record.table.tournament or (room.record.table.rated and room.clock)
            for room in self.live
            if owner in room.slot.owners and room.is_under_way
        )

    async def _free_name(self, visitor: Visitor) -> str:
        while await self.named(visitor, name := f"{choice(_WOODS)}-{randrange(1, 1000)}"):
            pass
        return name

    def _live_for(self, entry: StoredGame) -> Room | None:
        """The room of that game, or of the rematch or round that came before or after it."""
        same_game = [room for room in self.live if room.slot.id == entry.id]
        same_table = [
            room
            for room in self.live
            if room.name == entry.summary.table.room
            and room.slot.owners.keys() == entry.document.owners.keys()
        ]
        return next(iter(same_game + same_table), None)

    def _load(self, record: Record, slot: Slot) -> Room:
        room = Room(record, self._store, slot, self.on_change)
        room.chat = self._chats.get(slot.id, room.chat)
        return room

    def on_change(self, room: Room) -> None:
        """A player who isn't at the table is told of each turn, once."""
        self._changes.announce()
        room.hurry(self._patience_at(room))
        if self._turns_told.setdefault(room, room.revision) != room.revision:
            self._turns_told[room] = room.revision
            if (owner := room.owner_to_move) and room.awaits(owner):
                for window in self._people.windows_of(owner):
                    if not window.program:
                        window.tell(f"It is your move against {room.awaited_by()}.")

    def _patience_at(self, room: Room) -> float | None:
        """A bot plays one game at a time, so no move in a bot's game may take for ever."""
        limits, is_bot = self._limits, self._people.is_bot
        if not any(map(is_bot, room.slot.owners)) or not (mover := room.owner_to_move):
            return None
        is_away = room.awaits(mover)
        if room.clock and not is_away:
            return None
        if room.record.table.tournament:  # It has rules of its own on absence, and for people.
            return limits.bot_move_seconds if is_bot(mover) and not is_away else None
        if is_bot(mover):
            return limits.bot_move_seconds
        return limits.bot_patience_seconds if is_away else limits.move_against_bot_seconds

    # Ending games, and closing rooms.

    def deserted_seats(self, room: Room) -> list[int]:
        """Those whose players can't come back: a guest who left, the banned, or who deleted it."""
        held = {seat for owner, seat in room.slot.owners.items() if self._people.can_return(owner)}
        return [seat for seat, name in enumerate(room.record.players) if name and seat not in held]

    def forfeit_deserted_seats(self, room: Room) -> None:
        for seat in self.deserted_seats(room):
            if room.can_vacate(seat):
                room.spawn(room.vacate(seat))
            else:
                room.spawn(room.abandon(seat, self._limits.abandon_seconds))

    def claim_if_overdue(self, visitor: Visitor, room: Room) -> None:
        """A rated game can't be deleted, so one without a clock needs some other way to end."""
        is_overdue = time.time() - room.record.table.moved_at > self._limits.move_seconds
        is_rivals_move = room.owner_to_move not in (None, visitor.owner)
        if room.terms.rated and not room.clock and is_rivals_move and is_overdue:
            room.spawn(room.abandon(room.match.position.turn, 0))

    async def put_away(self, room: Room, leaver: Visitor) -> None:
        """Frees a seat that was left before the first move, and closes the room if it is empty.

        A member whose line dropped while they waited for an opponent keeps the table.
        """
        async with self.lock:
            seat = room.slot.owners.get(leaver.owner)
            still_waits = leaver.cut_off and not leaver.is_guest and room.vacant_seat is not None
            if seat is not None and not still_waits and room in self.live:
                await room.vacate(seat)
        await self.close_if_empty(room)

    async def close_if_empty(self, room: Room) -> None:
        async with self.lock:
            if room.viewers or room.is_kept or room not in self.live:
                return
            self.live.remove(room)
            self._chats[room.slot.id] = room.chat
            if len(self._chats) > _CHATS_KEPT:
                del self._chats[next(iter(self._chats))]
            self._changes.announce()
            async with room.lock:  # The clock stands still while a move is being saved.
                is_running = room.clock and room.clock.running is not None
            if is_running or room.owes_a_round:
                await room.save()
            await room.close()
