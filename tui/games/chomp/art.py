"""Chomp in text: a cookie on its tray."""

from functools import lru_cache

from core.games.chomp.rules import POISON, Cookie
from core.games.chomp.treats import Treat
from core.model.grid import Point
from tui.drawing.boards.grid import number_edges, number_point
from tui.drawing.boards.window import Scale, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, UNDERLINE, Canvas, Span
from tui.drawing.color import Color, blend, readable_on
from tui.drawing.shapes import CROSS, STAR, cap, corners, highlighted, noise
from tui.drawing.theme import GOLD, Look
from tui.games.chomp import colors, skull
from tui.games.chomp.scene import Scene

SCALES = (
    Scale(across=8, down=4, left=6, top=3, right=3, bottom=2),
    Scale(across=6, down=3, left=5, top=3, right=2, bottom=2),
    Scale(across=4, down=2, left=5, top=2, right=2, bottom=1),
    Scale(across=3, down=1, left=5, top=1, right=2, bottom=1),
    Scale(across=2, down=1, left=3, top=2, right=1, bottom=0),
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
        if look.blocks and window.scale.bottom:
            _edges(canvas, cookie, window, cell, look)
    if cookie.outcome:
        skull.rise(canvas, window, scene.arrival, look)
    _marks(canvas, scene, window, look)
    number_edges(canvas, window, look.color(colors.RIM))
    return canvas


def cursor(
    canvas: Canvas, scene: Scene, window: Window, look: Look, bite: Point, *, biting: bool
) -> None:
    """With all that the bite would take in shade, if the player is `biting`."""
    scale = window.scale
    for cell in filter(window.shows, scene.taken_by(bite) if biting else ()):
        _piece(canvas, scene.cookie, window, cell, look, doomed=True)
    _marks(canvas, scene, window, look)
    number_point(canvas, window, bite, look.color(GOLD))
    (x, y), (left, top) = window.middle(bite), window.corner(bite)
    under = canvas.at(x, y)[0].strip("/∙·. ")
    _fill(canvas, window, bite, under or " ", look.color(colors.WHITE))
    ink, style = readable_on(look.color(colors.WHITE)), BOLD if look.colored else BOLD | REVERSE
    if scale.down > 1:
        corners(canvas, left, top, scale.across, scale.down, Span("", ink, SAME, style))
    elif scale.across > 2 or not under:
        canvas.put(left, y, "[", ink, SAME, style)
        canvas.put(left + scale.across - 1, y, "]", ink, SAME, style)


def _piece(
    canvas: Canvas, cookie: Cookie, window: Window, cell: Point, look: Look, *, doomed: bool
) -> None:
    """A doomed piece is hatched, and has only two colors, which keeps a key cheap to send."""
    scale = window.scale
    left, top = window.corner(cell)
    dough, groove = map(
        look.color, (colors.PURPLE,) * 2 if cell == POISON else (colors.DOUGH, colors.CRUST)
    )
    if doomed:
        dough = look.color(colors.BITTEN)
        groove = look.color(colors.DOUGH) if look.blocks else readable_on(dough)
    canvas.fill(left, top, scale.across, scale.down, dough)
    if look.blocks and scale.down > 1:
        for y in range(top, top + scale.down):
            style = UNDERLINE if y == top + scale.down - 1 else 0
            canvas.text(left, y, "▕".rjust(scale.across), groove, style=style)
    x, y = window.middle(cell)
    if cell == POISON:
        skull.small(canvas, window, look)
    elif treat := cookie.treats.get(cell):
        span = treat_span(treat, look)
        color = readable_on(dough) if doomed else span.color
        canvas.put(x, y, span.text, color, style=BOLD)
        if scale.down > 1:
            canvas.text(x, y + 1, f"{treat.value:+}", color, style=canvas.at(x, y + 1)[3])
    elif doomed:
        canvas.text(x, y, "//" if scale.down > 1 else "/", groove)
    elif look.blocks and scale.down > 1:
        for line, text in enumerate(_PRICKS[scale.across], y):
            style = canvas.at(x, line)[3] | BOLD
            canvas.text(x + 1 - len(text) // 2, line, text, groove, style=style)
    else:
        canvas.put(x, y, "·" if look.colored else ".", groove)


def _edges(canvas: Canvas, cookie: Cookie, window: Window, cell: Point, look: Look) -> None:
    """A baked side where the cookie ends, and tooth marks where it was bitten."""
    crust, crumb, scale = look.color(colors.CRUST), look.color(colors.CRUMB), window.scale
    x, y = window.corner(cell)
    if not cookie.has(Point(cell.row + 1, cell.col)):
        baked = cell.row == cookie.rules.rows
        for column in range(x, x + scale.across):
            eighths = _TOOTH_MARK[column % len(_TOOTH_MARK)]
            color, depth = (crust, 3) if baked else (crumb, eighths)
            cap(canvas, column, y + scale.down, depth, color, hanging=True)
    if not cookie.has(Point(cell.row, cell.col + 1)):
        baked = cell.col == cookie.rules.cols
        for line in range(y, y + scale.down):
            glyph = "▌" if baked else "▊▍▎▍"[line % 4]
            canvas.put(x + scale.across, line, glyph, crust if baked else crumb)


def _leavings(canvas: Canvas, scene: Scene, window: Window, look: Look) -> None:
    """Crumbs wherever the cookie was. The last bite crumbles away, and leaves its print."""
    cookie, scale = scene.cookie, window.scale
    fading = 0.6 * (1 - scene.arrival) ** 2 if look.textured else 0
    stain = blend(look.color(colors.STAIN), look.color(colors.DOUGH), fading)
    for cell in window.points():
        if cookie.has(cell):
            continue
        x, y = window.corner(cell)
        if fresh := scene.just_eaten(cell):
            canvas.fill(x, y, scale.across, scale.down, stain)
        if noise(*cell, 1) < (0.45 if fresh else 0.2 if look.blocks else 0):
            across, down = int(noise(*cell, 2) * scale.across), int(noise(*cell, 3) * scale.down)
            crumb = "·∙•"[int(noise(*cell, 4) * 3)] if look.blocks else "'"
            canvas.put(x + across, y + down, crumb, look.color(colors.DOUGH))
    if cookie.last_bite and window.shows(cookie.last_bite):
        canvas.put(*window.middle(cookie.last_bite), CROSS, look.color(colors.RIM))


def _marks(canvas: Canvas, scene: Scene, window: Window, look: Look) -> None:
    for cell, label, tone in scene.marks:
        if window.shows(cell):
            text = "!" if label == STAR and not look.terminal.unicode else label or "( )"
            _fill(canvas, window, cell, text[: window.scale.across], look.color(tone.value))


def _fill(canvas: Canvas, window: Window, cell: Point, text: str, color: Color) -> None:
    """Fill a cell with `color`, around `text`."""
    _, ink, back, style = highlighted(text, color)
    left, top = window.corner(cell)
    for line in range(top, top + window.scale.down):
        canvas.text(left, line, " " * window.scale.across, ink, back, style)
    x, y = window.middle(cell)
    canvas.text(x - (len(text) - 1) // 2, y, text, ink, back, style)
