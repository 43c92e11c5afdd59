"""A club's store: its rooms, and its members' names, ratings, scores and daily results.

A result is counted in the transaction that saves the game's end, so a kill can neither lose it nor
count it twice. It is kept apart from the game, which its players may delete.
"""

import datetime
import logging
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from core.club.glicko import Rating
from core.club.members import MEMBER
from core.learning.attempt import Attempt, topic_of
from core.model.game import Refusal
from core.model.record import Record
from core.progress.daily_game import DailyResult
from core.spec import Catalog, GameSpec
from core.storage import schema
from core.storage.documents import NoteDocument, Topic, Value, decode
from core.storage.store import GUEST, Slot, Store, StoredGame
from core.table import contest

_RATING_PERIOD_SECONDS = 5 * 24 * 3600
_RECENT_GAMES = 8
_log = logging.getLogger(__name__)
_LISTED = 50


class Standing(Struct, frozen=True):
    """One member's rating in one of the games."""

    rating: Rating = msgspec.field(default_factory=Rating)
    games: int = 0
    change: float = 0
    """What the latest game did to the rating."""
    played_at: float = 0

    def rating_at(self, now: float) -> Rating:
        return self.rating.after_rest(max(0, now - self.played_at) / _RATING_PERIOD_SECONDS)

    def after(self, rival: "Standing", score: float, now: float) -> "Standing":
        rating = self.rating_at(now).after([(rival.rating_at(now), score)])
        return Standing(rating, self.games + 1, rating.value - self.rating.value, now)


class Ranked(NamedTuple):
    owner: str
    name: str
    standing: Standing


class _Versus(Struct, frozen=True):
    """One member's points against another."""

    points: float = 0


def rating_topic(game: str) -> Topic[Standing]:
    return Topic(f"rating {game}", Standing)


def _versus_topic(game: str, rival: str) -> Topic[_Versus]:
    return Topic(f"versus {game} {rival}", _Versus)


class ClubStore(Store):
    """Visitors can see its error messages, so those leave out the file's path."""

    games: Catalog

    def __init__(self, games: Catalog, path: Path | None = None) -> None:
        super().__init__(games, path, label="the host's store")
        self._logged = ""
        self.awaited: set[str] = set()
        """The ids of the games whose results a tournament has still to store."""

    def _commit_group(self) -> str:
        trouble = super()._commit_group()
        if trouble and trouble != self._logged:
            _log.error("Not saving to %s: %s", self.database.path, trouble)
        self._logged = trouble
        return trouble

    def latest_in_room(self, owner: str, room: str, within_seconds: float) -> StoredGame | None:
        """The room's latest game, whoever played it."""
        latest = "SELECT id FROM listings WHERE room = ? ORDER BY stamp DESC LIMIT 1"
        for document in self.documents(f"SELECT document FROM games WHERE id = ({latest})", [room]):
            entry = StoredGame(document, owner, self)
            if entry.saved_at > time.time() - within_seconds:
                return entry
        return None

    def unfinished_rooms(self, owner: str) -> list[StoredGame]:
        """An owner's unfinished games with other visitors, latest first."""
        unfinished = self.entries(owner, result="unfinished")
        return [entry for entry in unfinished if entry.summary.table.room]

    def forget_guests(self, present: set[str], games_kept: int) -> None:
        """Drop the notes of guests who have gone, and all but the latest of their games."""

        def drop_notes(db: sqlite3.Connection) -> None:
            noted = db.execute(f"SELECT DISTINCT owner FROM notes WHERE owner GLOB '{GUEST}*'")
            gone = [row for row in noted if row[0] not in present]
            db.executemany("DELETE FROM notes WHERE owner = ?", gone)

        self.database.run(drop_notes, writes=True)
        query = (
            f"SELECT owner, id FROM listings WHERE owner GLOB '{GUEST}*' "
            "ORDER BY stamp DESC LIMIT -1 OFFSET ?"
        )
        for owner, game_id in self.database.run(
            lambda db: db.execute(query, (games_kept,)).fetchall()
        ):
            if owner not in present:
                self.delete(owner, game_id)

    def forget_oldest(self, owner: str, games_kept: int) -> None:
        """Drop all but the latest of an owner's games. Unfinished ones stay."""
        for entry in self.entries(owner, offset=games_kept):
            if entry.result != "unfinished":
                self.delete(owner, entry.id)

    def standing(self, owner: str, game: str) -> Standing:
        return self.read_note(owner, rating_topic(game)) or Standing()

    def head_to_head(self, owner: str, rival: str, game: str) -> tuple[float, float]:
        """Each one's points from their games together, rated or casual. A draw is half a point."""
        mine = self.read_note(owner, _versus_topic(game, rival)) or _Versus()
        theirs = self.read_note(rival, _versus_topic(game, owner)) or _Versus()
        return mine.points, theirs.points

    def leaderboard(self, game: str) -> list[Ranked]:
        """Everyone with a rated game, best first."""
        ranked = (Ranked(*row) for row in self.notes_on(rating_topic(game)))
        return sorted(ranked, key=lambda each: -each.standing.rating.value)

    def notes_on(self, topic: Topic[Value]) -> list[tuple[str, str, Value]]:
        """The key, name and note of each member who has one on a topic, the oldest note first."""
        query = (
            "SELECT member.document, note.document FROM notes AS note CROSS JOIN notes AS member "
            "USING (owner) WHERE note.topic = ? AND member.topic = ? ORDER BY note.rowid"
        )

        def read(connection: sqlite3.Connection) -> list[tuple[str, str, Value]]:
            found = []
            for row in connection.execute(query, (topic.name, MEMBER.name)):
                named, note = (decode(text, NoteDocument) for text in row)
                member, value = MEMBER.value_in(named), topic.value_in(note)
                if member and value is not None:
                    found.append((note.owner, member.name, value))
            return found

        return self.database.run(read)

    def recent_games(self, owner: str) -> list[StoredGame]:
        """Only those with other people, which anyone could have watched."""
        query = (
            "SELECT (SELECT document FROM games WHERE id = listings.id) "
            "FROM listings INDEXED BY listings_with_people "
            f"WHERE owner = ? AND room IS NOT NULL AND {schema.COUNTED} ORDER BY stamp DESC LIMIT ?"
        )
        found = self.documents(query, [owner, _RECENT_GAMES])
        return [StoredGame(document, owner, self) for document in found]

    def delete(self, owner: str, game_id: str) -> None:
        entry = self.find(owner, game_id)
        if entry and entry.result == "unfinished" and contest.is_rated(entry.open()[0]):
            raise Refusal("This game is rated, so finish or resign it first.")
        if game_id in self.awaited:
            raise Refusal("This game has yet to count in its tournament.")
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
        rating = rating_topic(game)
        before = [schema.read_note(connection, each, rating) or Standing() for each in owners]
        for seat, owner in enumerate(owners):
            versus = _versus_topic(game, owners[1 - seat])
            points = (schema.read_note(connection, owner, versus) or _Versus()).points
            schema.write_note(connection, owner, versus, _Versus(points + scores[seat]))
            if record.table.rated:
                after = before[seat].after(before[1 - seat], scores[seat], now)
                schema.write_note(connection, owner, rating, after)


def _has_ended(connection: sqlite3.Connection, slot: Slot) -> bool:
    """Whether the game's end was saved before, and so has been counted."""
    query = "SELECT 1 FROM listings WHERE id = ? AND result != 'unfinished'"
    return connection.execute(query, (slot.id,)).fetchone() is not None


class DailyBoard(NamedTuple):
    title: str
    results: list[tuple[str, str]]
    """Each a name and a result in words, best first."""


def boards_of(store: ClubStore, spec: GameSpec, date: datetime.date) -> list[DailyBoard]:
    attempts = store.notes_on(topic_of(spec.name, date))
    boards = [_board("Daily puzzle", [row for row in attempts if row[2].over])]
    if spec.daily_game:
        daily = spec.daily_game()
        boards.insert(0, _board(daily.title, store.notes_on(daily.result_topic(date))))
    return boards


def _board(title: str, notes: Sequence[tuple[str, str, Attempt | DailyResult]]) -> DailyBoard:
    best = sorted(notes, key=lambda note: note[2].rank)[:_LISTED]
    return DailyBoard(title, [(name, result.summary) for _, name, result in best])
