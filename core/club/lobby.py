"""The ways to a table: by a room's name, from the list, by pairing, by challenge, or back to one.

Each returns the visitor's place there, or raises a Refusal.
"""

from collections.abc import Callable

from core.club.limits import Limits
from core.club.room import Room, Terms, goes_on
from core.club.rooms import Rooms
from core.club.standings import ClubStore
from core.club.visitor import People, Visitor
from core.model.game import Refusal
from core.model.text import counted, quoted
from core.storage.store import StoredGame
from core.table.place import Place
from core.table.snapshot import Ask


class Lobby:
    def __init__(
        self,
        store: ClubStore,
        limits: Limits,
        people: People,
        rooms: Rooms,
        on_leaving: Callable[[Visitor, Room], None],
    ) -> None:
        self._store, self._limits, self._people = store, limits, people
        self.rooms, self.on_leaving = rooms, on_leaving

    async def enter(self, visitor: Visitor, name: str, terms: Terms) -> Place:
        """The first to name a room opens it, the second sits down, and the rest watch."""
        rooms = self.rooms
        async with rooms.lock:
            room = await rooms.named(visitor, name) or await rooms.new(visitor, name, terms)
            if (game := room.match.rules.name) != terms.rules.name:
                raise Refusal(f"Room {quoted(name)} is playing {game.title()}.")
            return await self._admit(visitor, room, casual=not terms.rated)

    async def open(self, visitor: Visitor, name: str, terms: Terms, seat: int) -> Place:
        async with self.rooms.lock:
            if name and await self.rooms.named(visitor, name):
                raise Refusal(f"Room {quoted(name)} is in use. Choose another name.")
            return await self._admit(visitor, await self.rooms.new(visitor, name, terms), seat)

    async def pair(self, visitor: Visitor, terms: Terms, seat: int) -> Place:
        """With the first person who is waiting for the same game. If none is, the visitor waits."""
        terms = terms.for_visitor(visitor)
        async with self.rooms.lock:
            for room in self.rooms.live:
                is_welcome = visitor.muted.isdisjoint(room.slot.owners)
                is_welcome = is_welcome and not any(map(self._people.is_bot, room.slot.owners))
                if room.terms == terms and room.would_seat(visitor) and is_welcome:
                    return await self._admit(visitor, room)
            return await self._admit(visitor, await self.rooms.new(visitor, "", terms), seat)

    async def challenge(self, visitor: Visitor, rival: str, terms: Terms, seat: int) -> Place:
        """Opens a table whose other seat is kept for the key `rival`."""
        windows = self._people.windows_of(rival)
        if not windows:
            raise Refusal("They have left the parlour.")
        for window in windows:
            if window.program:
                window.program.consider(terms.rules)
        visitor.count_message()
        async with self.rooms.lock:
            terms = terms.for_visitor(visitor).for_visitor(windows[0])
            room = await self.rooms.new(visitor, "", terms)
            place = await self._admit(visitor, room, seat)
            room.challenged, room.remark = rival, f"You have challenged {windows[0].name}."
            room.publish()
        who = visitor.title if self._people.needs_tag(visitor) else visitor.name
        for window in windows:
            if visitor.owner not in window.muted:
                window.tell(f"{who} challenges you to {terms}.")
        return place

    async def join(self, visitor: Visitor, room: Room, *, watching: bool = False) -> Place:
        """A visitor who has a seat there gets it back, even if they asked to watch."""
        async with self.rooms.lock:
            if room in self.rooms.live:
                return await self._admit(visitor, room, watching=watching)
            return await self._readmit(visitor, room.slot.id, "That table has just closed.")

    async def rejoin(self, visitor: Visitor, entry: StoredGame) -> Place:
        async with self.rooms.lock:
            return await self._readmit(visitor, entry.id, "That game is no longer stored.")

    async def latest(self, visitor: Visitor) -> StoredGame | None:
        """The game to carry on with. A contest that is between its rounds counts."""
        store = self._store
        for entry in await store.soon(store.entries, visitor.owner, limit=1):
            if entry.summary.table.room and goes_on(entry.open()[0]):
                return entry
        return await store.soon(store.latest_unfinished, visitor.owner)

    async def require_space(self, visitor: Visitor) -> None:
        """Refuses if the visitor may store no more games."""
        self._store.require_space()
        most = self._limits.games
        if await self._store.soon(self._store.count, visitor.owner, kind=None) >= most:
            raise Refusal(
                f"Sorry, this parlour keeps {counted(most, 'game')} for each visitor. "
                "Delete one in History to play another."
            )

    # The caller of these holds the rooms' lock.

    async def _readmit(self, visitor: Visitor, game_id: str, if_gone: str) -> Place:
        """The game is read afresh, since it may have moved on after it was listed."""
        entry = await self._store.soon(self._store.find, visitor.owner, game_id)
        if entry is None:
            raise Refusal(if_gone)
        return await self._admit(visitor, self.rooms.of(entry))

    async def _admit(
        self,
        visitor: Visitor,
        room: Room,
        seat: int | None = None,
        *,
        watching: bool = False,
        casual: bool = False,
    ) -> Place:
        """The game is casual if either player wants that."""
        seat = room.vacant_seat if seat is None else seat
        is_players = room.would_seat(visitor) or visitor.owner in room.slot.owners
        if visitor.is_bot and not visitor.program and is_players and not watching:
            raise Refusal(
                "This key is a bot's, so only its program plays. Use a key of your own, or free"
                f" this one by adding to ssh: unlink {visitor.key}"
            )
        if seat is not None and room.would_seat(visitor) and not watching:
            await self._require_table(visitor)
            await room.take_seat(seat, visitor, casual=casual or visitor.is_guest)
        if room not in self.rooms.live:
            self.rooms.live.append(room)
        # A rematch exchanges the seats under this lock.
        async with room.lock:
            place = _VisitorsPlace(self, visitor, room)
        if place.seats:
            self.rooms.forfeit_deserted_seats(room)
            self.rooms.claim_if_overdue(visitor, room)
        return place

    async def _require_table(self, visitor: Visitor) -> None:
        await self.require_space(visitor)
        held = await self._store.soon(self._store.unfinished_rooms, visitor.owner)
        if len(held) >= self._limits.tables:
            raise Refusal(
                f"Sorry, you already have a seat at {counted(len(held), 'table')}. "
                "Finish or delete one of those games in History first."
            )


class _VisitorsPlace(Place):
    def __init__(self, lobby: Lobby, visitor: Visitor, room: Room) -> None:
        self._lobby, self._visitor, self._room = lobby, visitor, room
        seat = room.slot.owners.get(visitor.owner)
        is_onlooker = visitor.is_bot and not visitor.program
        super().__init__(room, () if seat is None or is_onlooker else (seat,))

    def leave(self) -> None:
        if self in self._room.viewers:
            super().leave()
            self._lobby.on_leaving(self._visitor, self._room)

    async def offer(self, ask: Ask) -> None:
        if self.seats and (gone := self._lobby.rooms.deserted_seats(self._room)):
            name = self._room.players[gone[0]].name
            raise Refusal(f"{name} has left for good, and can't answer.")
        if ask is Ask.REMATCH:
            await self._lobby.require_space(self._visitor)
        await super().offer(ask)
