"""What a host asks of the store besides: rooms, each visitor's totals, and forgetting guests."""

import logging
import sqlite3
import time
from pathlib import Path

from core.model.record import KnownGames
from core.storage.store import Store, StoredGame

GUEST = "guest:"
"""Starts the owner of a visitor without a key. It lasts for one visit."""

_log = logging.getLogger(__name__)


class HostStore(Store):
    """Visitors read its messages, so they never name the file."""

    def __init__(self, games: KnownGames, path: Path | None = None) -> None:
        super().__init__(games, path, label="the host's store")
        self._logged = ""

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
            entry = StoredGame(document, owner, self.games)
            if entry.saved_at > time.time() - within_seconds:
                return entry
        return None

    def unfinished_rooms(self, owner: str) -> list[StoredGame]:
        """An owner's unfinished games with other visitors, latest first."""
        return [entry for entry in self.entries(owner, result="unfinished") if room_of(entry)]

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


def room_of(entry: StoredGame) -> str:
    """Empty for a game that wasn't between visitors."""
    return entry.summary.table.room
