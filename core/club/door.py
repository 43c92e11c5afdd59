"""Who may come into a club, and as whom."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cachetools import FIFOCache
from msgspec import Struct

from core.club.limits import Limits
from core.club.members import CLUB, GUEST_TAG, Members
from core.club.standings import ClubStore
from core.club.visitor import People, Visitor
from core.model.game import Refusal
from core.model.text import counted
from core.rate_limit import RateLimit
from core.storage.database import StoreTrouble
from core.storage.documents import Topic

_NEW_KEYS_AT_ONCE, _NEW_KEYS_PER_SECOND = 1000, 1 / 60
_RATE_LIMITS_KEPT = 10_000
_BY_CODE = "If you are a member, or are invited, add this to ssh: link CODE"
NO_GUESTS = "Sorry, this parlour is closed to guests. Come with an SSH key."
BANNED = "Sorry, a moderator has banned you from this parlour."


class Admission(Struct, frozen=True):
    guests: bool = True
    newcomers: bool = True
    """Keys that are no member's."""


_ADMISSION = Topic("door", Admission)
_GUESTS = Topic("guests so far", int)


class Door:
    def __init__(self, store: ClubStore, limits: Limits, members: Members, people: People) -> None:
        """It blocks while the store is read."""
        self._store, self._limits, self._members, self._people = store, limits, members, people
        self.admits = store.read_note(CLUB, _ADMISSION) or Admission()
        self._guests = store.read_note(CLUB, _GUESTS) or 0
        self._new_keys: FIFOCache[str, RateLimit] = FIFOCache(_RATE_LIMITS_KEPT)
        self._visits: FIFOCache[str, RateLimit] = FIFOCache(_RATE_LIMITS_KEPT)
        self._kept_out: set[str] = set()

    async def set(self, admits: Admission) -> None:
        self.admits = admits
        await self._store.soon(self._store.write_note, CLUB, _ADMISSION, admits)

    def delay_for(self, visitor: Visitor) -> float:
        """The seconds that a visit must wait, so that logging in over and over slows nobody else.

        It goes by the key, since a whole class may be behind one address.
        """
        fresh = RateLimit(self._limits.visits_at_once, self._limits.visits_per_second)
        return self._visits.setdefault(visitor.key or visitor.address, fresh).spend(1)

    def admit(self, visitor: Visitor) -> None:
        """Gives them their name and tag, or raises a Refusal. A new key becomes a member."""
        members, owner = self._members, visitor.owner
        self.refuse_if_banned(owner)
        if owner in self._kept_out or members[owner].joined:
            raise Refusal("This key is being linked. Please try again in a moment.")
        if not visitor.is_moderator:
            self._require_room(visitor)
        if visitor.is_guest:
            if not self.admits.guests:
                raise Refusal(NO_GUESTS)
            windows = self._people.windows_of(owner)
            if not windows:
                self._guests += 1
            visitor.tag = windows[0].tag if windows else f"{GUEST_TAG}{self._guests}"
            visitor.name = self._people.name_for(visitor, visitor.name)
            return
        if owner not in members:
            if not visitor.is_moderator:
                self._require_open_to_newcomers(visitor.address)
            members.enroll(owner, visitor.key or owner, visitor.name)
        visitor.name, visitor.tag = members.name_of(owner), members.tag_of(owner)
        visitor.is_bot = members.is_bot(owner)

    async def save_tag(self, visitor: Visitor) -> None:
        """After a first admission, so that the tag is never given again."""
        with suppress(StoreTrouble):
            if visitor.is_guest:
                await self._store.soon(self._store.write_note, CLUB, _GUESTS, self._guests)
            else:
                await self._members.save(visitor.owner)

    def refuse_if_banned(self, owner: str) -> None:
        if self._members.is_banned(owner):
            raise Refusal(BANNED)

    @contextmanager
    def keeping_out(self, owner: str) -> Iterator[None]:
        self._kept_out.add(owner)
        try:
            yield
        finally:
            self._kept_out.remove(owner)

    def _require_room(self, visitor: Visitor) -> None:
        here, limits = self._people.here, self._limits
        if len(here) >= limits.visitors:
            raise Refusal("Sorry, the parlour is full. Please try again later.")
        # Counted apart, so that a class behind one address can bring its bots and watch them.
        alike = (other for other in here if bool(other.program) == bool(visitor.program))
        if sum(other.address == visitor.address for other in alike) >= limits.per_address:
            most = counted(limits.per_address, "bot" if visitor.program else "visitor")
            raise Refusal(f"Sorry, the parlour takes at most {most} from one address.")

    def _require_open_to_newcomers(self, address: str) -> None:
        if not self.admits.newcomers:
            raise Refusal(f"Sorry, this parlour is closed to new keys. {_BY_CODE}")
        if self._store.is_full or len(self._members) >= self._limits.members:
            raise Refusal(f"Sorry, this parlour has no room for more members. {_BY_CODE}")
        fresh = RateLimit(_NEW_KEYS_AT_ONCE, _NEW_KEYS_PER_SECOND)
        if not self._new_keys.setdefault(address, fresh).try_spend(1):
            raise Refusal("Sorry, too many new keys have come from your address. Wait a minute.")
