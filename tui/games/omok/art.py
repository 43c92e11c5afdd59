"""Omok in text: stones of block characters where a point has two lines or more."""

from functools import lru_cache

from core.games.omok.shapes import Stone
from core.model.grid import Point
from tui.drawing.boards.grid import number_edges, number_point
from tui.drawing.boards.window import Scale, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, UNDERLINE, Canvas, Span
from tui.drawing.color import Color, readable_on
from tui.drawing.shapes import CROSS, DISCS, STAR, cap, corners, disc, highlighted, wood
from tui.drawing.theme import CURSOR, GOLD, LAST, Look
from tui.games.omok import colors
from tui.games.omok.scene import Scene, star_points

_ONE_LINE = (
    Scale(across=3, down=1, left=5, top=1, right=2, bottom=1),
    Scale(across=2, down=1, left=3, top=2, right=1, bottom=0),
)
SCALES = (
    Scale(across=7, down=3, left=6, top=2, right=3, bottom=2),
    Scale(across=5, down=2, left=6, top=2, right=3, bottom=2),
    Scale(across=5, down=2, left=5, top=1, right=1, bottom=1),
    Scale(across=4, down=2, left=5, top=1, right=1, bottom=1),
    *_ONE_LINE,
)
LETTER_SCALES = (
    Scale(across=7, down=3, left=6, top=2, right=3, bottom=0),
    Scale(across=5, down=2, left=6, top=3, right=2, bottom=0),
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
    board = scene.board
    canvas = _empty_board(window, look, dimmed=bool(board.five)).copy()
    brush = _Brush(canvas, window, look)
    for point in scene.lit:
        brush.surround(point, "‹›", look.color(GOLD if brush.round else LAST))
    for number, point in enumerate(board.placed, 1):
        stone, latest = board.stones[point], point == scene.latest
        color = stone_color(stone, look)
        brush.stone(point, stone)
        if not brush.round and (point in scene.lit or (latest and not board.five)):
            brush.surround(point, "‹›" if board.five else "()", look.color(LAST))
        if scene.numbers and window.scale.across > 2:
            ink = look.color(LAST) if latest or point in scene.lit else readable_on(color)
            brush.write(point, str(number), ink, color, hollow=stone is Stone.WHITE)
        elif point in scene.lit:
            brush.light(point, color)
        elif latest and brush.round:
            brush.dot(point, look.color(LAST), color)
    _marks(brush, scene)
    return canvas


def _marks(brush: "_Brush", scene: Scene) -> None:
    look = brush.look
    for point, (stone, digit) in scene.threats().items():
        color = stone_color(stone, look)
        if brush.round:
            brush.write(point, f"‹{digit}›", readable_on(color), color)
        else:
            brush.sign(point, f"‹{digit}›", color)
    for point in scene.board.forbidden:
        brush.sign(point, CROSS if look.colored else "!", look.color(LAST))
    for point, (stone, number) in scene.continuation().items():
        brush.badge(point, number, look.color(colors.GHOSTS[stone]))
    for point, label, tone in scene.all_marks():
        if label:
            brush.badge(point, label, look.color(tone.value))
        elif brush.round and point not in scene.board.stones:
            brush.ring(point, look.color(tone.value))
        else:
            brush.surround(point, "{}", look.color(tone.value))


def cursor(
    canvas: Canvas, scene: Scene, window: Window, look: Look, point: Point, *, holding: bool
) -> None:
    """With the stone that would be played, if the player is `holding` one."""
    brush, board = _Brush(canvas, window, look), scene.board
    number_point(canvas, window, point, look.color(CURSOR))
    x, y = window.middle(point)
    bare = canvas.at(x, y) == _empty_board(window, look, dimmed=False).at(x, y)
    if not brush.round:
        brush.tint(point, look.color(colors.LIT_KAYA))
        brush.surround(
            point, "[]", look.color(colors.STONES[Stone.BLACK] if look.blocks else CURSOR)
        )
    elif bare:
        ink = Span("", look.color(CURSOR), style=BOLD)
        corners(canvas, *window.corner(point), window.scale.across, window.scale.down, ink)
        if holding:
            brush.dot(point, stone_color(board.color, look), SAME)
    else:
        brush.tint(point, look.color(colors.LIT_KAYA))


class _Brush:
    """Paints on the points of a board, in the way that suits their size."""

    def __init__(self, canvas: Canvas, window: Window, look: Look) -> None:
        self._canvas, self._window, self.look = canvas, window, look
        self._across, self._down = window.scale.across, window.scale.down
        self.round = look.blocks and self._down > 1

    def stone(self, point: Point, stone: Stone) -> None:
        if not self._window.shows(point):
            return
        (x, y), span = self._window.middle(point), stone_span(stone, self.look)
        if self.round:
            self._disc(point, span.color)
            return
        if self.look.blocks and self.look.terminal.overhangs:
            self._canvas.text(
                x + 2 - self._across, y, f"{_WIDE_STONE} ".rjust(self._across), span.color
            )
            return
        if self._across > 2:
            # With no round character that is wider than a column, two arcs give the stone its size.
            self._canvas.text(
                x - 1, y, "( )" if self.look.blocks else "   ", span.color, style=BOLD
            )
        self._canvas.line(x, y, [span._replace(style=BOLD)])

    def dot(self, point: Point, color: Color, back: Color) -> None:
        """In the very middle, which with two lines lies between them."""
        if not self._window.shows(point):
            return
        x, y = self._window.middle(point)
        if self._down % 2:
            self._canvas.put(x, y, "●", color, back)
            return
        for column in range(x, x + 2 - self._across % 2):
            self._canvas.put(column, y, "▂", color, back)
            self._canvas.put(column, y + 1, "▆", color, back, REVERSE)

    def light(self, point: Point, stone: Color) -> None:
        """Pick out a stone of the five."""
        if self.round:
            self.write(point, STAR, self.look.color(LAST), stone)
        elif self.look.blocks:
            self.tint(point, self.look.color(LAST))
            self.sign(point, f"({STAR})", stone)

    def sign(self, point: Point, text: str, color: Color) -> None:
        """Up to three characters, on the wood."""
        if self._window.shows(point):
            x, y = self._window.middle(point)
            text = text if self._across > 2 else text[len(text) // 2]
            self._canvas.text(x - len(text) // 2, y, text, color, style=BOLD)

    def write(
        self, point: Point, text: str, color: Color, stone: Color, *, hollow: bool = False
    ) -> None:
        """On a stone. With no color, a `hollow` one is told apart by being in reverse."""
        if self._window.shows(point):
            x, y = self._window.middle(point)
            text = text if self.round else text.center(3)
            style = BOLD | REVERSE if hollow and stone is None else BOLD
            self._canvas.text(x - (len(text) - 1) // 2, y, text, color, stone, style)

    def badge(self, point: Point, text: str, color: Color) -> None:
        if not self._window.shows(point):
            return
        if self.round:
            self._disc(point, color)
            self.write(point, text, readable_on(color), color)
        else:
            x, y = self._window.middle(point)
            text = text.center(3) if self._across > 2 else text[0]
            self._canvas.line(x - len(text) // 2, y, [highlighted(text, color)])

    def surround(self, point: Point, pair: str, color: Color) -> None:
        """With a character on each side, or a patch of color behind a round stone."""
        if self.round:
            self.tint(point, color)
        elif self._window.shows(point):
            x, y = self._window.middle(point)
            style = BOLD if self.look.colored or pair != "[]" else BOLD | REVERSE
            char, ink, _, _ = self._canvas.at(x, y)
            if char == _WIDE_STONE:
                self._canvas.put(x, y, "●", ink)
            self._canvas.put(x - 1, y, pair[0], color, style=style)
            self._canvas.put(x + 1, y, pair[1], color, style=style)

    def ring(self, point: Point, color: Color) -> None:
        if not self._window.shows(point):
            return
        (left, top), inset = self._window.corner(point), self._across % 2
        side = "━" * (self._across - 2 * inset - 2)
        lines = [f"┏{side}┓", *[f"┃{' ' * len(side)}┃"] * (self._down - 2), f"┗{side}┛"]
        for y, line in enumerate(lines, top):
            self._canvas.text(left + inset, y, line, color, style=BOLD)

    def tint(self, point: Point, color: Color) -> None:
        """Color the wood of a point, and leave what is on it."""
        if not (self._window.shows(point) and self.look.blocks):
            return
        left, top = self._window.corner(point)
        for y in range(top, top + self._down):
            plank = self._canvas.back_at(0, y)
            for x in range(left, left + self._across):
                char, ink, back, style = self._canvas.at(x, y)
                self._canvas.put(x, y, char, ink, color if back == plank else back, style)

    def _disc(self, point: Point, color: Color) -> None:
        shape = DISCS[self._across, self._down]
        disc(self._canvas, *self._window.corner(point), shape, color)


@lru_cache(16)
def _empty_board(window: Window, look: Look, *, dimmed: bool) -> Canvas:
    scale = window.scale
    canvas = Canvas(*window.size)
    wood(canvas, look.color(colors.DIM_KAYA if dimmed else colors.KAYA), look)
    color, stars = look.color(colors.INK if dimmed else colors.GRID), star_points(window)
    for point in window.points():
        if not look.terminal.unicode:
            canvas.put(
                *window.middle(point), "+" if point in stars else ".", look.color(colors.INK)
            )
        elif look.blocks and scale.down == 2:
            _crossing_between_lines(canvas, window, point, color)
        else:
            _crossing(canvas, window, point, color)
            if point in stars:
                canvas.put(*window.middle(point), "╋", color)
    number_edges(canvas, window, look.color(colors.INK))
    if look.sculpted and scale.bottom and window.numbered:
        for x in range(canvas.width):
            cap(canvas, x, canvas.height - 1, 3, look.color(colors.GRID), hanging=False)
    return canvas


def _crossing(canvas: Canvas, window: Window, point: Point, color: Color) -> None:
    x, y = window.middle(point)
    more_below, more_right = point.row < window.all_rows, point.col < window.all_cols
    glyphs = _CROSSINGS[0 if point.row == 1 else 1 if more_below else 2]
    canvas.put(x, y, glyphs[0 if point.col == 1 else 1 if more_right else 2], color)
    if more_right:
        canvas.text(x + 1, y, "─" * (window.scale.across - 1), color)
    for line in range(y + 1, y + window.scale.down) if more_below else ():
        canvas.put(x, line, "│", color)


def _crossing_between_lines(canvas: Canvas, window: Window, point: Point, color: Color) -> None:
    """A stone of two lines has its middle where they meet, so the grid there is an underline."""
    (x, y), across = window.middle(point), window.scale.across
    first, last = point.col == 1, point.col == window.all_cols
    even = across % 2 == 0
    upright = "▕" if even or last else "▏" if first else "│"
    if not last:
        canvas.text(x + 1, y, " " * (across - 1), color, style=UNDERLINE)
    above = upright if point.row > 1 else " "
    canvas.put(x, y, above, color, style=0 if first and even else UNDERLINE)
    if point.row < window.all_rows:
        canvas.put(x, y + 1, upright, color)
