"""A game of Omok."""

from textual import on
from textual.containers import Horizontal

from core.games.omok.rules import Board, Choice
from core.table.place import Place
from tui.games.omok.board import OmokBoard
from tui.games.omok.view import OmokView
from tui.screens.play.assistance import Assistance
from tui.screens.play.game import GameScreen
from tui.widgets.bindings import bind
from tui.widgets.links import Link

_LABELS = {Choice.BLACK: "Black", Choice.WHITE: "White", Choice.TWO_MORE: "+2"}


class Swap2Choices(Horizontal):
    BINDINGS = [
        bind("left", "turn(-1)", "choose", help="Another choice", shown="←→"),
        bind("up", "turn(-1)", help="Another choice"),
        bind("right", "turn(1)", help="Another choice"),
        bind("down", "turn(1)", help="Another choice"),
    ]

    def __init__(self, choices: tuple[Choice, ...]) -> None:
        self.links = {choice: Link(_LABELS[choice], f"take('{choice}')") for choice in choices}
        super().__init__(*self.links.values())

    def on_mount(self) -> None:
        self.screen.set_focus(self.children[0])

    def action_turn(self, step: int) -> None:
        at = next(index for index, link in enumerate(self.children) if link.has_focus)
        self.screen.set_focus(self.children[(at + step) % len(self.children)])


class OmokScreen(GameScreen[OmokBoard]):
    CSS_PATH = "omok.tcss"

    def __init__(self, place: Place) -> None:
        position = place.snapshot.position
        assert isinstance(position, Board)
        super().__init__(place, OmokBoard(OmokView(position)))

    def show_position(self) -> None:
        super().show_position()
        if choices := self.query(Swap2Choices):
            self.set_focus(self.board)
            choices.remove()
        if self.board.view.choosing:
            self.mount(Swap2Choices(self.view.position.choices), after=self.board.readout)

    def key_labels(self) -> dict[str, str]:
        return super().key_labels() | ({"play": "take it"} if self.board.view.choosing else {})

    async def action_take(self, choice: str) -> None:
        await self.submit(choice)

    @on(Assistance.Revealed)
    def _point_to_the_choice(self, message: Assistance.Revealed) -> None:
        for choices in self.query(Swap2Choices):
            self.set_focus(choices.links[Choice(message.move)])
