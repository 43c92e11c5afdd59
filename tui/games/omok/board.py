"""Steering on the Omok board, and making an opening's choices."""

from dataclasses import replace
from typing import cast

from textual import events

from tui.games.omok.view import OmokView
from tui.screens.page import Parlour
from tui.widgets.bindings import bind
from tui.widgets.board import GridBoard
from tui.widgets.painted import PaintedLines


class _Readout(PaintedLines):
    """It shows an opening's choices, which can be clicked."""

    def __init__(self, board: "OmokBoard") -> None:
        super().__init__(lambda *room: board.view.status(*room), id="readout")
        self._board = board

    def on_click(self, event: events.Click) -> None:
        self._board.send(self._board.view.choice_at(event.x, event.y, self.size.width, self.look))


class OmokBoard(GridBoard[OmokView]):
    BINDINGS = [bind("numbers")]

    def __init__(self, view: OmokView) -> None:
        super().__init__(view)
        self.readout = _Readout(self)

    @property
    def cursor_is_free(self) -> bool:
        return not self.view.position.stage  # In an opening, the arrows may be meant for a choice.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "numbers" or self.view.steerable

    def action_play(self) -> None:
        self.send(self.view.chosen())

    async def action_numbers(self) -> None:
        parlour = cast(Parlour, self.app)
        await parlour.choose(replace(parlour.session.preferences, numbers=not self.view.numbers))
