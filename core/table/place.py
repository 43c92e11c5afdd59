"""One viewer's place at a table: a person here or over SSH, a program, or a watcher."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from core.model.game import Outcome, Refusal
from core.model.match import Match
from core.table.changes import Changes
from core.table.snapshot import Ask, Offer, Presence, Snapshot
from core.table.table import Table


class Place:
    """Methods raise a Refusal, with a message for the viewer, when the table says no."""

    def __init__(self, table: Table, seats: Iterable[int] = (), *, sees_all: bool = False) -> None:
        self.table = table
        self.seats = frozenset(seats)
        self.sees_all = sees_all
        self._snapshot: Snapshot | None = None
        self._changes = Changes()
        table.viewers.append(self)
        table.publish()

    def leave(self) -> None:
        table = self.table
        if self in table.viewers:
            table.viewers.remove(self)
            if table.offer and table.presence(table.offer.seat) is Presence.AWAY:
                table.offer = None
            table.publish()

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = self.table.snapshot(self.seats, sees_all=self.sees_all)
        return self._snapshot

    def refresh(self) -> None:
        self._snapshot = None
        self._changes.announce()

    async def updates(self) -> AsyncIterator[Snapshot]:
        """The table now, and again after each change. A slow reader skips to the latest."""
        async for _ in self._changes:
            yield self.snapshot

    async def until(self, condition: Callable[[Snapshot], object]) -> Snapshot:
        while not condition(self.snapshot):
            await self._changes.wait()
        return self.snapshot

    async def play(self, move: str, revision: int, *, remark: str = "") -> bool:
        """Returns False for a move that came too late, or out of turn, and was dropped."""
        table = self.table
        async with table.lock:
            if revision != table.revision or not self.snapshot.my_turn:
                return False
            mover, after = table.match.position.turn, table.match.play(move)
            table.undone.clear()
            await table.change(after, mover=mover, remark=remark)
            return True

    async def play_line(self, moves: Sequence[str], revision: int) -> None:
        """All of them or none. At home a line may move for a program too, which is assistance."""
        table = self.table
        async with table.lock:
            if revision != table.revision or not self.snapshot.my_turn:
                return
            if table.by_agreement or table.clock:
                raise Refusal("At this table, play one move at a time.")
            match = table.match
            for move in moves:
                match = match.play(move)
            movers = {each.turn for each in match.positions[len(table.match.moves) : -1]}
            if movers - self.seats:
                table.record = replace(table.record, assisted=True)
            table.undone.clear()
            await table.change(match)

    async def resign(self) -> None:
        seat = self._seat()
        await self.forfeit("resigned", f"{self.table.players[seat].name} resigned")

    async def forfeit(self, reason: str, detail: str) -> None:
        table = self.table
        async with table.lock:
            self._require_unfinished()
            self._require_opponent()
            table.undone.clear()
            await table.change(table.match.ended(Outcome(1 - self._seat(), reason, detail)))

    async def undo(self) -> None:
        """Go back to this place's previous turn. Between two people, that is an offer."""
        table = self.table
        if table.by_agreement:
            await self.offer(Ask.TAKEBACK)
            return
        async with table.lock:
            self._require_seat()
            earlier = _previous_turn(table.match, self.seats)
            table.record = replace(table.record, assisted=True)
            await table.undo(earlier)

    async def redo(self) -> None:
        table = self.table
        async with table.lock:
            if not (table.undone and self.seats):
                raise Refusal("There is nothing to redo.")
            await table.redo()

    async def mark_assisted(self) -> None:
        table = self.table
        if self.seats and not (table.record.assisted or table.match.outcome):
            await table.mark_assisted()

    async def keep_pencil(self, marks: list[str]) -> None:
        """A player's own notes. They are saved with the game, and are no assistance."""
        table = self.table
        async with table.lock:
            state = structs.replace(table.record.table, pencil=tuple(marks))
            table.record = replace(table.record, table=state)
        await table.save()

    async def offer(self, ask: Ask) -> None:
        """Make an offer, or accept the same one from the other seat."""
        table = self.table
        async with table.lock:
            seat = self._seat()
            self._require_opponent()
            if table.record.table.tournament and ask is not Ask.DRAW:
                raise Refusal(f"There is no {ask} in a tournament.")
            if ask is not Ask.REMATCH:
                self._require_unfinished()
            elif table.match.outcome is None:
                raise Refusal("Finish or resign this game first.")
            insists = table.offer == Offer(ask, seat) or table.presence(1 - seat) is Presence.AWAY
            is_agreed = table.offer == Offer(ask, 1 - seat) or len(self.seats) > 1
            if is_agreed or (insists and table.owes_a_round):
                await self._carry_out(Offer(ask, 1 - seat))
                return
            if not table.by_agreement:
                raise Refusal(f"{table.players[1 - seat].name} plays on.")
            if ask is Ask.TAKEBACK:
                _previous_turn(table.match, self.seats)
            table.offer = Offer(ask, seat)
            table.remark = "It is rated, so asking twice begins it." if table.owes_a_round else ""
            table.publish()

    def decline(self) -> None:
        table = self.table
        if table.offer and self.seats and table.offer.seat not in self.seats:
            table.remark = f"{table.players[self._seat()].name} declined the {table.offer.ask}."
            table.offer = None
            table.publish()

    async def _carry_out(self, offer: Offer) -> None:
        table = self.table
        if offer.ask is Ask.REMATCH:
            await table.swap_and_restart()
        elif offer.ask is Ask.DRAW:
            await table.change(table.match.ended(Outcome(None, "agreed", "by agreement")))
        else:
            earlier = _previous_turn(table.match, frozenset({offer.seat}))
            table.record = replace(table.record, assisted=True)
            await table.change(earlier, remark="The move was taken back.")

    def _seat(self) -> int:
        """The seat that acts: at a shared keyboard, the one to move."""
        self._require_seat()
        return self.table.match.position.turn if len(self.seats) > 1 else min(self.seats)

    def _require_seat(self) -> None:
        if not self.seats:
            raise Refusal("You are only watching this game.")

    def _require_unfinished(self) -> None:
        if self.table.match.outcome:
            raise Refusal("The game is over.")

    def _require_opponent(self) -> None:
        if Presence.VACANT in self.snapshot.presence:
            raise Refusal("Nobody has taken the other seat yet.")


def _previous_turn(match: Match, seats: frozenset[int]) -> Match:
    # A resignation is taken back by itself, before any move.
    latest = len(match.moves) - (match.ruling is None)
    for length in range(latest, match.played_from - 1, -1):
        if match.positions[length].turn in seats:
            return match.rewound(length)
    raise Refusal("There is nothing to undo.")
