"""Chomp in text: a cookie on its tray."""

from functools import lru_cache

from core.games.chomp.rules import POISON, Cookie, Treat
from core.model.grid import Point
from tui.drawing.boards.grid import number_edges, number_point
from tui.drawing.boards.window import Spacing, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, UNDERLINE, Canvas, Span
from tui.drawing.color import Color, blend, readable_on
from tui.drawing.shapes import CROSS, STAR, cap, corners, highlighted, noise, pixel_art
from tui.drawing.theme import GOLD, Look
from tui.games.chomp import colors
from tui.games.chomp.scene import Scene

SPACINGS = (
    Spacing(across=8, down=4, left=6, top=3, right=3, bottom=2),
    Spacing(across=6, down=3, left=5, top=3, right=2, bottom=2),
    Spacing(across=4, down=2, left=5, top=2, right=2, bottom=1),
    Spacing(across=3, down=1, left=5, top=1, right=2, bottom=1),
    Spacing(across=2, down=1, left=3, top=2, right=1, bottom=0),
)

_TOOTH_MARK = (5, 3, 2, 1, 1, 2, 3)
_PRICKS = {8: ("∙  ∙", "∙  ∙"), 6: ("∙  ∙",), 4: ("..", "˙˙")}
_TREATS = {
    Treat.CURRANT: ("●", "o", colors.CURRANT),
    Treat.CHIP: ("▲", "^", colors.CHOCOLATE),
    Treat.FLUFF: ("≈", "~", colors.FLUFF),
    Treat.POISON: ("*", "*", colors.PURPLE),
}


def treat_span(treat: Treat, look: Look) -> Span:
    """A treat in one character, to go on dough."""
    glyph, in_ascii, swatch = _TREATS[treat]
    return Span(glyph if look.terminal.unicode else in_ascii, look.color(swatch), style=BOLD)


@lru_cache(32)
def draw(scene: Scene, window: Window, look: Look) -> Canvas:
    """Shared between callers, so copy it before painting on it."""
    cookie = scene.cookie
    canvas = Canvas(*window.size, look.color(colors.TRAY))
    cells = list(filter(window.shows, cookie.cells()))
    _leavings(canvas, scene, window, look)
    for cell in cells:
        _piece(canvas, cookie, window, cell, look, doomed=False)
        if look.blocks and window.spacing.bottom:
            _edges(canvas, cookie, window, cell, look)
    if cookie.outcome:
        _rising_skull(canvas, window, scene.arrival, look)
    _marks(canvas, scene, window, look)
    number_edges(canvas, window, look.color(colors.RIM))
    return canvas


def cursor(
    canvas: Canvas, scene: Scene, window: Window, look: Look, bite: Point, *, biting: bool
) -> None:
    """With all that the bite would take in shade, if the player is `biting`."""
    spacing = window.spacing
    for cell in filter(window.shows, scene.taken_by(bite) if biting else ()):
        _piece(canvas, scene.cookie, window, cell, look, doomed=True)
    _marks(canvas, scene, window, look)
    number_point(canvas, window, bite, look.color(GOLD))
    (x, y), (left, top) = window.middle(bite), window.corner(bite)
    under = canvas.at(x, y)[0].strip("/∙·. ")
    _fill(canvas, window, bite, under or " ", look.color(colors.WHITE))
    ink, style = readable_on(look.color(colors.WHITE)), BOLD if look.colored else BOLD | REVERSE
    if spacing.down > 1:
        corners(canvas, left, top, spacing.across, spacing.down, Span("", ink, SAME, style))
    elif spacing.across > 2 or not under:
        canvas.put(left, y, "[", ink, SAME, style)
        canvas.put(left + spacing.across - 1, y, "]", ink, SAME, style)


def _piece(
    canvas: Canvas, cookie: Cookie, window: Window, cell: Point, look: Look, *, doomed: bool
) -> None:
    """A `doomed` piece, which the bite would take, has only two colors: it is cheap to send."""
    spacing = window.spacing
    left, top = window.corner(cell)
    dough, groove = map(
        look.color, (colors.PURPLE,) * 2 if cell == POISON else (colors.DOUGH, colors.CRUST)
    )
    if doomed:
        dough = look.color(colors.BITTEN)
        groove = look.color(colors.DOUGH) if look.blocks else readable_on(dough)
    canvas.fill(left, top, spacing.across, spacing.down, dough)
    if look.blocks and spacing.down > 1:
        for y in range(top, top + spacing.down):
            style = UNDERLINE if y == top + spacing.down - 1 else 0
            canvas.text(left, y, "▕".rjust(spacing.across), groove, style=style)
    x, y = window.middle(cell)
    if cell == POISON:
        _small_skull(canvas, window, look)
    elif treat := cookie.treats.get(cell):
        span = treat_span(treat, look)
        color = readable_on(dough) if doomed else span.color
        canvas.put(x, y, span.text, color, style=BOLD)
        if spacing.down > 1:
            canvas.text(x, y + 1, f"{treat.value:+}", color, style=canvas.at(x, y + 1)[3])
    elif doomed:
        canvas.text(x, y, "//" if spacing.down > 1 else "/", groove)
    elif look.blocks and spacing.down > 1:
        for line, text in enumerate(_PRICKS[spacing.across], y):
            style = canvas.at(x, line)[3] | BOLD
            canvas.text(x + 1 - len(text) // 2, line, text, groove, style=style)
    else:
        canvas.put(x, y, "·" if look.colored else ".", groove)


def _edges(canvas: Canvas, cookie: Cookie, window: Window, cell: Point, look: Look) -> None:
    """A baked side where the cookie ends, and tooth marks where it was bitten."""
    crust, crumb, spacing = look.color(colors.CRUST), look.color(colors.CRUMB), window.spacing
    x, y = window.corner(cell)
    if not cookie.has(Point(cell.row + 1, cell.col)):
        baked = cell.row == cookie.rules.rows
        for column in range(x, x + spacing.across):
            eighths = _TOOTH_MARK[column % len(_TOOTH_MARK)]
            color, depth = (crust, 3) if baked else (crumb, eighths)
            cap(canvas, column, y + spacing.down, depth, color, hanging=True)
    if not cookie.has(Point(cell.row, cell.col + 1)):
        baked = cell.col == cookie.rules.cols
        for line in range(y, y + spacing.down):
            glyph = "▌" if baked else "▊▍▎▍"[line % 4]
            canvas.put(x + spacing.across, line, glyph, crust if baked else crumb)


def _leavings(canvas: Canvas, scene: Scene, window: Window, look: Look) -> None:
    """Crumbs wherever the cookie was. The last bite crumbles away, and leaves its print."""
    cookie, spacing = scene.cookie, window.spacing
    fading = 0.6 * (1 - scene.arrival) ** 2 if look.textured else 0
    stain = blend(look.color(colors.STAIN), look.color(colors.DOUGH), fading)
    for cell in window.points():
        if cookie.has(cell):
            continue
        x, y = window.corner(cell)
        if fresh := scene.just_eaten(cell):
            canvas.fill(x, y, spacing.across, spacing.down, stain)
        if noise(*cell, 1) < (0.45 if fresh else 0.2 if look.blocks else 0):
            across, down = (
                int(noise(*cell, 2) * spacing.across),
                int(noise(*cell, 3) * spacing.down),
            )
            crumb = "·∙•"[int(noise(*cell, 4) * 3)] if look.blocks else "'"
            canvas.put(x + across, y + down, crumb, look.color(colors.DOUGH))
    if cookie.last_bite and window.shows(cookie.last_bite):
        canvas.put(*window.middle(cookie.last_bite), CROSS, look.color(colors.RIM))


def _marks(canvas: Canvas, scene: Scene, window: Window, look: Look) -> None:
    for cell, label, tone in scene.marks:
        if window.shows(cell):
            text = "!" if label == STAR and not look.terminal.unicode else label or "( )"
            _fill(canvas, window, cell, text[: window.spacing.across], look.color(tone.value))


def _fill(canvas: Canvas, window: Window, cell: Point, text: str, color: Color) -> None:
    """Fill a cell with `color`, around `text`."""
    _, ink, back, style = highlighted(text, color)
    left, top = window.corner(cell)
    for line in range(top, top + window.spacing.down):
        canvas.text(left, line, " " * window.spacing.across, ink, back, style)
    x, y = window.middle(cell)
    canvas.text(x - (len(text) - 1) // 2, y, text, ink, back, style)


_INKS = {"#": colors.WHITE, " ": colors.BLACK, "o": colors.VENOM, "~": colors.PURPLE}
"""A character in the drawings is a square pixel: bone, a socket, an eye or spilled poison."""
_LARGE_SKULL = """
....~~~~~~~~~....
..~~~#######~~~..
.~~~#########~~~.
~~~###########~~~
~~~#   ###   #~~~
~~~# o ### o #~~~
~~~#   ###   #~~~
~~~~#### ####~~~~
~~~~~##   ##~~~~~
.~~~~#######~~~~.
..~~~# # # #~~~..
....~~~~~~~~~....
"""
_SMALL_SKULL = """
~~####~~
~######~
~# ## #~
~######~
~~####~~
~~#~~#~~
"""
_ASCII_SKULL = r"""
  .---.
 / x x \
 \  ^  /
  |"'"|
"""


def _small_skull(canvas: Canvas, window: Window, look: Look) -> None:
    """On the poison's own cell."""
    spacing, (x, y), ink = window.spacing, window.middle(POISON), look.color(colors.VENOM)
    left, top = window.corner(POISON)
    if not look.blocks or spacing.down == 1:
        canvas.put(x, y, "*", ink, style=BOLD)
    elif spacing.down >= 3:
        margin = (8 - spacing.across) // 2
        pixels = [line[margin : 8 - margin].replace("~", ".") for line in _lines(_SMALL_SKULL)]
        _stamp(canvas, left, 2 * top + spacing.down - 3, pixels, 1, look)
    else:
        canvas.text(x, y, "××", ink, style=BOLD)
        canvas.text(x, y + 1, "~~", ink, style=BOLD)


def _rising_skull(canvas: Canvas, window: Window, arrival: float, look: Look) -> None:
    """The poison is eaten: the skull leaves its corner for the middle of the tray."""
    spacing = window.spacing
    width, height = len(window.cols) * spacing.across, len(window.rows) * spacing.down
    art = _lines(_LARGE_SKULL if width >= 17 and height >= 6 else _SMALL_SKULL)
    zoom = max(1, round(min(width // len(art[0]), 2 * height // len(art), 4) * 0.8 * arrival))
    size = len(art[0]) * zoom, len(art) * zoom // 2
    if not look.blocks:
        art = _lines(_ASCII_SKULL)
        size = max(map(len, art)), len(art)
    if size[0] > width or size[1] > height:
        return
    x = spacing.left + round((width - size[0]) / 2 * arrival)
    y = spacing.top + round((height - size[1]) / 2 * arrival)
    if look.blocks:
        _stamp(canvas, x, 2 * y, art, zoom, look)
    else:
        for line, text in enumerate(art, y):
            canvas.text(x, line, text.ljust(size[0]), style=BOLD)


def _lines(art: str) -> list[str]:
    return art.strip("\n").splitlines()


def _stamp(canvas: Canvas, left: int, top: int, art: list[str], zoom: int, look: Look) -> None:
    zoomed = ["".join(char * zoom for char in line) for line in art for _ in range(zoom)]
    pixel_art(canvas, left, top, zoomed, {char: look.color(_INKS[char]) for char in _INKS})
