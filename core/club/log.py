"""What a club's moderators have done, and which keys have joined or left a member."""

import logging
import sqlite3
import time

import msgspec
from msgspec import Struct

from core.club.members import CLUB
from core.club.visitor import Visitor
from core.storage import schema
from core.storage.documents import NoteDocument, Topic, decode
from core.storage.store import Store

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

        # Anyone can link keys all day, so that mustn't push out what the moderators did.
        series = "moderators" if who.is_moderator else "members"

        def write(connection: sqlite3.Connection) -> None:
            query = "SELECT max(topic) FROM notes WHERE owner = ? AND topic GLOB ?"
            (last,) = connection.execute(query, (CLUB, f"log {series} *")).fetchone()
            number = int(last.split()[-1]) + 1 if last else 1
            schema.write_note(connection, CLUB, _topic(series, number), entry)
            schema.erase_note(connection, CLUB, _topic(series, number - self._kept).name)

        await self._store.soon(self._store.database.run, write, writes=True)

    async def entries(self, latest: int = -1) -> list[LogEntry]:
        """Oldest first. `latest` is of the moderators' acts, and as many of the others."""
        query = (
            "SELECT document FROM notes WHERE owner = ? AND topic GLOB ? "
            "ORDER BY topic DESC LIMIT ?"
        )

        def read(connection: sqlite3.Connection) -> list[LogEntry]:
            found = [
                msgspec.convert(decode(text, NoteDocument).value, LogEntry)
                for series in ("moderators", "members")
                for (text,) in reversed(
                    connection.execute(query, (CLUB, f"log {series} *", latest)).fetchall()
                )
            ]
            return sorted(found, key=lambda entry: entry.time)

        return await self._store.soon(self._store.database.run, read)


def _topic(series: str, number: int) -> Topic[LogEntry]:
    return Topic(f"log {series} {number:012}", LogEntry)
