"""A club's store: its rooms, and its members' names, ratings, scores and daily results.

A result is counted in the transaction that saves the game's end, so a kill can neither lose it nor
count it twice. It is kept apart from the game, which its players may delete.
"""

import datetime
import logging
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from core.club import ratings
from core.club.members import CLUB, MEMBER, Member
from core.club.ratings import RatedResult, Standing, rating_topic
from core.learning.attempt import Attempt, topic_of
from core.model.game import Refusal
from core.model.record import Record
from core.model.text import quoted
from core.progress.daily_game import DailyResult
from core.spec import Catalog, GameSpec
from core.storage import schema
from core.storage.database import StoreTrouble
from core.storage.documents import NoteDocument, Topic, Value, decode
from core.storage.store import GUEST, Slot, Store, StoredGame
from core.table import contest

_RECENT_GAMES = 8
_log = logging.getLogger(__name__)
_LISTED = 50
_FULL_AT = 0.9
_FULL = "Sorry, this parlour's store is full. Games under way can be finished. Tell the host."
_RESULTS_NOTED = Topic("results noted", bool)


class Ranked(NamedTuple):
    owner: str
    name: str
    tag: str
    is_bot: bool
    standing: Standing


class ClubStore(Store):
    """Visitors can see its error messages, so those leave out the file's path."""

    games: Catalog

    def __init__(self, games: Catalog, path: Path | None = None) -> None:
        super().__init__(games, path, label="the host's store")
        self._logged = ""
        self.awaited: set[str] = set()
        """The ids of the games whose results a tournament has still to store."""
        self.used = 0
        """In bytes."""
        self._limit = self._ceiling = 2**40

    def begin_hosting(self, most_bytes: int) -> None:
        """A store that is larger than that already has room to finish its games."""

        def begin(db: sqlite3.Connection) -> None:
            if not schema.read_note(db, CLUB, _RESULTS_NOTED):
                ratings.recover_results(db, self.games)
                schema.write_note(db, CLUB, _RESULTS_NOTED, True)
            self._keep_within_bound(db)
            reserve = round(most_bytes * (1 - _FULL_AT))
            self._ceiling = self.used + reserve if self.used > most_bytes else most_bytes
            self._limit, self.used = most_bytes, 0  # Measured again, so that a full one warns.
            self._keep_within_bound(db)

        self.database.run(begin, writes=True)

    # The bound.

    @property
    def is_full(self) -> bool:
        return self.used >= self._limit * _FULL_AT

    def require_space(self) -> None:
        """Call before anything new is begun."""
        if self.is_full:
            raise StoreTrouble(_FULL)

    def _keep_within_bound(self, db: sqlite3.Connection) -> None:
        """Measure the store, and have SQLite refuse whatever would take it past the ceiling."""
        pages, free, size = (
            db.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        db.execute(f"PRAGMA max_page_count = {self._ceiling // size}")
        was_full, self.used = self.is_full, (pages - free) * size
        if self.is_full and not was_full:
            _log.warning("The store is full. Raise --max-store, or see: mod status")

    def write_note(self, owner: str, topic: Topic[Value], value: Value) -> None:
        self.update_note(owner, topic, lambda _: value)

    def update_note(
        self, owner: str, topic: Topic[Value], change: Callable[[Value | None], Value]
    ) -> Value:
        """A full store takes no new note of a visitor's."""

        def update(db: sqlite3.Connection) -> Value:
            before = schema.read_note(db, owner, topic)
            if before is None and owner != CLUB and topic is not MEMBER:
                self.require_space()
            schema.write_note(db, owner, topic, value := change(before))
            self._keep_within_bound(db)
            return value

        return self.database.run(update, writes=True)

    def sizes(self) -> Counter[str]:
        """The bytes of each owner's games and notes."""
        query = (
            "SELECT owner, sum(length(document)) FROM (SELECT owner, document FROM notes UNION ALL "
            "SELECT owner, document FROM listings JOIN games USING (id)) GROUP BY owner"
        )
        return Counter(self.database.run(lambda db: dict(db.execute(query))))

    def erase_belongings(self, owner: str) -> int:
        """All that concerns nobody else. Returns how many games that was."""
        alone = "SELECT id FROM listings WHERE owner = ? AND room IS NULL"
        ids = self.database.run(lambda db: db.execute(alone, [owner]).fetchall())
        for (game_id,) in ids:
            self.delete(owner, game_id)

        def erase_notes(db: sqlite3.Connection) -> None:
            notes = db.execute("SELECT topic FROM notes WHERE owner = ?", [owner]).fetchall()
            for (topic,) in notes:
                if topic.partition(" ")[0] not in (MEMBER.name, "rating", "result", "versus"):
                    schema.erase_note(db, owner, topic)
            self._keep_within_bound(db)

        self.database.run(erase_notes, writes=True)
        return len(ids)

    # Games and ratings.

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
        """As sure as it is now, after any rest."""
        return _today(self.database.run(lambda db: ratings.standing_of(db, owner, game)))

    def head_to_head(self, owner: str, rival: str, game: str) -> tuple[float, float]:
        """Each one's points from their games together, rated or casual. A draw is half a point."""
        return self.database.run(
            lambda db: (
                ratings.points_of(db, owner, rival, game),
                ratings.points_of(db, rival, owner, game),
            )
        )

    def leaderboard(self, game: str) -> list[Ranked]:
        """Everyone with a rated game, best first, but provisional ratings last."""
        ranked = (
            Ranked(owner, member.name, member.tag, member.bot, _today(standing))
            for owner, member, standing in self.notes_on(rating_topic(game))
        )
        return sorted(
            ranked,
            key=lambda each: (each.standing.rating.is_provisional, -each.standing.rating.value),
        )

    def latest_results(self, owner: str, most: int) -> list[RatedResult]:
        return self.database.run(lambda db: ratings.latest_results(db, owner, most))

    def void(self, game_id: str) -> RatedResult:
        """Returns the winner's side of it."""

        def void(db: sqlite3.Connection) -> RatedResult:
            if not (sides := ratings.find_result(db, game_id)):
                raise Refusal(
                    f"No rated result has the id {quoted(game_id)}. The game may be casual, "
                    "unfinished or void already. The command mod games lists the ids."
                )
            ratings.void(db, sides)
            return max(sides, key=lambda side: side.score)

        return self.database.run(void, writes=True)

    def notes_on(self, topic: Topic[Value]) -> list[tuple[str, Member, Value]]:
        """Each member who has a note on a topic, with their owner, the oldest note first."""
        query = (
            "SELECT member.document, note.document FROM notes AS note CROSS JOIN notes AS member "
            "USING (owner) WHERE note.topic = ? AND member.topic = ? ORDER BY note.rowid"
        )

        def read(connection: sqlite3.Connection) -> list[tuple[str, Member, Value]]:
            found = []
            for row in connection.execute(query, (topic.name, MEMBER.name)):
                named, note = (decode(text, NoteDocument) for text in row)
                member, value = MEMBER.value_in(named), topic.value_in(note)
                if member and value is not None:
                    found.append((note.owner, member, value))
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
        self.database.run(self._keep_within_bound, writes=True)

    def saving(self, connection: sqlite3.Connection, slot: Slot, record: Record) -> None:
        members = {
            seat: owner for owner, seat in slot.owners.items() if not owner.startswith(GUEST)
        }
        self._keep_within_bound(connection)
        is_over = record.table.room and record.match.outcome
        if is_over and members.keys() == {0, 1} and not _has_ended(connection, slot):
            ratings.count(connection, record, slot.id, [members[0], members[1]], time.time())


def _today(standing: Standing) -> Standing:
    return structs.replace(standing, rating=standing.rating_at(time.time()))


def _has_ended(connection: sqlite3.Connection, slot: Slot) -> bool:
    """Whether the game's end was saved before, and so has been counted."""
    query = "SELECT 1 FROM listings WHERE id = ? AND result != 'unfinished'"
    return connection.execute(query, (slot.id,)).fetchone() is not None


class DailyBoard(NamedTuple):
    title: str
    results: list[tuple[str, str]]
    """Each a name with its tag, and a result in words, best first."""


def boards_of(store: ClubStore, spec: GameSpec, date: datetime.date) -> list[DailyBoard]:
    attempts = store.notes_on(topic_of(spec.name, date))
    boards = [_board("Daily puzzle", [row for row in attempts if row[2].over])]
    if spec.daily_game:
        daily = spec.daily_game()
        boards.insert(0, _board(daily.title, store.notes_on(daily.result_topic(date))))
    return boards


def _board(title: str, notes: Sequence[tuple[str, Member, Attempt | DailyResult]]) -> DailyBoard:
    people = (note for note in notes if not (note[1].banned or note[1].bot))
    best = sorted(people, key=lambda note: note[2].rank)[:_LISTED]
    return DailyBoard(title, [(f"{who.name} {who.tag}", result.summary) for _, who, result in best])
