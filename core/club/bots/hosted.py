"""The host's end of a bot's line: it finds the bot its games, and asks for its moves.

It is one task that sleeps until there is news. It is never cancelled, so it can't be stopped
halfway through a change to a table.
"""

import asyncio
import time
from collections.abc import AsyncIterable, Awaitable, Callable
from contextlib import suppress
from random import SystemRandom

from core.bots.relay import Relay
from core.club.bots import lines
from core.club.bots.inbox import Inbox, Offense
from core.club.bots.lines import BotMove, BotWelcome, Bye, End, Note, Ping, Resign, Start, Turn
from core.club.bots.seek import Seek
from core.club.club import Club
from core.club.room import Room, goes_on
from core.club.tournaments.placings import placings
from core.club.tournaments.tournament import TournamentState
from core.club.visitor import Visitor
from core.model.game import CALLED_OFF, Refusal, Rules
from core.model.record import Record, options_json
from core.model.remark import Reader
from core.rate_limit import RateLimit
from core.spec import Catalog
from core.table import contest
from core.table.place import Place
from core.table.snapshot import Ask, Offer, Presence

_MOVES_AT_ONCE, _MOVES_PER_SECOND = 50, 25
_WATCHED_MOVE_SECONDS = 0.3
_FAULTS = {"crash": "crashed", "timeout": "took too long", "illegal": "made an illegal move"}


class _Gone(Exception):
    """The bot has to leave."""


class HostedBot:
    def __init__(
        self,
        club: Club,
        games: Catalog,
        visitor: Visitor,
        seek: Seek,
        send: Callable[[lines.FromHost], None],
    ) -> None:
        self._club, self._games, self._visitor = club, games, visitor
        self._seek, self._send = seek, send
        self._news = asyncio.Event()
        self.inbox = Inbox(self._news.set)
        self._parting: Bye | None = None
        self._place: Place | None = None
        self._untold = ""
        """The id of the game whose end the bot has yet to hear."""
        self._has_begun = False
        self._pace = RateLimit(_MOVES_AT_ONCE, _MOVES_PER_SECOND)
        visitor.program, visitor.tell, visitor.mention = self, self._tell, self._tell

    # What the rest of the club sees.

    @property
    def rules(self) -> Rules:
        return self._seek.terms.rules

    def consider(self, rules: Rules) -> None:
        name = self._visitor.name
        if not self.inbox.ready:
            raise Refusal(f"{name} is still getting ready.")
        if self._seek.tournament or self._seek.room:
            raise Refusal(f"{name} has come for other games, and takes no challenges.")
        self._seek.require_playable(rules, name)
        if self._place and goes_on(self._place.table.record):
            raise Refusal(f"{name} is playing. Challenge it again when that game is over.")

    def send_away(self, why: str) -> None:
        self.part(Bye("refused", why))

    def part(self, bye: Bye) -> None:
        """Its seat is kept for a while."""
        self._parting = self._parting or bye
        self._news.set()

    def _tell(self, news: str) -> None:
        self._send(Note(news))
        self._news.set()

    # Its stay.

    async def run(self, enroll: Callable[[], Awaitable[None]]) -> Bye:
        """`enroll` is called once it has shown itself to be a bot, by saying that it is ready."""
        following = asyncio.create_task(self._follow(self._club.tournaments.changes))
        try:
            await self._greet()
            await enroll()
            if self._seek.tournament:
                return Bye("done", await self._compete())
            if self._seek.room:
                await self._play_in_room()
                return Bye("done", "The game is over.")
            while True:
                await self._take_challenge()
        except _Gone:
            if offense := self.inbox.offense:
                return Bye("refused", f"This bot {offense.phrase}. {offense.advice}".strip())
            assert self._parting
            return self._parting
        finally:
            following.cancel()

    async def _follow(self, changes: AsyncIterable[object]) -> None:
        async for _ in changes:
            self._news.set()

    async def _wait(self, deadline: float | None = None) -> None:
        """Until there is news. It raises _Gone if that is the end of the bot's stay."""
        while not self._news.is_set():
            ping_at = time.monotonic() + lines.PING_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(min(ping_at, deadline or ping_at) - time.monotonic()):
                    await self._news.wait()
            if deadline and deadline <= time.monotonic():
                break
            if not self._news.is_set():
                self._send(Ping())
        self._news.clear()
        if self._parting or self.inbox.offense:
            raise _Gone

    async def _greet(self) -> None:
        visitor, seek, rules = self._visitor, self._seek, self.rules
        if seek.tournament:
            tournaments = self._club.tournaments
            rules = tournaments.terms_of(tournaments.named(seek.tournament)).rules
        elif seek.room and (room := await self._club.rooms.named(visitor, seek.room)):
            rules = room.match.rules
        played = f"{rules.name.title()} ({', '.join(rules.describe())})"
        seek.require_playable(rules, f"The game there is {played}, and this bot")
        self._send(
            BotWelcome(lines.PROTOCOL, visitor.name, visitor.tag, rules.name, options_json(rules))
        )
        self._be("getting ready")
        self._news.set()
        deadline = time.monotonic() + (seconds := self._club.limits.bot_ready_seconds)
        await self._wait()
        while not self.inbox.ready:
            if time.monotonic() >= deadline:
                self.inbox.convict(Offense("timeout", f"wasn't ready within {seconds:g} s"))
            await self._wait(deadline)
        self._seek = seek._replace(terms=seek.terms._replace(rules=rules))
        self._untold = self.inbox.ready.resume

    async def _compete(self) -> str:
        tournaments, owner = self._club.tournaments, self._visitor.owner
        tournament = tournaments.named(self._seek.tournament)
        name, is_back = tournament.name, bool(tournament.competitor(owner))
        await self._tell_stored_end()
        if not (is_back and tournament.state is TournamentState.FINISHED):
            await tournaments.join(self._visitor, name)
            self._send(Note(f"Playing in {name}. Waiting for a game."))
        while (now := tournaments.find(name)) and now.is_playing(owner):
            self._be(f"in {name}")
            if room := self._tournament_game():
                await self._make_space()
                await self._sit(await self._club.lobby.join(self._visitor, room))
            else:
                await self._wait()
        if now is None:
            raise Refusal(f"{name} was cancelled.")
        placing = next((each for each in placings(now) if each.competitor.owner == owner), None)
        if placing is None or now.state is not TournamentState.FINISHED:
            raise Refusal(f"This bot was withdrawn from {name}. Connect again to come back.")
        return (
            f"{name} is over. This bot is number {placing.rank} of {len(now.competitors)}, "
            f"with a score of {placing.points:g}."
        )

    def _tournament_game(self) -> Room | None:
        room = self._club.tournaments.game_of(self._visitor.owner)
        return room if room and room.match.rules.name == self.rules.name else None

    async def _play_in_room(self) -> None:
        lobby, visitor, name = self._club.lobby, self._visitor, self._seek.room
        has_played = await self._tell_stored_end()
        room = await self._club.rooms.named(visitor, name)
        if has_played and not (room and self._is_due_at(room)):
            return
        await self._make_space()
        place = await lobby.enter(visitor, name, self._seek.terms)
        if not place.seats:
            place.leave()
            raise Refusal(f"Room {name} has no free seat.")
        await self._sit(place)
        if not self._has_begun:
            raise Refusal(f"The game in room {name} is over, and nobody took up a rematch.")

    async def _take_challenge(self) -> None:
        """A game that it was cut off from comes first."""
        club, visitor = self._club, self._visitor
        await self._tell_stored_end()
        for room in await club.rooms.held_by(visitor):
            if room.vacant_seat is None and room.match.rules.name == self.rules.name:
                await self._sit_at(room)
        self._be(f"plays {self.rules.name.title()}")
        self._send(Note(f"Waiting for challenges to {self._seek.repertoire}."))
        while not (invitation := self._challenge()):
            await self._wait()
        await self._make_space()
        await self._sit_at(invitation)

    def _challenge(self) -> Room | None:
        owner = self._visitor.owner
        challenges = (room for room in self._club.rooms.live if room.challenged == owner)
        return self._tournament_game() or next(challenges, None)

    def _is_due_at(self, room: Room) -> bool:
        return self._visitor.owner in room.slot.owners and goes_on(room.record)

    async def _make_space(self) -> None:
        """A bot can't visit History, so its oldest games make way for new ones."""
        store = self._club.store
        await store.soon(store.forget_oldest, self._visitor.owner, self._club.limits.games - 2)

    def _be(self, doing: str) -> None:
        if doing != self._visitor.doing:
            self._visitor.doing = doing
            self._club.changes.announce()

    # At a table.

    async def _sit_at(self, room: Room) -> None:
        try:
            place = await self._club.lobby.join(self._visitor, room)
        except Refusal as refusal:
            self._send(Note(str(refusal)))
            with suppress(Refusal):
                room.decline(self._visitor)
            await self._wait()
        else:
            await self._sit(place)

    async def _sit(self, place: Place) -> None:
        self._place, following = place, asyncio.create_task(self._follow(place.updates()))
        try:
            while place.seats and await self._play(place) and await self._goes_again(place):
                pass
        except _Gone:
            if offense := self.inbox.offense:
                await self._forfeit(place, offense.reason, offense.phrase)
                self._tell_end(place.table.slot.id, place.table.record, min(place.seats))
            raise
        finally:
            self._place = None
            following.cancel()
            place.leave()

    async def _play(self, place: Place) -> bool:
        """One game. Returns False if the opponent has left before it began."""
        room = place.table
        assert isinstance(room, Room)
        self._be(f"playing {room.match.rules.name.title()}")
        if room.vacant_seat is not None and self._seek.room:
            self._send(Note(f"Waiting in room {room.name} for an opponent."))
            while room.vacant_seat is not None:
                await self._wait()
        game_id, seat = room.slot.id, min(place.seats)
        if room.is_under_way:
            self._untold, self._has_begun = game_id, True
            self._send(_start(room, seat))
        while room.slot.id == game_id and room.is_under_way:
            place.decline()
            await (self._move(place, room) if place.snapshot.my_turn else self._wait())
        if room.vacant_seat is not None and not self._untold:
            return False
        if room.slot.id != game_id:
            await self._tell_stored_end()
            return True
        if room.vacant_seat is not None:
            self._untold = ""
            self._send(End(game_id, None, "aborted", "the opponent left before the first move"))
            return bool(self._seek.room)
        self._tell_end(game_id, room.record, seat)
        return True

    async def _goes_again(self, place: Place) -> bool:
        """Waits for a second round or a rematch, for as long as there may be one."""
        room = place.table
        assert isinstance(room, Room)
        while room.record.table.tournament and room.match.outcome:
            if self._tournament_game() is not room:
                return False
            await self._wait()
        deadline = time.monotonic() + self._club.limits.bot_patience_seconds
        has_asked = False
        while room.match.outcome:
            rival, is_due = 1 - min(place.seats), goes_on(room.record)
            is_here = room.presence(rival) is Presence.HERE
            # It may have come back to a room whose other player is still looking at the last game.
            is_due |= bool(self._seek.room) and is_here and not self._has_begun
            if not is_due:
                if self._seek.room or self._challenge() or not is_here:
                    return False
                self._be(f"plays {self.rules.name.title()}")
            is_late = time.monotonic() >= deadline
            if is_late and not room.owes_a_round:
                return False
            if room.offer == Offer(Ask.REMATCH, rival) or (is_due and (is_late or not has_asked)):
                has_asked = True
                try:
                    await self._make_space()
                    if room.match.outcome:
                        await place.offer(Ask.REMATCH)
                except Refusal:
                    return not room.match.outcome
            if room.match.outcome:
                await self._wait(deadline)
        return True

    async def _move(self, place: Place, room: Room) -> None:
        revision, view, began = room.revision, place.snapshot.position, time.monotonic()
        if view.in_setup:  # A secret from the host's own dice can't be foreseen, or leaked.
            await place.play(str(view.random_move(SystemRandom())), revision)
            return
        relay = self._relay(room.match.rules)
        moves, choices = relay.moves(room.match), map(str, relay.choices(view))
        seconds = round(room.seconds_to_move(), 3)
        number = self.inbox.next_turn()
        self._send(Turn(number, tuple(moves), relay.position(view), tuple(choices), seconds))
        while room.revision == revision and not self.inbox.answer:
            place.decline()
            await self._wait()
        match self.inbox.answer if room.revision == revision else None:
            case BotMove(_, move):
                await self._keep_pace(place, room, began)
                try:
                    await place.play(move, revision)
                except Refusal as refusal:
                    self._send(Note(f"That move is illegal. {refusal}"))
                    await self._forfeit(place, "illegal", _FAULTS["illegal"])
            case Resign(_, fault):
                await self._forfeit(
                    place, fault or "resigned", _FAULTS.get(fault or "", "resigned")
                )

    async def _keep_pace(self, place: Place, room: Room, began: float) -> None:
        """Bots could fill the host's time with moves, and nobody could follow those."""
        waits = [self._pace.spend(1), self._club.bots_pace.spend(1)]
        if place.snapshot.watchers or room.on_show_until > began:
            waits.append(began + _WATCHED_MOVE_SECONDS - time.monotonic())
        if max(waits) > 0:
            await room.hold(max(waits))

    async def _forfeit(self, place: Place, reason: str, phrase: str) -> None:
        with suppress(Refusal):  # It has ended meanwhile.
            await place.forfeit(reason, f"{place.table.record.players[min(place.seats)]} {phrase}")

    def _relay(self, rules: Rules) -> Relay:
        programs = self._games[rules.name].programs
        return programs().relay if programs else Relay()

    async def _tell_stored_end(self) -> bool:
        """Returns whether the store has the game whose end the bot has yet to hear."""
        store, owner = self._club.store, self._visitor.owner
        entry = await store.soon(store.find, owner, self._untold) if self._untold else None
        if entry:
            self._tell_end(entry.id, entry.open()[0], entry.seat or 0)
        return entry is not None

    def _tell_end(self, game_id: str, record: Record, seat: int) -> None:
        if (outcome := record.match.outcome) and game_id == self._untold:
            self._untold = ""
            text = Reader(names=record.players).text(outcome.detail)
            results: dict[int | None, lines.Result] = {seat: "win", 1 - seat: "loss", None: "draw"}
            if contest.has_rounds(record.match):
                if outcome.winner is not None and not record.match.ruling:
                    text = f"{record.players[outcome.winner]} won the round: {text}"
                text += f". {contest.standing(record)}"
            score = contest.final_score(record)
            if record.table.tournament and contest.is_aborted(record):  # Unrated, but it counts.
                score = 0.5 if outcome.winner is None else 1 - outcome.winner
            score = 1 - score if seat and score is not None else score
            result = None if outcome.reason == CALLED_OFF else results[outcome.winner]
            self._send(End(game_id, result, outcome.reason, text, score))


def _start(room: Room, seat: int) -> Start:
    match, clock = room.match, room.clock
    return Start(
        id=room.slot.id,
        room=room.name,
        game=match.rules.name,
        options=options_json(match.rules),
        seed=match.seed,
        seat=1 if seat else 0,
        opponent=room.record.players[1 - seat],
        rated=room.record.table.rated,
        clock=(clock.allowance, clock.increment) if clock else None,
    )
