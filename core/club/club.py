"""How visitors find each other: challenges, pairing and chat."""

from contextlib import suppress

from core.club.chat import Chat
from core.club.limits import Limits
from core.club.lobby import Lobby
from core.club.room import Room, Terms
from core.club.standings import MEMBER, ClubStore, Member
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.storage.database import StoreTrouble
from core.table.place import Place

_MUTED_LIMIT = 200


class Club(Lobby):
    store: ClubStore

    def __init__(self, store: ClubStore, limits: Limits, *, chat: bool = True) -> None:
        super().__init__(store, limits)
        self.chat = Chat() if chat else None

    # Members.

    async def welcome(self, visitor: Visitor) -> None:
        """All the windows of one key share what it has muted, and how much it may say."""
        first = next(iter(self.windows_of(visitor.owner)), visitor)
        visitor.muted, visitor.breath = first.muted, first.breath
        with suppress(StoreTrouble):
            kept = await self.store.soon(self.store.read_note, visitor.owner, MEMBER)
            visitor.muted.update(kept.muted if kept else ())
            if kept is None or kept.name != visitor.name:
                await self.remember(visitor)

    async def remember(self, visitor: Visitor) -> None:
        if not visitor.is_guest:
            note = Member(visitor.name, tuple(sorted(visitor.muted)))
            await self.store.soon(self.store.write_note, visitor.owner, MEMBER, note)

    async def mute(self, visitor: Visitor, owner: str, *, muted: bool) -> None:
        """A muted key is not heard in any chat, and its challenges don't arrive."""
        if not muted:
            visitor.muted.discard(owner)
        elif len(visitor.muted) >= _MUTED_LIMIT:
            raise Refusal(f"You can mute at most {_MUTED_LIMIT} people.")
        else:
            visitor.muted.add(owner)
        await self.remember(visitor)

    # Finding a game.

    async def pair(self, visitor: Visitor, terms: Terms, seat: int) -> Place:
        """With the first who is waiting for the same game. If nobody is, the visitor waits."""
        terms = terms.for_visitor(visitor)
        async with self.lock:
            for room in self.rooms:
                welcome = visitor.muted.isdisjoint(room.slot.owners)
                if room.terms == terms and room.would_seat(visitor) and welcome:
                    return await self.admit(visitor, room)
            return await self.admit(visitor, await self.new_room(visitor, "", terms), seat)

    async def challenge(self, visitor: Visitor, rival: str, terms: Terms, seat: int) -> Place:
        """Opens a table whose other seat is kept for the key `rival`."""
        windows = self.windows_of(rival)
        if not windows:
            raise Refusal("They have left the parlour.")
        visitor.take_breath()
        async with self.lock:
            terms = terms.for_visitor(visitor).for_visitor(windows[0])
            room = await self.new_room(visitor, "", terms)
            place = await self.admit(visitor, room, seat)
            room.challenged, room.remark = rival, f"You have challenged {windows[0].name}."
            room.publish()
        for window in windows:
            if visitor.owner not in window.muted:
                window.tell(f"{visitor.name} challenges you to {terms}.")
        return place

    def decline(self, visitor: Visitor, room: Room) -> None:
        if room.challenged != visitor.owner:
            raise Refusal("That table holds no challenge to you.")
        room.challenged = None
        room.remark = f"{visitor.name} declined, so the seat is open to anyone."
        room.publish()

    # Games that go on for days.

    async def tables_of(self, visitor: Visitor) -> list[Room]:
        """The visitor's unfinished games with people, whether or not anyone is at them."""
        store = self.store

        stored = await store.soon(
            lambda: [(e, e.open()) for e in store.unfinished_rooms(visitor.owner)]
        )
        return [self._live(entry) or self.room_for(*opened) for entry, opened in stored]

    def is_in_a_timed_rated_game(self, owner: str) -> bool:
        return any(
            owner in room.slot.owners and room.is_under_way and room.terms.rated and room.clock
            for room in self.rooms
        )
