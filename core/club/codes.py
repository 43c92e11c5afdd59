"""One-time codes, which let a key join a member or come in at a closed door."""

import hashlib
import secrets
import sqlite3
import time
from collections import deque

from cachetools import FIFOCache
from msgspec import Struct

from core.club.members import CLUB
from core.model.game import Refusal
from core.model.text import folded
from core.storage import schema
from core.storage.documents import NoteDocument, Topic, decode
from core.storage.store import Store

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Crockford's, which has no two characters that look alike. Twelve of them are 60 bits."""
_AS_MEANT = str.maketrans("OIL", "011", "- ")
_WRONG_GUESSES = 5
_ADDRESSES_KEPT = 10_000
_WRONG = "That code is wrong, used or out of date. Ask for a new one."
_TOO_MANY = "Too many wrong codes have come from your address. Only a new code will work from it."


class LinkCode(Struct, frozen=True):
    owner: str
    """The member that it joins a key to. It is empty in an invitation."""
    by_moderator: bool
    made: float
    expires: float


class Codes:
    """Only their hashes are stored, so a backup holds none that works."""

    def __init__(self, store: Store) -> None:
        """It blocks while the store is read."""
        self._store = store
        self._codes = store.database.run(_stored_codes)
        self._wrong: FIFOCache[str, deque[float]] = FIFOCache(_ADDRESSES_KEPT)
        """For each address, when its latest wrong guesses came."""

    async def make(self, owner: str, seconds: float, *, by_moderator: bool) -> str:
        """It replaces the last one of its kind for that member."""
        typed = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))
        now, kind = time.time(), (owner, by_moderator)
        stale = [
            name
            for name, code in self._codes.items()
            if code.expires < now or (owner and (code.owner, code.by_moderator) == kind)
        ]
        await self._change(
            stale, {_name_of(typed): LinkCode(owner, by_moderator, now, now + seconds)}
        )
        return typed

    def look_up(self, typed: str, address: str) -> LinkCode:
        """Raises a Refusal, unless the code works.

        A code stops working for an address that has guessed wrong too often since it was made.
        So fresh keys get no more guesses, and nobody can spoil a code for another address.
        """
        code, now = self._codes.get(_name_of(typed)), time.time()
        wrong = self._wrong.get(address, deque(maxlen=_WRONG_GUESSES))
        is_spent = len(wrong) == _WRONG_GUESSES
        if code and now < code.expires and not (is_spent and wrong[0] >= code.made):
            return code
        wrong.append(now)
        self._wrong[address] = wrong
        raise Refusal(_TOO_MANY if is_spent else _WRONG)

    async def spend(self, typed: str) -> None:
        if (name := _name_of(typed)) not in self._codes:
            raise Refusal(_WRONG)
        await self._change([name], {})

    async def cancel(self, owner: str) -> None:
        await self._change([name for name, code in self._codes.items() if code.owner == owner], {})

    async def _change(self, gone: list[str], new: dict[str, LinkCode]) -> None:
        def write(db: sqlite3.Connection) -> None:
            for name in gone:
                schema.erase_note(db, CLUB, name)
            for name, code in new.items():
                schema.write_note(db, CLUB, Topic(name, LinkCode), code)

        for name in gone:
            del self._codes[name]
        self._codes |= new
        await self._store.soon(self._store.database.run, write, writes=True)


def _name_of(typed: str) -> str:
    """The name of the code's note."""
    plain = folded(typed).upper().translate(_AS_MEANT)
    return f"code {hashlib.sha256(plain.encode(errors='replace')).hexdigest()}"


def _stored_codes(db: sqlite3.Connection) -> dict[str, LinkCode]:
    query = "SELECT document FROM notes WHERE owner = ? AND topic GLOB 'code *'"
    notes = (decode(text, NoteDocument) for (text,) in db.execute(query, [CLUB]))
    return {note.topic: code for note in notes if (code := Topic("", LinkCode).value_in(note))}
