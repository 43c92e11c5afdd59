"""What a club keeps about its members: names, ratings and scores against each other.

A result is counted in the transaction that saves the game's end, so a kill can neither lose it nor
count it twice. It is kept apart from the game, which its players may delete.
"""

import sqlite3
import time
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from core.club.glicko import Rating
from core.model.game import Refusal
from core.model.record import Record
from core.storage import schema
from core.storage.hosted import GUEST, HostStore, room_of
from core.storage.schema import Document
from core.storage.store import Slot, StoredGame
from core.table import contest

MEMBER = "member"
"""The topic of a key's name, and of the keys that it has muted."""

_RATING_PERIOD_SECONDS = 5 * 24 * 3600
_RECENT_GAMES, _GAMES_LOOKED_AT = 8, 100


@dataclass(frozen=True)
class Standing:
    """One key's, in one game."""

    rating: Rating = field(default_factory=Rating)
    games: int = 0
    change: float = 0
    """What the latest game did to the rating."""
    played_at: float = 0

    @classmethod
    def read(cls, note: Document) -> "Standing":
        return cls(**{**note, "rating": Rating(**note["rating"])}) if note else cls()

    def rating_at(self, now: float) -> Rating:
        return self.rating.after_rest(max(0, now - self.played_at) / _RATING_PERIOD_SECONDS)

    def after(self, rival: "Standing", score: float, now: float) -> "Standing":
        rating = self.rating_at(now).after([(rival.rating_at(now), score)])
        return Standing(rating, self.games + 1, rating.value - self.rating.value, now)


class Ranked(NamedTuple):
    owner: str
    name: str
    standing: Standing


def _rating_topic(game: str) -> str:
    return f"rating {game}"


def _versus_topic(game: str, rival: str) -> str:
    return f"versus {game} {rival}"


class ClubStore(HostStore):
    def standing(self, owner: str, game: str) -> Standing:
        return Standing.read(self.note(owner, _rating_topic(game)))

    def head_to_head(self, owner: str, rival: str, game: str) -> tuple[float, float]:
        """Each one's points from their games together, rated or casual. A draw is half a point."""
        mine = self.note(owner, _versus_topic(game, rival))
        theirs = self.note(rival, _versus_topic(game, owner))
        return mine.get("points", 0), theirs.get("points", 0)

    def leaderboard(self, game: str) -> list[Ranked]:
        """Everyone with a rated game, best first."""
        notes = self.notes_on(_rating_topic(game))
        ranked = (Ranked(owner, name, Standing.read(note)) for owner, name, note in notes)
        return sorted(ranked, key=lambda each: -each.standing.rating.value)

    def notes_on(self, topic: str) -> list[tuple[str, str, Document]]:
        """Each member's note on a topic, after their key and their name."""
        query = "SELECT document FROM notes WHERE topic = ?"
        names = {each["owner"]: each["value"]["name"] for each in self.documents(query, [MEMBER])}
        notes = (each for each in self.documents(query, [topic]) if each["owner"] in names)
        return [(each["owner"], names[each["owner"]], each["value"]) for each in notes]

    def recent_games(self, owner: str) -> list[StoredGame]:
        """Only those with other people, which anyone could have watched."""
        entries = self.entries(owner, limit=_GAMES_LOOKED_AT)
        return [e for e in entries if room_of(e) and e.result != "unfinished"][:_RECENT_GAMES]

    def delete(self, owner: str, game_id: str) -> None:
        entry = self.find(owner, game_id)
        begun = entry and entry.result == "unfinished" and all(entry.data["players"])
        if entry and begun and entry.data.get("table", {}).get("rated"):
            raise Refusal("This game is rated, so finish or resign it first.")
        super().delete(owner, game_id)

    def saving(self, connection: sqlite3.Connection, slot: Slot, record: Record) -> None:
        members = {
            seat: owner for owner, seat in slot.owners.items() if not owner.startswith(GUEST)
        }
        score = contest.final_score(record) if record.table.room else None
        if score is None or members.keys() != {0, 1} or _has_ended(connection, slot):
            return
        game, now = record.match.rules.name, time.time()
        owners, scores = (members[0], members[1]), (score, 1 - score)
        before = [Standing.read(_note(connection, each, _rating_topic(game))) for each in owners]
        for seat, owner in enumerate(owners):
            versus = _versus_topic(game, owners[1 - seat])
            points = _note(connection, owner, versus).get("points", 0) + scores[seat]
            notes = {versus: {"points": points}}
            if record.table.rated:
                after = before[seat].after(before[1 - seat], scores[seat], now)
                notes[_rating_topic(game)] = asdict(after)
            for topic, note in notes.items():
                schema.put(connection, schema.note_document(owner, topic, note, int(now * 1e6)))


def _has_ended(connection: sqlite3.Connection, slot: Slot) -> bool:
    """Whether the game's end was saved before, and so has been counted."""
    query = "SELECT 1 FROM listings WHERE id = ? AND result != 'unfinished'"
    return connection.execute(query, (slot.id,)).fetchone() is not None


def _note(connection: sqlite3.Connection, owner: str, topic: str) -> Document:
    query = "SELECT document FROM notes WHERE owner = ? AND topic = ?"
    row = connection.execute(query, (owner, topic)).fetchone()
    return dict(schema.read(row[0])["value"]) if row else {}
