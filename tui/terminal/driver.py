"""What the app needs from a driver, beyond what Textual does."""

from typing import NamedTuple

from textual.driver import Driver

from tui.drawing.picture import Pixels

_CELL_WIDTHS, _CELL_HEIGHTS = range(4, 65), range(8, 129)
_BORDERS = 8


class WindowSize(NamedTuple):
    """As a pty or an SSH request has it. The pixels are 0 if they are unknown."""

    columns: int = 0
    lines: int = 0
    width: int = 0
    height: int = 0

    def cell(self, likely: Pixels | None) -> Pixels | None:
        """A cell's size. xterm counts spare pixels too, so `likely` is kept if it may be right."""
        divided = font_cell(self.width // max(1, self.columns), self.height // max(1, self.lines))
        if divided and likely:
            spare = (
                self.width - self.columns * likely.width,
                self.height - self.lines * likely.height,
            )
            if not all(
                0 <= strip < side + _BORDERS for strip, side in zip(spare, likely, strict=True)
            ):
                return divided
        return likely or divided

    def fractional_cell(self, rounded: Pixels) -> tuple[float, float] | None:
        """The size that `rounded` was rounded from, if it was. It errs on the small side."""
        sides = []
        for pixels, cells, side in zip(self[2:], self[:2], rounded, strict=True):
            if not cells or abs(pixels / cells - side) > 0.55:
                return None
            # The total was rounded too, and a tile that is too wide erases its neighbor's edge.
            sides.append((pixels - 0.5) / cells if pixels % cells else side)
        return (sides[0], sides[1]) if tuple(sides) != rounded else None


def font_cell(width: int, height: int) -> Pixels | None:
    """None if no font has such a size."""
    return Pixels(width, height) if width in _CELL_WIDTHS and height in _CELL_HEIGHTS else None


class ParlourDriver(Driver):
    parting = ""
    """Codes to send before the terminal is given back, however the app ends."""

    def window_size(self) -> WindowSize:
        return WindowSize()

    async def until_ready_for_picture(self) -> None:
        """Wait until the line has room. Keys work meanwhile, so a slow line only skips frames."""

    def write_picture(self, codes: str, effort: float) -> None:
        """`effort` is the processor time that it took to draw, in seconds."""
        type(self).write(self, codes)  # Not `self.write`, which drops repeated lines.
