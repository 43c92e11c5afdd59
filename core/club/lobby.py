"""Who is at a hosted parlour, and its rooms.

A room is in memory while somebody is in it, and otherwise only in the store. Every way in goes
through the lobby's lock, so a game never has two tables.
"""

import asyncio
import contextvars
import time
from collections.abc import Coroutine
from contextlib import suppress
from random import choice, randrange
from typing import Any
from weakref import WeakKeyDictionary

from core.club.chat import Chat
from core.club.limits import Limits
from core.club.room import Room, Terms, first_record, goes_on
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.players import Person
from core.model.record import Record
from core.model.text import counted, quoted
from core.storage.database import StoreTrouble
from core.storage.hosted import GUEST, HostStore, room_of
from core.storage.store import Slot, StoredGame
from core.table.changes import Changes
from core.table.place import Place
from core.table.snapshot import Ask

_WOODS = ("ash", "birch", "cedar", "elm", "hazel", "larch", "maple", "oak", "rowan", "yew")
_CHATS_KEPT = 500


class Lobby:
    """Methods that let a visitor in return their place, or raise a Refusal."""

    def __init__(self, store: HostStore, limits: Limits) -> None:
        self.store = store
        self.limits = limits
        self.visitors: list[Visitor] = []
        self.rooms: list[Room] = []
        self.lock = asyncio.Lock()
        self.changes = Changes()
        self._chores: set[asyncio.Task[None]] = set()
        self._chats: dict[str, Chat] = {}
        """Of the latest tables to be put away, by their games' ids."""
        self._turns_told: WeakKeyDictionary[Room, int] = WeakKeyDictionary()

    def announce(self) -> None:
        self.changes.announce()

    def windows_of(self, owner: str) -> list[Visitor]:
        return [visitor for visitor in self.visitors if visitor.owner == owner]

    def arrive(self, visitor: Visitor) -> None:
        self.visitors.append(visitor)
        self.announce()

    def depart(self, visitor: Visitor) -> None:
        self.visitors.remove(visitor)
        self.announce()
        if visitor.is_guest:
            for room in self.rooms:
                if visitor.owner in room.slot.owners:
                    self._give_up_on_the_gone(room)
            self._do(self.forget_guests())

    async def forget_guests(self) -> None:
        with suppress(StoreTrouble):
            present = {visitor.owner for visitor in self.visitors}
            await self.store.soon(self.store.forget_guests, present, self.limits.guest_games)

    async def close(self) -> None:
        """Call once the visitors have left."""
        await asyncio.gather(*self._chores)

    # Ways in.

    async def enter(self, visitor: Visitor, name: str, terms: Terms) -> Place:
        """The first to name a room opens it, the second sits down, and the rest watch."""
        async with self.lock:
            room = await self._find(visitor, name) or await self.new_room(visitor, name, terms)
            if (game := room.match.rules.name) != terms.rules.name:
                raise Refusal(f"Room {quoted(name)} is playing {game.title()}.")
            return await self.admit(visitor, room, casual=not terms.rated)

    async def open(self, visitor: Visitor, name: str, terms: Terms, seat: int) -> Place:
        async with self.lock:
            if name and await self._find(visitor, name):
                raise Refusal(f"Room {quoted(name)} is in use. Choose another name.")
            return await self.admit(visitor, await self.new_room(visitor, name, terms), seat)

    async def join(self, visitor: Visitor, room: Room, *, watching: bool = False) -> Place:
        """A visitor who has a seat there gets it back, even if they asked to watch."""
        async with self.lock:
            if room in self.rooms:
                return await self.admit(visitor, room, watching=watching)
        if kept := await self.store.soon(self.store.find, visitor.owner, room.slot.id):
            return await self.rejoin(visitor, kept)
        raise Refusal("That table has just closed.")

    async def rejoin(self, visitor: Visitor, entry: StoredGame) -> Place:
        """Back to the table of one of the visitor's own games."""
        async with self.lock:
            room = self._live(entry)
            if room is None:
                # The game may have moved on since `entry` was read.
                kept = await self.store.soon(self.store.find, visitor.owner, entry.data["id"])
                if kept is None:
                    raise Refusal("That game is no longer stored.")
                room = self.room_for(*kept.open())
            return await self.admit(visitor, room)

    async def latest(self, visitor: Visitor) -> StoredGame | None:
        """The game to carry on with. A contest that is between its rounds counts."""
        store = self.store
        for entry in await store.soon(store.entries, visitor.owner, limit=1):
            if entry.result == "unfinished" or (room_of(entry) and goes_on(entry.open()[0])):
                return entry
        return await store.soon(store.latest_unfinished, visitor.owner)

    async def require_space(self, visitor: Visitor) -> None:
        """For one more stored game."""
        if await self.store.soon(self.store.count, visitor.owner, kind=None) >= self.limits.games:
            raise Refusal(
                f"Sorry, this parlour keeps {counted(self.limits.games, 'game')} for each visitor. "
                "Delete one in History to play another."
            )

    def require_both_players(self, room: Room) -> None:
        if gone := self._gone(room):
            raise Refusal(f"{room.players[gone[0]].name} has left for good, and can't answer.")

    def left(self, visitor: Visitor, room: Room) -> None:
        self._do(self._put_away(room, visitor))

    # Finding rooms.

    async def new_room(self, visitor: Visitor, name: str, terms: Terms) -> Room:
        """Without a name, it gets one."""
        record = first_record(name or await self._free_name(visitor), terms.rules, terms.clock)
        room = self.room_for(record, Slot())
        room.set_rated(terms.rated)
        return room

    def room_for(self, record: Record, slot: Slot) -> Room:
        room = Room(record, self.store, slot, self._room_changed)
        room.chat = self._chats.get(slot.id, room.chat)
        return room

    def _room_changed(self, room: Room) -> None:
        """A player who isn't at the table hears once of each turn."""
        self.announce()
        if self._turns_told.setdefault(room, room.revision) != room.revision:
            self._turns_told[room] = room.revision
            if (owner := room.owner_to_move) and room.awaits(owner):
                for window in self.windows_of(owner):
                    window.tell(f"It is your move against {room.awaited_by()}.")

    def _live(self, entry: StoredGame) -> Room | None:
        """The table of that game, or of the rematch that followed it."""
        same_game = [room for room in self.rooms if room.slot.id == entry.data["id"]]
        rematch = [
            room
            for room in self.rooms
            if room.name == room_of(entry)
            and room.slot.owners.keys() == entry.document.owners.keys()
        ]
        return next(iter(same_game + rematch), None)

    async def _find(self, visitor: Visitor, name: str) -> Room | None:
        """The visitor's own game comes first, even once others have taken over the name."""
        store, owner = self.store, visitor.owner
        for entry in await store.soon(store.unfinished_rooms, owner):
            if room_of(entry) == name:
                return self._live(entry) or self.room_for(*entry.open())
        live = [room for room in self.rooms if room.name == name]
        if live:
            return max(live, key=lambda room: owner in room.slot.owners)
        kept = await store.soon(store.latest_in_room, owner, name, self.limits.room_seconds)
        if kept is None:
            return None
        room = self.room_for(*kept.open())
        return room if goes_on(room.record) and not self._gone(room) else None

    async def _free_name(self, visitor: Visitor) -> str:
        while await self._find(visitor, name := f"{choice(_WOODS)}-{randrange(1, 1000)}"):
            pass
        return name

    # Seats.

    async def admit(
        self,
        visitor: Visitor,
        room: Room,
        seat: int | None = None,
        *,
        watching: bool = False,
        casual: bool = False,
    ) -> Place:
        """The caller holds the lock. The game is casual if either player wants that."""
        seat = room.vacant_seat if seat is None else seat
        if seat is not None and room.would_seat(visitor) and not watching:
            await self._require_table(visitor)
            if casual or visitor.is_guest:
                room.set_rated(False)
            if room.slot.owners:
                room.challenged, room.remark = None, ""
            await room.seat_person(seat, Person(visitor.name), visitor.owner)
        if room not in self.rooms:
            self.rooms.append(room)
        # A rematch exchanges the seats under this lock.
        async with room.lock:
            seat = room.slot.owners.get(visitor.owner)
            place = _VisitorsPlace(self, visitor, room, seat)
        if seat is not None:
            self._give_up_on_the_gone(room)
            self._give_up_on_the_silent(visitor, room)
        return place

    async def _require_table(self, visitor: Visitor) -> None:
        await self.require_space(visitor)
        held = await self.store.soon(self.store.unfinished_rooms, visitor.owner)
        if len(held) >= self.limits.tables:
            raise Refusal(
                f"Sorry, you already have a seat at {counted(len(held), 'table')}. "
                "Finish or delete one of those games in History first."
            )

    def _gone(self, room: Room) -> list[int]:
        """The seats whose players can't come back: a guest who left, or who deleted the game."""
        present = {visitor.owner for visitor in self.visitors}
        held = {
            seat
            for owner, seat in room.slot.owners.items()
            if owner in present or not owner.startswith(GUEST)
        }
        return [seat for seat, name in enumerate(room.record.players) if name and seat not in held]

    def _give_up_on_the_gone(self, room: Room) -> None:
        for seat in self._gone(room):
            room.spawn(room.abandon(seat, self.limits.abandon_seconds))

    def _give_up_on_the_silent(self, visitor: Visitor, room: Room) -> None:
        """A rated game can't be deleted, so one without a clock needs some way to end."""
        is_overdue = time.time() - room.record.table.moved_at > self.limits.move_seconds
        is_rivals_move = room.owner_to_move not in (None, visitor.owner)
        if room.terms.rated and not room.clock and is_rivals_move and is_overdue:
            room.spawn(room.abandon(room.match.position.turn, 0))

    async def _put_away(self, room: Room, last: Visitor) -> None:
        async with self.lock:
            if room.viewers or room not in self.rooms:
                return
            self.rooms.remove(room)
            self._chats[room.slot.id] = room.chat
            if len(self._chats) > _CHATS_KEPT:
                del self._chats[next(iter(self._chats))]
            self.announce()
            if room.owes_a_round or (room.clock and room.clock.running is not None):
                await room.save()
            await room.close()
            never_began = room.vacant_seat is not None and not room.match.moves
            if never_began and (last.is_guest or not last.cut_off):
                with suppress(StoreTrouble):
                    await self.store.soon(self.store.delete, last.owner, room.slot.id)

    def _do(self, chore: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(chore, context=contextvars.Context())
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)


class _VisitorsPlace(Place):
    def __init__(self, lobby: Lobby, visitor: Visitor, room: Room, seat: int | None) -> None:
        self._lobby, self._visitor, self._room = lobby, visitor, room
        super().__init__(room, () if seat is None else (seat,))

    def leave(self) -> None:
        if self in self._room.viewers:
            super().leave()
            self._lobby.left(self._visitor, self._room)

    async def offer(self, ask: Ask) -> None:
        if self.seats:
            self._lobby.require_both_players(self._room)
        if ask is Ask.REMATCH:
            await self._lobby.require_space(self._visitor)
        await super().offer(ask)
