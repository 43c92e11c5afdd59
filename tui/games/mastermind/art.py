"""Paints a wooden peg board, one row at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.games.mastermind.pegs import INITIALS, Code, Feedback, score
from tui.boards.view import Size
from tui.drawing.canvas import BOLD, REVERSE, SAME, UNDERLINE, Canvas, Line, Span
from tui.drawing.color import Color, blend, darker, lighter, readable_on
from tui.drawing.shapes import ball, cap, highlighted, wood
from tui.drawing.theme import Look

HIDDEN = -1
"""In place of a color: a peg that is there, but not to be seen."""

_WORDS_WIDTH = len("0 exact  0 misplaced")


@dataclass(frozen=True)
class Layout:
    pegs: int
    across: int
    """Columns for each peg."""
    down: int
    """Lines for each row."""

    @property
    def left(self) -> int:
        return 7 if self.down == 3 else 5 if self.across > 3 else 4

    @property
    def keys_x(self) -> int:
        return self.left + self.pegs * self.across + (self.across > 3)

    @property
    def key_step(self) -> int:
        return 2 if self.down == 3 else 1

    @property
    def words_x(self) -> int:
        return self.keys_x + self.pegs * self.key_step + 1 + (self.across > 3) * 2

    @property
    def head(self) -> int:
        """Lines above the first row, for the secret."""
        return {3: 4, 2: 2, 1: 2}[self.down]

    def size(self, rows: int) -> Size:
        width = self.words_x + _WORDS_WIDTH + (3 if self.down == 3 else 1)
        return Size(width, self.head + rows * self.down + (self.down != 2))

    def peg_x(self, slot: int) -> int:
        return self.left + slot * self.across + (self.across - 1) // 2

    def row_y(self, index: int) -> int:
        """The line through a row's letters. The secret's row is -1."""
        middle = self.down // 3
        return middle if index < 0 else self.head + index * self.down + middle


def layouts(pegs: int, look: Look) -> list[Layout]:
    """Largest first."""
    shapes = [(7, 3)] * look.sculpted + [(5, 2), (4, 2), (4, 1), (3, 1)]
    return [Layout(pegs, across, down) for across, down in shapes]


@lru_cache(8)
def empty_board(layout: Layout, rows: int, look: Look) -> Canvas:
    """Shared between callers, so copy it before painting on it."""
    canvas, walnut = Canvas(*layout.size(rows)), look.theme.walnut
    wood(canvas, walnut, look)
    lid, cover = layout.head - 1, darker(walnut, 0.35 if look.textured else 0.7)
    canvas.fill(0, 0, canvas.width, lid, cover)
    for x in range(canvas.width):
        if look.sculpted:
            cap(canvas, x, lid, 3, cover, hanging=True)
            cap(canvas, x, canvas.height - 1, 2, darker(walnut, 0.45), hanging=False)
        else:
            canvas.put(x, lid, "─", look.theme.cream)
    return canvas


def chip(color: int, look: Look) -> Span:
    """A peg three columns wide. Its letter is always on it."""
    return highlighted(f" {INITIALS[color].upper()} ", look.theme.pegs[color])


def peg(canvas: Canvas, layout: Layout, slot: int, y: int, color: int | None, look: Look) -> None:
    theme, x = look.theme, layout.peg_x(slot)
    if color is None:
        _hole(canvas, layout, x, y, look)
        return
    paint = lighter(darker(theme.walnut, 0.5), 0.22) if color == HIDDEN else theme.pegs[color]
    letter = "?" if color == HIDDEN else INITIALS[color].upper()
    ink = readable_on(paint)
    if layout.down == 3:
        ball(canvas, x, y, paint)
    elif paint is None:
        canvas.text(x - 1, y, f"({letter})", style=BOLD)
        return
    elif layout.across == 3 and look.sculpted:
        canvas.text(x - 1, y, "▐ ▌", paint)
    else:
        # Rows that touch are told apart by a line under each peg.
        canvas.text(x - 1, y, "   ", ink, paint, UNDERLINE * (layout.down == 1))
        if layout.down == 2 and look.sculpted and y:
            for column in range(x - 1, x + 2):
                if canvas.at(column, y + 1)[0] == " ":
                    cap(canvas, column, y + 1, 2, darker(paint, 0.35), hanging=True)
    canvas.put(x, y, letter, ink, paint, BOLD | UNDERLINE * (layout.down == 1))


def _hole(canvas: Canvas, layout: Layout, x: int, y: int, look: Look) -> None:
    pit = darker(look.theme.walnut, 0.5)
    if layout.down == 3:
        ball(canvas, x, y, darker(canvas.back_at(x, y), 0.13), sunken=True)
        canvas.put(x, y, "•", darker(pit, 0.3))
    elif look.sculpted:
        canvas.put(x, y, "•", darker(pit, 0.3), style=BOLD)
    else:
        canvas.put(x, y, "·", look.theme.cream)


def pegs(canvas: Canvas, layout: Layout, y: int, colors: Sequence[int | None], look: Look) -> None:
    for slot, color in enumerate(colors):
        peg(canvas, layout, slot, y, color, look)


def band(canvas: Canvas, layout: Layout, y: int, color: Color, share: float) -> None:
    """Light up the wood behind one row."""
    reach = layout.down // 3
    canvas.fill(
        0, y - reach, canvas.width, 2 * reach + 1, blend(canvas.back_at(0, y), color, share)
    )


def key_pegs(
    canvas: Canvas, layout: Layout, y: int, feedback: Feedback | None, look: Look, shown: float = 1
) -> None:
    """Filled for an exact peg and hollow for a misplaced one, so no color is needed."""
    exact, misplaced = feedback or (0, 0)
    earned = ("●" * exact + "○" * misplaced)[: round((exact + misplaced) * shown)]
    for index in range(layout.pegs):
        x = layout.keys_x + index * layout.key_step
        if index < len(earned):
            canvas.put(x, y, earned[index], look.theme.cream, style=BOLD)
        else:
            canvas.put(x, y, "·", blend(look.theme.cream, look.theme.walnut, 0.55))


def feedback_words(feedback: Feedback, look: Look, editing: int | None = None) -> Line:
    """`editing` picks out the first number or the second."""
    theme = look.theme
    quiet = blend(theme.cream, theme.walnut, 0.3)
    numbers = [
        highlighted(str(count), theme.accent)
        if index == editing
        else Span(str(count), theme.cream if count else quiet, style=BOLD * bool(count))
        for index, count in enumerate(feedback)
    ]
    return [numbers[0], Span(" exact  ", quiet), numbers[1], Span(" misplaced", quiet)]


def slot_cursor(canvas: Canvas, layout: Layout, slot: int, y: int, look: Look) -> None:
    x, color = layout.peg_x(slot), look.theme.cream if look.sculpted else look.theme.accent
    if layout.down == 3:
        for corner, across, down in (("┏", -3, -1), ("┓", 3, -1), ("┗", -3, 1), ("┛", 3, 1)):
            canvas.put(x + across, y + down, corner, color, style=BOLD)
        return
    reach = 2 if layout.across > 3 else 1
    style = BOLD if look.colored else BOLD | REVERSE
    canvas.put(x - reach, y, "[", color, SAME, style)
    canvas.put(x + reach, y, "]", color, SAME, style)


def held_mark(canvas: Canvas, layout: Layout, slot: int, y: int, look: Look) -> None:
    x = layout.peg_x(slot)
    for column in (x - 1, x + 1):
        back = canvas.back_at(x, y)
        canvas.put(column, y, "=", readable_on(back), back, BOLD)


def picture(width: int, height: int, look: Look) -> Canvas:
    """A few guesses, for the home screen."""
    large = look.sculpted and height >= 11 and width >= 30
    layout = Layout(4, 6, 3) if large else Layout(4, 4, 2 if height >= 7 else 1)
    board = Canvas(layout.words_x + width, height)
    wood(board, look.theme.walnut, look)
    secret = Code((3, 1, 0, 4))
    guesses = [(0, 0, 1, 2), (4, 5, 6, 1), (6, 1, 3, 0), (3, 1, 2, 4), (2, 1, 0, 4), secret]
    count = min(len(guesses), (height + (layout.down == 2)) // layout.down)
    top = (height - (count - 1) * layout.down - 1) // 2
    for index, guess in enumerate([*guesses[: count - 1], secret]):
        y = top + index * layout.down
        pegs(board, layout, y, guess, look)
        key_pegs(board, layout, y, score(secret, Code(guess)), look)
    used = layout.keys_x + layout.pegs * layout.key_step - layout.left
    canvas = Canvas(width, height, look.theme.walnut)
    canvas.paste(min(0, (width - used) // 2 - layout.left), 0, board)
    return canvas
