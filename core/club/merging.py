"""Moves all that the store has of one member to another, inside the caller's transaction."""

import sqlite3

import msgspec

from core.club import ratings
from core.club.members import MEMBER
from core.storage import schema
from core.storage.documents import NoteDocument, decode


def merge(db: sqlite3.Connection, old: str, new: str) -> None:
    """All but the note of who they are."""
    ratings.merge(db, old, new)
    theirs = "SELECT document FROM games WHERE id IN (SELECT id FROM listings WHERE owner = ?)"
    for game in schema.games_of(db, theirs, [old]):
        seat = game.owners.pop(old)
        game.owners[new] = None if new in game.owners else seat
        schema.put(db, game)
    db.execute("DELETE FROM totals WHERE owner IN (?, ?)", (old, new))
    kept = _notes_of(db, new)
    for topic, note in _notes_of(db, old).items():
        value = _joined(kept[topic], note) if topic in kept else note.value
        schema.put(db, NoteDocument(note.stamp, new, topic, value))
        schema.erase_note(db, old, topic)


def _notes_of(db: sqlite3.Connection, owner: str) -> dict[str, NoteDocument]:
    query = "SELECT topic, document FROM notes WHERE owner = ? AND topic != ?"
    rows = db.execute(query, (owner, MEMBER.name))
    return {topic: decode(text, NoteDocument) for topic, text in rows}


def _joined(kept: NoteDocument, brought: NoteDocument) -> object:
    """One value, where both members have a note on a topic."""
    both = kept, brought
    match kept.topic.partition(" ")[0]:
        case "daily" | "puzzle":  # There is one go, or a second key could scout for the first.
            return min(both, key=lambda note: note.stamp).value
        case "lessons":
            one, other = (msgspec.convert(note.value, dict[str, int]) for note in both)
            return {name: max(one.get(name, 0), other.get(name, 0)) for name in one | other}
        case "drill":
            return msgspec.convert(brought.value, dict) | msgspec.convert(kept.value, dict)
        case "practice":
            return max(both, key=lambda note: msgspec.convert(note.value, dict)["tried"]).value
    return kept.value
