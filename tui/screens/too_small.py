"""What a window shows while it is too small to play in."""

from textual.content import Content
from textual.geometry import Size
from textual.screen import ModalScreen

from tui.widgets.bindings import bind

_SMALLEST = Size(60, 18), Size(40, 24)


def is_too_small(size: Size) -> bool:
    return all(size.width < width or size.height < height for width, height in _SMALLEST)


class TooSmall(ModalScreen[None], inherit_bindings=False):
    BINDINGS = [bind("quit", "app.quit")]

    def render(self) -> Content:
        needed = " or ".join("{}x{}".format(*size) for size in _SMALLEST)
        return Content("Parlour needs {}. This window is {}x{}.".format(needed, *self.size))
