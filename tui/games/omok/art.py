"""Omok in text. A stone is one character, or a disc of blocks where a point has two lines or more.

A mark is a tint behind the point, which leaves the stone in view, and may have a label.
"""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from core.games.omok.shapes import Stone
from core.model.grid import Point
from tui.drawing.boards.grid import number_edges, number_point
from tui.drawing.boards.marks import SIGNS, TINTS, Tone, clipped
from tui.drawing.boards.window import Spacing, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, STRIKE, UNDERLINE, Canvas, Span
from tui.drawing.color import Color, blend, darker, readable_on
from tui.drawing.shapes import CROSS, DISCS, STAR, cap, disc, wood
from tui.drawing.terminal import Stones
from tui.drawing.theme import CURSOR, LAST, Look
from tui.games.omok import colors
from tui.games.omok.scene import Scene, star_points

_LARGE = (
    Spacing(across=7, down=3, left=5, top=2, right=3, bottom=2),
    Spacing(across=4, down=2, left=6, top=2, right=4, bottom=2),
    Spacing(across=4, down=2, left=4, top=1, right=1, bottom=1),
)
_WORDY = Spacing(across=3, down=1, left=4, top=1, right=2, bottom=1)
_ONE_LINE = (
    Spacing(across=2, down=1, left=5, top=2, right=3, bottom=2),
    Spacing(across=2, down=1, left=4, top=1, right=2, bottom=1),
    Spacing(across=2, down=1, left=3, top=1, right=1, bottom=0),
)
BARE = (
    Spacing(across=4, down=2, left=1, top=0, right=1, bottom=0),
    Spacing(across=2, down=1, left=1, top=0, right=0, bottom=0),
)

_WIDE_STONES = {Stones.LARGE: ("⬤ ", "⬤ "), Stones.SHADED: ("⚫", "⚪")}
_CROSSINGS = ("┌┬┐", "├┼┤", "└┴┘")
_CROSSES = {2: ("╲╱", "╱╲"), 3: ("╲ ╱", "╳", "╱ ╲")}
_LEFT_HALF = "▌"
_GLOW = 0.25
"""How much of its tint a large stone takes on."""


class _PointLook(NamedTuple):
    """All that one point shows."""

    stone: Stone | None = None
    label: str = ""
    ink: Color = None
    ghost: Color = SAME
    """The color of a stone that isn't there yet."""
    tint: Color = SAME
    sign: str = ""
    """Follows the point where stones are letters, as there may be no tints there."""
    style: int = BOLD


def spacings(*, is_wordy: bool) -> tuple[Spacing, ...]:
    """The grid is square, unless numbers or labels would run together on it."""
    return (*_LARGE, *([_WORDY] if is_wordy else []), *_ONE_LINE)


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
    canvas = _empty_board(window, look, dimmed=bool(scene.board.five)).copy()
    for point, face in sorted((scene.shown(at), face) for at, face in _faces(scene, look).items()):
        if window.shows(point):
            _Brush(canvas, window, look, point).paint(face)
    return canvas


def cursor(
    canvas: Canvas, scene: Scene, window: Window, look: Look, point: Point, *, holding: bool
) -> None:
    """With the stone that would be played, if the player is `holding` one and it has the room."""
    number_point(canvas, window, scene.shown(point), look.color(CURSOR))
    brush = _Brush(canvas, window, look, scene.shown(point))
    face = _faces(scene, look).get(point, _PointLook())
    style = face.style if look.colored else face.style | REVERSE
    brush.paint(face._replace(tint=look.color(colors.CURSOR), style=style))
    if not look.blocks:
        brush.point_out()
    elif holding and brush.is_round and face.stone is None and not face.label:
        brush.dot(stone_color(scene.board.color, look))


@lru_cache(32)
def _faces(scene: Scene, look: Look) -> dict[Point, _PointLook]:
    """On one point, a later mark takes the place of an earlier one. A stone always stays."""
    board, lit = scene.board, scene.lit
    room = _PointLook(tint=look.color(colors.ROOM), sign=SIGNS[Tone.GOOD])
    faces = dict.fromkeys(scene.square(), room)
    for number, point in enumerate(board.placed, 1):
        face = _PointLook(board.stones[point], str(number) if scene.numbers else "")
        if point in lit:
            face = face._replace(tint=look.color(colors.FIVE), sign=STAR)
        elif point == scene.latest and not board.five:
            face = face._replace(tint=look.color(colors.LAST), sign="<")
        faces[point] = face
    for point, (stone, digit) in scene.threats().items():
        ink, tint = stone_color(stone, look), look.color(colors.THREAT)
        faces[point] = _PointLook(
            None, digit, ink, tint=tint, sign="!", style=_style_of(stone, look)
        )
    for point in scene.barred():
        faces[point] = _PointLook(None, CROSS if look.blocks else "!", look.color(LAST))
    for point, (stone, digit) in scene.ghosts().items():
        ghost = look.color(colors.GHOSTS[stone])
        faces[point] = _PointLook(
            None, digit, readable_on(ghost), ghost, style=_style_of(stone, look)
        )
    for point, label, tone in scene.all_marks():
        face, tint = faces.get(point, _PointLook()), look.color(TINTS[tone])
        if label and face.stone is None:
            faces[point] = _PointLook(None, label, readable_on(tint), tint=tint)
        else:
            faces[point] = face._replace(label=label or face.label, tint=tint, sign=SIGNS[tone])
    return faces


def _style_of(stone: Stone, look: Look) -> int:
    """With no color, White's numbers are underlined."""
    return BOLD | UNDERLINE if stone is Stone.WHITE and not look.colored else BOLD


def _wide_stones(window: Window, look: Look) -> tuple[str, str] | None:
    """Black's and White's, if a stone is one character over two columns."""
    one_line = look.sculpted and window.spacing.down == 1
    return _WIDE_STONES.get(look.terminal.stones) if one_line else None


class _Brush:
    """Paints one point that is in sight, in the way that suits its size."""

    def __init__(self, canvas: Canvas, window: Window, look: Look, point: Point) -> None:
        self._canvas, self._look = canvas, look
        (self._x, self._y), (self._left, self._top) = window.middle(point), window.corner(point)
        self._across, self._down = window.spacing.across, window.spacing.down
        self._wide = _wide_stones(window, look)
        self.is_round = look.blocks and self._down > 1

    def paint(self, face: _PointLook) -> None:
        if self.is_round:
            self._paint_round(face)
            return
        canvas, x, y = self._canvas, self._x, self._y
        back = face.ghost if face.tint == SAME else face.tint
        if face.tint != SAME:  # A square under each stone of a line would cost too many bytes.
            self._tint_line(face.tint)
        if face.sign and not self._look.blocks:
            canvas.put(x + 1, y, face.sign, readable_on(back), back, BOLD)
        if face.stone is None:
            self._write(face.label, face.ink, back, face.style)
        elif cell_len(face.label) == 1 and not face.label.isdigit():
            stone = stone_span(face.stone, self._look)
            canvas.line(x, y, [stone, Span(face.label, readable_on(back), back, BOLD)])
        elif face.label:
            self._write_on_stone(face.stone, face)
        elif self._wide:
            color = stone_color(face.stone, self._look)
            if face.tint != SAME:  # Such a stone hides all of its tint but the corners.
                color = blend(color, face.tint, _GLOW)
            canvas.text(x, y, self._wide[face.stone], color)
        else:
            stone = stone_span(face.stone, self._look)
            canvas.line(x, y, [stone._replace(style=stone.style | face.style & REVERSE)])

    def _paint_round(self, face: _PointLook) -> None:
        canvas = self._canvas
        for y in range(self._top, self._top + self._down) if face.tint != SAME else ():
            for x in range(self._left, self._left + self._across):
                char, ink, _, style = canvas.at(x, y)
                canvas.put(x, y, char, ink, face.tint, style)
        color = face.ghost if face.stone is None else stone_color(face.stone, self._look)
        if color != SAME:
            disc(canvas, self._left, self._top, DISCS[self._across, self._down], color)
        ink = face.ink if face.stone is None else readable_on(color)
        if face.label == CROSS and color == SAME:
            for y, line in enumerate(_CROSSES[self._down], self._top):
                canvas.text(self._left + (self._across - len(line)) // 2, y, line, ink, style=BOLD)
        elif face.label:
            text = " " * (2 - self._across % 2 - cell_len(face.label)) + face.label
            x = self._x - (cell_len(text) - 1) // 2
            canvas.text(x, self._y, text, ink, color, BOLD)
            if color != SAME and self._down == 2:  # The text has squared the top of the disc.
                canvas.fill(x, self._y + 1, cell_len(text), 1, color)

    def _tint_line(self, color: Color) -> None:
        """A square, which around a stone of one column takes half of the column on each side."""
        canvas, x, y = self._canvas, self._x, self._y
        for column in (x, x + 1) if self._wide else (x,):
            char, ink, _, style = canvas.at(column, y)
            canvas.put(column, y, char, ink, color, style)
        if self._look.blocks and not self._wide:
            char, ink, back, _ = canvas.at(x - 1, y)
            if char and not char.isalnum():  # A neighbor's label may reach this far.
                canvas.put(x - 1, y, _LEFT_HALF, ink if char == _LEFT_HALF else back, color)
            canvas.put(x + 1, y, _LEFT_HALF, color)

    def _write(self, text: str, ink: Color, back: Color, style: int) -> None:
        text = clipped(text, self._across)
        if text and self._wide:
            text += " " * (2 - cell_len(text))
        self._canvas.text(self._x - (cell_len(text) - 1) // 2, self._y, text, ink, back, style)

    def _write_on_stone(self, stone: Stone, face: _PointLook) -> None:
        """The text may leave no room for a tint, so it takes the tint's color."""
        color, text = stone_color(stone, self._look), face.label
        ink = readable_on(color) if face.tint == SAME else darker(face.tint, 0.3 * stone)
        if text.isdigit():
            text = text[-self._across :].rjust(2 if self._look.blocks else 1)
        self._write(text, ink, color, _style_of(stone, self._look) | face.style)

    def point_out(self) -> None:
        """The cursor, where stones are letters."""
        canvas, x, y = self._canvas, self._x, self._y
        if not self._look.colored:
            char, ink, back, style = canvas.at(x, y)
            canvas.put(x, y, char, ink, back, style | REVERSE)
        if canvas.at(x - 1, y)[0] == " ":
            canvas.put(x - 1, y, ">", self._look.color(CURSOR), style=BOLD)

    def dot(self, color: Color) -> None:
        """In the very middle, which with two lines lies between them."""
        if self._down % 2:
            self._canvas.put(self._x, self._y, "●", color)
        else:
            self._canvas.text(self._x, self._y, "▗▖", color)
            self._canvas.text(self._x, self._y + 1, "▝▘", color)


@lru_cache(16)
def _empty_board(window: Window, look: Look, *, dimmed: bool) -> Canvas:
    spacing, ink = window.spacing, look.color(colors.INK)
    canvas = Canvas(*window.size)
    kaya = look.color(colors.DIM_KAYA if dimmed else colors.KAYA)
    if spacing.down > 1:
        wood(canvas, kaya, look)
    else:  # A grain would hardly show, and would lengthen every change that is sent.
        canvas.fill(0, 0, *window.size, kaya)
    color, stars = look.color(colors.SIDE if dimmed else colors.GRID), star_points(window)
    for point in window.points():
        if not look.blocks or (spacing.down == 1 and not look.sculpted):
            # In 16 colors, lines would be as black as the small stones on them.
            canvas.put(*window.middle(point), "+" if point in stars else "·", ink)
        elif spacing.down == 2 or _wide_stones(window, look):
            _crossing_between_cells(canvas, window, point, color)
        else:
            _crossing(canvas, window, point, color)
            if point in stars:
                canvas.put(*window.middle(point), "╋", color)
    number_edges(canvas, window, ink)
    if look.sculpted and spacing.bottom and window.numbered and not window.hidden_sides():
        for x in range(canvas.width):
            cap(canvas, x, canvas.height - 1, 3, look.color(colors.SIDE), hanging=False)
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


def _crossing_between_cells(canvas: Canvas, window: Window, point: Point, color: Color) -> None:
    """A stone of an even width has its middle at a cell's edge, where box drawing has no line.

    So the uprights are thin blocks, and the lines across are struck through them or under them.
    """
    (x, y), spacing = window.middle(point), window.spacing
    rule = STRIKE if spacing.down == 1 else UNDERLINE
    if point.col < window.all_cols:
        canvas.text(x + 1, y, " " * (spacing.across - 1), color, style=rule)
    upright = "▕" if point.row > 1 or spacing.down == 1 else " "
    canvas.put(x, y, upright, color, style=rule if point.col > 1 else 0)
    if spacing.down == 2 and point.row < window.all_rows:
        canvas.put(x, y + 1, "▕", color)
