"""A widget that shows whatever a function paints."""

from collections.abc import Callable

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.drawing.canvas import Canvas
from tui.drawing.output import changes, segments
from tui.session import Session

Painter = Callable[[int, int], Canvas]


class Painted(Widget):
    """Textual asks for whole lines when it lays the screen out. After that, only changes are sent.

    Textual's own partial refresh redraws a line from the widget's left edge, which costs several
    thousand bytes for a step of the cursor. `update` costs one or two hundred.
    """

    def __init__(self, painter: Painter, session: Session, id: str, classes: str = "part") -> None:
        super().__init__(id=id, classes=classes)
        self._painter = painter
        self._session = session
        self.canvas = Canvas(0, 0)

    def update(self) -> str:
        """Paint again. Returns the escape codes that bring the terminal up to date."""
        x, y, width, height = self.region
        if (width, height) != (self.canvas.width, self.canvas.height) or not (width and height):
            self.canvas = Canvas(0, 0)  # Textual will ask for the lines once it has a place for us.
            return ""
        old, self.canvas = self.canvas, self._painter(width, height)
        return changes(old, self.canvas, x, y, self._session.look.terminal)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.outer_size != (self.canvas.width, self.canvas.height):
            self.canvas = self._painter(*self.outer_size)
        rows, terminal = self.canvas.rows[crop.y : crop.bottom], self._session.look.terminal
        return [Strip(segments(row, terminal), len(row)).crop(crop.x, crop.right) for row in rows]
