from tui.drawing.canvas import Canvas, Span
from tui.games.face import BoardView, Face, Narrator, Option, Size


def picture(width, height, look, text="|||||"):
    canvas = Canvas(width, height, look.theme.back)
    canvas.centered(height // 2, [Span(text, look.theme.accent)])
    return canvas


class PileView(BoardView):
    def sizes(self, look):
        return [Size(32, 1)]

    def paint(self, width, height, look):
        return picture(width, height, look, str(self.position))

    def wants(self, key):
        return key.char.isdigit()

    def press(self, key):
        return key.char


FACE = Face(
    tagline="Take the last stick",
    rules=("Take one, two or three sticks. Whoever takes the last one wins.",),
    keys=(("1, 2, 3", "Take so many"),),
    options=(Option("sticks", "Sticks", range(1, 31)),),
    view=PileView,
    picture=picture,
    narrator=Narrator(),
)
