"""A game of Mastermind."""

from textual.binding import Binding

from core.games.mastermind.rules import MAKER, PegBoard, Word
from core.live.place import Place
from tui.games.mastermind.board import MastermindBoard
from tui.games.mastermind.view import MastermindView
from tui.screens.game import GameScreen


class MastermindScreen(GameScreen[MastermindBoard]):
    CSS_PATH = "mastermind.tcss"
    BINDINGS = [
        Binding("m", "keep", "keep it in mind", tooltip="Keep the code in mind, and mark guesses")
    ]

    def __init__(self, place: Place) -> None:
        position = place.snapshot.position
        assert isinstance(position, PegBoard)
        super().__init__(place, MastermindBoard(MastermindView(position)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "keep":
            return self.board.view.can_keep
        return super().check_action(action, parameters)

    async def action_keep(self) -> None:
        await self.submit(Word.KEEP)

    def key_labels(self) -> dict[str, str]:
        return super().key_labels() | ({"hold": ""} if self.view.position.in_setup else {})

    def compiling_remark(self) -> str:
        if MAKER not in self.snapshot.seats and self.snapshot.seats:
            return "The coach is compiling, just this once."  # The computer only set the secret.
        return super().compiling_remark()
