"""A hosted parlour: its people, its rooms, the lobby that brings them together, and the chat."""

from collections.abc import Callable, Set
from contextlib import suppress

from core.club.chat import Chat
from core.club.chores import Chores
from core.club.door import Door
from core.club.limits import Limits
from core.club.linking import Linking
from core.club.lobby import Lobby
from core.club.log import ClubLog
from core.club.members import Members
from core.club.room import Room
from core.club.rooms import Rooms
from core.club.standings import ClubStore
from core.club.tournaments.desk import Tournaments
from core.club.visitor import People, Visitor
from core.rate_limit import RateLimit
from core.storage.database import StoreTrouble
from core.table.changes import Changes


class Club:
    def __init__(self, store: ClubStore, limits: Limits, *, chat: bool = True) -> None:
        self.store, self.limits = store, limits
        store.begin_hosting(limits.store_megabytes * 10**6)
        self.changes = Changes()
        """Announced when someone comes or goes, and when any room changes."""
        self.members, self.log = Members(store), ClubLog(store, limits.log_entries)
        self.people = People(self.members)
        self.door = Door(store, limits, self.members, self.people)
        self.moderators_keys: Callable[[], Set[str]] = set
        self.rooms = Rooms(store, limits, self.people, self.changes)
        self.lobby = Lobby(store, limits, self.people, self.rooms, self._on_leaving)
        self.tournaments = Tournaments(
            store, limits, self.rooms, self.members, self.log, self.changes
        )
        self.bots_pace = RateLimit(limits.bot_moves_per_second, limits.bot_moves_per_second)
        self.linking = Linking(
            store,
            limits,
            self.door,
            self.people,
            self.members,
            self.rooms,
            self.log,
            self.changes,
            self.tournaments.involves,
        )
        self.chat = Chat() if chat else None
        self.announcement: tuple[str, float] | None = None
        """The latest, in words, and when it was made by `time.monotonic`."""
        self.chores = Chores()

    def arrive(self, visitor: Visitor) -> None:
        """Raises a Refusal if they may not come in."""
        is_new = visitor.owner not in self.members
        self.door.admit(visitor)
        if is_new:
            self.chores.start(self.door.save_tag(visitor))
        self.people.welcome(visitor)
        self.changes.announce()

    def tag_of(self, owner: str) -> str:
        """A member's, or that of a guest who is here."""
        windows = [] if owner in self.members else self.people.windows_of(owner)
        return windows[0].tag if windows else self.members.tag_of(owner)

    def depart(self, visitor: Visitor) -> None:
        self.people.here.remove(visitor)
        self.changes.announce()
        if visitor.is_guest:
            if not self.people.can_return(visitor.owner):
                self.give_up_on(visitor.owner)
            self.chores.start(self.forget_guests())

    def give_up_on(self, owner: str) -> None:
        """For someone who can't come back."""
        for room in self.rooms.live:
            if owner in room.slot.owners:
                self.rooms.forfeit_deserted_seats(room)
        self.chores.start(self.tournaments.withdraw_everywhere(owner))

    async def forget_guests(self) -> None:
        store = self.store
        with suppress(StoreTrouble):
            await store.soon(store.forget_guests, self.people.owners, self.limits.guest_games)

    async def close(self) -> None:
        """Call once the visitors have left."""
        await self.chores.finish()

    def _on_leaving(self, visitor: Visitor, room: Room) -> None:
        self.chores.start(self.rooms.put_away(room, visitor))
