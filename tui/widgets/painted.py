"""Widgets that show a canvas: boards, drawings and charts."""

from collections.abc import Callable
from typing import Any

from textual.errors import NoWidget
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tui.drawing.canvas import Canvas, Line
from tui.drawing.output import changes, segments
from tui.drawing.picture import Picture, PictureAt
from tui.drawing.theme import Look
from tui.terminal.display import display_of
from tui.terminal.internals import notices_on

Painter = Callable[[int, int, Look], Canvas]
"""Fills a width and a height."""


class Painted(Widget):
    """Textual asks for whole lines when it lays the screen out. After that, only changes are sent.

    Textual's own partial refresh redraws a line from the widget's left edge, which costs several
    thousand bytes for a step of the cursor. `redraw` costs one or two hundred.

    A canvas may hold a picture. While anything covers part of the widget, it is painted as text.
    """

    HOLDS_PICTURES = True
    difference = staticmethod(changes)
    """A widget whose canvases are shared, and never painted over, may cache it."""

    def __init__(self, painter: Painter, **names: Any) -> None:
        super().__init__(**names)
        self._painter = painter
        self.canvas = Canvas(0, 0)
        self._painted_for: tuple[Size, Look] | None = None

    @property
    def look(self) -> Look:
        return display_of(self.app).look

    def on_mount(self) -> None:
        if self.HOLDS_PICTURES:
            display_of(self.app).pictures.widgets.add(self)

    def redraw(self) -> None:
        if codes := self.changes():
            display_of(self.app).write(codes)
        if self.canvas.picture:
            display_of(self.app).pictures.update(self.look)

    def changes(self) -> str:
        """Paint again. Returns the escape codes that bring the terminal up to date."""
        if self._painted_for == (self.outer_size, self.look) and self._is_in_full_view():
            old, self.canvas = self.canvas, self._painter(*self.outer_size, self.look)
            if _outline(old.picture) == _outline(self.canvas.picture):
                return self.difference(old, self.canvas, *self.region.offset, self.look.terminal)
        self._painted_for = None
        self.refresh()
        return ""

    def picture_on_screen(self) -> tuple[Region, Picture] | None:
        if not (self._painted_for and self.is_attached and self.screen.is_current):
            return None
        if self._painted_for != (self.outer_size, self._fitting_look()):
            self.refresh()
            return None
        if not (shown := self.canvas.picture):
            return None
        (width, height), cell = shown.picture.size, self.look.terminal.cell
        region = Region(shown.x, shown.y, width // cell.width, height // cell.height)
        return region.translate(self.region.offset), shown.picture

    def picture_in(self, look: Look) -> Picture | None:
        if not self._is_in_full_view():
            return None
        shown = self._painter(*self.outer_size, look).picture
        self.redraw()  # A painter may remember where it put things.
        return shown and shown.picture

    def _fitting_look(self) -> Look:
        look = self.look
        return look.as_text if look.pictures and not self._is_in_full_view() else look

    def _is_in_full_view(self) -> bool:
        if not (self.is_attached and self.screen.is_current):
            return False
        try:
            place = self.screen.find_widget(self)
        except NoWidget:
            return False
        stack = self.app.screen_stack
        dialogs = stack[stack.index(self.screen) + 1 :]
        if any(dialog.styles.background.a for dialog in dialogs):
            return False
        above = [*notices_on(self.screen), *(w for each in dialogs for w in each.children)]
        covered = any(each.region.overlaps(place.region) for each in above)
        return place.visible_region == place.region and not covered

    def render_lines(self, crop: Region) -> list[Strip]:
        look = self._fitting_look()
        if self._painted_for != (self.outer_size, look):
            self._painted_for = self.outer_size, look
            old, self.canvas = self.canvas, self._painter(*self.outer_size, look)
            if _outline(old.picture) != _outline(self.canvas.picture):
                self.refresh()  # More has changed than the lines that were asked for.
        rows, terminal = self.canvas.rows[crop.y : crop.bottom], self.look.terminal
        return [Strip(segments(row, terminal), len(row)).crop(crop.x, crop.right) for row in rows]


def _outline(shown: PictureAt | None) -> tuple[int, ...]:
    return (shown.x, shown.y, *shown.picture.size) if shown else ()


class PaintedLines(Painted):
    """As tall as the lines that a function gives for its width. It goes on a panel."""

    HOLDS_PICTURES = False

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
