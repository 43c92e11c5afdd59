"""A hosted parlour: its people, its rooms, the lobby that brings them together, and the chat."""

import asyncio
import contextvars
from collections.abc import Coroutine
from contextlib import suppress
from itertools import count

from core.club.chat import Chat
from core.club.limits import Limits
from core.club.lobby import Lobby
from core.club.log import ClubLog
from core.club.members import GUEST_TAG, Members
from core.club.room import Room
from core.club.rooms import Rooms
from core.club.standings import ClubStore
from core.club.tournaments.desk import Tournaments
from core.club.visitor import People, Visitor
from core.model.game import Refusal
from core.model.text import counted
from core.rate_limit import RateLimit
from core.storage.database import StoreTrouble
from core.table.changes import Changes


class Club:
    def __init__(self, store: ClubStore, limits: Limits, *, chat: bool = True) -> None:
        self.store, self.limits = store, limits
        self.changes = Changes()
        """Announced when someone comes or goes, and when any room changes."""
        self.members, self.log = Members(store), ClubLog(store, limits.log_entries)
        self.people = People(self.members)
        self._guest_numbers = count(1)
        self.rooms = Rooms(store, limits, self.people, self.changes)
        self.lobby = Lobby(store, limits, self.people, self.rooms, self._on_leaving)
        self.tournaments = Tournaments(
            store, limits, self.rooms, self.members, self.log, self.changes
        )
        self.bots_pace = RateLimit(limits.bot_moves_per_second, limits.bot_moves_per_second)
        self.chat = Chat() if chat else None
        self._chores: set[asyncio.Task[None]] = set()

    def arrive(self, visitor: Visitor) -> None:
        """Raises a Refusal if there is no room for them."""
        here, limits = self.people.here, self.limits
        if len(here) >= limits.visitors:
            raise Refusal("Sorry, the parlour is full. Please try again later.")
        # Counted apart, so that a class behind one address can bring its bots and watch them.
        alike = (other for other in here if bool(other.program) == bool(visitor.program))
        if sum(other.address == visitor.address for other in alike) >= limits.per_address:
            most = counted(limits.per_address, "bot" if visitor.program else "visitor")
            raise Refusal(f"Sorry, the parlour takes at most {most} from one address.")
        self._identify(visitor)
        self.people.welcome(visitor)
        self.changes.announce()

    def _identify(self, visitor: Visitor) -> None:
        """A key that is new here becomes a member."""
        members, owner = self.members, visitor.owner
        if visitor.is_guest:
            visitor.tag = f"{GUEST_TAG}{next(self._guest_numbers)}"
            return
        if owner not in members:
            members.enroll(owner, visitor.key or owner, visitor.name)
            self._start_chore(self._save_member(owner))
        visitor.name, visitor.tag = members.name_of(owner), members.tag_of(owner)
        visitor.is_bot = members.is_bot(owner)

    async def _save_member(self, owner: str) -> None:
        with suppress(StoreTrouble):
            await self.members.save(owner)

    def tag_of(self, owner: str) -> str:
        """A member's, or that of a guest who is here."""
        windows = [] if owner in self.members else self.people.windows_of(owner)
        return windows[0].tag if windows else self.members.tag_of(owner)

    def depart(self, visitor: Visitor) -> None:
        self.people.here.remove(visitor)
        self.changes.announce()
        if visitor.is_guest:
            for room in self.rooms.live:
                if visitor.owner in room.slot.owners:
                    self.rooms.forfeit_deserted_seats(room)
            self._start_chore(self.tournaments.withdraw_everywhere(visitor.owner))
            self._start_chore(self.forget_guests())

    async def forget_guests(self) -> None:
        store = self.store
        with suppress(StoreTrouble):
            await store.soon(store.forget_guests, self.people.owners, self.limits.guest_games)

    async def close(self) -> None:
        """Call once the visitors have left."""
        await asyncio.gather(*self._chores)

    def _on_leaving(self, visitor: Visitor, room: Room) -> None:
        self._start_chore(self.rooms.put_away(room, visitor))

    def _start_chore(self, chore: Coroutine[object, object, None]) -> None:
        # An empty context, or the task would keep the visitor's Textual app alive.
        task = asyncio.create_task(chore, context=contextvars.Context())
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
