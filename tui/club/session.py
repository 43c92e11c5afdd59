"""A session that also knows the club, and who is visiting it."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field, replace

from core.club.club import Club
from core.club.tournaments.tournament import TournamentState
from core.club.visitor import Visitor, read_name, require_hostable
from core.engines import Engines
from core.model.game import Refusal
from core.model.players import Person, seated
from core.model.record import Record
from core.storage.database import StoreTrouble
from core.storage.store import Slot, StoredGame
from core.table.place import Place
from core.workers.thinking import Limit
from tui.catalog import ui_of
from tui.drawing.terminal import Terminal
from tui.session import Session
from tui.settings.preferences import PREFERENCES, Preferences


@dataclass(kw_only=True)
class VisitorSession(Session):
    club: Club
    visitor: Visitor
    _places: set[Place] = field(default_factory=set)

    @classmethod
    async def begin(
        cls, club: Club, visitor: Visitor, engines: Engines, terminal: Terminal
    ) -> "VisitorSession":
        """A key that has been here before gets its name and settings back."""
        store, kept = club.store, None
        with suppress(StoreTrouble):
            kept = await store.soon(store.read_note, visitor.owner, PREFERENCES)
        preferences = kept or Preferences(visitor.name)
        if preferences.name != visitor.name:
            visitor.name = preferences.name
            with suppress(StoreTrouble):
                await club.people.remember(visitor)
        session = cls(
            store,
            engines,
            ui_of,
            terminal,
            preferences,
            owner=visitor.owner,
            club=club,
            visitor=visitor,
        )
        if not (kept or visitor.is_guest):
            await session.adopt(preferences)
        return session

    @property
    def analysis_limit(self) -> Limit:
        return Limit(seconds=self.club.limits.analysis_seconds)

    async def keep_analysis(self, slot: Slot, record: Record) -> str:
        most = self.club.limits.analysis_bytes
        if len(await asyncio.to_thread(lambda: json.dumps(record.to_json()))) > most:
            raise Refusal(
                f"That won't fit: this parlour keeps at most {most // 1000} kB of an analysis."
            )
        try:
            self.club.store.require_space()
            if slot.stamp is None:
                await self.club.lobby.require_space(self.visitor)
        except Refusal as refusal:
            return str(refusal)
        return await super().keep_analysis(slot, record)

    async def unfinished(self) -> StoredGame:
        if entry := await self.club.lobby.latest(self.visitor):
            return entry
        why = " Without an SSH key, each visit starts afresh." if self.visitor.is_guest else ""
        raise Refusal(f"You have no unfinished game.{why}")

    async def enter_tournament(self, name: str) -> None:
        """One of its players who comes after the end is let in, to see how it ended."""
        tournament = self.club.tournaments.named(name)
        if not (tournament.state is TournamentState.FINISHED and tournament.competitor(self.owner)):
            await self.club.tournaments.join(self.visitor, name)

    async def rename(self, typed: str) -> None:
        """The remembered games take the new name too."""
        name = self.club.people.name_for(self.visitor, read_name(typed))
        preferences = self.preferences
        old, new = Person(preferences.name), Person(name)
        for setup in map(preferences.setup, preferences.setups):
            first, second = (new if player == old else player for player in setup.players)
            preferences = preferences.remembering(setup._replace(players=(first, second)))
        await self.adopt(replace(preferences, name=name))
        self.visitor.name = name
        await self.club.people.remember(self.visitor)
        self.club.changes.announce()

    def sit_down(
        self, record: Record, slot: Slot | None = None, *, paced: bool, sees_all: bool = False
    ) -> Place:
        assert not record.table.room, "A copy would give one visitor both seats."
        for name in record.players:
            require_hostable(seated(name))
        return self.hold(super().sit_down(record, slot, paced=paced, sees_all=sees_all))

    def hold(self, place: Place) -> Place:
        """Remember a place, to give it up even if its screen crashes."""
        self._places = {place, *(each for each in self._places if each in each.table.viewers)}
        return place

    async def end(self) -> None:
        for place in self._places:
            place.leave()
            if not place.table.by_agreement:
                await place.table.close()
