"""Where tournaments are stored: each is one note, of an owner that no visitor can be."""

import sqlite3

from core.club.tournaments.tournament import Tournament
from core.storage import schema
from core.storage.documents import NoteDocument, Topic, decode

_OWNER = "tournaments"


def _topic(name: str) -> Topic[Tournament]:
    return Topic(f"tournament {name}", Tournament)


def read_all(db: sqlite3.Connection) -> list[Tournament]:
    """Oldest first."""
    rows = db.execute("SELECT document FROM notes WHERE owner = ?", (_OWNER,))
    found = (_topic("").value_in(decode(text, NoteDocument)) for (text,) in rows)
    return sorted(filter(None, found), key=lambda each: each.made_at)


def write(db: sqlite3.Connection, tournament: Tournament) -> None:
    schema.write_note(db, _OWNER, _topic(tournament.name), tournament)


def erase(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM notes WHERE owner = ? AND topic = ?", (_OWNER, _topic(name).name))
