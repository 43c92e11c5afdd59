"""What visitors can ask of a club's tournaments. A method raises a Refusal if it can't be done."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import structs

from core.club.limits import Limits
from core.club.log import ClubLog
from core.club.members import Members
from core.club.room import Room, Terms
from core.club.rooms import Rooms
from core.club.standings import ClubStore
from core.club.tournaments.director import Director
from core.club.tournaments.tournament import (
    Competitor,
    Decided,
    Encounter,
    OpenTo,
    PairingSystem,
    Tournament,
    TournamentState,
)
from core.club.visitor import Visitor, read_room
from core.model.game import BadOption, Refusal, require_range
from core.model.match import Match
from core.model.record import options_json
from core.model.text import counted, quoted
from core.table import contest
from core.table.changes import Changes
from core.table.clock import TimeControl

USUAL_CLOCK = TimeControl(5, 3)
MOST_ROUNDS = 31
MOST_COMPETITORS = {PairingSystem.SWISS: 640, PairingSystem.ROUND_ROBIN: MOST_ROUNDS + 1}
_DONE = {"start": "started", "end": "ended", "cancel": "cancelled"}


def read_tournament_name(text: str) -> str:
    try:
        return read_room(text)
    except BadOption as refusal:
        raise BadOption(str(refusal).replace("room", "tournament")) from None


class Tournaments:
    def __init__(
        self,
        store: ClubStore,
        limits: Limits,
        rooms: Rooms,
        members: Members,
        log: ClubLog,
        changes: Changes,
    ) -> None:
        self._store, self._limits, self._members, self._log = store, limits, members, log
        self._director = director = Director(store, limits, rooms, changes)
        self.changes = director.changes
        """Announced when a tournament changes or one of its rooms opens, and not on moves."""
        self.resume, self.close, self.terms_of = director.resume, director.close, director.terms_of

    # Looking.

    @property
    def all(self) -> list[Tournament]:
        """Those being played, then the open ones, then the finished; the latest first in each."""
        order = TournamentState.PLAYING, TournamentState.OPEN, TournamentState.FINISHED
        tournaments = self._director.tournaments.values()
        return sorted(tournaments, key=lambda each: (order.index(each.state), -each.made_at))

    def find(self, name: str) -> Tournament | None:
        """As it is now. A Tournament never changes, so ask again after each change."""
        return self._director.tournaments.get(name)

    def named(self, typed: str) -> Tournament:
        if tournament := self.find(read_tournament_name(typed)):
            return tournament
        raise Refusal(f"There is no tournament {quoted(typed)} here.")

    def room_of(self, encounter: Encounter) -> Room | None:
        return self._director.rooms.get(encounter.game_id)

    def rooms_of(self, tournament: Tournament) -> list[Room]:
        """Those in play, top board first."""
        return list(filter(None, map(self.room_of, tournament.pending)))

    def game_of(self, owner: str) -> Room | None:
        """Where that owner should be sitting now. `Lobby.join` takes them there."""
        rooms = self._director.rooms.values()
        return next((room for room in rooms if owner in room.slot.owners and not room.ending), None)

    def next_round_at(self, tournament: Tournament) -> float | None:
        """In the pause between rounds: when it ends, on the `time.monotonic` clock."""
        return None if tournament.pending else self._director.pauses.get(tournament.name)

    def involves(self, owner: str) -> bool:
        """Whether they made, or have joined, one that is unfinished."""
        unfinished = (each for each in self.all if each.state is not TournamentState.FINISHED)
        return any(each.maker == owner or each.competitor(owner) for each in unfinished)

    def may_direct(self, visitor: Visitor, tournament: Tournament) -> bool:
        return visitor.owner == tournament.maker or visitor.is_moderator

    # Any member.

    async def create(
        self,
        visitor: Visitor,
        name: str,
        terms: Terms,
        system: PairingSystem = PairingSystem.SWISS,
        *,
        rounds: int | None = None,
        open_to: OpenTo = OpenTo.BOTH,
        both_sides: bool | None = None,
    ) -> Tournament:
        """Its maker hasn't joined it yet."""
        if visitor.is_guest:
            raise Refusal("Only a member can make a tournament. Come with an SSH key.")
        if rounds is not None:
            require_range("The number of rounds", rounds, range(1, MOST_ROUNDS + 1))
        rules, director = terms.rules, self._director
        if both_sides is None:
            both_sides = open_to is OpenTo.BOTS and self._store.games[rules.name].first_player_wins
        tournament = Tournament(
            read_tournament_name(name),
            visitor.owner,
            rules.name,
            options_json(rules),
            terms.clock,
            system,
            open_to,
            rounds,
            both_sides and not contest.has_rounds(Match.start(rules)),
            terms.rated,
            time.time(),
        )
        async with director.lock:
            await self._forget_the_old()
            if self.find(tournament.name):
                raise Refusal(f"There is a tournament {quoted(name)} already. Choose another name.")
            self._require_space(visitor)
            await director.keep(tournament)
        return tournament

    async def join(self, visitor: Visitor, name: str) -> Tournament:
        """It also brings back someone who withdrew, and does nothing for someone who is in."""
        async with self._held(name) as tournament:
            if tournament.is_playing(visitor.owner):
                return tournament
            _require_unfinished(tournament)
            is_bot = self._members.is_bot(visitor.owner)
            tag = visitor.tag
            while any(o.tag == tag and o.owner != visitor.owner for o in tournament.competitors):
                tag += "+"  # Guests are numbered afresh after a restart.
            competitor = Competitor(visitor.owner, visitor.name, tag, is_bot)
            _require_welcome(competitor, tournament)
            return await self._keep(tournament.with_competitor(competitor))

    async def leave(self, visitor: Visitor, name: str) -> Tournament:
        """A game that they are playing in it is lost."""
        async with self._held(name) as tournament:
            _require_unfinished(tournament)
            if not tournament.is_playing(visitor.owner):
                raise Refusal(f"You aren't playing in {tournament.name}.")
            return await self._keep(tournament.without(visitor.owner))

    async def withdraw_everywhere(self, owner: str) -> None:
        """For someone who can't come back."""
        async with self._director.lock:
            for tournament in self.all:
                if tournament.is_playing(owner):
                    await self._director.keep_anyway(tournament.without(owner))

    async def note_new_bot(self, owner: str) -> None:
        """For a key that may have signed up before it was known to be a bot's."""
        async with self._director.lock:
            for tournament in self.all:
                if (competitor := tournament.competitor(owner)) and tournament.is_playing(owner):
                    marked = tournament.with_competitor(structs.replace(competitor, is_bot=True))
                    is_barred = tournament.open_to is OpenTo.PEOPLE
                    await self._director.keep_anyway(marked.without(owner) if is_barred else marked)

    # Its maker, or a moderator.

    async def start(self, visitor: Visitor, name: str) -> Tournament:
        async with self._directed(visitor, name, "start") as tournament:
            if tournament.state is not TournamentState.OPEN:
                raise Refusal(f"{tournament.name} has started already.")
            if (joined := len(tournament.competitors)) < 2:
                raise Refusal(f"It takes two to start, and {tournament.name} has {joined}.")
            return await self._keep(await self._director.started(tournament))

    async def end(self, visitor: Visitor, name: str) -> Tournament:
        """The round that is being played becomes the last."""
        async with self._directed(visitor, name, "end") as tournament:
            _require_unfinished(tournament)
            if tournament.state is TournamentState.OPEN:
                raise Refusal(f"{tournament.name} hasn't started. Cancel it instead.")
            self._director.pauses.pop(tournament.name, None)
            last = len(tournament.rounds)
            return await self._keep(structs.replace(tournament, rounds_asked=last))

    async def cancel(self, visitor: Visitor, name: str) -> None:
        """It is erased, and its games in play are called off. Finished games stay as they are."""
        async with self._directed(visitor, name, "cancel") as tournament:
            if tournament.state is TournamentState.FINISHED and not visitor.is_moderator:
                raise Refusal("Only a moderator can erase a finished tournament.")
            await self._director.discard(tournament.name)

    # A moderator.

    async def correct(
        self, visitor: Visitor, name: str, round_number: int, owner: str, score: float | None
    ) -> Tournament:
        """Give `owner` that score in a round, and the opponent the rest. None annuls the game.

        A game that is still being played is called off. Ratings and later pairings stay.
        """
        visitor.require_moderator()
        if score not in (1, 0.5, 0, None):
            raise BadOption("A result is 1, 0.5 or 0.")
        async with self._held(name) as tournament:
            encounter = _encounter_of(tournament, round_number, owner)
            result = score if score is None or owner == encounter.first else 1 - score
            decided = Decided.ANNULLED if result is None else Decided.CORRECTED
            corrected = encounter.settled(result, decided)
            tournament = await self._keep(tournament.with_encounter(corrected))
        players = filter(None, map(tournament.competitor, encounter.owners))
        names = " v ".join(f"{each.name} {each.tag}" for each in players)
        where = f"round {round_number} of {tournament.name}"
        change = f"from {encounter.score} to {corrected.score}"
        await self._log.record(visitor, f"corrected {names} in {where} {change}")
        return tournament

    async def annul(self, game_id: str) -> None:
        """A voided game scores for neither player, in whichever tournament it was played."""
        async with self._director.lock:
            for tournament in self.all:
                for encounter in tournament.encounters():
                    if encounter.second and game_id in encounter.game_ids:
                        annulled = encounter.settled(None, Decided.ANNULLED)
                        await self._keep(tournament.with_encounter(annulled))

    @asynccontextmanager
    async def _held(self, name: str) -> AsyncIterator[Tournament]:
        async with self._director.lock:
            yield self.named(name)

    @asynccontextmanager
    async def _directed(self, visitor: Visitor, name: str, act: str) -> AsyncIterator[Tournament]:
        async with self._held(name) as tournament:
            if not self.may_direct(visitor, tournament):
                raise Refusal(f"Only its maker or a moderator can {act} {tournament.name}.")
            yield tournament
        if visitor.owner != tournament.maker or act != "start":
            await self._log.record(visitor, f"{_DONE[act]} the tournament {tournament.name}")

    async def _keep(self, tournament: Tournament) -> Tournament:
        await self._director.keep(tournament)
        return tournament

    async def _forget_the_old(self) -> None:
        limits = self._limits
        finished = [each for each in self.all if each.state is TournamentState.FINISHED]
        too_old = time.time() - limits.open_tournament_seconds
        stale = [
            each
            for each in self.all
            if each.state is TournamentState.OPEN and each.made_at < too_old
        ]
        for tournament in (*finished[limits.finished_tournaments :], *stale):
            await self._director.discard(tournament.name)

    def _require_space(self, visitor: Visitor) -> None:
        self._store.require_space()
        limits = self._limits
        makers = [each.maker for each in self.all if each.state is not TournamentState.FINISHED]
        if len(makers) >= limits.tournaments:
            most = counted(limits.tournaments, "unfinished tournament")
            raise Refusal(f"Sorry, this parlour takes at most {most}.")
        if makers.count(visitor.owner) >= limits.tournaments_each and not visitor.is_moderator:
            most = counted(limits.tournaments_each, "unfinished tournament")
            raise Refusal(f"Sorry, you have {most} already. Cancel one to make another.")


def _require_unfinished(tournament: Tournament) -> None:
    if tournament.state is TournamentState.FINISHED:
        raise Refusal(f"{tournament.name} is over.")


def _require_welcome(competitor: Competitor, tournament: Tournament) -> None:
    name, most = tournament.name, MOST_COMPETITORS[tournament.system]
    if tournament.open_to is (OpenTo.PEOPLE if competitor.is_bot else OpenTo.BOTS):
        raise Refusal(f"{name} is only for {tournament.open_to}.")
    if tournament.competitor(competitor.owner):
        return
    if tournament.state is TournamentState.PLAYING:
        if tournament.system is PairingSystem.ROUND_ROBIN:
            raise Refusal(f"{name} is a round robin, which nobody can join once it has started.")
        if len(tournament.rounds) >= (tournament.rounds_asked or 0):
            raise Refusal(f"{name} is in its last round.")
    if len(tournament.competitors) >= most:
        raise Refusal(f"Sorry, {name} is full, with {most} players.")


def _encounter_of(tournament: Tournament, round_number: int, owner: str) -> Encounter:
    if not 1 <= round_number <= len(tournament.rounds):
        raise Refusal(f"{tournament.name} has had no round {round_number}.")
    for encounter in tournament.rounds[round_number - 1]:
        if encounter.second and owner in encounter.owners:
            return encounter
    raise Refusal(f"That player had no game in round {round_number}.")
