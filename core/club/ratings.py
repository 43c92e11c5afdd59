"""A club's ratings and scores, as notes, with the results that they were worked out from.

Each player keeps a note of each rated result, with both ratings as they stood. Players may delete
their games, but these notes stay, so a result can be voided and the later ones counted again.
Every function here works inside its caller's transaction.
"""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import msgspec
from msgspec import Struct, structs

from core.club.glicko import Rating
from core.model.game import Refusal
from core.model.record import KnownGames, Record
from core.storage import schema
from core.storage.documents import GameDocument, NoteDocument, Topic, decode
from core.table import contest

_RATING_PERIOD_SECONDS = 5 * 24 * 3600
_RESULTS = "topic GLOB 'result *'"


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


class RatedResult(Struct, frozen=True):
    """One player's side of it."""

    id: str
    """The game's, or that of a contest's last round."""
    game: str
    stamp: int
    time: float
    owner: str
    rival: str
    score: float
    before: Standing
    rival_before: Standing

    @property
    def after(self) -> Standing:
        return self.before.after(self.rival_before, self.score, self.time)

    @property
    def topic(self) -> "Topic[RatedResult]":
        """Both sides have the same one, and they sort by time."""
        return Topic(f"result {self.stamp:017} {self.id}", RatedResult)


class _Versus(Struct, frozen=True):
    """One member's points against another."""

    points: float = 0


def rating_topic(game: str) -> Topic[Standing]:
    return Topic(f"rating {game}", Standing)


def _versus_topic(game: str, rival: str) -> Topic[_Versus]:
    return Topic(f"versus {game} {rival}", _Versus)


def standing_of(db: sqlite3.Connection, owner: str, game: str) -> Standing:
    return schema.read_note(db, owner, rating_topic(game)) or Standing()


def points_of(db: sqlite3.Connection, owner: str, rival: str, game: str) -> float:
    return (schema.read_note(db, owner, _versus_topic(game, rival)) or _Versus()).points


def latest_results(db: sqlite3.Connection, owner: str, most: int) -> list[RatedResult]:
    """Latest first. With no owner, everyone's, each from the winner's side."""
    if owner:
        return _read(db, f"owner = ? AND {_RESULTS} ORDER BY topic DESC LIMIT ?", owner, most)
    sides = _read(db, f"{_RESULTS} ORDER BY topic DESC LIMIT ?", 2 * most)
    return [max(pair, key=lambda side: side.score) for pair in _in_pairs(sides)]


# Counting.


def count(
    db: sqlite3.Connection, record: Record, game_id: str, owners: list[str], now: float
) -> None:
    """`owners` are by seat."""
    if (score := contest.final_score(record)) is None:
        return
    game = record.match.rules.name
    before = [standing_of(db, owner, game) for owner in owners]
    for side in _sides(game_id, game, schema.next_stamp(db), now, owners, score, before):
        _add_points(db, side.owner, side.rival, game, side.score)
        if record.table.rated:
            _write(db, side)
            _set_standing(db, side.owner, game, side.after)


def recover_results(db: sqlite3.Connection, games: KnownGames) -> None:
    """For a store that has ratings but not their results: note those of the games that it holds."""
    if _read(db, f"{_RESULTS} LIMIT 1"):
        return
    standings: dict[tuple[str, str], Standing] = {}
    ended = "SELECT id FROM listings WHERE room IS NOT NULL AND result != 'unfinished'"
    for (text,) in db.execute(f"SELECT document FROM games WHERE id IN ({ended}) ORDER BY stamp"):
        kept = decode(text, GameDocument)
        summary, owners = kept.summary(), sorted(kept.owners, key=lambda o: kept.owners[o] or 0)
        if not (summary.table.rated and len(owners) == 2):
            continue
        try:
            score = contest.final_score(Record.from_json(kept.record, games))
        except Refusal:
            continue
        if score is not None:
            game = summary.game
            before = [standings.get((owner, game), Standing()) for owner in owners]
            for side in _sides(summary.id, game, kept.stamp, kept.saved_at, owners, score, before):
                _write(db, side)
                standings[side.owner, game] = side.after


def _sides(
    game_id: str,
    game: str,
    stamp: int,
    time: float,
    owners: list[str],
    score: float,
    before: list[Standing],
) -> Iterator[RatedResult]:
    for me, rival, points in ((0, 1, score), (1, 0, 1 - score)):
        yield RatedResult(
            game_id, game, stamp, time, owners[me], owners[rival], points, before[me], before[rival]
        )


# Voiding.


class _Correction(NamedTuple):
    """A standing as it was counted, and as it should have been."""

    was: Standing
    right: Standing

    def applied_to(self, later: Standing) -> Standing:
        """`later` differs from `was` only if results that have no note came in between."""
        was, right = self.was, self.right
        if later == was:
            return right
        deviation = later.rating.deviation * right.rating.deviation / was.rating.deviation
        rating = replace(
            later.rating,
            value=later.rating.value + right.rating.value - was.rating.value,
            deviation=min(deviation, Rating.deviation),
        )
        latest = right if later.games == was.games else later
        return structs.replace(latest, rating=rating, games=later.games + right.games - was.games)


def find_result(db: sqlite3.Connection, game_id: str) -> list[RatedResult]:
    """Both its sides, or none. Either round's id finds a contest's."""
    first = schema.game_with_id(db, game_id)
    if first and not first.summary().table.earlier:
        following = "SELECT id FROM listings WHERE room = ? AND stamp > ? ORDER BY stamp LIMIT 1"
        query = f"SELECT document FROM games WHERE id = ({following})"
        for second in schema.games_of(db, query, (first.summary().table.room, first.stamp)):
            if second.summary().table.earlier and second.owners.keys() & first.owners.keys():
                game_id = second.summary().id
    return (
        _read(db, f"{_RESULTS} AND topic GLOB 'result * ' || ?", game_id)
        if game_id.isalnum()
        else []
    )


def void(db: sqlite3.Connection, sides: list[RatedResult]) -> None:
    """Every rating becomes what it would be if that game had never been played."""
    voided, game = sides[0], sides[0].game
    corrections = {side.owner: _Correction(side.after, side.before) for side in sides}

    def corrected(owner: str, standing: Standing) -> Standing:
        return corrections[owner].applied_to(standing) if owner in corrections else standing

    for side in sides:
        _add_points(db, side.owner, side.rival, game, -side.score)
    db.execute("DELETE FROM notes WHERE topic = ?", [voided.topic.name])
    for pair in _in_pairs(_read(db, f"{_RESULTS} AND topic > ? ORDER BY topic", voided.topic.name)):
        if pair[0].game == game and any(side.owner in corrections for side in pair):
            again = [
                structs.replace(
                    side,
                    before=corrected(side.owner, side.before),
                    rival_before=corrected(side.rival, side.rival_before),
                )
                for side in pair
            ]
            for was, right in zip(pair, again, strict=True):
                _write(db, right)
                corrections[right.owner] = _Correction(was.after, right.after)
    for owner in corrections:
        _set_standing(db, owner, game, corrected(owner, standing_of(db, owner, game)))
    if kept := schema.game_with_id(db, voided.id):
        kept.record["table"] = msgspec.convert(kept.record["table"], dict) | {"rated": False}
        schema.put(db, kept)


# Making one member of two.


def merge(db: sqlite3.Connection, old: str, new: str) -> None:
    """`new` is rated as if it had played the games of both, against opponents as they then stood.

    Games between the two are void. Nobody else's rating changes, unless it rested on those.
    """
    for side in reversed(_results_of(db, old)):
        if side.rival == new:
            void(db, _read(db, "topic = ?", side.topic.name))
    for side in _results_of(db, old):
        for theirs in _read(db, "owner = ? AND topic = ?", side.rival, side.topic.name):
            _write(db, structs.replace(theirs, rival=new))
    for (game,) in _topics(db, old, "rating"):
        _merge_standings(db, old, new, game)
    for game, rival in _topics(db, old, "versus"):
        if rival != new:
            _add_points(db, new, rival, game, points_of(db, old, rival, game))
            _add_points(db, rival, new, game, points_of(db, rival, old, game))
        schema.erase_note(db, old, _versus_topic(game, rival).name)
        schema.erase_note(db, rival, _versus_topic(game, old).name)


def _merge_standings(db: sqlite3.Connection, old: str, new: str, game: str) -> None:
    def rated_afresh(sides: list[RatedResult], *, for_good: bool = False) -> Standing:
        standing = Standing()
        for side in sorted(sides, key=lambda side: side.stamp):
            again = structs.replace(side, owner=new, before=standing)
            if for_good:
                schema.erase_note(db, side.owner, side.topic.name)
                _write(db, again)
            standing = again.after
        return standing

    own = {
        owner: [side for side in _results_of(db, owner) if side.game == game]
        for owner in (old, new)
    }
    merged = rated_afresh(own[old] + own[new], for_good=True)
    for owner, sides in own.items():  # What results without a note did to either is kept.
        merged = _Correction(rated_afresh(sides), standing_of(db, owner, game)).applied_to(merged)
    _set_standing(db, old, game, Standing())
    _set_standing(db, new, game, merged)


# The notes.


def _read(db: sqlite3.Connection, where: str, *values: object) -> list[RatedResult]:
    rows = db.execute(f"SELECT document FROM notes WHERE {where}", values)
    return [msgspec.convert(decode(text, NoteDocument).value, RatedResult) for (text,) in rows]


def _results_of(db: sqlite3.Connection, owner: str) -> list[RatedResult]:
    return _read(db, f"owner = ? AND {_RESULTS} ORDER BY topic", owner)


def _in_pairs(sides: list[RatedResult]) -> Iterator[list[RatedResult]]:
    return (list(pair) for _, pair in groupby(sides, lambda side: side.id))


def _topics(db: sqlite3.Connection, owner: str, kind: str) -> list[list[str]]:
    """The game, and any rival, of each of an owner's notes of one kind."""
    query = "SELECT topic FROM notes WHERE owner = ? AND topic GLOB ?"
    return [topic.split(" ", 2)[1:] for (topic,) in db.execute(query, (owner, f"{kind} *"))]


def _write(db: sqlite3.Connection, side: RatedResult) -> None:
    schema.write_note(db, side.owner, side.topic, side)


def _add_points(db: sqlite3.Connection, owner: str, rival: str, game: str, points: float) -> None:
    total = _Versus(points_of(db, owner, rival, game) + points)
    schema.write_note(db, owner, _versus_topic(game, rival), total)


def _set_standing(db: sqlite3.Connection, owner: str, game: str, standing: Standing) -> None:
    if standing.games:
        schema.write_note(db, owner, rating_topic(game), standing)
    else:
        schema.erase_note(db, owner, rating_topic(game).name)
