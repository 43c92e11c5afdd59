"""What boards of rows and columns share: a cursor, numbers and scrolling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.model.grid import Point, read_pair
from tui.boards.view import BoardView, Shown, Size
from tui.drawing.canvas import BOLD, Canvas
from tui.drawing.color import Color
from tui.drawing.theme import Look

_MOVE_NUMBER = re.compile(r"[0-9]+\.(?![0-9])")
_MOVE = re.compile(r"[a-z] ?[0-9]+|[0-9]+(?: ?, ?| )[0-9]+|[a-z][a-z-]+")
_SCROLL_MARGIN = 2


@dataclass(frozen=True)
class Scale:
    """Characters for each cell, and around the grid for its numbers and frame."""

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

    scale: Scale
    rows: range
    cols: range
    all_rows: int
    all_cols: int

    @classmethod
    def whole(cls, scale: Scale, rows: int, cols: int) -> "Window":
        return cls(scale, range(1, rows + 1), range(1, cols + 1), rows, cols)

    @property
    def size(self) -> Size:
        return self.scale.size(len(self.rows), len(self.cols))

    def points(self) -> list[Point]:
        return [Point(row, col) for row in self.rows for col in self.cols]

    def shows(self, point: Point) -> bool:
        return point.row in self.rows and point.col in self.cols

    def corner(self, point: Point) -> tuple[int, int]:
        """The top left character of a point's cell."""
        return (
            self.scale.left + (point.col - self.cols.start) * self.scale.across,
            self.scale.top + (point.row - self.rows.start) * self.scale.down,
        )

    def point_at(self, x: int, y: int) -> Point:
        return Point(
            self.rows.start + (y - self.scale.top) // self.scale.down,
            self.cols.start + (x - self.scale.left) // self.scale.across,
        )

    def number_row(self, canvas: Canvas, row: int, number: int, color: Color, style: int) -> None:
        y = self.corner(Point(row, 0))[1] + self.scale.down // 2 * (self.scale.down % 2)
        canvas.text(max(0, self.scale.left - 4), y, f"{number:2}", color, style=style)

    def number_col(self, canvas: Canvas, col: int, number: int, color: Color, style: int) -> None:
        x = self.corner(Point(0, col))[0] + (self.scale.across - 1) // 2
        if self.scale.across > 2:
            canvas.text(x - 1, self.scale.top // 3, f"{number:2}", color, style=style)
        else:
            for y, digit in enumerate(f"{number:2}"):
                canvas.put(x, y, digit, color, style=style)

    def number(self, canvas: Canvas, origin: int, color: Color) -> None:
        """Number the rows and columns, and point to those that are out of sight."""
        for row in self.rows:
            self.number_row(canvas, row, row - 1 + origin, color, 0)
        for col in self.cols:
            self.number_col(canvas, col, col - 1 + origin, color, 0)
        hidden = {
            "↑": self.rows.start > 1,
            "↓": self.rows[-1] < self.all_rows,
            "←": self.cols.start > 1,
            "→": self.cols[-1] < self.all_cols,
        }
        for index, arrow in enumerate(hidden):
            if hidden[arrow]:
                x, y = (index - 2, 0) if index > 1 else (index, self.scale.top - 1)
                canvas.put(x + 2 * (index < 2 and self.scale.top == 1), y, arrow, color, style=BOLD)


class GridView(BoardView[Shown]):
    def __init__(self, position: Shown, rows: int, cols: int, cursor: Point) -> None:
        super().__init__(position)
        self.rows, self.cols = rows, cols
        self.cursor = cursor
        self._window: Window | None = None
        self._offset = (0, 0)

    def scales(self, look: Look) -> Sequence[Scale]:
        """Largest first."""
        raise NotImplementedError

    def draw(self, window: Window, look: Look) -> Canvas:
        raise NotImplementedError

    def split(self, typed: str) -> list[str]:
        """As in `8,8 8,9`, `h8i9` or `1. h8 i9`."""
        bare = _MOVE_NUMBER.sub(" ", typed)
        return [] if _MOVE.sub("", bare).strip(" ,;()") else _MOVE.findall(bare)

    def go_to(self, point: Point) -> None:
        self.cursor = Point(min(max(point.row, 1), self.rows), min(max(point.col, 1), self.cols))

    def point_at(self, move: str) -> None:
        pair = read_pair(move)
        if pair and 1 <= pair[0] <= self.rows and 1 <= pair[1] <= self.cols:
            self.go_to(Point(*pair))

    def step(self, down: int, across: int) -> None:
        self.go_to(Point(self.cursor.row + down, self.cursor.col + across))

    def focus(self) -> Point:
        """The point to keep in sight."""
        return self.cursor

    def sizes(self, look: Look) -> list[Size]:
        return [scale.size(self.rows, self.cols) for scale in self.scales(look)]

    def paint(self, width: int, height: int, look: Look) -> Canvas:
        window = self._window = self._window_for(width, height, look)
        board = self.draw(window, look)
        canvas = Canvas(width, height, look.theme.back)
        x, y = self._offset = (width - board.width) // 2, (height - board.height) // 2
        canvas.paste(x, y, board)
        canvas.target(x, y, board.width, board.height, self)
        return canvas

    def click(self, target: object, x: int, y: int) -> str | None:
        if self._window is None:
            return None
        point = self._window.point_at(x - self._offset[0], y - self._offset[1])
        if not self._window.shows(point):
            return None
        if point == self.cursor:
            return str(point)
        self.go_to(point)
        return None

    def _window_for(self, width: int, height: int, look: Look) -> Window:
        scales = self.scales(look)
        fitting = (each for each in scales if each.size(self.rows, self.cols).fits(width, height))
        scale = next(fitting, scales[-1])
        frame, was, focus = scale.size(0, 0), self._window, self.focus()
        room_down = (height - frame.height) // scale.down
        room_across = (width - frame.width) // scale.across
        rows = _in_sight(was.rows.start if was else 1, room_down, self.rows, focus.row)
        cols = _in_sight(was.cols.start if was else 1, room_across, self.cols, focus.col)
        return Window(scale, rows, cols, self.rows, self.cols)


def _in_sight(first: int, room: int, total: int, focus: int) -> range:
    """Scroll from `first` as little as keeps `focus` clear of the edges."""
    count = max(1, min(room, total))
    margin = min(_SCROLL_MARGIN, (count - 1) // 2)
    first = max(min(first, focus - margin), focus + margin - count + 1)
    first = max(1, min(first, total - count + 1))
    return range(first, first + count)
