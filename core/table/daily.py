"""The table of a day's game. A player has one try, however many windows have it open."""

from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from core.model.match import Match
from core.model.record import Record
from core.progress.daily_game import DailyGame, DailyProgress
from core.storage.database import StoreTrouble
from core.storage.store import Slot, Store
from core.table.table import Table

_PLAYED_ELSEWHERE = "You have played on in another window. This is the game as it stands."


class DailyTable(Table):
    """Each change goes to the player's stored progress first, where another window will see it."""

    def __init__(self, record: Record, store: Store, slot: Slot, daily: DailyGame, owner: str):
        super().__init__(record, store, slot)
        assert record.table.daily
        self._daily, self._owner, self._date = daily, owner, record.table.daily

    async def change(self, match: Match, *, mover: int | None = None, remark: str = "") -> None:
        if await self._advance(replace(self.record, match=match)):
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

    async def _advance(self, record: Record) -> bool:
        """If another window has played on, this one catches up instead, and returns False."""
        store, daily, owner = self._store, self._daily, self._owner
        with suppress(StoreTrouble):  # The screen says that nothing is being saved.
            stored = await store.write_soon(lambda: self._store_progress(record))
            if stored is None:
                players = record.seated_players
                latest, slot = await store.soon(daily.open, store, owner, self._date, players)
                self.slot = slot or self.slot
                self.undone.clear()
                await self._adopt(latest, None, _PLAYED_ELSEWHERE)
                return False
            self.record = replace(self.record, assisted=stored.assisted)
        return True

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
