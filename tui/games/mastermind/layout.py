"""Where things lie on a peg board: in characters for text, and in pixels for a picture."""

import math
from dataclasses import dataclass, replace

from msgspec import Struct

from tui.drawing.boards.view import Size
from tui.drawing.picture import Pixels

WORDS_WIDTH = len("0 exact  0 misplaced")
_FOOT_WIDTH = len(" Guess 10: ") + WORDS_WIDTH + 1
_TEXT_SHAPES = (
    (10, 4, 6),
    (8, 3, 4),
    (6, 3, 4),
    (4, 2, 3),
    (4, 2, 2),
    (4, 1, 3),
    (4, 1, 2),
    (3, 1, 1),
)
"""Columns for each peg, lines for each row, and columns for each key peg."""
_PICTURE_SHAPES = ((6, 8), (5, 7), (4, 7), (4, 6), (3, 5), (3, 4), (2, 3), (2, 2))
"""Lines for each row, and above the first."""


class TextLayout(Struct, frozen=True):
    """From the left: a row's number, the tray of pegs, the well of key pegs, and the words."""

    pegs: int
    across: int
    """Columns for each peg."""
    down: int
    """Lines for each row."""
    key_step: int
    """Columns for each key peg."""
    wordy: bool = True
    """Whether each row has its feedback in words. If not, the latest has it under the board."""

    @property
    def round(self) -> bool:
        """Whether there is room for round pegs, which take three lines."""
        return self.down >= 3

    @property
    def tray(self) -> range:
        left = 6 if self.round else 3
        return range(left, left + self.pegs * self.across + (self.across > 3))

    @property
    def well(self) -> range:
        left = self.tray.stop + self.round
        return range(left, left + self.pegs * self.key_step + (self.key_step > 1) + self.round)

    @property
    def words_x(self) -> int:
        return self.well.stop + 1 + self.round

    @property
    def head(self) -> int:
        """Lines above the first row, for the secret."""
        return {4: 6, 3: 4}.get(self.down, 2)

    def size(self, rows: int) -> Size:
        beside = self.words_x + WORDS_WIDTH + 1 + self.round
        width = beside if self.wordy else max(self.words_x, _FOOT_WIDTH)
        foot = 0 if self.down == 2 and self.wordy else 1
        return Size(width, self.head + rows * self.down + foot)

    def peg_x(self, slot: int) -> int:
        return self.tray.start + slot * self.across + self.across // 2

    def key_x(self, index: int) -> int:
        """The first of a key peg's columns."""
        return self.well.start + index * self.key_step + (self.key_step > 1)

    def line(self, index: int) -> int:
        """The line through a row's letters."""
        return self.head + index * self.down + self.round

    @property
    def secret_line(self) -> int:
        return {4: 2, 3: 1}.get(self.down, 0)


def layouts(pegs: int, *, round_pegs: bool, wordy: bool) -> list[TextLayout]:
    """Largest first. If words are wanted, only a board too narrow for them goes without."""
    every = [TextLayout(pegs, *shape, wordy) for shape in _TEXT_SHAPES]
    narrow = layouts(pegs, round_pegs=False, wordy=False) if wordy else []
    return [each for each in every if round_pegs or not each.round] + narrow


@dataclass(frozen=True)
class PictureLayout:
    pegs: int
    rows: int
    pitch: int
    """The height of a row."""
    top: int
    """The middle of the first row."""
    cell: Pixels
    filling: Size | None = None

    @property
    def size(self) -> Size:
        right = self.key_at(self.pegs - 1 - self.pegs // 2)[0] + self.pitch * 0.55
        bottom = self.row_y(self.rows - 1) + self.pitch * 0.68
        needed = Size(math.ceil(right / self.cell.width), math.ceil(bottom / self.cell.height))
        return self.filling or needed

    @property
    def pixels(self) -> Pixels:
        return self.size.in_pixels(self.cell)

    @property
    def down(self) -> int:
        """Lines for each row."""
        return self.pitch // self.cell.height

    def line(self, index: int) -> int:
        return self.row_y(index) // self.cell.height

    def row_y(self, index: int) -> int:
        return self.top + index * self.pitch

    @property
    def head(self) -> int:
        """The height that is left for the secret."""
        return self.row_y(0) - self.pitch // 2

    @property
    def secret_y(self) -> int:
        return round(self.head / 2 + self.pitch * 0.05)

    @property
    def lid_size(self) -> Pixels:
        height = min(self.head - self.pitch * 0.2, self.pitch)
        return Pixels(round(self.pegs * self._step + self.pitch * 0.1), round(height))

    @property
    def number_x(self) -> int:
        return round(self.pitch * 0.3 + self.number_size * 0.8)

    @property
    def number_size(self) -> float:
        return 6 + self.pitch * 0.17

    @property
    def pegs_x(self) -> int:
        """The middle of a row's pegs."""
        return (self.peg_x(0) + self.peg_x(self.pegs - 1)) // 2

    def peg_x(self, slot: int) -> int:
        return self.number_x + round(self.number_size + (slot + 0.5) * self._step)

    def columns(self, slot: int) -> tuple[int, int]:
        """The first of the columns that a peg covers, and their number."""
        first, end = (
            round((self.peg_x(each) - self._step / 2) / self.cell.width)
            for each in (slot, slot + 1)
        )
        return first, end - first

    def key_at(self, index: int) -> tuple[int, int]:
        """A key peg's x, and how far it is below the middle of its row. They stand in two lines."""
        line, place = divmod(index, math.ceil(self.pegs / 2))
        step = 2 * round(self.pitch * 0.2)
        x = self.peg_x(self.pegs - 1) + round(self.pitch * 0.92) + place * step
        return x, line * step - step // 2

    @property
    def _step(self) -> int:
        return round(self.pitch * 1.04)


def picture_layout(pegs: int, rows: int, room: Size, cell: Pixels) -> PictureLayout:
    """The largest that fits. If none does, the smallest, with as many rows as there is room for."""
    for down, head in _PICTURE_SHAPES:
        # The words beside a picture are text, so each row is centered on a line of it.
        layout = PictureLayout(
            pegs, rows, down * cell.height, round((head + 0.5) * cell.height), cell
        )
        if layout.size.fits(*room):
            return layout
    too_many = math.ceil(max(0, layout.size.height - room.height) / layout.down)
    return replace(layout, rows=max(1, rows - too_many))
