"""Widgets that show a canvas: boards, drawings and charts."""

from collections.abc import Callable
from typing import Any, Protocol, cast

from textual.errors import NoWidget
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tui.drawing.canvas import Canvas, Line
from tui.drawing.output import changes, segments
from tui.drawing.theme import Look

Painter = Callable[[int, int, Look], Canvas]
"""Fills a width and a height."""


class _Output(Protocol):
    def write_codes(self, codes: str) -> None: ...

    @property
    def look(self) -> Look: ...


class Painted(Widget):
    """Textual asks for whole lines when it lays the screen out. After that, only changes are sent.

    Textual's own partial refresh redraws a line from the widget's left edge, which costs several
    thousand bytes for a step of the cursor. `redraw` costs one or two hundred.
    """

    def __init__(self, painter: Painter, **names: Any) -> None:
        super().__init__(**names)
        self._painter = painter
        self.canvas = Canvas(0, 0)
        self._painted_for: tuple[Size, Look] | None = None

    @property
    def look(self) -> Look:
        return cast(_Output, self.app).look

    def redraw(self) -> None:
        if codes := self.changes():
            cast(_Output, self.app).write_codes(codes)

    def changes(self) -> str:
        """Paint again. Returns the escape codes that bring the terminal up to date."""
        if self._painted_for != (self.outer_size, self.look) or not self._is_in_full_view():
            self._painted_for = None
            self.refresh()
            return ""
        old, self.canvas = self.canvas, self._painter(*self.outer_size, self.look)
        return changes(old, self.canvas, *self.region.offset, self.look.terminal)

    def _is_in_full_view(self) -> bool:
        if not (self.is_attached and self.screen.is_active):
            return False
        try:
            place = self.screen.find_widget(self)
        except NoWidget:
            return False
        covered = any(toast.region.overlaps(place.region) for toast in self.screen.query("Toast"))
        return place.visible_region == place.region and not covered

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._painted_for != (wanted := (self.outer_size, self.look)):
            self._painted_for, self.canvas = wanted, self._painter(*self.outer_size, self.look)
        rows, terminal = self.canvas.rows[crop.y : crop.bottom], self.look.terminal
        return [Strip(segments(row, terminal), len(row)).crop(crop.x, crop.right) for row in rows]


class PaintedLines(Painted):
    """As tall as the lines that a function gives for its width. It goes on a panel."""

    def __init__(self, lines: Callable[[int, Look], list[Line]], **names: Any) -> None:
        super().__init__(self._paint, **names)
        self._lines = lines

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        return Canvas.of(self._lines(width, look), width, height, look.theme.card)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width, self.look)) if width else 0

    def changes(self) -> str:
        width, height = self.outer_size
        if width and len(self._lines(width, self.look)) != height:
            self._painted_for = None
            self.refresh(layout=True)
        return super().changes()
