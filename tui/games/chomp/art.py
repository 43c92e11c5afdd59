"""Paints a cookie on its tray."""

from core.games.chomp.rules import POISON, Chomp, Cookie
from core.games.chomp.treats import Treat
from core.model.grid import Point
from tui.boards.grid import Scale, Window
from tui.drawing.canvas import BOLD, REVERSE, SAME, Canvas, Span
from tui.drawing.color import Color, blend, darker, lighter, readable_on
from tui.drawing.shapes import cap, highlighted, noise
from tui.drawing.theme import Look

HUGE = Scale(across=6, down=3, left=5, top=3, right=2, bottom=2)
LARGE = Scale(across=4, down=2, left=5, top=2, right=2, bottom=1)
ROOMY = Scale(across=3, down=1, left=5, top=1, right=2, bottom=1)
TIGHT = Scale(across=2, down=1, left=3, top=2, right=1, bottom=0)

_TOOTH_MARK = (5, 3, 2, 1, 1, 2, 3)
_GLYPHS = {Treat.CURRANT: "●", Treat.CHIP: "▲", Treat.FLUFF: "≈", Treat.POISON: "*"}
_PLAIN_GLYPHS = {Treat.CURRANT: "o", Treat.CHIP: "^", Treat.FLUFF: "~", Treat.POISON: "*"}


def treat_span(treat: Treat, look: Look) -> Span:
    """A treat in one character, to go on dough."""
    theme = look.theme
    colors = {Treat.CURRANT: theme.currant, Treat.CHIP: theme.chocolate, Treat.FLUFF: theme.fluff}
    glyph = (_GLYPHS if look.terminal.unicode else _PLAIN_GLYPHS)[treat]
    return Span(glyph, colors.get(treat, theme.poison), style=BOLD)


def middle(window: Window, cell: Point) -> tuple[int, int]:
    x, y = window.corner(cell)
    return x + (window.scale.across - 1) // 2, y + (window.scale.down - 1) // 2


def paint(cookie: Cookie, window: Window, look: Look, arrival: float = 1) -> Canvas:
    canvas = Canvas(*window.size, look.theme.card)
    cells = [cell for cell in window.points() if cookie.has(cell)]
    _last_bite(canvas, cookie, window, look, arrival)
    for cell in cells:
        _piece(canvas, cookie, window, cell, look)
    if look.sculpted and window.scale.bottom:
        for cell in cells:
            _edges(canvas, cookie, window, cell, look)
    for cell in cells:
        topping(canvas, cookie, window, cell, look)
    return canvas


def _piece(canvas: Canvas, cookie: Cookie, window: Window, cell: Point, look: Look) -> None:
    theme, scale, rules = look.theme, window.scale, cookie.rules
    x, y = window.corner(cell)
    dough = theme.poison if cell == POISON else theme.dough
    if look.textured and cell != POISON:
        # It bakes darker toward the rim, and never quite evenly.
        inset = min(cell.row - 1, cell.col - 1, rules.rows - cell.row, rules.cols - cell.col)
        uneven = round(noise(*cell) * 3) * 0.035 if scale.down > 1 else 0.05 * (sum(cell) % 2)
        dough = blend(
            dough, theme.crust, uneven + (0.22, 0.08, 0)[min(inset, 2)] * (scale.down > 1)
        )
    canvas.fill(x, y, scale.across, scale.down, dough)
    if scale.down > 1 and look.sculpted:
        groove = (
            blend(dough, theme.crust, 0.55 if look.textured else 1)
            if cell != POISON
            else darker(dough, 0.3)
        )
        canvas.text(x, y + scale.down - 1, "▁" * (scale.across - 1), groove)
        for line in range(y, y + scale.down):
            canvas.put(x + scale.across - 1, line, "▕", groove)


def topping(canvas: Canvas, cookie: Cookie, window: Window, cell: Point, look: Look) -> None:
    """The poison, a treat, or else the pricked holes of a biscuit."""
    theme, scale = look.theme, window.scale
    x, y = middle(window, cell)
    treat = cookie.treats.get(cell)
    if cell == POISON:
        ink = blend(readable_on(theme.poison), 0x9CFF57, 0.8)
        if scale.down > 1 and look.sculpted:
            canvas.text(
                x - 1 + scale.across // 6, y, "× ×" if scale.across > 4 else " ××", ink, style=BOLD
            )
            canvas.text(x, y + 1, "~~~" if scale.across > 4 else "~~", ink, style=BOLD)
        else:
            canvas.put(x, y, "*", ink, style=BOLD)
    elif treat:
        span = treat_span(treat, look)
        canvas.line(x, y, [span])
        if scale.down > 1:
            canvas.text(x, y + 1, f"{treat.value:+}", span.color)
    elif scale.down > 1 and look.sculpted:
        canvas.text(x, y, "∙ ∙" if scale.across > 4 else "∙∙", theme.crust)
    else:
        canvas.put(x, y, "·" if look.colored else ".", theme.crust)


def _edges(canvas: Canvas, cookie: Cookie, window: Window, cell: Point, look: Look) -> None:
    """A baked side where the cookie ends, and tooth marks where it was bitten."""
    theme, scale = look.theme, window.scale
    x, y = window.corner(cell)
    crumb = lighter(theme.dough, 0.42)
    if not cookie.has(Point(cell.row + 1, cell.col)):
        baked = cell.row == cookie.rules.rows
        for column in range(x, x + scale.across):
            eighths = _TOOTH_MARK[column % len(_TOOTH_MARK)]
            color, depth = (darker(theme.crust, 0.15), 3) if baked else (crumb, eighths)
            canvas.put(column, y + scale.down, " ")
            cap(canvas, column, y + scale.down, depth, color, hanging=True)
    if not cookie.has(Point(cell.row, cell.col + 1)):
        baked = cell.col == cookie.rules.cols
        for line in range(y, y + scale.down):
            if canvas.back_at(x + scale.across, line) == crumb:
                continue  # The tooth marks of the row above are here already.
            glyph = "▌" if baked else "▊▍▎▍"[line % 4]
            canvas.put(x + scale.across, line, glyph, theme.crust if baked else crumb)


def _last_bite(canvas: Canvas, cookie: Cookie, window: Window, look: Look, arrival: float) -> None:
    """It crumbles away, and leaves crumbs."""
    if cookie.last_bite is None:
        return
    theme, scale = look.theme, window.scale
    stain = blend(theme.card, theme.dough, 0.07 + 0.6 * (1 - arrival) ** 2)
    for cell in window.points():
        if cookie.has(cell) or cell.col > cookie.lengths_before[cell.row - 1]:
            continue
        x, y = window.corner(cell)
        canvas.fill(x, y, scale.across, scale.down, stain)
        if noise(*cell, 1) < 0.45:
            across, down = int(noise(*cell, 2) * scale.across), int(noise(*cell, 3) * scale.down)
            crumb = "·∙˙"[int(noise(*cell, 4) * 3)] if look.sculpted else "'"
            canvas.put(x + across, y + down, crumb, blend(theme.dough, theme.card, 0.35))
    if window.shows(cookie.last_bite):
        canvas.put(*middle(window, cookie.last_bite), "×", blend(theme.dough, theme.card, 0.35))


def shade(canvas: Canvas, cookie: Cookie, window: Window, bite: Point, look: Look) -> None:
    """Darken and hatch what `bite` would take."""
    theme, scale = look.theme, window.scale
    keeps_texture = look.textured and scale.down > 1
    hatch = blend(theme.bitten, theme.dough, 0.55) if look.sculpted else readable_on(theme.bitten)
    for cell in window.points():
        if cell.row < bite.row or cell.col < bite.col or not cookie.has(cell):
            continue
        left, top = window.corner(cell)
        if keeps_texture:
            _darken(canvas, left, top, scale, theme.bitten)
        else:
            # One flat color keeps a key press cheap to send.
            canvas.fill(left, top, scale.across, scale.down, theme.bitten)
        x, y = middle(window, cell)
        if treat := cookie.treats.get(cell, Treat.POISON if cell == POISON else None):
            canvas.put(x, y, treat_span(treat, look).text, readable_on(theme.bitten), style=BOLD)
        else:
            canvas.text(x, y, "/" * max(1, scale.across // 2), hatch)


def _darken(canvas: Canvas, left: int, top: int, scale: Scale, color: Color) -> None:
    for y in range(top, top + scale.down):
        for x in range(left, left + scale.across):
            char, ink, back, style = canvas.at(x, y)
            ink = darker(color, 0.25) if char in "▁▕" else lighter(ink, 0.7)
            canvas.put(x, y, char, ink, blend(back, color, 0.75), style)


def mark(canvas: Canvas, window: Window, cell: Point, glyph: str, color: Color) -> None:
    """Fill a cell with `color`, around `glyph`."""
    scale = window.scale
    _, ink, back, style = highlighted(glyph, color)
    x, y = window.corner(cell)
    for line in range(y, y + scale.down):
        canvas.text(x, line, " " * scale.across, ink, back, style)
    canvas.put(*middle(window, cell), glyph, ink, back, style)


def cursor(canvas: Canvas, window: Window, cell: Point, look: Look) -> None:
    scale, color = window.scale, look.theme.white
    x, y = middle(window, cell)
    under = canvas.at(x, y)[0]
    mark(canvas, window, cell, under if under.strip("/") else " ", color)
    left, top = window.corner(cell)
    ink, style = readable_on(color), BOLD if look.colored else BOLD | REVERSE
    if scale.down > 1:
        for corner, across, down in (("┏", 0, 0), ("┓", 1, 0), ("┗", 0, 1), ("┛", 1, 1)):
            spot = left + across * (scale.across - 1), top + down * (scale.down - 1)
            canvas.put(*spot, corner, ink, SAME, style)
    elif scale.across > 2 or not under.strip("/"):
        canvas.put(left, y, "[", ink, SAME, style)
        canvas.put(left + scale.across - 1, y, "]", ink, SAME, style)


def picture(width: int, height: int, look: Look) -> Canvas:
    """A cookie with two bites gone, for the home screen."""
    across, down = (4, 2) if look.sculpted and height >= 11 else (3, 1)
    rows, cols = max(2, (height - 2) // down), max(3, (width - 3) // across)
    cookie = Chomp(rows, cols).start(0)
    cookie = cookie.play(Point(rows // 2 + 1, cols - 1)).play(Point(rows, cols // 2))
    left, top = (width - cols * across) // 2, (height - rows * down) // 2
    scale = Scale(across, down, left, top, width - cols * across - left, height - rows * down - top)
    return paint(cookie, Window.whole(scale, rows, cols), look)
