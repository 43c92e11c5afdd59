"""Mastermind in text: pegs in a dark tray, and beside each row, a pale well for its key pegs."""

from functools import lru_cache

from core.games.mastermind.pegs import INITIALS
from tui.drawing.canvas import BOLD, UNDERLINE, Canvas, Span
from tui.drawing.color import Color, darker, readable_on
from tui.drawing.shapes import Disc, cap, disc, highlighted, wood
from tui.drawing.terminal import Stones
from tui.drawing.theme import GOLD, LAST, Look
from tui.games.mastermind import colors
from tui.games.mastermind.layout import TextLayout
from tui.games.mastermind.scene import HIDDEN, Light, Scene, ShownRow

_LARGE_PEG, _SMALL_PEG = Disc(" ▄▆▇▆▄ ", ("▐█████▌",)), Disc("▗▆▆▆▖", ("█████",))
_KEY_PEGS = {4: Disc(" ▂▂ ", ("▐██▌",)), 6: Disc(" ▂▄▄▂ ", (" ████ ",))}
"""By the columns that each has."""


def chip(color: int, look: Look) -> Span:
    """A peg three columns wide. Its letter is always on it."""
    return highlighted(f" {INITIALS[color].upper()} ", look.color(colors.PEGS[color]))


def key_peg(exact: bool, look: Look) -> Span:
    """Black or white, in its well. Without color, it is solid or hollow, as in print."""
    paint = look.color(colors.EXACT if exact else colors.MISPLACED)
    return Span("●" if exact or look.blocks else "○", paint, look.color(colors.WELL), BOLD)


def draw(scene: Scene, layout: TextLayout, look: Look) -> Canvas:
    """The board without the words beside each row, which the view adds."""
    canvas = _empty_board(layout, len(scene.rows), look).copy()
    _pegs(canvas, layout, scene.secret, layout.secret_line, look)
    if scene.lid:
        _lid(canvas, layout, scene.lid, look)
    for index, row in enumerate(scene.rows):
        top = layout.head + index * layout.down
        canvas.paste(0, top, draw_row(row, layout, canvas.back_at(0, top), look))
    if look.sculpted and layout.down % 2 == 0:  # No well follows the last.
        foot, walnut = layout.head + len(scene.rows) * layout.down - 1, look.color(colors.WALNUT)
        canvas.text(layout.well.start, foot, "▅" * len(layout.well), walnut)
    return canvas


@lru_cache(8)
def _empty_board(layout: TextLayout, rows: int, look: Look) -> Canvas:
    canvas, tray, edge = Canvas(*layout.size(rows)), layout.tray, layout.head - 1
    floor = look.color(colors.WELL)
    wood(canvas, look.color(colors.WALNUT), look)
    canvas.fill(tray.start, 0, len(tray), edge, look.color(colors.TRAY))
    if not look.sculpted:
        canvas.text(0, edge, "─" * canvas.width, look.color(colors.HOLE))
        # The board is black here, so a black key peg must have its well all around it.
        canvas.fill(layout.well.start, edge, len(layout.well), 1, floor)
        return canvas
    for columns, color in ((tray, look.color(colors.TRAY)), (layout.well, floor)):
        canvas.text(columns.start, edge, "▃" * len(columns), color)
    return canvas


@lru_cache(256)
def draw_row(row: ShownRow, layout: TextLayout, plank: Color, look: Look) -> Canvas:
    """Cached, because a key changes only one row."""
    y, tray = int(layout.round), layout.tray
    canvas = Canvas(layout.size(0).width, layout.down, plank)
    canvas.fill(tray.start, 0, len(tray), layout.down, look.color(colors.TRAY))
    if row.light:
        canvas.fill(0, 0, canvas.width, 2 * y + 1, look.color(colors.LIT_WALNUT))
        canvas.fill(tray.start, 0, len(tray), 2 * y + 1, look.color(colors.LIT_TRAY))
    pointer = {
        Light.LIVE: Span("▸", look.color(colors.CREAM), style=BOLD),
        Light.CHALLENGED: highlighted("!", look.color(LAST)),
        Light.WON: Span("★", look.color(GOLD), style=BOLD),
        None: Span(" "),
    }[row.light]
    ink = look.color(colors.CREAM if row.light else colors.DIM_CREAM)
    canvas.line(2 * y, y, [Span(f"{row.number:2}", ink, style=BOLD if row.light else 0), pointer])
    _pegs(canvas, layout, row, y, look)
    _well(canvas, layout, row, y, look)
    return canvas


def _pegs(canvas: Canvas, layout: TextLayout, row: ShownRow, y: int, look: Look) -> None:
    """A row's pegs and its marks, about the line `y`."""
    tints = {mark.point.col - 1: colors.TINTS[mark.tone] for mark in row.marks}
    if row.cursor is not None:
        tints[row.cursor] = colors.CURSOR
    for slot, tint in tints.items():
        _tint(canvas, layout, layout.peg_x(slot), y, look.color(tint), look)
    for slot, color in enumerate(row.pegs):
        x = layout.peg_x(slot)
        if color is not None:
            _peg(canvas, layout, x, y, color, look)
        elif row.pencil and row.pencil[slot]:
            _pencil(canvas, layout, x, y, sorted(row.pencil[slot]), look)
        else:
            canvas.put(x, y, "●" if look.blocks else "·", look.color(colors.HOLE))
        if slot in row.held:
            ink = readable_on(canvas.back_at(x, y))
            for side in (x - 1, x + 1):
                canvas.put(side, y, "=", ink, canvas.back_at(x, y), BOLD)
    for slot in () if look.sculpted else tints:
        # With few colors, a tint may be the very color of its peg.
        x, reach = layout.peg_x(slot), layout.across // 2
        for side, char in zip((-reach, reach), "[]" if slot == row.cursor else "{}", strict=True):
            canvas.put(x + side, y, char, readable_on(canvas.back_at(x + side, y)), style=BOLD)
    for (_, slot), label, tone in row.marks:
        tag = highlighted(label, look.color(colors.TINTS[tone]))
        canvas.line(layout.peg_x(slot - 1) + 1, y - layout.round, [tag])


def _tint(canvas: Canvas, layout: TextLayout, x: int, y: int, color: Color, look: Look) -> None:
    """Goes behind a peg, and shows around it."""
    reach = layout.across // 2
    if layout.round:
        canvas.fill(x - reach + 1, y - 1, 2 * reach - 1, 3, color)
    else:
        canvas.fill(x - 1, y, 3, 1, color)
    if layout.across == 3 or not look.sculpted:
        return
    for line in range(y - layout.round, y + layout.round + 1):
        for side, half in ((x - reach, "▐"), (x + reach, "▌")):
            # If the next slot is tinted too, it has the other half of the cell.
            char, ink, back, _ = canvas.at(side, line)
            canvas.put(side, line, half, color, back if char == " " else ink)
    if layout.down == 2:
        for column, char in enumerate("▝▀▀▀▘", x - reach):
            canvas.put(column, y + 1, char if canvas.at(column, y + 1)[0] == " " else "▀", color)


def _peg(canvas: Canvas, layout: TextLayout, x: int, y: int, color: int, look: Look) -> None:
    paint = look.color(colors.PEWTER if color == HIDDEN else colors.PEGS[color])
    letter = "?" if color == HIDDEN else INITIALS[color].upper()
    # Rows that touch are told apart by a line under each peg.
    ink, underline = readable_on(paint), UNDERLINE if layout.down == 1 else 0
    if layout.round:
        shape = _LARGE_PEG if layout.across > len(_LARGE_PEG.cap) else _SMALL_PEG
        disc(canvas, x - len(shape.cap) // 2, y - 1, shape, paint)
    elif paint is None:
        canvas.text(x - 1, y, f"({letter})", style=BOLD)
        return
    elif layout.across == 3 and look.sculpted:
        canvas.text(x - 1, y, "▐ ▌", paint)
    else:
        canvas.text(x - 1, y, "   ", ink, paint, underline)
        if layout.down == 2 and look.sculpted and canvas.at(x, y + 1)[0] == " ":
            side = darker(paint, 0.3) if look.textured else paint
            for column in range(x - 1, x + 2):
                cap(canvas, column, y + 1, 2, side, hanging=True)
    canvas.put(x, y, letter, ink, paint, BOLD | underline)


def _pencil(
    canvas: Canvas, layout: TextLayout, x: int, y: int, noted: list[int], look: Look
) -> None:
    """The colors' letters, three to a line. A plus stands for those that don't fit."""
    room = 3 * min(3, layout.down)
    notes = [highlighted(INITIALS[color], look.color(colors.PEGS[color])) for color in noted]
    if len(notes) > room:
        notes[room - 1 :] = [highlighted("+", look.color(colors.PEWTER))]
    top = y - 1 if len(notes) > 6 else y
    for line, first in enumerate(range(0, len(notes), 3), top):
        canvas.line(x - 1 if len(notes) > 1 else x, line, notes[first : first + 3])


def _well(canvas: Canvas, layout: TextLayout, row: ShownRow, y: int, look: Look) -> None:
    well, step = layout.well, layout.key_step
    floor = look.color(GOLD if row.light is Light.WON else colors.WELL)
    if layout.down % 2 and row.number % 2 == 0 and look.textured:
        floor = darker(floor, 0.08)  # There is no line to spare for a wall between the wells.
    canvas.fill(well.start, 0, len(well), layout.down, floor)
    if look.sculpted and layout.down % 2 == 0:
        wall = "━" * len(well), look.color(colors.WALNUT), look.color(colors.WELL)
        canvas.text(well.start, layout.down - 1, *wall)
    exact, misplaced = row.keys or (0, 0)
    for index in range(layout.pegs):
        x, peg = layout.key_x(index), key_peg(index < exact, look)
        if index >= exact + misplaced:
            canvas.put(
                x + (step - 2) // 2 * y,
                y,
                "•" if y else "·",
                look.color(colors.WELL_HOLE),
                style=BOLD,
            )
        elif layout.round:
            disc(canvas, x, 0, _KEY_PEGS[step], peg.color)
        elif step > 1 and look.blocks and look.terminal.stones is not Stones.SMALL:
            canvas.put(x, y, "⬤", peg.color)
        elif step > 1 and look.blocks and layout.down > 1:
            canvas.put(x, y, " ", back=peg.color)
            canvas.put(x + 1, y, "▌", peg.color, peg.color if step > 2 else floor)
        elif step > 2 and look.blocks:
            canvas.text(x, y, "▆▆", peg.color)
        else:
            canvas.put(x, y, peg.text, peg.color, style=BOLD)


def _lid(canvas: Canvas, layout: TextLayout, closed: float, look: Look) -> None:
    """It slides off to the right."""
    brass, y, tray = look.color(colors.BRASS), layout.secret_line, layout.tray
    shift = round(len(tray) * (1 - closed))
    canvas.fill(tray.start + shift, 0, len(tray) - shift, 2 * y + 1, brass)
    for slot in range(layout.pegs):
        if (x := layout.peg_x(slot) + shift) in tray:
            canvas.put(x, y, "?", readable_on(brass), brass, BOLD)
