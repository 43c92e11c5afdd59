"""Running totals of an owner's finished games, so that no screen has to read them all.

A rating or a streak depends on the order of the games, so a deleted game can't be subtracted. The
table `totals` holds checkpoints instead: each is the totals of all the games up to its stamp. A
reader takes the latest, adds the few games after it, and leaves a new checkpoint if they were
many. When a game is deleted or changed, a trigger drops the checkpoints that had counted it.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from core.storage.database import Database, StoreTrouble
from core.storage.documents import GameDocument, Value, decode, encode, verified
from core.storage.schema import COUNTED

LATEST = 2**63 - 1
_FEWEST, _MOST = 16, 1000
"""Games from one checkpoint to the next."""


class _Stretch(NamedTuple):
    """A checkpoint, and the games that follow it."""

    checkpoint: str | None
    games: list[tuple[int, str]]
    """Each a stamp and a document."""


def add_up(
    database: Database,
    owner: str,
    game: str,
    kind: type[Value],
    add: Callable[[Value, GameDocument], None],
    before: int = LATEST,
) -> Value:
    """The totals of the games saved before a stamp. `kind()` is the totals of no games."""

    def stretch(connection: sqlite3.Connection, after: int | None, before: int) -> _Stretch:
        """From the latest checkpoint, or from the stamp `after` if there is one."""
        mine, checkpoint = "owner = ? AND game = ? AND stamp < ?", None
        if after is None:
            query = f"SELECT stamp, document FROM totals WHERE {mine} ORDER BY stamp DESC LIMIT 1"
            row = connection.execute(query, (owner, game, before)).fetchone()
            after, checkpoint = row or (-1, None)
        query = (
            "SELECT stamp, (SELECT document FROM games WHERE id = listings.id) "
            f"FROM listings INDEXED BY listings_by_game WHERE {mine} AND stamp > ? AND {COUNTED} "
            f"ORDER BY stamp LIMIT {_MOST}"
        )
        games = connection.execute(query, (owner, game, before, after)).fetchall()
        # Damage is only mended if it is found inside the transaction.
        for text in filter(None, [checkpoint, *(text for _, text in games)]):
            verified(text)
        return _Stretch(checkpoint, games)

    def keep(connection: sqlite3.Connection, read: _Stretch, totals: str) -> None:
        """Only if nobody has deleted or changed one of those games since they were read."""
        stamp = read.games[-1][0]
        if stretch(connection, None, stamp + 1) == read:
            connection.execute(
                "INSERT INTO totals VALUES (?, ?, ?, ?)", (owner, game, stamp, totals)
            )

    read = database.run(partial(stretch, after=None, before=before))
    totals = decode(read.checkpoint, kind) if read.checkpoint else kind()
    while True:
        for _, text in read.games:
            add(totals, decode(text, GameDocument))
        if len(read.games) < _FEWEST:
            return totals
        checkpoint = encode(totals)
        with suppress(StoreTrouble):  # A full disk only makes the next reading slower.
            database.run(partial(keep, read=read, totals=checkpoint), writes=True)
        read = database.run(partial(stretch, after=read.games[-1][0], before=before))
        read = read._replace(checkpoint=checkpoint)
