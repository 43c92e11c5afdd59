"""Where the points of a board lie: in characters on a text board, in pixels on a picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from msgspec import Struct

from core.model.grid import Point
from core.model.remark import AS_RECORDED, Coordinates
from tui.drawing.boards.view import Size
from tui.drawing.picture import Pixels

_NUMBERS, _RIM, _FOOT = 0.86, 0.4, 0.56
"""A picture's margins, in points: top and left, right, and bottom."""
_LARGEST_POINT = 5
"""In lines of text."""


class Spacing(Struct, frozen=True):
    """The room for each point, and around the grid for its numbers and frame."""

    across: int
    down: int
    left: int
    top: int
    right: int
    bottom: int

    def size(self, rows: int, cols: int) -> Size:
        return Size(
            self.left + cols * self.across + self.right, self.top + rows * self.down + self.bottom
        )


@dataclass(frozen=True)
class Window:
    """The rows and columns that are in sight, out of `all_rows` by `all_cols`."""

    spacing: Spacing
    rows: range
    cols: range
    all_rows: int
    all_cols: int
    numbered: bool = True
    coordinates: Coordinates = AS_RECORDED

    @classmethod
    def whole(cls, spacing: Spacing, rows: int, cols: int) -> "Window":
        return cls(spacing, range(1, rows + 1), range(1, cols + 1), rows, cols)

    @classmethod
    def filling(cls, size: tuple[int, int], across: int, down: int, margin: int) -> "Window":
        """As many points as fit in the middle of `size`, with no numbers."""
        width, height = size
        rows, cols = max(1, (height - margin) // down), max(1, (width - margin) // across)
        spare_x, spare_y = width - cols * across, height - rows * down
        left, top = spare_x // 2, round(spare_y * 0.45)
        spacing = Spacing(across, down, left, top, spare_x - left, spare_y - top)
        return replace(cls.whole(spacing, rows, cols), numbered=False)

    @property
    def size(self) -> Size:
        return self.spacing.size(len(self.rows), len(self.cols))

    def points(self) -> list[Point]:
        return [Point(row, col) for row in self.rows for col in self.cols]

    def shows(self, point: Point) -> bool:
        return point.row in self.rows and point.col in self.cols

    def corner(self, point: Point) -> tuple[int, int]:
        """The top left of a point's room."""
        return (
            self.spacing.left + (point.col - self.cols.start) * self.spacing.across,
            self.spacing.top + (point.row - self.rows.start) * self.spacing.down,
        )

    def middle(self, point: Point) -> tuple[int, int]:
        """The center of a point's room. If that has an even size, it is rounded up and left."""
        x, y = self.corner(point)
        return x + (self.spacing.across - 1) // 2, y + (self.spacing.down - 1) // 2

    def point_at(self, x: int, y: int) -> Point:
        return Point(
            self.rows.start + (y - self.spacing.top) // self.spacing.down,
            self.cols.start + (x - self.spacing.left) // self.spacing.across,
        )

    def in_pixels(self, room: Size, cell: Pixels) -> "Window":
        """The same points, square and as large as `room` allows, on a whole number of cells."""
        rows, cols = len(self.rows), len(self.cols)
        width, height = room.in_pixels(cell)
        fitting = min(width / (cols + _NUMBERS + _RIM), height / (rows + _NUMBERS + _FOOT))
        pitch = max(4, min(int(fitting), _LARGEST_POINT * cell.height))
        left, right = _margins(cols, pitch, _RIM, cell.width)
        top, bottom = _margins(rows, pitch, _FOOT, cell.height)
        return replace(self, spacing=Spacing(pitch, pitch, left, top, right, bottom))

    @property
    def pixels(self) -> Pixels:
        return Pixels(*self.size)

    @property
    def number_size(self) -> float:
        return min(self.spacing.across * 0.55, 6.5 + self.spacing.across * 0.17, 18)

    @property
    def number_lines(self) -> tuple[int, int]:
        """In a picture: the x of the rows' numbers, and the y of the columns'."""
        gap = round(self.spacing.across * 0.32)
        return self.spacing.left - gap, self.spacing.top - gap

    def numbers(self) -> Iterator[tuple[str, int, int]]:
        """In a picture: each number, and an arrow to each side out of sight, with their centers."""
        if not self.numbered:
            return
        left, top = self.number_lines
        for row in self.rows:
            yield self.coordinates.row(row), left, self.middle(Point(row, 1))[1]
        for col in self.cols:
            yield self.coordinates.column(col), self.middle(Point(1, col))[0], top
        (width, height), half = self.size, self.spacing.across // 2
        right, bottom = (
            width - self.spacing.right + half // 4,
            height - self.spacing.bottom + half // 4,
        )
        spots = {
            "↑": (left, top + half // 3),
            "←": (left + half, top),
            "↓": (left, bottom),
            "→": (right, top),
        }
        for arrow in self.hidden_sides():
            yield arrow, *spots[arrow]

    def hidden_sides(self) -> str:
        """An arrow toward each side on which there is more."""
        more = {
            "↑": self.rows.start > 1,
            "↓": self.rows[-1] < self.all_rows,
            "←": self.cols.start > 1,
            "→": self.cols[-1] < self.all_cols,
        }
        return "".join(arrow for arrow in more if more[arrow])


def _margins(points: int, pitch: int, after: float, cell: int) -> tuple[int, int]:
    """The margins before and after the points, widened equally to fill whole cells."""
    needed = (points + _NUMBERS + after) * pitch
    whole = math.ceil(needed / cell) * cell
    before = round(_NUMBERS * pitch + (whole - needed) / 2)
    return before, whole - points * pitch - before
