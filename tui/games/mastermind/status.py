"""What the panel says during Mastermind."""

from core.games.mastermind.aids import Insight
from core.games.mastermind.pegs import INITIALS, Code
from core.games.mastermind.pencil import WHOLE_CODE, Pencil
from core.games.mastermind.rules import PegBoard, Phase
from core.model.text import counted, listed
from tui.drawing.canvas import BOLD, Line, Span, width_of
from tui.drawing.prose import paragraph, wrapped
from tui.drawing.shapes import highlighted
from tui.drawing.theme import Look
from tui.games.mastermind import art
from tui.games.mastermind.colors import PEGS, WELL
from tui.games.mastermind.editors import DIGITS, CodeEditor, FeedbackEditor, PencilEditor

_CONTRADICTS = "This can't be the code: it contradicts guess {}."
_PENCIL_HELP = "Type a color to rule it out, and again to rule it in."
_PENCIL_LEFT, _PENCIL_STEP = 7, 2


def instructions(
    board: PegBoard,
    editor: CodeEditor | FeedbackEditor | PencilEditor | None,
    can_keep: bool,
    width: int,
    look: Look,
) -> list[Line]:
    theme = look.theme
    if board.outcome:
        return []
    if board.phase is Phase.CORRECTING:
        rows = f"{'rows' if len(board.challenged) > 1 else 'row'} {listed(board.challenged)}"
        advice = " Pick a row and correct its feedback." if editor else ""
        return paragraph(f"No code fits {rows}.{advice}", width, theme.bad)
    lines: list[Line] = []
    if not board.in_setup:
        number = Span(str(min(len(board.rows) + 1, board.rules.guesses)), theme.text, style=BOLD)
        total = Span(f" of {board.rules.guesses}", theme.muted)
        lines.append([Span("Guess ", theme.muted), number, total])
    elif editor:
        keep = " Or press m to keep it in mind and mark the guesses yourself." if can_keep else ""
        lines += paragraph(f"Enter a secret code.{keep}", width, theme.info)
    if isinstance(editor, FeedbackEditor):
        lines += paragraph("How many pegs are exact, and how many misplaced?", width, theme.info)
    elif isinstance(editor, CodeEditor):
        lines += _palette(board.rules.colors, width, look)
    return lines


def _palette(colors: int, width: int, look: Look) -> list[Line]:
    step = 4 if width >= 4 * colors - 1 else 3
    lines_needed = -(-colors * step // (width + step - 3))
    per_line = -(-colors // lines_needed)
    gap = Span(" " * (step - 3))
    lines: list[Line] = []
    for first in range(0, colors, per_line):
        group = range(first, min(first + per_line, colors))
        lines.append([span for color in group for span in (art.chip(color, look), gap)])
        lines.append([Span(f" {DIGITS[color]}".ljust(step), look.theme.muted) for color in group])
    return lines


def color_at(lines: list[Line], x: int, y: int, colors: int, look: Look) -> int | None:
    """The palette's color at a cell of the status: on its peg, or on the digit under that."""
    chips = {art.chip(color, look): color for color in range(colors)}
    for line in lines[max(0, y - 1) : y + 1]:
        for index, span in enumerate(line):
            if span in chips and 0 <= x - width_of(line[:index]) < len(span.text):
                return chips[span]
    return None


def invitation(key: str, width: int, look: Look) -> list[Line]:
    return paragraph(f"Press {key} to see why.", width, look.theme.info)


def pencil_table(
    pencil: Pencil, editor: PencilEditor | None, width: int, look: Look, was: Pencil | None = None
) -> list[Line]:
    """A line for the whole code, and one for each slot. A color that is in looks like its peg.

    What has been ruled out since the marks were as in `was` stands out.
    """
    theme, colors, lines = look.theme, range(pencil.rules.colors), []
    gap = Span(" " * (_pencil_step(pencil, width) - 1))
    for slot in pencil.places:
        name = "Code" if slot == WHOLE_CODE else f"Slot {slot + 1}"
        line = [Span(name.ljust(_PENCIL_LEFT), theme.muted)]
        if editor and editor.slot == slot:
            line = [Span(f"{name:6}▸", theme.text, style=BOLD)]
        for color in colors:
            is_new = was is not None and was.mark(slot, color) is None
            marks = {
                None: Span(INITIALS[color], theme.text),
                True: highlighted(INITIALS[color].upper(), look.color(PEGS[color])),
                False: highlighted("×", theme.text) if is_new else Span("×", theme.muted),
            }
            line += [marks[pencil.mark(slot, color)], gap]
        lines.append(line)
    return lines + paragraph(_PENCIL_HELP if editor else "", width, theme.info)


def pencil_heading(pencil: Pencil, width: int, look: Look) -> Line:
    """Names the table's columns, even those that are all crossed out."""
    gap = Span(" " * (_pencil_step(pencil, width) - 1))
    names = (Span(letter.upper(), look.theme.muted) for letter in INITIALS[: pencil.rules.colors])
    return [Span(" " * _PENCIL_LEFT), *(span for name in names for span in (name, gap))]


def pencil_spot(pencil: Pencil, x: int, y: int, width: int) -> tuple[int, int] | None:
    """The slot and the color at a cell of the table."""
    slot, color = WHOLE_CODE + y, (x - _PENCIL_LEFT) // _pencil_step(pencil, width)
    return (slot, color) if slot in pencil.places and 0 <= color < pencil.rules.colors else None


def _pencil_step(pencil: Pencil, width: int) -> int:
    return _PENCIL_STEP if width >= _PENCIL_LEFT + _PENCIL_STEP * pencil.rules.colors - 1 else 1


def legend(width: int, look: Look) -> list[Line]:
    margin = Span(" ", back=look.color(WELL))
    exact, misplaced = (
        [margin, art.key_peg(is_exact, look), margin, Span(words, look.theme.muted)]
        for is_exact, words in ((True, " exact  "), (False, " misplaced"))
    )
    return [exact + misplaced] if width_of(exact + misplaced) <= width else [exact, misplaced]


def contradiction(board: PegBoard, guess: Code | None, width: int, look: Look) -> list[Line]:
    row = board.contradicted_row(guess) if guess else None
    text = _CONTRADICTS.format(row) if row else ""
    # Its room is kept, so that turning a peg doesn't shift the panel.
    room = len(wrapped(_CONTRADICTS.format(10), width)) if board.rows else 0
    lines = paragraph(text, width, look.theme.bad)
    return lines + [[]] * (room - len(lines))


def aids(insight: Insight, board: PegBoard, width: int, look: Look) -> list[Line]:
    theme = look.theme
    count = counted(insight.remaining, "code")
    lines = paragraph(
        f"{count} still {'fits' if insight.remaining == 1 else 'fit'}", width, theme.info
    )
    for number, possible in enumerate(insight.slots, 1):
        marks = [
            highlighted(INITIALS[color].upper(), look.color(PEGS[color]))
            if color in possible
            else Span("·", theme.faint)
            for color in range(board.rules.colors)
        ]
        gap = [Span(" ")] if width >= 7 + 2 * len(marks) else []
        lines.append([Span(f"Slot {number} ", theme.muted), *(s for m in marks for s in (m, *gap))])
    return lines
