"""Who is in the club just now, and what it remembers of those who have a key."""

from contextlib import suppress

from core.club.standings import MEMBER, ClubStore, Member
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.storage.database import StoreTrouble

_MUTED_LIMIT = 200


class People:
    def __init__(self, store: ClubStore) -> None:
        self._store = store
        self.here: list[Visitor] = []
        """One for each open window."""

    def windows_of(self, owner: str) -> list[Visitor]:
        return [visitor for visitor in self.here if visitor.owner == owner]

    @property
    def owners(self) -> set[str]:
        return {visitor.owner for visitor in self.here}

    async def welcome(self, visitor: Visitor) -> None:
        """All the windows of one key share its list of muted keys, and its rate limit for chat."""
        first = next(iter(self.windows_of(visitor.owner)), visitor)
        visitor.muted, visitor.chat_limit = first.muted, first.chat_limit
        with suppress(StoreTrouble):
            kept = await self._store.soon(self._store.read_note, visitor.owner, MEMBER)
            visitor.muted.update(kept.muted if kept else ())
            if kept is None or kept.name != visitor.name:
                await self.remember(visitor)

    async def remember(self, visitor: Visitor) -> None:
        if not visitor.is_guest:
            note = Member(visitor.name, tuple(sorted(visitor.muted)))
            await self._store.soon(self._store.write_note, visitor.owner, MEMBER, note)

    async def mute(self, visitor: Visitor, owner: str, *, muted: bool) -> None:
        """A muted key is not heard in any chat, and its challenges don't arrive."""
        if not muted:
            visitor.muted.discard(owner)
        elif len(visitor.muted) >= _MUTED_LIMIT:
            raise Refusal(f"You can mute at most {_MUTED_LIMIT} people.")
        else:
            visitor.muted.add(owner)
        await self.remember(visitor)
