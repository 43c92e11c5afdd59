"""The table of a day's game. A player has one try, however many windows have it open."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from core.model.game import Refusal
from core.model.match import Match
from core.model.record import Record
from core.progress.daily_game import DailyGame, DailyProgress
from core.storage.database import StoreTrouble
from core.storage.store import Slot, Store
from core.table.table import Table

_PLAYED_ELSEWHERE = "You have played on in another window. This is the game as it stands."
_TOO_LATE = "Another window was ahead, so that was not played. Look again, and then go on."
_LOOK_SECONDS = 1.0
"""How often the store is asked whether another window has played on."""


class DailyTable(Table):
    """Each change goes to the player's stored progress first, where another window will see it."""

    def __init__(self, record: Record, store: Store, slot: Slot, daily: DailyGame, owner: str):
        super().__init__(record, store, slot)
        assert record.table.daily
        self._daily, self._owner, self._date = daily, owner, record.table.daily
        self._is_shared = False
        self.spawn(self._follow_other_windows())

    async def change(self, match: Match, *, mover: int | None = None, remark: str = "") -> None:
        if not await self._advance(replace(self.record, match=match)):
            raise Refusal(_TOO_LATE)
        await super().change(match, mover=mover, remark=remark)

    async def redo(self) -> None:
        await self.change(self.undone.pop()[0])

    async def mark_assisted(self) -> None:
        async with self.lock:
            await self._advance(replace(self.record, assisted=True))
        await super().mark_assisted()

    async def save(self) -> str:
        async with self.lock:
            await self._advance(self.record)
        return await super().save()

    async def _follow_other_windows(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            # While saving fails, the stored progress is behind this table, and not ahead.
            if not self._unsaved and await self._progress_elsewhere():
                async with self.lock:
                    await self._catch_up()

    async def _progress_elsewhere(self) -> DailyProgress | None:
        with suppress(StoreTrouble):
            topic = self._daily.progress_topic(self._date)
            stored = await self._store.soon(self._store.read_note, self._owner, topic)
            if stored and not stored.is_at(self.match):
                return stored
        return None

    async def _catch_up(self) -> None:
        """Nothing is saved: the window that played is saving the same game."""
        if stored := await self._progress_elsewhere():
            self.record, self.remark = stored.put_into(self.record), _PLAYED_ELSEWHERE
            self._is_shared = True
            self.undone.clear()
            self.revision += 1
            self.publish()

    async def _advance(self, record: Record) -> bool:
        """If another window has played on, this one catches up instead, and returns False."""
        with suppress(StoreTrouble):  # The screen says that nothing is being saved.
            stored = await self._store.write_soon(lambda: self._store_progress(record))
            if stored is None:
                await self._catch_up()
                return False
            self.record = replace(self.record, assisted=stored.assisted)
        return True

    async def _write(self, record: Record) -> str:
        """The game goes where the other window last saved it, or it would be stored twice."""
        if self._is_shared:
            with suppress(StoreTrouble):
                asked = self._store, self._owner, self._date, record.seated_players
                self.slot = (await self._store.soon(self._daily.open, *asked))[1] or self.slot
        return await super()._write(record)

    def _store_progress(self, record: Record) -> DailyProgress | None:
        """None if this table was behind. Help that was taken in any window counts either way."""
        is_behind = False

        def update(stored: DailyProgress | None) -> DailyProgress:
            nonlocal is_behind
            stored = stored or DailyProgress.of(self.record)
            is_behind = not stored.is_at(self.match)
            latest = stored if is_behind else DailyProgress.of(record)
            return structs.replace(latest, assisted=stored.assisted or record.assisted)

        store, owner = self._store, self._owner
        progress = store.update_note(owner, self._daily.progress_topic(self._date), update)
        if is_behind:
            return None
        if record.match.outcome:
            self._daily.keep_result(store, owner, replace(record, assisted=progress.assisted))
        return progress
