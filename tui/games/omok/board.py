"""Steering on the Omok board."""

from typing import cast

from tui.games.omok.view import OmokView
from tui.screens.page import Parlour
from tui.widgets.bindings import bind
from tui.widgets.board import GridBoard


class OmokBoard(GridBoard[OmokView]):
    BINDINGS = [bind("numbers")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "numbers" or self.view.steerable

    async def action_numbers(self) -> None:
        await cast(Parlour, self.app).choose(numbers=not self.view.numbers)
