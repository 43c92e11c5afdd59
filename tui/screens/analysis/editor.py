"""The study that is on the analysis board. Each change is saved, and can be undone."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from core.model.game import Refusal
from core.storage.documents import Kind
from core.storage.store import Slot
from core.study.study import Study
from tui.session import Session

_UNDO_DEPTH = 500


class _Version(NamedTuple):
    study: Study
    slot: Slot


class Editor:
    def __init__(
        self, session: Session, study: Study, slot: Slot | None, changed: Callable[[], None]
    ) -> None:
        """Nothing is saved until the first change. `changed` is called after each step or edit."""
        self._session, self._changed = session, changed
        self.study, self.slot = study, slot or self._new_slot()
        session.store.expect(study.source)
        self.unsaved = ""
        """Why the latest change could not be saved, if it couldn't."""
        self._done: deque[_Version] = deque(maxlen=_UNDO_DEPTH)
        self._undone: deque[_Version] = deque()

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    def go_to(self, study: Study) -> None:
        """To another position of the same tree."""
        self.study = study
        self._changed()

    async def change(self, study: Study) -> None:
        """An edit, which can be undone. If `study` is of another record, it is saved separately."""
        slot = self.slot if study.source is self.study.source else self._new_slot()
        if slot is not self.slot or study.tree is not self.study.tree:
            await self.save(study, slot)
        self._undone.clear()
        self._adopt(_Version(study, slot), self._done)

    async def undo(self) -> None:
        if not self._done:
            back = self._session.keymap.shown("earlier")
            raise Refusal(f"There is no change to undo. Press {back} to step back.")
        await self._restore(self._done, self._undone)

    async def redo(self) -> None:
        if not self._undone:
            raise Refusal("There is nothing to redo.")
        await self._restore(self._undone, self._done)

    async def save(self, study: Study, slot: Slot) -> None:
        """Raises a Refusal if it is too large to keep, so call it before anything else changes."""
        record = await asyncio.to_thread(lambda: study.record)
        self.unsaved = await self._session.keep_analysis(slot, record)

    async def _restore(self, source: deque[_Version], target: deque[_Version]) -> None:
        study, slot = source[-1]
        if slot is self.slot and study.tree is not self.study.tree:
            await self.save(study, slot)
        self._adopt(source.pop(), target)

    def _adopt(self, version: _Version, history: deque[_Version]) -> None:
        history.append(_Version(self.study, self.slot))
        self.study, self.slot = version
        self._changed()

    def _new_slot(self) -> Slot:
        return Slot({self._session.owner: None}, kind=Kind.ANALYSIS)
