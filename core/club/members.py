"""A club's members: their keys, names and tags.

A member is known in the store by an `owner` that never changes: the fingerprint of the key that
they first came with. Screens ask about members all the time, so all of them are held in memory.
"""

import hashlib
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import count

from msgspec import Struct, structs

from core.model.game import Refusal
from core.model.text import folded, quoted
from core.storage import schema
from core.storage.documents import NoteDocument, Topic, decode
from core.storage.store import GUEST, Store

CLUB = "club"
"""The owner of the notes that are nobody's own."""
GUEST_TAG = "#guest"
"""A guest's tag is this and a number. A member's is hexadecimal, so the two never meet."""
_FINGERPRINT = "SHA256:"
_SHORTEST_TAG = 4
_LOOK_ALIKES = str.maketrans(
    "01iıаеорсухкмнтвіјѕԁһӏԛԝαβεζηικμνορτυχ",
    "olllaeopcyxkmhtbljsdhlqwabezhlkmnoptyx",
)


class Member(Struct, frozen=True):
    name: str
    muted: tuple[str, ...] = ()
    """The members that this one doesn't want to hear from."""
    tag: str = ""
    keys: tuple[str, ...] = ()
    """Their fingerprints, oldest first."""
    bot: bool = False
    banned: bool = False
    joined: str = ""
    """The member that this one has become a part of. The tag is never given again."""


class _Named(Struct):
    name: str


MEMBER = Topic("member", Member)
_PREFERENCES = Topic("preferences", _Named)


def read_tag(typed: str) -> str:
    """It may be typed without its #, or after a name."""
    return "#" + folded(typed).rpartition("#")[2].strip()


def outline(name: str) -> str:
    """The same for names that are easily taken for each other, such as Lea, "1ea." and Léa."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFD", folded(name))))
    return letters.translate(_LOOK_ALIKES).replace("rn", "m") or folded(name)


class Members:
    def __init__(self, store: Store) -> None:
        """It blocks while the store is read."""
        self._store = store
        self._members: dict[str, Member] = {}
        self._by_key: dict[str, str] = {}
        self._by_tag: dict[str, str] = {}
        self._outlines = Counter[str]()
        store.database.run(self._load, writes=True)

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, owner: str) -> bool:
        return owner in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __getitem__(self, owner: str) -> Member:
        """Anyone else reads as a guest."""
        return self._members.get(owner) or Member("Guest", tag=GUEST_TAG)

    def tag_of(self, owner: str) -> str:
        return self[owner].tag

    def name_of(self, owner: str) -> str:
        return self[owner].name

    def title_of(self, owner: str) -> str:
        return f"{self[owner].name} {self[owner].tag}"

    def has_namesake(self, name: str, owner: str) -> bool:
        """Whether the name looks like that of any member but this one."""
        is_own = owner in self and outline(self[owner].name) == outline(name)
        return self._outlines[outline(name)] > is_own

    def is_bot(self, owner: str) -> bool:
        return self[owner].bot

    def is_banned(self, owner: str) -> bool:
        return self[owner].banned

    def owner_of(self, key: str) -> str:
        """The member that holds a key, or else the owner that it would have as a new one."""
        # A key that was dropped can come back as a stranger, but its first member keeps the owner.
        unused = (f"{key} {number}" if number else key for number in count())
        return self._by_key.get(key) or next(each for each in unused if each not in self)

    def tagged(self, typed: str) -> str:
        """The owner of a tag. Raises a Refusal if it has none."""
        if (tag := read_tag(typed)) not in self._by_tag:
            raise Refusal(f"No member has the tag {quoted(tag)}. The lobby shows tags.")
        owner = self._by_tag[tag]
        while joined := self[owner].joined:
            owner = joined
        return owner

    def enroll(self, owner: str, key: str, name: str) -> None:
        """In memory, at once. `save` stores them."""
        self.hold(owner, Member(name, tag=self._free_tag(owner), keys=(key,)))

    async def update(self, owner: str, **changes: object) -> None:
        """It counts at once, and is on the disk when this returns."""
        self.hold(owner, structs.replace(self._members[owner], **changes))
        await self.save(owner)

    async def save(self, owner: str) -> None:
        await self._store.soon(lambda: self._store.write_note(owner, MEMBER, self._members[owner]))

    def hold(self, owner: str, member: Member) -> None:
        """Change only what is in memory."""
        for key in self[owner].keys:
            if self._by_key.get(key) == owner:
                del self._by_key[key]
        if owner in self and not self[owner].joined:
            self._outlines[outline(self[owner].name)] -= 1
        self._outlines[outline(member.name)] += not member.joined
        self._members[owner], self._by_tag[member.tag] = member, owner
        self._by_key.update(dict.fromkeys(member.keys, owner))

    def _free_tag(self, owner: str) -> str:
        """Whoever comes second to a tag gets a longer one."""
        digits = hashlib.sha256(owner.encode()).hexdigest()
        tags = (f"#{digits[:length]}" for length in count(_SHORTEST_TAG))
        return next(tag for tag in tags if tag not in self._by_tag)

    def _load(self, connection: sqlite3.Connection) -> None:
        """A key that the store has anything of becomes a member, in the order of their coming."""
        query = "SELECT document FROM notes WHERE topic = ?"
        notes = (decode(text, NoteDocument) for (text,) in connection.execute(query, [MEMBER.name]))
        noted = {note.owner: member for note in notes if (member := MEMBER.value_in(note))}
        for owner, member in noted.items():
            if member.tag:
                self.hold(owner, member)
        query = (
            "SELECT owner FROM (SELECT owner, min(stamp) AS since FROM listings GROUP BY owner "
            f"UNION ALL SELECT DISTINCT owner, {2**63 - 1} FROM notes) "
            "GROUP BY owner ORDER BY min(since), owner"
        )
        for (owner,) in connection.execute(query).fetchall():
            is_key = owner.startswith(_FINGERPRINT) or owner in noted
            if is_key and owner not in self and not owner.startswith(GUEST):
                member = noted.get(owner) or Member(_name_in(connection, owner))
                self.hold(owner, structs.replace(member, tag=self._free_tag(owner), keys=(owner,)))
                schema.write_note(connection, owner, MEMBER, self[owner])


def _name_in(connection: sqlite3.Connection, owner: str) -> str:
    """From their preferences, or else from their latest game."""
    if named := schema.read_note(connection, owner, _PREFERENCES):
        return named.name
    latest = "SELECT id FROM listings WHERE owner = ? ORDER BY stamp DESC LIMIT 1"
    query = f"SELECT document FROM games WHERE id = ({latest})"
    for game in schema.games_of(connection, query, [owner]):
        if (seat := game.owners[owner]) is not None:
            return game.summary().players[seat]
    return "Visitor"
