"""The table at which one encounter is played. Nobody can hold it up for long."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from core.club.limits import Limits
from core.club.room import Room
from core.club.tournaments.tournament import Decided, return_game_id
from core.model.game import CALLED_OFF, Outcome
from core.model.record import Record
from core.storage.store import Slot, Store
from core.table import contest
from core.table.changes import Changes
from core.table.snapshot import Presence


class Settlement(NamedTuple):
    result: float | None
    """For the player who had the first seat in the first game."""
    decided: Decided
    absent: tuple[int, ...] = ()
    """Who is to be withdrawn, by their seats in the first game."""


def ending_of(games: Sequence[Record], *, both_sides: bool) -> Settlement | None:
    """What an encounter's games come to, or None if there is more to play."""
    last, outcome = games[-1], games[-1].match.outcome
    if outcome is None:
        return None
    if outcome.reason == CALLED_OFF:
        return Settlement(None, Decided.ANNULLED, (0, 1))
    is_return = len(games) == 2
    if outcome.winner is not None:
        loser = 1 - outcome.winner
        never_began = outcome.reason == "timeout" and not _has_moved(last, loser)
        if outcome.reason == contest.ABSENT or never_began:
            absent = loser ^ is_return
            return Settlement(float(absent), Decided.FORFEIT, (absent,))
    if contest.has_rounds(last.match) and not contest.is_aborted(last):
        score = contest.final_score(last)
        return (
            None if score is None else Settlement(1 - score if is_return else score, Decided.PLAYED)
        )
    if not both_sides:
        return Settlement(_score(last), Decided.PLAYED)
    if not is_return:
        return None
    lead = _score(games[0]) - _score(last)
    return Settlement(0.5 if lead == 0 else float(lead > 0), Decided.PLAYED)


def _score(record: Record) -> float:
    outcome = record.match.outcome
    return 0.5 if outcome is None or outcome.winner is None else 1.0 - outcome.winner


def _has_moved(record: Record, seat: int) -> bool:
    return any(position.turn == seat for position in record.match.positions[:-1])


class TournamentRoom(Room):
    """It stays live with nobody at it, so that its clock runs and its game ends."""

    def __init__(
        self,
        games: Sequence[Record],
        store: Store,
        slot: Slot,
        on_change: Callable[[Room], None],
        limits: Limits,
        *,
        both_sides: bool,
        grace_seconds: float,
    ) -> None:
        """`games` are the encounter's so far. For `grace_seconds`, it waits for both players."""
        super().__init__(games[-1], store, slot, on_change)
        self.is_kept = True
        self._games, self._limits, self._both_sides = list(games), limits, both_sides
        self._changes = Changes()
        self._grace_ends = time.monotonic() + grace_seconds
        self._turn = self.revision, time.monotonic()
        """The revision that is waiting for a move, and since when."""
        self._came: dict[str, float] = {}
        """When each owner first sat down."""
        self._away_since: dict[str, float] = {}
        self._warned = ""

    @property
    def ending(self) -> Settlement | None:
        return ending_of(self._games, both_sides=self._both_sides)

    async def referee(self, pause_seconds: float, on_restart: Callable[[], None]) -> None:
        """Returns once there is an ending. The pause is between the encounter's two games."""
        while self.ending is None:
            if self.match.outcome:
                await asyncio.sleep(pause_seconds)
                async with self.lock:
                    if self.is_kept and self.ending is None:
                        await self.swap_and_restart()
                if not self.is_kept:
                    return
                on_restart()
                continue
            in_grace = self._grace_ends > time.monotonic()
            due = self._grace_ends if in_grace else self._deadline()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(due - time.monotonic(), 3600)):
                    await self._changes.wait()
                continue
            async with self.lock:
                if self.match.outcome is None and self._deadline() <= time.monotonic():
                    await self._rule_on_delay()
                else:
                    self.publish()

    async def abandon(self, seat: int, after_seconds: float = 0) -> None:
        """A player who won't be back loses at once, since a whole round may be waiting."""
        owner = self._owner_at(seat)
        async with self.lock:
            if self.match.outcome is None:
                await self._forfeit(self.slot.owners[owner] or 0, "left the tournament")

    async def release(self) -> None:
        """The tournament is done with it. A game that is still going on is called off."""
        async with self.lock:
            await self._call_off("it was called off")
            self.is_kept = False

    def publish(self) -> None:
        now = time.monotonic()
        is_return = self._games[-1].match.outcome and not self.match.outcome
        self._games[len(self._games) if is_return else -1 :] = [self.record]
        if self._turn[0] != self.revision:
            self._turn = self.revision, now
        for owner, seat in self.slot.owners.items():
            if self.presence(seat or 0) is Presence.HERE:
                self._came.setdefault(owner, now)
                self._away_since.pop(owner, None)
            else:
                self._away_since.setdefault(owner, now)
        if not self._away_since:
            self._grace_ends = min(self._grace_ends, now)
        if self.match.outcome is None and self.remark in ("", self._warned):
            self.remark = self._warned = self._warning()
        super().publish()
        self._changes.announce()

    def _clock_should_start(self) -> bool:
        has_begun = bool(self.match.moves) and time.monotonic() >= self._grace_ends
        return self.match.outcome is None and (has_begun or not self._away_since)

    def seconds_to_move(self) -> float:
        return max(0, min(super().seconds_to_move(), self._deadline() - time.monotonic()))

    def can_vacate(self, seat: int) -> bool:
        return False

    def _next_game(self, ended: Record) -> tuple[Slot, Record]:
        """Both games have the same board, where a seed lays it out."""
        slot, record = super()._next_game(ended)
        if self._both_sides:
            record = replace(record, match=ended.match.rewound(0))
        return slot, record

    def _next_id(self) -> str:
        return return_game_id(self.slot.id)

    def _owner_at(self, seat: int) -> str:
        return next(owner for owner, held in self.slot.owners.items() if held == seat)

    def _deadline(self) -> float:
        """When the player to move loses, whatever their clock says."""
        seat, limits = self.match.position.turn, self._limits
        owner, began = self._owner_at(seat), max(self._turn[1], self._grace_ends)
        if not _has_moved(self.record, seat):
            return max(began, self._came.get(owner, 0)) + limits.first_move_seconds
        back_by = max(began, self._away_since.get(owner, math.inf)) + limits.away_seconds
        return min(back_by, math.inf if self.clock else began + limits.slow_move_seconds)

    def _warning(self) -> str:
        seat, limits = self.match.position.turn, self._limits
        name = self.players[seat].name
        if time.monotonic() < self._grace_ends:
            return "The parlour was restarted, so the game waits a while for both players."
        if not _has_moved(self.record, seat):
            return f"{name} has {limits.first_move_seconds:g} s for a first move."
        if self.presence(seat) is Presence.AWAY:
            return f"{name} has {limits.away_seconds:g} s to come back."
        return "" if self.clock else f"Each move has {limits.slow_move_seconds:g} s."

    # The caller of these holds the lock.

    async def _rule_on_delay(self) -> None:
        seat = self.match.position.turn
        missing = [each for each in (seat, 1 - seat) if self._owner_at(each) not in self._came]
        if len(missing) == 2:
            await self._call_off("neither player came")
        elif missing:
            await self._forfeit(missing[0], "didn't come")
        elif not _has_moved(self.record, seat):
            await self._forfeit(seat, "made no first move")
        elif self.presence(seat) is Presence.AWAY:
            await self._forfeit(seat, "didn't come back")
        else:
            await self._forfeit(seat, "took too long over a move", "timeout")

    async def _forfeit(self, seat: int, what: str, reason: str = contest.ABSENT) -> None:
        outcome = Outcome(1 - seat, reason, f"{self.players[seat].name} {what}")
        await self.change(self.match.ended(outcome))

    async def _call_off(self, why: str) -> None:
        if self.match.outcome and self.owes_a_round:  # The second round is stored already.
            await self.swap_and_restart()
        if self.match.outcome is None:
            self.record = replace(
                self.record, table=structs.replace(self.record.table, rated=False)
            )
            await self.change(self.match.ended(Outcome(None, CALLED_OFF, why)))
