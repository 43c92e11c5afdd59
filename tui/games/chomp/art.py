"""Chomp in text: a cookie on its tray."""

from functools import lru_cache

from core.games.chomp.rules import POISON, Cookie, Treat
from core.model.grid import Point
from tui.drawing.boards.grid import number_edges, number_point
from tui.drawing.boards.marks import SIGNS, TINTS, Mark
from tui.drawing.boards.window import Spacing, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, UNDERLINE, Canvas, Span
from tui.drawing.color import Color, blend, readable_on
from tui.drawing.shapes import CROSS, STAR, cap, noise, pixel_art
from tui.drawing.theme import Look, Swatch
from tui.games.chomp import colors
from tui.games.chomp.scene import Scene

SPACINGS = (
    Spacing(across=8, down=4, left=6, top=3, right=3, bottom=2),
    Spacing(across=6, down=3, left=5, top=3, right=2, bottom=2),
    Spacing(across=4, down=2, left=5, top=2, right=2, bottom=1),
    Spacing(across=4, down=2, left=3, top=1, right=1, bottom=1),
    Spacing(across=3, down=1, left=4, top=1, right=2, bottom=1),
    Spacing(across=2, down=1, left=3, top=1, right=1, bottom=1),
)
BARE = tuple(
    Spacing(across, down, left=2, top=1, right=2, bottom=1)
    for across, down in ((8, 4), (6, 3), (4, 2), (3, 1), (2, 1))
)

_TOOTH_MARK = (5, 3, 2, 1, 1, 2, 3)
_PRICKS = {8: ("∙  ∙", "∙  ∙"), 6: ("∙  ∙",), 4: ("..", "˙˙")}
_TREATS = {
    Treat.CURRANT: ("●", "o", colors.CURRANT),
    Treat.CHIP: ("▲", "^", colors.CHOCOLATE),
    Treat.FLUFF: ("≈", "~", colors.FLUFF),
    Treat.POISON: ("☠", "*", colors.PURPLE),
}
_LARGE_TREATS = {
    Treat.CURRANT: ("▗▆▆▖", "▝▀▀▘"),
    Treat.CHIP: (" ▗▖ ", "▗██▖"),
    Treat.FLUFF: (" ≈≈ ", "≈≈≈≈"),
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
    _leavings(canvas, scene, window, look)
    for cell in filter(window.shows, cookie.cells()):
        _piece(canvas, cookie, window, cell, look)
        if look.blocks:
            _edges(canvas, cookie, window, cell, look)
    if cookie.outcome:
        _rising_skull(canvas, window, scene.arrival, look)
    for mark in scene.marks:
        _mark(canvas, cookie, window, mark, look)
    number_edges(canvas, window, look.color(colors.RIM))
    return canvas


def cursor(
    canvas: Canvas, scene: Scene, window: Window, look: Look, bite: Point, *, biting: bool
) -> None:
    """With all that the bite would take in shade, if the player is `biting`."""
    cookie, marks = scene.cookie, {mark.point: mark for mark in scene.marks}
    for cell in filter(window.shows, scene.taken_by(bite) if biting else ()):
        if cell not in marks:
            _piece(canvas, cookie, window, cell, look, colors.BITTEN)
    number_point(canvas, window, bite, look.color(colors.CURSOR))
    _piece(canvas, cookie, window, bite, look, colors.CURSOR)
    if bite in marks:
        _label(canvas, cookie, window, marks[bite], look)
    if not look.colored:
        left, top = window.corner(bite)
        for y in range(top, top + window.spacing.down):
            for x in range(left, left + window.spacing.across):
                canvas.put(x, y, canvas.at(x, y)[0], style=BOLD | REVERSE)
    x, y = window.middle(bite)
    if not look.blocks and canvas.at(x - 1, y)[0] == " ":
        _write(canvas, x - 1, y, ">", readable_on(canvas.back_at(x - 1, y)))


def _piece(
    canvas: Canvas,
    cookie: Cookie,
    window: Window,
    cell: Point,
    look: Look,
    tint: Swatch | None = None,
) -> None:
    """What lies on it shows through any `tint`, in one color, which is cheap to send."""
    spacing, is_doomed = window.spacing, tint is colors.BITTEN
    (left, top), (x, y) = window.corner(cell), window.middle(cell)
    dough = look.color(tint or (colors.PURPLE if cell == POISON else colors.DOUGH))
    groove = look.color(colors.CRUST)
    if not look.sculpted and is_doomed:
        groove = readable_on(dough)
    elif tint:
        groove = look.color(colors.DOUGH if is_doomed else colors.WHITE)
    canvas.fill(left, top, spacing.across, spacing.down, dough)
    if look.sculpted or (look.blocks and spacing.down > 1):
        for line in range(top, top + spacing.down):
            style = UNDERLINE if line == top + spacing.down - 1 else 0
            canvas.text(left, line, "▕".rjust(spacing.across), groove, style=style)
    if cell == POISON:
        _small_skull(canvas, window, look)
    elif treat := cookie.treats.get(cell):
        _treat(canvas, window, cell, treat, look, readable_on(dough) if tint else SAME)
    elif is_doomed and not look.sculpted:
        _write(canvas, x, y, "/" * min(2, spacing.down), groove)
    elif look.blocks and spacing.down > 1:
        for line, text in enumerate(_PRICKS[spacing.across], y):
            _write(canvas, x + 1 - len(text) // 2, line, text, groove, 0)
    else:
        _write(canvas, x, y, "·", groove, 0)


def _treat(
    canvas: Canvas, window: Window, cell: Point, treat: Treat, look: Look, ink: Color
) -> None:
    """With its value, where there is room. An `ink` of SAME leaves it its own color."""
    (x, y), span, spacing = window.middle(cell), treat_span(treat, look), window.spacing
    color = span.color if ink == SAME else ink
    if look.blocks and spacing.down > 2:
        for line, text in enumerate(_LARGE_TREATS[treat], y - 1):
            _write(canvas, x - 1, line, text, color, 0)
    else:
        _write(canvas, x, y, span.text, color)
    if spacing.down > 1:
        _write(canvas, x, y + 1, f"{treat.value:+}", color)


def _write(canvas: Canvas, x: int, y: int, text: str, color: Color, style: int = BOLD) -> None:
    """On a piece, whose groove goes on under the text."""
    canvas.text(x, y, text, color, style=style | canvas.at(x, y)[3])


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


def _mark(canvas: Canvas, cookie: Cookie, window: Window, mark: Mark, look: Look) -> None:
    cell, spacing, tint = mark.point, window.spacing, TINTS[mark.tone]
    if not window.shows(cell):
        return
    if cookie.has(cell):
        _piece(canvas, cookie, window, cell, look, tint)
    else:
        canvas.fill(*window.corner(cell), spacing.across, spacing.down, look.color(tint))
    _label(canvas, cookie, window, mark, look)


def _label(canvas: Canvas, cookie: Cookie, window: Window, mark: Mark, look: Look) -> None:
    """In the middle of a bare piece, and to one side of a treat or the poison."""
    cell, text, spacing = mark.point, mark.label, window.spacing
    if not look.terminal.unicode:
        text = text.replace(STAR, "!")  # Its stand-in would be the poison's sign.
    if not (text or look.sculpted):
        text = SIGNS[mark.tone]
    (x, y), (left, top) = window.middle(cell), window.corner(cell)
    ink = readable_on(canvas.back_at(left, top))
    if cookie.has(cell) and (cell == POISON or cell in cookie.treats):
        x, y = left + max(0, spacing.across - len(text)), top
    elif text:
        for line in range(y, min(y + 2, top + spacing.down)):
            blank = " " * (spacing.across - 1)
            _write(canvas, left, line, blank, canvas.at(left, line)[1], 0)
        x = max(left, x - (len(text) - 1) // 2)
    _write(canvas, x, y, text if len(text) <= spacing.across else text[0] + "…", ink)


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
_SKULLS = {
    2: ("▐●●▌", "▝╻╻▘"),
    3: ("▗▄▆▆▄▖", "▐●..●▌", " ▐╻╻▌ "),
    4: (" ▂▄▄▄▄▂ ", "▐.●..●.▌", " ▀....▀ ", "  ╻╻╻╻  "),
}
"""By the lines that a cell has."""
_FEATURES = "●╻."
"""These are black on bone, and a dot is bare bone."""
_ASCII_SKULL = r"""
  .---.
 / x x \
 \  ^  /
  |"'"|
"""


def _small_skull(canvas: Canvas, window: Window, look: Look) -> None:
    """On the poison's own cell. In one character, it keeps its purple under any tint."""
    spacing, (x, y), (left, top) = window.spacing, window.middle(POISON), window.corner(POISON)
    purple, bone = look.color(colors.PURPLE), look.color(colors.WHITE)
    if not look.blocks or spacing.down == 1:
        sign = treat_span(Treat.POISON, look).text
        canvas.put(x, y, sign, look.color(colors.VENOM), purple, BOLD)
        return
    for y, line in enumerate(_SKULLS[spacing.down], top):
        for x, char in enumerate(line, left):
            if char in _FEATURES:
                canvas.put(x, y, char.replace(".", " "), look.color(colors.BLACK), bone)
            elif char != " ":
                canvas.put(x, y, char, bone)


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
