"""Builds a store of many finished games, for tests and benchmarks: 100,000 in about ten seconds.

The rows are written as Parlour writes them, and the totals are brought up to date, so the store is
as it would be after that much play. The three games come in turn.
"""

import time
from contextlib import closing
from functools import cache
from random import Random

from core.catalog import GAMES
from core.club.glicko import Rating
from core.club.members import MEMBER, Member
from core.club.ratings import Standing, rating_topic
from core.club.standings import ClubStore
from core.model.game import Outcome
from core.model.match import Match
from core.model.record import Record
from core.storage import schema
from core.storage.documents import GameDocument, NoteDocument
from core.storage.store import HOME, Store

_MOVES = 20
_SAMPLES = 30
_MINUTE = 60_000_000


@cache
def _samples():
    """Random games, resigned if they go on for long."""
    samples = []
    for seed in range(_SAMPLES):
        rng, spec = Random(seed), list(GAMES.values())[seed % len(GAMES)]
        match = Match.start(spec.rules(), seed)
        while not match.outcome and len(match.moves) < _MOVES:
            match = match.play(str(match.position.random_move(rng)))
        match = match if match.outcome else match.ended(Outcome(seed // 3 % 2, "resigned"))
        samples.append(Record(match, ("", "")).to_json())
    return samples


def _games(count):
    """Each a stamp and a record's JSON, a minute apart, ending before now."""
    start = time.time_ns() // 1000 - (count + 1) * _MINUTE
    for number in range(count):
        yield start + number * _MINUTE, _samples()[number % _SAMPLES] | {"id": f"{number:016x}"}


def _fill(store, documents, owners):
    def write(connection):
        connection.execute("PRAGMA cache_size = -200000")
        for document in documents:
            schema.put(connection, document)

    store.database.run(write, writes=True)
    for owner in owners:
        for game, spec in GAMES.items():
            store.totals(owner, game, spec.stats)
    return store.database.path


def home_store(path, games):
    """One player's games against the computer's levels. `path` is the parlour.db, or None."""
    documents = (
        GameDocument(stamp, {HOME: 0}, data | {"players": ["You", f"computer:{n % 8 + 1}"]})
        for n, (stamp, data) in enumerate(_games(games))
    )
    with closing(Store(GAMES, path)) as store:
        return _fill(store, documents, [HOME])


def club_store(path, games, members=100, owners=()):
    """Rated games between members. The first of them are `owners`, if you have keys to visit with.

    The ratings are made up, since rating each game would take longer than all the rest.
    """
    owners = [*owners, *(f"SHA256:member{n:037}" for n in range(len(owners), members))]
    names = {owner: f"member{number}" for number, owner in enumerate(owners)}
    rng, played, points = Random(games), {}, {}

    def documents():
        for stamp, data in _games(games):
            pair, game = rng.sample(owners, 2), data["game"]
            for seat, owner in enumerate(pair):
                played[owner, game] = played.get((owner, game), 0) + 1
                versus = owner, f"versus {game} {pair[1 - seat]}"
                points[versus] = points.get(versus, 0) + (data["winner"] == seat)
            table = {"room": f"oak-{stamp % 997}", "rated": True}
            if "setup" in data:  # The second round of a contest, which is then over.
                table["earlier"] = [5]
            record = data | {"players": [names[owner] for owner in pair], "table": table}
            yield GameDocument(stamp, {pair[0]: 0, pair[1]: 1}, record)
        yield NoteDocument(0, "club", "results noted", True)
        for owner, name in names.items():
            yield NoteDocument(0, owner, MEMBER.name, Member(name))
        for (owner, game), count in played.items():
            standing = Standing(Rating(rng.gauss(1500, 200), 80), count, 0, time.time())
            yield NoteDocument(0, owner, rating_topic(game).name, standing)
        for (owner, topic), total in points.items():
            yield NoteDocument(0, owner, topic, {"points": total})

    with closing(ClubStore(GAMES, path)) as store:
        return _fill(store, documents(), owners)
