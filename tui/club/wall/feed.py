"""What is on show at a club. It is sampled a few times a second, once for everyone who watches.

Nobody who watches holds a place at a table, so a move costs the same however many they are.
"""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Hashable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from core.club.club import Club
from core.club.members import outline
from core.club.room import Room
from core.club.tournaments.placings import Placing, placings
from core.club.tournaments.tournament import Decided, Encounter, Tournament
from core.club.visitor import marked
from core.model.game import Position
from core.model.players import Person
from core.model.record import Record
from core.storage.database import StoreTrouble
from core.storage.store import Slot
from core.table import contest
from core.table.clock import Clock
from core.table.snapshot import Presence
from tui.words import announce

Key = TypeVar("Key")
Value = TypeVar("Value")

_QUICKEST_SECONDS, _SLOWEST_SECONDS = 0.25, 3
_SHARE_OF_A_CORE = 0.15
"""For all the watchers' frames together. Beyond it, frames come less often."""
_REST_FOR_WORK, _NEGLIGIBLE_SECONDS = 3, 0.0004
_RESULT_SECONDS, _QUIET_SECONDS = 5, 40
"""How long a game that is over, and one in which nobody moves, keep their place on a wall."""
_KEPT = 700
"""Of each thing that is remembered: two rounds of the largest tournament."""


@dataclass(frozen=True, eq=False)
class Still:
    """One state of a game. It is compared by identity, so its drawings are quick to look up."""

    record: Record
    owners: tuple[str, str]
    """By seat. A vacant one's is empty."""
    since: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, record: Record, slot: Slot) -> "Still":
        seated = {seat: owner for owner, seat in slot.owners.items()}
        return cls(record, (seated.get(0, ""), seated.get(1, "")))

    @cached_property
    def position(self) -> Position:
        """Without any secret, until the game is over."""
        match = self.record.match
        return match.position if match.outcome else match.position.seen_by(None)


class Nameplate(NamedTuple):
    name: str
    is_bot: bool = False
    clock: str = ""
    is_away: bool = False
    score: float | None = None
    """In the tournament, once that is settled."""


class Exhibit(NamedTuple):
    """A game as it is shown."""

    key: str
    title: str
    still: Still
    players: tuple[Nameplate, ...]
    verdict: str = ""
    """The result that counts in the tournament, where this game alone doesn't tell it."""

    @property
    def is_over(self) -> bool:
        return self.still.record.match.outcome is not None


@dataclass(frozen=True, eq=False)
class Crosstable:
    """One state of a tournament, with what follows from it."""

    tournament: Tournament

    @cached_property
    def placings(self) -> list[Placing]:
        return placings(self.tournament)

    @cached_property
    def names(self) -> dict[str, str]:
        """By owner. Those whose names look alike have their tags too."""
        everyone = self.tournament.competitors
        names = [outline(each.name) for each in everyone]
        return {
            each.owner: f"{each.name} {each.tag}" if names.count(name) > 1 else each.name
            for each, name in zip(everyone, names, strict=True)
        }

    @cached_property
    def encounters(self) -> list[dict[str, Encounter]]:
        """For each round, by owner."""
        rounds = self.tournament.rounds
        return [{owner: each for each in played for owner in each.owners} for played in rounds]


def score_of(owner: str, encounter: Encounter) -> float | None:
    result = encounter.result
    return result if result is None or owner == encounter.first else 1 - result


class Feed:
    def __init__(self, club: Club) -> None:
        self._club = club
        self._period = _QUICKEST_SECONDS
        self._sampled_at = self._paced_at = self._spent = 0.0
        self._turns = asyncio.Lock()
        self._samples: dict[Hashable, tuple[Exhibit, ...]] = {}
        self._stills: dict[str, Still] = {}
        self._rooms = WeakValueDictionary[str, Room]()
        self._endings: dict[str, Still | None] = {}
        """The games that have been looked for in the store."""
        self._crosstables: dict[str, Crosstable] = {}
        self._lineups: dict[Hashable, list[str]] = {}

    # The pace.

    def pause(self) -> float:
        """Until a watcher's next frame. It varies, so that a crowd's frames never come at once."""
        return self._period * random.uniform(1, 1.4)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Goes around a watcher's frame. Frames come one at a time, with a rest for keys after.

        A new round changes every wall at once, and a key would otherwise wait for them all.
        """
        async with self._turns:
            began = time.thread_time()
            yield
            spent = time.thread_time() - began
            self._pace(spent)
            await asyncio.sleep(spent * _REST_FOR_WORK if spent > _NEGLIGIBLE_SECONDS else 0)

    def _pace(self, spent: float) -> None:
        self._spent += spent
        if (elapsed := time.monotonic() - self._paced_at) > 2 * self._period:
            fitting = self._period * self._spent / elapsed / _SHARE_OF_A_CORE
            self._period = min(max(fitting, _QUICKEST_SECONDS), _SLOWEST_SECONDS)
            self._paced_at, self._spent = time.monotonic(), 0

    def _recent(self) -> dict[Hashable, tuple[Exhibit, ...]]:
        if time.monotonic() - self._sampled_at >= self._period:
            self._sampled_at, self._samples = time.monotonic(), {}
        return self._samples

    # What there is to see.

    def crosstable(self, tournament: Tournament) -> Crosstable:
        known = self._crosstables.get(tournament.name)
        if known is None or known.tournament is not tournament:
            known = _remember(self._crosstables, tournament.name, Crosstable(tournament))
        return known

    def tables(self, rooms: Sequence[Room]) -> tuple[Exhibit, ...]:
        samples, subject = self._recent(), tuple(rooms)
        if subject not in samples:
            samples[subject] = tuple(map(self._table, rooms))
        return samples[subject]

    def round(self, table: Crosstable, number: int) -> tuple[Exhibit, ...]:
        """Top board first. A game whose room has closed is as `read_back` found it."""
        samples, subject = self._recent(), (table, number)
        if subject not in samples:
            boards = enumerate(table.tournament.rounds[number - 1], 1)
            found = (self._board(table, board, each) for board, each in boards if each.second)
            samples[subject] = tuple(filter(None, found))
        return samples[subject]

    async def read_back(self, encounters: Iterable[Encounter]) -> None:
        """Find in the store how games ended, since a room closes as soon as its game is over."""
        store = self._club.store

        def last_game(encounter: Encounter) -> Still | None:
            for game_id in reversed(encounter.game_ids):
                for owner in encounter.owners:
                    if entry := store.find(owner, game_id):
                        return Still.of(*entry.open())
            return None

        for each in encounters:
            key = each.game_id
            is_closed = each.second and each.decided and not self._club.tournaments.room_of(each)
            if is_closed and key not in self._endings:
                _remember(self._endings, key, self._stills.pop(key, None))
                with suppress(StoreTrouble):
                    if still := await store.soon(last_game, each):
                        _remember(self._endings, key, still)

    def _table(self, room: Room) -> Exhibit:
        key = f"room {id(room)}"
        self._rooms[key] = room
        return self._exhibit(key, room.name, self._still_of(key, room), room)

    def _board(self, table: Crosstable, number: int, encounter: Encounter) -> Exhibit | None:
        key, room = encounter.game_id, self._club.tournaments.room_of(encounter)
        if room:
            self._rooms[key] = room
            self._still_of(key, room)
        still = self._endings.get(key) or self._stills.get(key)
        if still is None:
            return None
        exhibit = self._exhibit(key, f"Board {number}", still, room)
        players = (
            each._replace(name=table.names.get(owner, each.name), score=score_of(owner, encounter))
            for each, owner in zip(exhibit.players, still.owners, strict=True)
        )
        return exhibit._replace(players=tuple(players), verdict=_verdict(table, encounter, still))

    def _still_of(self, key: str, room: Room) -> Still:
        still = self._stills.get(key)
        if still is None or still.record is not room.record:
            still = _remember(self._stills, key, Still.of(room.record, room.slot))
        return still

    def _exhibit(self, key: str, title: str, still: Still, room: Room | None) -> Exhibit:
        record, now = still.record, time.monotonic()
        clock = room.clock if room else Clock.kept_in(record)
        first, second = (Person(name.removesuffix(marked("", True))) for name in record.players)
        names = announce.names_of((first, second))
        players = (
            Nameplate(
                names[seat] or "Open seat",
                self._club.members.is_bot(owner),
                announce.time_left(clock.left(seat, now)) if clock else "",
                bool(room and room.is_under_way and room.presence(seat) is Presence.AWAY),
            )
            for seat, owner in enumerate(still.owners)
        )
        return Exhibit(key, title, still, tuple(players))

    # Which games to show.

    def put_on_show(self, games: Iterable[Exhibit]) -> None:
        """Bots slow down at these tables for a while, so that their moves can be followed."""
        for game in games:
            if room := self._rooms.get(game.key):
                room.on_show_until = time.monotonic() + 2 * _SLOWEST_SECONDS

    def liveliest(self, subject: str, games: Sequence[Exhibit], count: int) -> list[Exhibit]:
        """A game stays where it is on the wall until it is dull, and a lively one is waiting."""
        if len(games) <= count:
            return list(games)
        by_key, now = {each.key: each for each in games}, time.monotonic()

        def is_dull(game: Exhibit) -> bool:
            return now - game.still.since > (_RESULT_SECONDS if game.is_over else _QUIET_SECONDS)

        shown = self._lineups.get((subject, count)) or [""] * count
        waiting = [each for each in games if each.key not in shown]
        waiting.sort(key=lambda each: (each.is_over, is_dull(each)))
        for place, key in enumerate(shown):
            is_lively = waiting and not (waiting[0].is_over or is_dull(waiting[0]))
            if key not in by_key or (is_lively and is_dull(by_key[key])):
                shown[place] = waiting.pop(0).key
        return [by_key[key] for key in _remember(self._lineups, (subject, count), shown)]


def _verdict(table: Crosstable, encounter: Encounter, still: Still) -> str:
    if encounter.decided in (Decided.CORRECTED, Decided.ANNULLED):
        return f"result {encounter.decided}"
    is_one_of_two = table.tournament.both_sides or contest.has_rounds(still.record.match)
    if encounter.decided is not Decided.PLAYED or not is_one_of_two:
        return ""
    if encounter.result == 0.5:
        return "a drawn match"
    return f"{table.names[encounter.owners[not encounter.result]]} wins the match"


def _remember(known: dict[Key, Value], key: Key, value: Value) -> Value:
    """What was stored longest ago is forgotten first."""
    known.pop(key, None)
    known[key] = value
    if len(known) > _KEPT:
        del known[next(iter(known))]
    return value


@lru_cache(1)
def feed_of(club: Club) -> Feed:
    """A process hosts one club."""
    return Feed(club)
