"""Paints a Go board and its stones."""

from collections.abc import Mapping
from functools import lru_cache

from core.games.omok.shapes import Stone
from core.model.grid import Point
from tui.boards.grid import Scale, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, Canvas, Span
from tui.drawing.color import Color, blend, darker, readable_on
from tui.drawing.shapes import cap, wood
from tui.drawing.theme import Look

LARGE = Scale(across=4, down=2, left=6, top=3, right=2, bottom=1)
ROOMY = Scale(across=3, down=1, left=5, top=1, right=2, bottom=1)
TIGHT = Scale(across=2, down=1, left=3, top=2, right=1, bottom=0)

_CROSSINGS = ("┌┬┐", "├┼┤", "└┴┘")
_CAP_EIGHTHS = (3, 4, 3)


def center(window: Window, point: Point) -> tuple[int, int]:
    x, y = window.corner(point)
    return x + (window.scale.across - 1) // 2, y


def stone_color(stone: Stone, look: Look) -> Color:
    return look.theme.black if stone is Stone.BLACK else look.theme.white


def stone_span(stone: Stone, look: Look) -> Span:
    """A stone in one character, to go on wood."""
    if look.colored and look.terminal.unicode:
        return Span("●", stone_color(stone, look))
    color = stone_color(stone, look)
    return Span("XO"[stone], readable_on(color), color if look.colored else SAME, BOLD)


@lru_cache(16)
def empty_board(window: Window, look: Look, numbered: bool = True) -> Canvas:
    """Shared between callers, so copy it before painting on it."""
    theme, scale = look.theme, window.scale
    canvas = Canvas(*window.size)
    wood(canvas, theme.kaya, look)
    lines = blend(theme.grid, theme.kaya, 0.15)
    last, stars = window.all_rows, _star_points(window.all_rows)
    for point in window.points():
        x, y = center(window, point)
        if not look.terminal.unicode:
            canvas.put(x, y, "+" if point in stars else ".", theme.grid)
            continue
        glyph = _CROSSINGS[(point.row > 1) + (point.row == last)]
        canvas.put(x, y, glyph[(point.col > 1) + (point.col == last)], lines)
        if point in stars:
            canvas.put(x, y, "•" if look.sculpted else "╋", theme.grid)
        if point.col < last:
            canvas.text(x + 1, y, "─" * (scale.across - 1), lines)
        if point.row < last and scale.down > 1:
            canvas.put(x, y + 1, "│", lines)
    if numbered:
        window.number(canvas, 1, darker(theme.grid, 0.15))
        _give_depth(canvas, scale, look)
    return canvas


def _star_points(size: int) -> set[Point]:
    inset = 4 if size >= 12 else 3
    lines = [inset, size + 1 - inset] if size >= 9 else []
    middle = [size // 2 + 1] * (size % 2)
    if size >= 17:
        lines += middle
    return {Point(row, col) for row in lines for col in lines} | {Point(n, n) for n in middle}


def _give_depth(canvas: Canvas, scale: Scale, look: Look) -> None:
    """The board's near side, in shadow."""
    if look.sculpted and scale.bottom:
        side, y = darker(look.theme.crust, 0.2), canvas.height - 1
        for x in range(canvas.width):
            cap(canvas, x, y, 4, side, hanging=False)


def place_stones(canvas: Canvas, window: Window, colors: Mapping[Point, Color], look: Look) -> None:
    """Round stones on the large board.

    Neighbors touch, and share the characters between them. A character has only two colors, so
    it shows two unlike stones, or two like ones and the seam between them.
    """
    seam = darker(look.theme.kaya, 0.06)
    for point, color in colors.items():
        x, y = center(window, point)
        row, col = point
        left, above = colors.get(Point(row, col - 1)), colors.get(Point(row - 1, col))
        canvas.fill(x - 1, y, 3, 1, color)
        if left == color:
            canvas.put(x - 2, y, "┃", seam, color)
        else:
            canvas.put(x - 2, y, "▐", color, SAME if left is None else left)
        if Point(row, col + 1) not in colors:
            canvas.put(x + 2, y, "▌", color)
        for column, eighths in enumerate(_CAP_EIGHTHS, x - 1):
            if above is None:
                cap(canvas, column, y - 1, eighths, color, hanging=False)
            elif above == color:
                canvas.put(column, y - 1, "━" if column == x else "■", seam, color)
            else:
                canvas.put(column, y - 1, "▄", color, above)
            if Point(row + 1, col) not in colors:
                cap(canvas, column, y + 1, eighths, color, hanging=True)


def place_small_stone(
    canvas: Canvas, window: Window, point: Point, stone: Stone, look: Look
) -> None:
    x, y = center(window, point)
    if window.scale.across > 2:
        canvas.text(x - 1, y, "   ")
    canvas.line(x, y, [stone_span(stone, look)])


def bracket(
    canvas: Canvas, window: Window, point: Point, pair: str, color: Color, look: Look
) -> None:
    """Mark a point with a character on each side."""
    x, y = center(window, point)
    style = BOLD if look.colored or pair != "[]" else BOLD | REVERSE
    canvas.put(x - 1, y, pair[0], color, style=style)
    canvas.put(x + 1, y, pair[1], color, style=style)


def frame(canvas: Canvas, window: Window, point: Point, color: Color) -> None:
    """Four corners around a point of the large board, where no stone reaches."""
    x, y = center(window, point)
    for corner, across, down in (("┏", -2, -1), ("┓", 2, -1), ("┗", -2, 1), ("┛", 2, 1)):
        canvas.put(x + across, y + down, corner, color, style=BOLD)


def tint(canvas: Canvas, window: Window, point: Point, color: Color, share: float) -> None:
    """Color the wood under a point of a small board."""
    x, y = center(window, point)
    reach = 1 if window.scale.across > 2 else 0
    for column in range(x - reach, x + reach + 1):
        char, ink, back, style = canvas.at(column, y)
        mixed = blend(back, color, share)
        canvas.put(column, y, char, ink, color if mixed == back and share > 0.5 else mixed, style)


def picture(width: int, height: int, look: Look) -> Canvas:
    """A corner of a game, for the home screen."""
    large = look.sculpted and height >= 11
    scale = Scale(4, 2, 0, 0, 0, 0) if large else Scale(3, 1, 0, 0, 0, 0)
    rows, cols = height // scale.down + 2, width // scale.across + 2
    window = Window(scale, range(40, 40 + rows), range(40, 40 + cols), 99, 99)
    board = empty_board(window, look, numbered=False).copy()
    middle = Point(40 + rows // 2, 40 + cols // 2)
    moves = [(0, 0), (0, 2), (-1, -1), (-1, 0), (1, 1), (1, -1), (-2, -2), (2, 0), (-1, 2), (0, -2)]
    stones = {
        Point(middle.row + down, middle.col + across): Stone(number % 2)
        for number, (down, across) in enumerate(moves)
    }
    if large:
        place_stones(board, window, {p: stone_color(s, look) for p, s in stones.items()}, look)
    else:
        for point, stone in stones.items():
            place_small_stone(board, window, point, stone, look)
    x, y = center(window, middle)
    canvas = Canvas(width, height, look.theme.kaya)
    canvas.paste(width // 2 - x, height // 2 - y, board)
    return canvas
