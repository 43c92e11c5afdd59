"""The view of a board with rows and columns, which adds a cursor, numbers and scrolling."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.model.grid import Point, read_pair
from core.model.remark import Coordinates
from tui.drawing.boards.view import BoardView, Shown, Size, framed, room_for_picture
from tui.drawing.boards.window import Spacing, Window
from tui.drawing.canvas import BOLD, Canvas, Span
from tui.drawing.color import Color
from tui.drawing.picture import Picture, Pixels
from tui.drawing.shapes import highlighted
from tui.drawing.theme import Look

_MOVE_NUMBER = re.compile(r"[0-9]+\.(?![0-9])")
_MOVE = re.compile(r"[a-z] ?[0-9]+|[0-9]+(?: ?, ?| )[0-9]+|[a-z][a-z-]+")
_SCROLL_MARGIN = 2


class GridView(BoardView[Shown]):
    def __init__(self, position: Shown, rows: int, cols: int, cursor: Point) -> None:
        super().__init__(position)
        self.rows, self.cols = rows, cols
        self.cursor = cursor
        self.plays_on_one_click = False
        self._window: Window | None = None
        self._offset = (0, 0)
        self._units = Pixels(1, 1)
        """How many of the window's units make a cell."""

    def spacings(self, look: Look) -> Sequence[Spacing]:
        """Largest first."""
        raise NotImplementedError

    def draw(self, window: Window, look: Look) -> Canvas:
        raise NotImplementedError

    def picture(self, window: Window, look: Look) -> Picture | None:
        """`window` is in pixels. A game without a picture is drawn in text everywhere."""
        return None

    def bare_spacings(self) -> Sequence[Spacing]:
        """For miniatures, which have no numbers. Largest first."""
        return ()

    def pixels(self, look: Look) -> tuple[Color, dict[Point, Color]] | None:
        """For the smallest miniature: the board's color, and that of each point that differs."""
        return None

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
        """The point of the window to keep in sight."""
        return self.cursor

    def point_under(self, shown: Point) -> Point:
        """A window's point is the board's own, unless the board is turned."""
        return shown

    @property
    def edge_numbers(self) -> Coordinates:
        return self.coordinates

    def sizes(self, look: Look) -> list[Size]:
        return [spacing.size(self.rows, self.cols) for spacing in self.spacings(look)]

    def paint(self, width: int, height: int, look: Look) -> Canvas:
        window, cell = self._window_for(width, height, look), look.terminal.cell
        in_pixels = window.in_pixels(room_for_picture(width, height, look), cell)
        if look.pictures and (picture := self.picture(in_pixels, look)):
            self._window, self._units = in_pixels, cell
            board = framed(picture, look)
        else:
            self._window, self._units = window, Pixels(1, 1)
            board = self.draw(window, look)
        canvas = Canvas(width, height, look.theme.back)
        x, y = self._offset = (width - board.width) // 2, (height - board.height) // 2
        canvas.paste(x, y, board)
        canvas.target(x, y, board.width, board.height, self)
        return canvas

    def miniature_sizes(self, look: Look) -> list[Size]:
        sizes = [spacing.size(self.rows, self.cols) for spacing in self.bare_spacings()]
        if look.sculpted and self.pixels(look):
            sizes.append(Size(self.cols + 2, self.rows // 2 + 1))
        return sizes or self.sizes(look)

    def miniature(self, size: Size, look: Look) -> Canvas:
        for spacing in self.bare_spacings():
            if spacing.size(self.rows, self.cols) == size:
                whole = Window.whole(spacing, self.rows, self.cols)
                return self.draw(replace(whole, numbered=False), look)
        if not (pixels := self.pixels(look)):
            return self.paint(*size, look)
        back, points = pixels
        canvas = Canvas(*size, back)
        for line, col in {((point.row - 1) // 2, point.col) for point in points}:
            upper, lower = (points.get(Point(2 * line + half, col), back) for half in (1, 2))
            canvas.put(col, line, " " if upper == lower else "▄", lower, upper)
        return canvas

    def click(self, target: object, x: float, y: float) -> str | None:
        if self._window is None:
            return None
        (left, top), (across, down) = self._offset, self._units
        point = self._window.point_at(int((x - left) * across), int((y - top) * down))
        if not self._window.shows(point):
            return None
        point = self.point_under(point)
        plays = point == self.cursor or self.plays_on_one_click
        self.go_to(point)
        return str(point) if plays else None

    def _window_for(self, width: int, height: int, look: Look) -> Window:
        spacings = self.spacings(look)
        fitting = (each for each in spacings if each.size(self.rows, self.cols).fits(width, height))
        spacing = next(fitting, spacings[-1])
        frame, was, focus = spacing.size(0, 0), self._window, self.focus()
        room_down = (height - frame.height) // spacing.down
        room_across = (width - frame.width) // spacing.across
        rows = _in_sight(was.rows.start if was else 1, room_down, self.rows, focus.row)
        cols = _in_sight(was.cols.start if was else 1, room_across, self.cols, focus.col)
        return Window(spacing, rows, cols, self.rows, self.cols, coordinates=self.edge_numbers)


def _in_sight(first: int, room: int, total: int, focus: int) -> range:
    """Scroll from `first` as little as keeps `focus` clear of the edges."""
    count = max(1, min(room, total))
    margin = min(_SCROLL_MARGIN, (count - 1) // 2)
    first = max(min(first, focus - margin), focus + margin - count + 1)
    first = max(1, min(first, total - count + 1))
    return range(first, first + count)


def number_edges(canvas: Canvas, window: Window, color: Color) -> None:
    """Number a text board's rows and columns, and point to those that are out of sight."""
    if not window.numbered:
        return
    for row in window.rows:
        _number_row(canvas, window, row, Span("", color))
    has_foot = window.spacing.bottom > 1 and _is_crowded(window, window.all_cols)
    for col in window.cols:
        is_crowded = _is_crowded(window, col)
        is_left_out = is_crowded and (window.all_cols - col) % 2
        if not is_left_out:
            _number_col(canvas, window, col, Span("", color), window.spacing.top // 2)
        if has_foot and (is_left_out or not is_crowded):
            _number_col(canvas, window, col, Span("", color), canvas.height - window.spacing.bottom)
    right, bottom = canvas.width - 1, canvas.height - 1
    places = {"↑": (0, 0), "←": (1, 0), "→": (right, 0), "↓": (right, bottom)}
    for arrow in window.hidden_sides():
        canvas.put(*places[arrow], arrow, color, style=BOLD)


def number_point(canvas: Canvas, window: Window, point: Point, color: Color) -> None:
    """Pick out the numbers of one point."""
    if not window.numbered:
        return
    for col in (point.col - 1, point.col + 1):
        if col in window.cols and _is_crowded(window, col) and _is_crowded(window, point.col):
            canvas.text(window.middle(Point(1, col))[0], window.spacing.top // 2, "  ")
    _number_row(canvas, window, point.row, highlighted("", color))
    _number_col(canvas, window, point.col, highlighted("", color), window.spacing.top // 2)


def _is_crowded(window: Window, col: int) -> bool:
    """Whether its number would touch the next. Those take turns above and below the grid."""
    return len(window.coordinates.column(col)) >= window.spacing.across


def _number_row(canvas: Canvas, window: Window, row: int, ink: Span) -> None:
    x, y = max(0, window.spacing.left - 3), window.middle(Point(row, 1))[1]
    canvas.text(x, y, window.coordinates.row(row).rjust(2), *ink[1:])


def _number_col(canvas: Canvas, window: Window, col: int, ink: Span, y: int) -> None:
    x, number = window.middle(Point(1, col))[0], window.coordinates.column(col)
    before = len(number) - 1 if window.spacing.across % 2 else 0
    canvas.text(x - before, y, number, *ink[1:])
