"""What a moderator can do. Each act counts at once, is logged, and returns what to tell them."""

import time
from typing import NamedTuple

from msgspec import structs

from core.club.chat import tidied
from core.club.club import Club
from core.club.door import BANNED, NO_GUESTS, Admission
from core.club.log import LogEntry
from core.club.members import GUEST_TAG, read_tag
from core.club.ratings import RatedResult
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.text import counted, folded, quoted

_RESULTS_LISTED = 50
_LARGEST_LISTED = 5


class Listed(NamedTuple):
    owner: str
    name: str
    tag: str
    marks: list[str]
    """Any of "here", "moderator", "bot" and "banned"."""


class Moderator:
    def __init__(self, club: Club, visitor: Visitor) -> None:
        """Raises a Refusal for anyone else."""
        visitor.require_moderator()
        self._club, self._me, self._members = club, visitor, club.members

    async def say(self, text: str) -> str:
        club, me = self._club, self._me
        if not (text := tidied(text)):
            raise Refusal("There is nothing to announce.")
        if club.chat:
            club.chat.announce(me, text)
        club.announcement = f"Moderator {me.title}: {text}", time.monotonic()
        for window in club.people.here:
            window.hear(f"Moderator {me.title}", text)
        await self._record(f"announced: {text}")
        return "Announced."

    # People.

    async def kick(self, tag: str) -> str:
        owner, who = self._subject(tag)
        if not self._club.people.dismiss(owner, "A moderator has asked you to leave."):
            raise Refusal(f"{who} is not here.")
        await self._record(f"kicked {who}")
        return f"{who} is out, and may come back."

    async def ban(self, tag: str) -> str:
        club = self._club
        owner, who = self._subject(tag)
        if self._members.is_banned(owner):
            raise Refusal(f"{who} is banned already.")
        club.people.dismiss(owner, BANNED)
        for chat in filter(None, [club.chat, *(room.chat for room in club.rooms.live)]):
            chat.forget(owner)
        if owner not in self._members:
            await self._record(f"banned {who}")
            return f"{who} is out, but has no key to ban. To keep them out, turn guests off."
        await self._members.update(owner, banned=True)
        await self._record(f"banned {who}")
        await club.linking.codes.cancel(owner)
        club.give_up_on(owner)
        if club.door.admits == Admission(guests=False, newcomers=False):
            return f"{who} is banned."
        return f"{who} is banned. If they come back under a new key, turn newcomers off."

    async def unban(self, tag: str) -> str:
        owner = self._banned(tag)
        await self._members.update(owner, banned=False)
        await self._record(f"lifted the ban on {self._members.title_of(owner)}")
        return f"{self._members.title_of(owner)} may come again."

    async def erase(self, tag: str) -> str:
        store, owner = self._club.store, self._banned(tag)
        games = counted(await store.soon(store.erase_belongings, owner), "game")
        await self._record(f"erased the notes and {games} of {self._members.title_of(owner)}")
        return f"Erased their notes and {games}. Their games with others stay."

    async def link(self, tag: str) -> str:
        """Returns only the code."""
        owner = self._members.tagged(tag)
        who = self._members.title_of(owner)
        if owner != self._me.owner and self._is_moderator(owner):
            raise Refusal(f"{who} is a moderator, so a lost key is for the host to replace.")
        if self._members.is_banned(owner):
            raise Refusal(f"{who} is banned. Lift the ban first.")
        return await self._code(owner, f"made a link code for {who}")

    async def invite(self) -> str:
        """Returns only the code."""
        return await self._code("", "made an invitation")

    # The door.

    async def guests(self, welcome: bool) -> str:
        await self._set_door(structs.replace(self._club.door.admits, guests=welcome))
        await self._record(f"turned guests {_on_or_off(welcome)}")
        return self._door()

    async def newcomers(self, welcome: bool) -> str:
        """Turning them off turns guests off too, or anyone could still come without a key."""
        await self._set_door(Admission(welcome and self._club.door.admits.guests, welcome))
        await self._record(f"turned newcomers {_on_or_off(welcome)}")
        return self._door()

    # Games.

    async def void(self, game_id: str) -> str:
        store = self._club.store
        result = await store.soon(store.void, folded(game_id))
        await self._record(f"voided {result.id}: {self.describe(result)}")
        await self._club.tournaments.annul(result.id)
        for room in self._club.rooms.live:
            if room.slot.id == result.id:
                room.show_as_void()
        return f"Voided: {self.describe(result)}."

    async def results(self, tag: str = "") -> list[RatedResult]:
        """The latest rated games of one member, or of all."""
        store, owner = self._club.store, tag and self._members.tagged(tag)
        return await store.soon(store.latest_results, owner, _RESULTS_LISTED)

    def describe(self, result: RatedResult) -> str:
        one, other = map(self._members.title_of, (result.owner, result.rival))
        how = {1: "beat", 0: "lost to", 0.5: "drew with"}[result.score]
        return f"{one} {how} {other} at {result.game.title()}"

    # Looking.

    async def log(self, latest: int = -1) -> list[LogEntry]:
        return await self._club.log.entries(latest)

    def roll(self) -> list[Listed]:
        """Every member, and the guests: those who are here, then the banned, then by name."""
        members, windows = self._members, self._club.people.here
        here, keys = self._club.people.owners, self._club.moderators_keys()
        guests = {each.owner: each for each in windows if each.is_guest}
        roll = [Listed(owner, each.name, each.tag, ["here"]) for owner, each in guests.items()]
        for owner in members:
            if not (member := members[owner]).joined:
                marks = {
                    "here": owner in here,
                    "moderator": not keys.isdisjoint(member.keys),
                    "bot": member.bot,
                    "banned": member.banned,
                }
                roll.append(Listed(owner, member.name, member.tag, [*filter(marks.get, marks)]))
        return sorted(
            roll,
            key=lambda one: (one.owner not in here, "banned" not in one.marks, folded(one.name)),
        )

    def status(self) -> list[str]:
        store, limits = self._club.store, self._club.limits
        full = " It takes no new games." if store.is_full else ""
        return [
            self._door(),
            f"Members: {len(self._members):,} of {limits.members:,}.",
            f"The store: {store.used / 1e6:,.1f} of {limits.store_megabytes:,} MB.{full}",
        ]

    async def largest(self) -> list[str]:
        """The members who keep the most."""
        sizes = await self._club.store.soon(self._club.store.sizes)
        owners = [owner for owner, _ in sizes.most_common() if owner in self._members]
        title_of = self._members.title_of
        return [
            f"{sizes[each] / 1e6:8,.1f} MB  {title_of(each)}" for each in owners[:_LARGEST_LISTED]
        ]

    def _subject(self, typed: str) -> tuple[str, str]:
        """The owner and the title of a member, or of a guest who is here. Never a moderator's."""
        if (tag := read_tag(typed)).startswith(GUEST_TAG):
            for guest in self._club.people.here:
                if guest.tag == tag:
                    return guest.owner, guest.title
            raise Refusal(f"No guest here has the tag {quoted(tag)}.")
        who = self._members.title_of(owner := self._members.tagged(tag))
        if self._is_moderator(owner):
            raise Refusal(f"{who} is a moderator. Only the host can change that.")
        return owner, who

    def _is_moderator(self, owner: str) -> bool:
        return not self._club.moderators_keys().isdisjoint(self._members[owner].keys)

    def _banned(self, tag: str) -> str:
        if not self._members.is_banned(owner := self._members.tagged(tag)):
            raise Refusal(f"{self._members.title_of(owner)} is not banned.")
        return owner

    async def _code(self, owner: str, act: str) -> str:
        await self._record(act)
        seconds = self._club.limits.moderators_code_seconds
        return await self._club.linking.codes.make(owner, seconds, by_moderator=True)

    async def _set_door(self, admits: Admission) -> None:
        await self._club.door.set(admits)
        for window in list(self._club.people.here):
            if window.is_guest and not admits.guests:
                window.dismiss(NO_GUESTS)

    def _door(self) -> str:
        guests, newcomers = map(_on_or_off, structs.astuple(self._club.door.admits))
        return f"Guests are {guests}, and newcomers are {newcomers}."

    async def _record(self, act: str) -> None:
        await self._club.log.record(self._me, act)
        self._club.changes.announce()


def _on_or_off(welcome: bool) -> str:
    return "on" if welcome else "off"
