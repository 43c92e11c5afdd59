"""What a window shows while it is too small to play in."""

from textual.content import Content
from textual.geometry import Size
from textual.screen import ModalScreen

from tui.widgets.bindings import bind

SMALLEST = Size(60, 18)


def is_too_small(size: Size) -> bool:
    return size.width < SMALLEST.width or size.height < SMALLEST.height


class TooSmall(ModalScreen[None], inherit_bindings=False):
    BINDINGS = [bind("quit", "app.quit")]

    def render(self) -> Content:
        return Content("Parlour needs {}x{}. This window is {}x{}.".format(*SMALLEST, *self.size))
