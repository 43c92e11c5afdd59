"""What the app needs from a driver, beyond what Textual does."""

from textual.driver import Driver

from tui.drawing.picture import Pixels

_CELL_WIDTHS, _CELL_HEIGHTS = range(4, 65), range(8, 129)


class Link(Driver):
    parting = ""
    """Codes to send before the terminal is given back, however the app ends."""

    def cell_size(self) -> Pixels | None:
        """If the window's size came in pixels too."""
        return None

    async def until_ready_for_picture(self) -> None:
        """Keys go on meanwhile, so a slow line skips frames and never falls behind."""

    def write_picture(self, codes: str, effort: float) -> None:
        """`effort` is the processor time that it took to draw, in seconds."""
        type(self).write(self, codes)  # The instance's own drops what repeats the last frame.


def cell_of(columns: int, lines: int, width: int, height: int) -> Pixels | None:
    """From a window's size. None if it is unknown, or no font's."""
    cell = Pixels(width // max(1, columns), height // max(1, lines))
    return cell if cell.width in _CELL_WIDTHS and cell.height in _CELL_HEIGHTS else None
