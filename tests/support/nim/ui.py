from textual.binding import Binding

from tui.drawing.boards.view import BoardView, Size
from tui.drawing.canvas import Canvas, Span
from tui.game_ui import GameUI, Narrator, Option
from tui.screens.play.game import GameScreen
from tui.widgets.board import Board


def picture(width, height, look, text="|||||"):
    canvas = Canvas(width, height, look.theme.back)
    canvas.centered(height // 2, [Span(text, look.theme.accent)])
    return canvas


class PileView(BoardView):
    def sizes(self, look):
        return [Size(32, 1)]

    def paint(self, width, height, look):
        return picture(width, height, look, str(self.position))


class PileBoard(Board):
    BINDINGS = [Binding(str(n), f"take({n})", tooltip=f"Take {n}") for n in (1, 2, 3)]

    def __init__(self, position):
        super().__init__(PileView(position))

    def action_take(self, sticks):
        self.send(str(sticks))


class NimScreen(GameScreen):
    def __init__(self, place):
        super().__init__(place, PileBoard(place.snapshot.position))


UI = GameUI(
    tagline="Take the last stick",
    rules=("Take one, two or three sticks. Whoever takes the last one wins.",),
    options=(Option("sticks", "Sticks", range(1, 31)),),
    view=PileView,
    board=PileBoard,
    screen=NimScreen,
    picture=picture,
    narrator=Narrator(),
)
