"""Nim on screen."""

from textual.binding import Binding

from docs.nim.rules import Nim, Pile
from tui.drawing.boards.view import BoardView, Size
from tui.drawing.canvas import Canvas, Span
from tui.drawing.theme import Look
from tui.game_ui import GameUI, Narrator, Option, Options
from tui.widgets.board import BoardWidget


def picture(width: int, height: int, look: Look, text: str = "|||||") -> Canvas:
    canvas = Canvas(width, height, look.theme.back)
    canvas.centered(height // 2, [Span(text, look.theme.accent)])
    return canvas


class PileView(BoardView[Pile]):
    def sizes(self, look: Look) -> list[Size]:
        return [Size(32, 1)]

    def paint(self, width: int, height: int, look: Look) -> Canvas:
        return picture(width, height, look, str(self.position))


class PileBoard(BoardWidget[PileView]):
    BINDINGS = [Binding(str(n), f"take({n})", tooltip=f"Take {n}") for n in (1, 2, 3)]

    def __init__(self, position: Pile) -> None:
        super().__init__(PileView(position))

    def action_take(self, sticks: int) -> None:
        self.send(str(sticks))


def options(now: Nim) -> Options:
    sticks = Option("Sticks", now.sticks, range(1, 31))
    return Options([sticks], lambda: Nim(sticks.value))


UI = GameUI(
    tagline="Take the last stick",
    rules=("Take one, two or three sticks. Whoever takes the last one wins.",),
    options=options,
    view=PileView,
    board=PileBoard,
    picture=picture,
    narrator=Narrator[Pile](),
)
