"""Omok in text: stones of block characters where a point has two lines or more."""

from functools import lru_cache, partial

from core.games.omok.shapes import Stone
from core.model.grid import Point
from tui.drawing.boards.grid import number_edges, number_point
from tui.drawing.boards.window import Spacing, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, UNDERLINE, Canvas, Span
from tui.drawing.color import Color, readable_on
from tui.drawing.shapes import CROSS, DISCS, STAR, cap, corners, disc, highlighted, wood
from tui.drawing.theme import CURSOR, GOLD, LAST, Look
from tui.games.omok import colors
from tui.games.omok.scene import Scene, star_points

_ONE_LINE = (
    Spacing(across=3, down=1, left=5, top=1, right=2, bottom=1),
    Spacing(across=2, down=1, left=3, top=2, right=1, bottom=0),
)
SPACINGS = (
    Spacing(across=7, down=3, left=6, top=2, right=3, bottom=2),
    Spacing(across=5, down=2, left=6, top=2, right=3, bottom=2),
    Spacing(across=5, down=2, left=5, top=1, right=1, bottom=1),
    Spacing(across=4, down=2, left=5, top=1, right=1, bottom=1),
    *_ONE_LINE,
)
LETTER_SPACINGS = (
    Spacing(across=7, down=3, left=6, top=2, right=3, bottom=0),
    Spacing(across=5, down=2, left=6, top=3, right=2, bottom=0),
    *_ONE_LINE,
)
"""Without color or without Unicode, stones are X and O."""

_WIDE_STONE = "⬤"
_CROSSINGS = ("┌┬┐", "├┼┤", "└┴┘")


def stone_color(stone: Stone, look: Look) -> Color:
    return look.color(colors.STONES[stone])


def stone_span(stone: Stone, look: Look) -> Span:
    """A stone in one character, to go on wood."""
    color = stone_color(stone, look)
    if look.blocks:
        return Span("●", color)
    return Span("XO"[stone], readable_on(color), color if look.colored else SAME, BOLD)


@lru_cache(32)
def draw(scene: Scene, window: Window, look: Look) -> Canvas:
    """Shared between callers, so copy it before painting on it."""
    board, last = scene.board, look.color(LAST)
    canvas = _empty_board(window, look, dimmed=bool(board.five)).copy()
    brush_at = partial(_Brush, canvas, window, look)
    for brush in map(brush_at, filter(window.shows, scene.lit)):
        brush.surround("‹›", look.color(GOLD) if brush.round else last)
    for number, point in enumerate(board.placed, 1):
        if window.shows(point):
            _stone(brush_at(point), scene, number, look)
    threats, ghosts = scene.threats(), scene.continuation()
    for brush in map(brush_at, filter(window.shows, threats)):
        stone, digit = threats[brush.point]
        color = stone_color(stone, look)
        if brush.round:
            brush.write(f"‹{digit}›", readable_on(color), color)
        else:
            brush.sign(f"‹{digit}›", color)
    for point in filter(window.shows, board.forbidden):
        brush_at(point).sign(CROSS if look.colored else "!", last)
    for point in filter(window.shows, ghosts):
        brush_at(point).badge(ghosts[point].label, look.color(colors.GHOSTS[ghosts[point].stone]))
    for point, label, tone in scene.all_marks():
        if window.shows(point):
            brush_at(point).mark(label, look.color(tone.value), on_stone=point in board.stones)
    return canvas


def _stone(brush: "_Brush", scene: Scene, number: int, look: Look) -> None:
    """With its number, or the sign of the last move or of the five."""
    stone, five = scene.board.stones[brush.point], scene.board.five
    latest, lit = brush.point == scene.latest, brush.point in scene.lit
    color, last = stone_color(stone, look), look.color(LAST)
    brush.stone(stone)
    if not brush.round and (lit or (latest and not five)):
        brush.surround("‹›" if five else "()", last)
    if scene.numbers and brush.across > 2:
        ink = last if latest or lit else readable_on(color)
        brush.write(str(number), ink, color, hollow=stone is Stone.WHITE)
    elif lit and brush.round:
        brush.write(STAR, last, color)
    elif lit and look.blocks:
        brush.tint(last)
        brush.sign(f"({STAR})", color)
    elif latest and brush.round:
        brush.dot(last, color)


def cursor(
    canvas: Canvas, scene: Scene, window: Window, look: Look, point: Point, *, holding: bool
) -> None:
    """With the stone that would be played, if the player is `holding` one."""
    brush, blue = _Brush(canvas, window, look, point), look.color(CURSOR)
    number_point(canvas, window, point, blue)
    x, y = window.middle(point)
    if brush.round and canvas.at(x, y) == _empty_board(window, look, dimmed=False).at(x, y):
        corners(canvas, *window.corner(point), brush.across, brush.down, Span("", blue, style=BOLD))
        if holding:
            brush.dot(stone_color(scene.board.color, look), SAME)
        return
    brush.tint(look.color(colors.LIT_KAYA))
    if not brush.round:
        brush.surround("[]", stone_color(Stone.BLACK, look) if look.blocks else blue)


class _Brush:
    """Paints on one point that is in sight, in the way that suits its size."""

    def __init__(self, canvas: Canvas, window: Window, look: Look, point: Point) -> None:
        self._canvas, self._look, self.point = canvas, look, point
        (self._x, self._y), (self._left, self._top) = window.middle(point), window.corner(point)
        self.across, self.down = window.spacing.across, window.spacing.down
        self.round = look.blocks and self.down > 1

    def stone(self, stone: Stone) -> None:
        look, x, y, span = self._look, self._x, self._y, stone_span(stone, self._look)
        if self.round:
            self._disc(span.color)
        elif look.blocks and look.terminal.overhangs:
            self._canvas.text(
                x + 2 - self.across, y, f"{_WIDE_STONE} ".rjust(self.across), span.color
            )
        else:
            if self.across > 2:
                # No round character is wider than a column, so two arcs give the stone its size.
                self._canvas.text(x - 1, y, "( )" if look.blocks else "   ", span.color, style=BOLD)
            self._canvas.line(x, y, [span._replace(style=BOLD)])

    def dot(self, color: Color, back: Color) -> None:
        """In the very middle, which with two lines lies between them."""
        if self.down % 2:
            self._canvas.put(self._x, self._y, "●", color, back)
            return
        width = 2 - self.across % 2
        self._canvas.text(self._x, self._y, "▂" * width, color, back)
        self._canvas.text(self._x, self._y + 1, "▆" * width, color, back, REVERSE)

    def sign(self, text: str, color: Color) -> None:
        """Up to three characters, on the wood."""
        text = text if self.across > 2 else text[len(text) // 2]
        self._canvas.text(self._x - len(text) // 2, self._y, text, color, style=BOLD)

    def write(self, text: str, color: Color, stone: Color, *, hollow: bool = False) -> None:
        """On a stone. With no color, a `hollow` one is told apart by being in reverse."""
        text = text if self.round else text.center(3)
        style = BOLD | REVERSE if hollow and stone is None else BOLD
        self._canvas.text(self._x - (len(text) - 1) // 2, self._y, text, color, stone, style)

    def badge(self, text: str, color: Color) -> None:
        if self.round:
            self._disc(color)
            self.write(text, readable_on(color), color)
        else:
            text = text.center(3) if self.across > 2 else text[0]
            self._canvas.line(self._x - len(text) // 2, self._y, [highlighted(text, color)])

    def mark(self, label: str, color: Color, *, on_stone: bool) -> None:
        if label:
            self.badge(label, color)
        elif on_stone or not self.round:
            self.surround("{}", color)
        else:
            inset = self.across % 2
            side = "━" * (self.across - 2 * inset - 2)
            lines = [f"┏{side}┓", *[f"┃{' ' * len(side)}┃"] * (self.down - 2), f"┗{side}┛"]
            for y, line in enumerate(lines, self._top):
                self._canvas.text(self._left + inset, y, line, color, style=BOLD)

    def surround(self, pair: str, color: Color) -> None:
        """With a character on each side, or a patch of color behind a round stone."""
        if self.round:
            self.tint(color)
            return
        style = BOLD if self._look.colored or pair != "[]" else BOLD | REVERSE
        char, ink, _, _ = self._canvas.at(self._x, self._y)
        if char == _WIDE_STONE:
            self._canvas.put(self._x, self._y, "●", ink)
        self._canvas.put(self._x - 1, self._y, pair[0], color, style=style)
        self._canvas.put(self._x + 1, self._y, pair[1], color, style=style)

    def tint(self, color: Color) -> None:
        """Color the wood of the point, and leave what is on it."""
        for y in range(self._top, self._top + self.down) if self._look.blocks else ():
            plank = self._canvas.back_at(0, y)
            for x in range(self._left, self._left + self.across):
                char, ink, back, style = self._canvas.at(x, y)
                self._canvas.put(x, y, char, ink, color if back == plank else back, style)

    def _disc(self, color: Color) -> None:
        disc(self._canvas, self._left, self._top, DISCS[self.across, self.down], color)


@lru_cache(16)
def _empty_board(window: Window, look: Look, *, dimmed: bool) -> Canvas:
    spacing = window.spacing
    canvas = Canvas(*window.size)
    wood(canvas, look.color(colors.DIM_KAYA if dimmed else colors.KAYA), look)
    color, stars = look.color(colors.INK if dimmed else colors.GRID), star_points(window)
    for point in window.points():
        if not look.terminal.unicode:
            canvas.put(
                *window.middle(point), "+" if point in stars else ".", look.color(colors.INK)
            )
        elif look.blocks and spacing.down == 2:
            _crossing_between_lines(canvas, window, point, color)
        else:
            _crossing(canvas, window, point, color)
            if point in stars:
                canvas.put(*window.middle(point), "╋", color)
    number_edges(canvas, window, look.color(colors.INK))
    if look.sculpted and spacing.bottom and window.numbered:
        for x in range(canvas.width):
            cap(canvas, x, canvas.height - 1, 3, look.color(colors.GRID), hanging=False)
    return canvas


def _crossing(canvas: Canvas, window: Window, point: Point, color: Color) -> None:
    x, y = window.middle(point)
    more_below, more_right = point.row < window.all_rows, point.col < window.all_cols
    glyphs = _CROSSINGS[0 if point.row == 1 else 1 if more_below else 2]
    canvas.put(x, y, glyphs[0 if point.col == 1 else 1 if more_right else 2], color)
    if more_right:
        canvas.text(x + 1, y, "─" * (window.spacing.across - 1), color)
    for line in range(y + 1, y + window.spacing.down) if more_below else ():
        canvas.put(x, line, "│", color)


def _crossing_between_lines(canvas: Canvas, window: Window, point: Point, color: Color) -> None:
    """A stone of two lines has its middle where they meet, so the grid there is an underline."""
    (x, y), across = window.middle(point), window.spacing.across
    first, last = point.col == 1, point.col == window.all_cols
    even = across % 2 == 0
    upright = "▕" if even or last else "▏" if first else "│"
    if not last:
        canvas.text(x + 1, y, " " * (across - 1), color, style=UNDERLINE)
    above = upright if point.row > 1 else " "
    canvas.put(x, y, above, color, style=0 if first and even else UNDERLINE)
    if point.row < window.all_rows:
        canvas.put(x, y + 1, upright, color)
