"""The analysis board's tree: stepping through it, changing it, and keeping it."""

import asyncio
from collections import deque
from typing import Any, NamedTuple

from textual import events
from textual.binding import Binding

from core.model.game import Refusal
from core.model.match import MAX_MOVES
from core.model.record import Record
from core.storage.documents import Kind
from core.storage.store import Slot
from core.study.study import Study
from tui.screens.analysis.prompt import Prompt
from tui.screens.analysis.variations import Variations
from tui.screens.board import BoardScreen
from tui.widgets.bindings import bind
from tui.widgets.board import Board

_UNDO_DEPTH = 500
_RIGHT_BUTTON = 3


class Version(NamedTuple):
    study: Study
    slot: Slot


class TreeScreen(BoardScreen[Board[Any]]):
    BINDINGS = [
        bind("earlier", "step(-1)", "step", shown=", ."),
        bind("later", "step(1)"),
        bind("start", f"step(-{MAX_MOVES})"),
        bind("finish", f"step({MAX_MOVES})"),
        bind("above", "switch(-1)", "variation", shown="[ ]"),
        bind("below", "switch(1)"),
        Binding("tab", "swap_focus", "tree", tooltip="Arrows on the tree, or the board", id="tab"),
        bind("promote", label="promote"),
        bind("prune", label="delete"),
        bind("comment", label="comment"),
        bind("undo", label="undo", help="Undo the last change"),
        bind("redo"),
    ]

    def __init__(self, record: Record, slot: Slot | None = None, at: int | None = None) -> None:
        """It opens after `at` of the record's moves. Nothing is saved until the first change."""
        study, game = self.study_of(record), record.match.rules.name
        if at is not None:
            study = study.stepped(at - len(study.match.moves))
        super().__init__(game, self.session.ui(game).board(study.position))
        self.study, self.slot = study, slot or self._new_slot()
        self.board.turn_wheel = self.action_step
        self.variations = Variations(self._name_move)
        self.prompt, self.unsaved = Prompt(), ""
        self._undone: list[Version] = []
        self._done: deque[Version] = deque(maxlen=_UNDO_DEPTH)

    def on_mount(self) -> None:
        self.query_one("#panel").mount(self.prompt)

    # What a game may do in its own way.

    def study_of(self, record: Record) -> Study:
        return Study.of(record)

    def label(self, move: str) -> str:
        return self.view.label(move)

    def _name_move(self, depth: int, move: str) -> str:
        label = self.label(move)
        return f"{self.study.match.given + depth}. {label}" if self.view.lists_moves else label

    # Getting about.

    def show(self, study: Study) -> None:
        before, self.study = self.study, study
        if study.match.rules != before.match.rules:
            self.board.view = self.session.ui(self.game).view(study.position)
        elif study.position != before.position:
            self.app.clear_notifications()
            self.view.show(study.position)
        self.redraw()

    def action_step(self, moves: int) -> None:
        self.show(self.study.stepped(moves))

    def action_switch(self, step: int) -> None:
        self.show(self.study.switched(step))

    def action_go_to(self, link: int) -> None:
        self.show(self.study.at(self.variations.routes[link]))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == _RIGHT_BUTTON:
            self.action_step(-1)

    def action_swap_focus(self) -> None:
        self.set_focus(self.variations if self.board.has_focus else self.board)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.focused not in (self.board, self.variations):  # Something is being typed.
            return False
        return super().check_action(action, parameters)

    # Changing the tree.

    async def change(self, study: Study) -> None:
        """A study of another record is saved as another analysis."""
        before = Version(self.study, self.slot)
        is_same_record = study.source is self.study.source
        slot = self.slot if is_same_record else self._new_slot()
        await self._adopt(Version(study, slot), is_new=not is_same_record)
        self._done.append(before)
        self._undone.clear()
        self.refresh_bindings()

    def _new_slot(self) -> Slot:
        return Slot({self.session.owner: None}, kind=Kind.ANALYSIS)

    async def _adopt(self, version: Version, *, is_new: bool = False) -> None:
        study, slot = version
        if is_new or (slot is self.slot and study.tree is not self.study.tree):
            await self.keep(study, slot)
        self.slot = slot
        self.app.clear_notifications()
        self.show(study)

    async def keep(self, study: Study, slot: Slot) -> None:
        record = await asyncio.to_thread(lambda: study.record)
        self.unsaved = await self.session.keep_analysis(slot, record)

    async def submit(self, *moves: str) -> None:
        await self.change(await asyncio.to_thread(self.study.entered, moves))

    async def start_from(self, record: Record) -> None:
        await self.change(await asyncio.to_thread(self.study_of, record))

    async def action_promote(self) -> None:
        await self.change(self.study.promoted())

    async def action_prune(self) -> None:
        await self.change(self.study.pruned())

    def action_comment(self) -> None:
        async def keep(text: str) -> None:
            await self.change(self.study.commented(text))

        self.prompt.ask("Comment", self.study.node.comment, keep)

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    async def action_undo(self) -> None:
        if not self.can_undo:
            raise Refusal(
                f"There is no change to undo. Press {self.key_for('earlier')} to step back."
            )
        before = Version(self.study, self.slot)
        await self._adopt(self._done[-1])
        self._done.pop()
        self._undone.append(before)
        self.refresh_bindings()

    async def action_redo(self) -> None:
        if not self._undone:
            raise Refusal("There is nothing to redo.")
        before = Version(self.study, self.slot)
        await self._adopt(self._undone[-1])
        self._undone.pop()
        self._done.append(before)
        self.refresh_bindings()

    def key_for(self, action: str) -> str:
        return self.session.keymap.shown(action)
