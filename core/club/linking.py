"""A member's keys: adding one with a code, and dropping one."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import AsyncExitStack

from msgspec import structs

from core.club import merging
from core.club.codes import Codes, LinkCode
from core.club.door import Door
from core.club.limits import Limits
from core.club.log import ClubLog
from core.club.members import MEMBER, Member, Members
from core.club.rooms import Rooms
from core.club.standings import ClubStore
from core.club.visitor import People, Visitor
from core.model.game import Refusal
from core.model.text import quoted
from core.storage import schema
from core.table.changes import Changes

_SECONDS_TO_LEAVE = 10
_SHORTEST_FINGERPRINT = 6


class Linking:
    def __init__(
        self,
        store: ClubStore,
        limits: Limits,
        door: Door,
        people: People,
        members: Members,
        rooms: Rooms,
        log: ClubLog,
        changes: Changes,
        is_in_tournament: Callable[[str], bool],
    ) -> None:
        self._store, self._limits, self._door, self._people = store, limits, door, people
        self._members, self._rooms, self._log, self._changes = members, rooms, log, changes
        self._is_in_tournament = is_in_tournament
        self.codes = Codes(store)
        self._lock = asyncio.Lock()
        """One key joins at a time."""

    def keys_of(self, visitor: Visitor) -> tuple[str, ...]:
        _require_key(visitor)
        return self._members[visitor.owner].keys

    async def new_code(self, visitor: Visitor) -> str:
        _require_key(visitor)
        await self._members.save(visitor.owner)  # A newcomer may not be on the disk yet.
        return await self.codes.make(visitor.owner, self._limits.code_seconds, by_moderator=False)

    async def drop(self, visitor: Visitor, typed: str) -> str:
        """`typed` is a fingerprint, or the start of one.

        A bot can drop even its last key, which frees one that was made a bot's by mistake.
        """
        keys, start = self.keys_of(visitor), typed.removeprefix("SHA256:")
        found = [key for key in keys if key.removeprefix("SHA256:").startswith(start)]
        if len(found) != 1 or len(start) < min(_SHORTEST_FINGERPRINT, len(found[0])):
            raise Refusal(f"{quoted(typed)} is not one of your keys. The command keys lists them.")
        if (key := found[0]) == visitor.key and not visitor.is_bot:
            raise Refusal("That is the key that you are using. Drop it from another one.")
        if len(keys) == 1 and self._is_in_tournament(visitor.owner):
            raise Refusal("This bot has a tournament that isn't over. Drop its key afterwards.")
        for window in self._people.windows_of(visitor.owner):
            if window.key == key and window is not visitor:
                window.dismiss(f"This key is no longer {visitor.name}'s.")
        await self._members.update(visitor.owner, keys=tuple(each for each in keys if each != key))
        await self.codes.cancel(visitor.owner)  # Whoever has that key may have made one.
        await self._log.record(visitor, f"dropped the key {key}")
        if key == visitor.key:
            return f"This key is no longer a bot's. The games of {visitor.title} stay behind."
        return f"The key {key} is no longer yours."

    async def check(self, visitor: Visitor, typed: str) -> LinkCode:
        """Raises a Refusal if that code wouldn't work for the visitor, who needn't have arrived."""
        _require_key(visitor)
        members, old = self._members, self._members.owner_of(visitor.key)
        self._door.refuse_if_banned(old)
        code = self.codes.look_up(typed, visitor.address)
        if old == code.owner or (old in members and not code.owner):
            raise Refusal(
                f"This key is {members.title_of(old)}'s already. Use the code on another."
            )
        self._door.refuse_if_banned(code.owner)
        keys = len(members[code.owner].keys) + max(1, len(members[old].keys))
        if keys > self._limits.keys and not (code.by_moderator and old not in members):
            raise Refusal(f"A member can have at most {self._limits.keys} keys. Drop one first.")
        if old in members:
            await self._require_mergeable(old, code.owner)
        return code

    async def join(self, visitor: Visitor, typed: str) -> str:
        """If the key has a member already, that one becomes a part of the code's."""
        async with self._lock:
            code = await self.check(visitor, typed)
            members, key = self._members, visitor.key
            old, new = members.owner_of(key), code.owner
            if old in members:
                act = f"joined {members.title_of(new)}, with all their games"
                visitor.name = members.name_of(old)
                await self._merge(old, new, typed)
            elif new:
                act = f"linked the key {key}"
                visitor.name = members.name_of(new)
                await self._add(key, new, typed)
            else:
                act, new = "came in by invitation", old
                members.enroll(new, key, visitor.name)
                await asyncio.gather(self.codes.spend(typed), members.save(new))
        visitor.tag = members.tag_of(old if old in members else new)
        await self._log.record(visitor, act)
        for window in self._people.windows_of(new):
            window.mention(f"Another key is now yours: {key}")
        return f"This key is now {members.title_of(new)}'s."

    async def _add(self, key: str, owner: str, typed: str) -> None:
        keys = (*self._members[owner].keys, key)
        await asyncio.gather(self._members.update(owner, keys=keys), self.codes.spend(typed))

    async def _require_mergeable(self, old: str, new: str) -> None:
        store, members = self._store, self._members
        is_bot, joins_bot = members.is_bot(old), members.is_bot(new)
        if is_bot != joins_bot and (is_bot or await store.soon(store.count, old) > 0):
            raise Refusal("A bot and a person can't be one member.")
        if self._is_in_tournament(old):
            raise Refusal("This key has a tournament that isn't over. Link it afterwards.")
        for entry in await store.soon(store.unfinished_rooms, old):
            if new in entry.document.owners:
                raise Refusal("This key has an unfinished game against that member. End it first.")

    async def _merge(self, old: str, new: str, typed: str) -> None:
        """The old member's windows are closed, and its tables stand still, while it is moved."""
        members = self._members
        async with AsyncExitStack() as held:
            held.enter_context(self._door.keeping_out(old))
            await self._see_out(old, f"This key is joining {members.title_of(new)}. Connect again.")
            await held.enter_async_context(self._rooms.lock)
            rooms = [room for room in self._rooms.live if old in room.slot.owners]
            for room in rooms:
                await held.enter_async_context(room.lock)
            self._door.refuse_if_banned(old)  # Things may have changed during the wait.
            await self._require_mergeable(old, new)
            await self.codes.spend(typed)

            def write(db: sqlite3.Connection) -> None:
                merging.merge(db, old, new)
                for owner, member in self._after_merging(old, new).items():
                    schema.write_note(db, owner, MEMBER, member)

            await self._store.soon(self._store.database.run, write, writes=True)
            for owner, member in self._after_merging(old, new).items():
                members.hold(owner, member)
                for window in self._people.windows_of(owner):
                    window.muted.update(member.muted)
            for room in rooms:
                room.slot.owners[new] = room.slot.owners.pop(old)
            for room in self._rooms.live:
                room.challenged = new if room.challenged == old else room.challenged
        await self.codes.cancel(old)
        self._changes.announce()

    def _after_merging(self, old: str, new: str) -> dict[str, Member]:
        """Whoever had muted the old member doesn't hear the new one."""
        members = self._members
        was, stays = members[old], members[new]
        changed = {
            owner: structs.replace(
                members[owner], muted=tuple({*members[owner].muted, new} - {old})
            )
            for owner in list(members)
            if old in members[owner].muted
        }
        muted = tuple(sorted({*was.muted, *stays.muted} - {old, new}))
        return changed | {
            old: structs.replace(was, keys=(), muted=(), joined=new),
            new: structs.replace(stays, keys=stays.keys + was.keys, muted=muted),
        }

    async def _see_out(self, owner: str, why: str) -> None:
        self._people.dismiss(owner, why)
        try:
            async with asyncio.timeout(_SECONDS_TO_LEAVE):
                while self._people.windows_of(owner):
                    await self._changes.wait()
        except TimeoutError:
            raise Refusal("Another window of this key is still open. Close it first.") from None


def _require_key(visitor: Visitor) -> None:
    if visitor.is_guest:
        raise Refusal("You have come without an SSH key. ssh-keygen makes one.")
