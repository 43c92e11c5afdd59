"""Mastermind in text."""

from functools import lru_cache

from core.games.mastermind.pegs import INITIALS
from tui.drawing.canvas import BOLD, REVERSE, SAME, UNDERLINE, Canvas, Span
from tui.drawing.color import Color, darker, readable_on
from tui.drawing.shapes import DISCS, cap, corners, disc, highlighted, wood
from tui.drawing.theme import GOLD, LAST, Look
from tui.games.mastermind import colors
from tui.games.mastermind.layout import TextLayout
from tui.games.mastermind.scene import HIDDEN, Light, Scene, ShownRow


def chip(color: int, look: Look) -> Span:
    """A peg three columns wide. Its letter is always on it."""
    return highlighted(f" {INITIALS[color].upper()} ", look.color(colors.PEGS[color]))


def draw(scene: Scene, layout: TextLayout, look: Look) -> Canvas:
    """The board without the words beside each row, which the view adds."""
    canvas = _empty_board(layout, len(scene.rows), look).copy()
    pegs(canvas, layout, scene.secret, layout.secret_line, look)
    if scene.lid:
        _lid(canvas, layout, scene.lid, look)
    for index, row in enumerate(scene.rows):
        top = layout.head + index * layout.down
        lines = _row(row, layout, canvas.back_at(0, top), look)
        canvas.paste(0, top, lines)
    return canvas


@lru_cache(8)
def _empty_board(layout: TextLayout, rows: int, look: Look) -> Canvas:
    canvas = Canvas(*layout.size(rows))
    wood(canvas, look.color(colors.WALNUT), look)
    edge = layout.head - 1
    canvas.fill(0, 0, canvas.width, edge, look.color(colors.DIM_WALNUT))
    for x in range(canvas.width):
        if look.sculpted:
            cap(canvas, x, edge, 3, look.color(colors.DIM_WALNUT), hanging=True)
            cap(canvas, x, canvas.height - 1, 3, look.color(colors.DIM_WALNUT), hanging=False)
        else:
            canvas.put(x, edge, "─", look.color(colors.CREAM))
    return canvas


@lru_cache(256)
def _row(row: ShownRow, layout: TextLayout, plank: Color, look: Look) -> Canvas:
    """Cached, because a key changes only one row."""
    y = 1 if layout.round else 0
    canvas = Canvas(layout.size(0).width, layout.down, plank)
    if row.light:
        canvas.fill(0, 0, canvas.width, 2 * y + 1, look.color(colors.LIT_WALNUT))
    pointer = {
        Light.LIVE: Span("▸", look.color(colors.CREAM), style=BOLD),
        Light.CHALLENGED: highlighted("!", look.color(LAST)),
        Light.WON: Span("★", look.color(GOLD), style=BOLD),
        None: Span(" "),
    }[row.light]
    ink, style = (
        (look.color(colors.CREAM), BOLD) if row.light else (look.color(colors.DIM_CREAM), 0)
    )
    canvas.line(y, y, [pointer, Span(f"{row.number:2}", ink, style=style)])
    pegs(canvas, layout, row, y, look)
    return canvas


def pegs(canvas: Canvas, layout: TextLayout, row: ShownRow, y: int, look: Look) -> None:
    """A row's pegs, its key pegs and its marks, about the line `y`."""
    for slot, color in enumerate(row.pegs):
        x = layout.peg_x(slot)
        if color is not None:
            _peg(canvas, layout, x, y, color, look)
        elif row.pencil and row.pencil[slot]:
            _pencil(canvas, layout, x, y, sorted(row.pencil[slot]), look)
        else:
            _hole(canvas, layout, x, y, look)
        if slot in row.held:
            back = canvas.back_at(x, y)
            canvas.put(x - 1, y, "=", readable_on(back), back, BOLD)
            canvas.put(x + 1, y, "=", readable_on(back), back, BOLD)
    for (_, slot), label, tone in row.marks:
        x, color = layout.peg_x(slot - 1), look.color(tone.value)
        if label:
            canvas.line(x + 1, y - 1 if layout.round else y, [highlighted(label, color)])
        else:
            # The marks' colors are too dark to be read on walnut.
            _frame(canvas, layout, x, y, highlighted("{}", color))
    if row.cursor is not None:
        style = BOLD if look.colored else BOLD | REVERSE
        _frame(
            canvas,
            layout,
            layout.peg_x(row.cursor),
            y,
            Span("[]", look.color(colors.CREAM), SAME, style),
        )
    if row.number:
        _key_pegs(canvas, layout, row, y, look)


def _peg(canvas: Canvas, layout: TextLayout, x: int, y: int, color: int, look: Look) -> None:
    paint = look.color(colors.PEWTER if color == HIDDEN else colors.PEGS[color])
    letter = "?" if color == HIDDEN else INITIALS[color].upper()
    # Rows that touch are told apart by a line under each peg.
    ink, underline = readable_on(paint), UNDERLINE if layout.down == 1 else 0
    if layout.round:
        _ball(canvas, layout, x, y, paint)
    elif paint is None:
        canvas.text(x - 1, y, f"({letter})", style=BOLD)
        return
    elif layout.across == 3 and look.sculpted:
        canvas.text(x - 1, y, "▐ ▌", paint)
    else:
        canvas.text(x - 1, y, "   ", ink, paint, underline)
        if layout.down == 2 and look.sculpted and canvas.at(x, y + 1)[0] == " ":
            side = darker(paint, 0.25) if look.textured else paint
            for column in range(x - 1, x + 2):
                cap(canvas, column, y + 1, 2, side, hanging=True)
    canvas.put(x, y, letter, ink, paint, BOLD | underline)


def _ball(canvas: Canvas, layout: TextLayout, x: int, y: int, color: Color) -> None:
    width = 7 if layout.across > 7 else 5
    disc(canvas, x - width // 2, y - 1, DISCS[width, 3], color)


def _hole(canvas: Canvas, layout: TextLayout, x: int, y: int, look: Look) -> None:
    if layout.round and look.sculpted:
        disc(canvas, x - 1, y - 1, DISCS[3, 3], look.color(colors.DIM_WALNUT))
    canvas.put(x, y, "●" if look.blocks else "·", look.color(colors.PIT))


def _pencil(
    canvas: Canvas, layout: TextLayout, x: int, y: int, noted: list[int], look: Look
) -> None:
    """The colors' letters, three to a line. A plus stands for those that don't fit."""
    room = 3 * min(3, layout.down)
    notes = [highlighted(INITIALS[color], look.color(colors.PEGS[color])) for color in noted]
    if len(notes) > room:
        notes[room - 1 :] = [Span("+", look.color(colors.CREAM))]
    top = y - 1 if len(notes) > 6 else y
    for line, first in enumerate(range(0, len(notes), 3), top):
        canvas.line(x - 1 if len(notes) > 1 else x, line, notes[first : first + 3])


def _frame(canvas: Canvas, layout: TextLayout, x: int, y: int, brackets: Span) -> None:
    pair, color, back, style = brackets
    if layout.round:
        reach = 4 if layout.across > 7 else 3
        corners(canvas, x - reach, y - 1, 2 * reach + 1, 3, brackets._replace(style=BOLD))
    else:
        reach = 2 if layout.across > 3 else 1
        canvas.put(x - reach, y, pair[0], color, back, style)
        canvas.put(x + reach, y, pair[1], color, back, style)


def _key_pegs(canvas: Canvas, layout: TextLayout, row: ShownRow, y: int, look: Look) -> None:
    """Filled for an exact peg and hollow for a misplaced one, so no color is needed."""
    exact, misplaced = row.keys or (0, 0)
    earned = "●" * exact + "○" * misplaced
    for index in range(layout.pegs):
        x = layout.keys_x + index * layout.key_step
        if index < len(earned):
            color = look.color(GOLD if row.light is Light.WON else colors.CREAM)
            canvas.put(x, y, earned[index], color, style=BOLD)
        else:
            canvas.put(x, y, "·", look.color(colors.PIT), style=BOLD)


def _lid(canvas: Canvas, layout: TextLayout, closed: float, look: Look) -> None:
    """It slides off to the right."""
    brass, y, width = look.color(colors.BRASS), layout.secret_line, layout.pegs * layout.across
    shift = round(width * (1 - closed))
    left, end = layout.left + shift, layout.left + width
    canvas.fill(left, y, end - left, 1, brass)
    for x in range(left, end) if layout.round else ():
        canvas.put(x, y - 1, "▇" if layout.across > 7 else "▅", brass)
        cap(canvas, x, y + 1, 7 if layout.across > 7 else 5, brass, hanging=True)
    for slot in range(layout.pegs):
        if (x := layout.peg_x(slot) + shift) < end:
            canvas.put(x, y, "?", readable_on(brass), brass, BOLD)
