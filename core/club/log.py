"""What a club's moderators have done, and which keys have joined or left a member."""

import logging
import sqlite3
import time

from msgspec import Struct

from core.club.members import CLUB
from core.club.visitor import Visitor
from core.storage import schema
from core.storage.documents import NoteDocument, Topic, decode
from core.storage.store import Store

_ENTRIES = f"FROM notes WHERE owner = '{CLUB}' AND topic GLOB 'log *' ORDER BY topic DESC"
_log = logging.getLogger(__name__)


class LogEntry(Struct, frozen=True):
    time: float
    name: str
    tag: str
    key: str
    act: str
    """As in "banned Bo #9bec"."""


class ClubLog:
    def __init__(self, store: Store, kept: int) -> None:
        self._store, self._kept = store, kept

    async def record(self, who: Visitor, act: str) -> None:
        """In the store, and in the server's own log. `act` follows the name in a sentence."""
        _log.info('"%s" %s (%s) %s', who.name, who.tag, who.key, act)
        entry = LogEntry(time.time(), who.name, who.tag, who.key, act)

        def write(connection: sqlite3.Connection) -> None:
            last = connection.execute(f"SELECT substr(topic, 5) {_ENTRIES} LIMIT 1").fetchone()
            number = int(last[0]) + 1 if last else 1
            schema.write_note(connection, CLUB, _topic(number), entry)
            schema.erase_note(connection, CLUB, _topic(number - self._kept).name)

        await self._store.soon(self._store.database.run, write, writes=True)

    async def entries(self, latest: int = -1) -> list[LogEntry]:
        """Oldest first."""

        def read(connection: sqlite3.Connection) -> list[LogEntry]:
            rows = connection.execute(f"SELECT document {_ENTRIES} LIMIT ?", [latest]).fetchall()
            notes = (decode(text, NoteDocument) for (text,) in reversed(rows))
            return [entry for note in notes if (entry := _topic(0).value_in(note))]

        return await self._store.soon(self._store.database.run, read)


def _topic(number: int) -> Topic[LogEntry]:
    return Topic(f"log {number:012}", LogEntry)
