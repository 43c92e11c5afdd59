"""The peg board as it is shown, with the row that is being filled in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.games.mastermind.aids import Insight
from core.games.mastermind.pegs import INITIALS, Code, Feedback, Row
from core.games.mastermind.pencil import WHOLE_CODE, Pencil
from core.games.mastermind.rules import MAKER, PegBoard, Phase
from core.model.grid import Point
from tui.drawing.boards.view import BoardView, Size, centered, framed, room_for_picture
from tui.drawing.canvas import BOLD, Canvas, Line, Span
from tui.drawing.color import Color
from tui.drawing.shapes import highlighted
from tui.drawing.theme import Look
from tui.games.mastermind import art, colors, status
from tui.games.mastermind.editors import CodeEditor, FeedbackEditor, PencilEditor
from tui.games.mastermind.layout import (
    WORDS_WIDTH,
    PictureLayout,
    TextLayout,
    layouts,
    picture_layout,
)
from tui.games.mastermind.scene import HIDDEN, Light, Scene, ShownRow

_SECRET_ROW = -1
_GAP = 2
"""Columns between a picture and its words."""
_FEWEST_ROWS = 6


class _Spot(NamedTuple):
    """What a click can land on: a peg's slot, or past the pegs, a number of the feedback."""

    row: int
    slot: int


class MastermindView(BoardView[PegBoard]):
    lists_moves = False

    def __init__(self, position: PegBoard) -> None:
        super().__init__(position)
        self.code = CodeEditor(position.rules)
        self.marking = FeedbackEditor(position)
        self._was_covered = False
        self.pencil = Pencil(position.rules)
        self.penciling: PencilEditor | None = None
        """While the keys make pencil marks, and not a guess."""
        self.deduced: tuple[frozenset[int], ...] | None = None
        """While an answer is stepped through: the colors that each slot may still hold."""
        self.why_key = "d"
        """The one that steps through an answer."""
        self._is_told = False

    def show(self, position: PegBoard) -> None:
        before = self.position
        super().show(position)
        self._was_covered = before.secret is None
        if before.in_setup or len(before.rows) != len(position.rows):
            self.code.next_row(keep_held=not before.in_setup)
        self.marking, self.penciling, self._is_told = FeedbackEditor(position), None, False

    def give_reason(self, points: Sequence[Point]) -> None:
        super().give_reason(points)
        self._is_told = True

    def offer(self, move: str) -> None:
        guess = self.position.parse(move)
        if isinstance(guess, Code):
            self.code.colors, self.code.held = list(guess), set()
            # A lesson's code may be face up, and then there is nothing to deduce.
            self.penciling, self._is_told = None, self.position.secret is None

    def try_again(self, move: str) -> None:
        self.code.colors, self.code.slot = list(self.position.rules.read_code(move)), 0

    @property
    def takes_advice(self) -> bool:
        return self.position.phase is Phase.GUESSING

    @property
    def editor(self) -> CodeEditor | FeedbackEditor | PencilEditor | None:
        if not (self.steerable and self.my_turn):
            return None
        marking = self.position.phase in (Phase.MARKING, Phase.CORRECTING)
        return self.marking if marking else self.penciling or self.code

    @property
    def can_pencil(self) -> bool:
        return self.editor is not None and self.position.phase is Phase.GUESSING

    @property
    def rows_to_explain(self) -> tuple[Row, ...]:
        """Those that lead to an answer which the player has been told. Before that, none."""
        board = self.position
        if self._is_told or (board.outcome and board.outcome.winner == MAKER):
            return board.rows
        in_hindsight = board.outcome or (not self.steerable and (board.secret or self.advice))
        return board.rows[:-1] if in_hindsight else ()

    @property
    def can_keep(self) -> bool:
        return self.position.in_setup and self.editor is not None and self.against_computer

    def click(self, target: object, x: float, y: float) -> str | None:
        editor, pegs = self.editor, self.position.rules.pegs
        if not isinstance(target, _Spot) or editor is None:
            return None
        if isinstance(editor, PencilEditor):
            editor.slot = target.slot if target.slot < pegs else WHOLE_CODE
        elif isinstance(editor, FeedbackEditor):
            field = target.slot - pegs
            if target.row != editor.index:
                editor.pick_row(target.row)
            elif field == editor.field >= 0:
                editor.set_count((editor.feedback[field] + 1) % (pegs + 1))
            editor.field = field if field >= 0 else editor.field
        elif target.row == self._open_row:
            if target.slot >= pegs:
                return editor.finish()
            if target.slot == editor.slot:
                editor.turn(1)
            editor.slot = target.slot
        return None

    def pieces(self, move: str, look: Look) -> Line:
        """A hint may give away part of a code, with a question mark for each other peg."""
        if len(move) != self.position.rules.pegs or not set(move) <= {*INITIALS, "?"}:
            return []
        paints = dict(zip(INITIALS, colors.PEGS, strict=True))
        return [
            highlighted(peg.upper(), look.color(paints.get(peg, colors.PEWTER))) for peg in move
        ]

    def tally(self, seat: int) -> str:
        return "maker" if seat == MAKER else "breaker"

    def status(self, width: int, look: Look) -> list[Line]:
        insight = self.insight if self.aids and isinstance(self.insight, Insight) else None
        lines = status.instructions(self.position, self.editor, self.can_keep, width, look)
        if self.aids and self.editor is self.code and not self.position.in_setup:
            lines += status.contradiction(self.position, self.code.code, width, look)
        if self._is_told and self.position.rows:
            lines = status.invitation(self.why_key, width, look) + lines
        more = (
            status.aids(insight, self.position, width, look)
            if insight
            else status.legend(width, look)
        )
        if table := self.pencil_table(width, look):
            more = [*more, [], *table] if insight else table
        return [*lines, [], *more] if lines and not insight else [*lines, *more]

    def pencil_table(self, width: int, look: Look) -> list[Line]:
        """The last lines of the status."""
        if self.can_pencil and (self.penciling or self.pencil.marks):
            return status.pencil_table(self.pencil, self.penciling, width, look)
        return []

    def sizes(self, look: Look) -> list[Size]:
        rules = self.position.rules
        return [each.size(rules.guesses) for each in self._layouts(look)]

    def _layouts(self, look: Look) -> list[TextLayout]:
        return layouts(self.position.rules.pegs, round_pegs=look.blocks, wordy=self.deduced is None)

    def paint(self, width: int, height: int, look: Look) -> Canvas:
        rules = self.position.rules
        beside_words = room_for_picture(width - _GAP - WORDS_WIDTH, height, look)
        layout = picture_layout(rules.pegs, rules.guesses, beside_words, look.terminal.cell)
        if look.pictures and layout.size.fits(*room_for_picture(width, height, look)):
            board = self._as_picture(layout, width, look)
        else:
            board = self._as_text(width, height, look)
        return centered(board, width, height, look)

    def miniature_sizes(self, look: Look) -> list[Size]:
        return list(self._miniatures(look))

    def miniature(self, size: Size, look: Look) -> Canvas:
        layout, rows = self._miniatures(look)[size]
        canvas = Canvas(*size)
        canvas.paste(0, 0, art.draw(self._scene(rows), layout, look))
        return canvas

    def _miniatures(self, look: Look) -> dict[Size, tuple[TextLayout, int]]:
        """By size: a layout without words, and how many rows it has. The smallest scrolls."""
        rules = self.position.rules
        every = layouts(rules.pegs, round_pegs=look.blocks, wordy=False)
        shapes = [(each, rules.guesses) for each in every]
        shapes.append((every[-1], min(rules.guesses, _FEWEST_ROWS)))
        return {
            Size(each.words_x, each.head + rows * each.down): (each, rows) for each, rows in shapes
        }

    def _as_text(self, width: int, height: int, look: Look) -> Canvas:
        rules = self.position.rules
        every = self._layouts(look)
        fitting = (each for each in every if each.size(rules.guesses).fits(width, height))
        narrow = (each for each in every if each.down == 1 and each.size(0).width <= width)
        layout = next(fitting, None) or next(narrow, every[-1])
        scene = self._scene((height - layout.size(0).height) // layout.down)
        board = art.draw(scene, layout, look)
        inks = look.color(colors.CREAM), look.color(colors.DIM_CREAM)
        first_columns = (layout.peg_x(slot) - layout.across // 2 for slot in range(rules.pegs))
        slots = [(x, layout.across) for x in first_columns]
        lines = (layout.secret_line, *map(layout.line, range(len(scene.rows))))
        for row, y in zip((scene.secret, *scene.rows), lines, strict=True):
            top, well = y - layout.round, layout.well
            _add_targets(board, row, slots, layout.words_x, top, layout.down)
            board.target(well.start, top, len(well), layout.down, _Spot(row.number - 1, rules.pegs))
            if layout.wordy:
                board.line(layout.words_x, y, self._words(row, *inks, look))
        latest = [row for row in scene.rows if row.keys]
        if latest and not (layout.wordy or self.deduced):
            row = next((each for each in latest if each.light is Light.LIVE), latest[-1])
            foot = board.height - 1
            x = board.text(1, foot, f"Guess {row.number}: ", inks[1])
            board.line(x, foot, self._words(row, *inks, look))
            _add_targets(board, row, [(x, 0)] * rules.pegs, x, foot, 1)
        return board

    def _as_picture(self, layout: PictureLayout, width: int, look: Look) -> Canvas:
        # Pillow and NumPy load only where pictures are shown.
        from tui.games.mastermind import picture

        theme, scene, words_x = look.theme, self._scene(layout.rows), layout.size.width + _GAP
        wordy = self.steerable or words_x + WORDS_WIDTH <= width
        board = Canvas(
            words_x + WORDS_WIDTH if wordy else layout.size.width, layout.size.height, theme.back
        )
        board.paste(0, 0, framed(picture.draw(scene, layout, look), look))
        slots = list(map(layout.columns, range(layout.pegs)))
        lines = (layout.secret_y // layout.cell.height, *map(layout.line, range(layout.rows)))
        for row, y in zip((scene.secret, *scene.rows), lines, strict=True):
            board.line(words_x, y, self._words(row, theme.text, theme.muted, look))
            _add_targets(board, row, slots, words_x, y - layout.down // 2, layout.down | 1)
        return board

    @property
    def _open_row(self) -> int:
        return _SECRET_ROW if self.position.in_setup else len(self.position.rows)

    def _scene(self, room: int) -> Scene:
        """With as many rows as there is `room` for, down to the one after the latest."""
        board, rules = self.position, self.position.rules
        count = max(1, min(rules.guesses, room))
        focus = self.marking.index if self.editor is self.marking else len(board.rows)
        first = max(0, min(focus + 2, rules.guesses) - count)
        if board.outcome and board.secret and self._was_covered:
            lid = 1 - self.arrival
        else:
            lid = 0 if board.in_setup or board.secret else 1
        rows = tuple(map(self._row, range(first, first + count)))
        return Scene(self._row(_SECRET_ROW), rows, rules.colors, lid)

    def _row(self, index: int) -> ShownRow:
        board, number = self.position, index + 1
        empty = (None,) * board.rules.pegs
        row = ShownRow(number, empty, marks=tuple(m for m in self.marks if m.point.row == number))
        if self.editor is self.marking and index == self.marking.index:
            guess = board.unmarked or board.rows[index].guess
            row = replace(row, pegs=guess, keys=self.marking.feedback, light=Light.LIVE)
        elif self.editor is self.code and index == self._open_row:
            row = self._being_filled(row)
        elif self.penciling and index == self._open_row:
            slot = self.penciling.slot
            cursor = None if slot == WHOLE_CODE else slot
            row = replace(row, light=Light.LIVE, cursor=cursor, pencil=self._candidates)
        elif self.deduced and index == self._open_row:
            pegs = tuple(min(colors) if len(colors) == 1 else None for colors in self.deduced)
            noted = (each if len(each) < board.rules.colors else () for each in self.deduced)
            row = replace(row, pegs=pegs, light=Light.LIVE, pencil=tuple(map(frozenset, noted)))
        elif index == _SECRET_ROW:
            row = replace(row, pegs=board.secret or empty)
        elif index < len(board.rows):
            row = self._answered(row)
        elif index == len(board.rows):
            advised = board.rules.read_code(self.advice[0]) if self.advice else None
            row = replace(row, pegs=advised or board.unmarked or empty)
        challenged = number in board.challenged and row.light is not Light.LIVE
        return replace(row, light=Light.CHALLENGED) if challenged else row

    def _being_filled(self, row: ShownRow) -> ShownRow:
        code, in_setup = self.code, self.position.in_setup
        hide = self.hides_the_move
        return replace(
            row,
            pegs=tuple(HIDDEN if hide and color is not None else color for color in code.colors),
            light=Light.LIVE,
            cursor=code.slot,
            held=frozenset(code.held),
            pencil=() if in_setup else self._candidates,
        )

    @property
    def _candidates(self) -> tuple[frozenset[int], ...]:
        return tuple(map(self.pencil.candidates, range(self.position.rules.pegs)))

    def _answered(self, row: ShownRow) -> ShownRow:
        """The latest row's key pegs go in one by one."""
        rows = self.position.rows
        guess, (exact, misplaced) = rows[row.number - 1]
        shown = round((exact + misplaced) * (self.arrival if row.number == len(rows) else 1))
        keys = Feedback(min(exact, shown), max(0, shown - exact))
        return replace(row, pegs=guess, keys=keys, light=Light.WON if exact == len(guess) else None)

    def _words(self, row: ShownRow, loud: Color, quiet: Color, look: Look) -> Line:
        board, index = self.position, row.number - 1
        if index == _SECRET_ROW:
            unseen = board.kept and not board.outcome
            return [Span("in the maker's head" if unseen else "the secret code", quiet)]
        if self.editor is self.marking and index == self.marking.index:
            words = _feedback_words(self.marking.feedback, loud, quiet)
            if self.marking.field != FeedbackEditor.ROW:
                place = 2 * self.marking.field
                words[place] = highlighted(words[place].text, look.theme.accent)
            return words
        if index < len(board.rows):
            return _feedback_words(board.rows[index].feedback, loud, quiet)
        if row.cursor is not None:
            return [Span("Enter sends it", loud)] if self.code.code and not self.penciling else []
        advised = index == len(board.rows) and self.advice
        return [Span("← the better guess", loud, style=BOLD)] if advised else []


def _feedback_words(feedback: Feedback, loud: Color, quiet: Color) -> Line:
    exact, misplaced = (
        Span(str(count), loud, style=BOLD) if count else Span("0", quiet) for count in feedback
    )
    return [exact, Span(" exact  ", quiet), misplaced, Span(" misplaced", quiet)]


def _add_targets(
    canvas: Canvas, row: ShownRow, slots: list[tuple[int, int]], words_x: int, top: int, height: int
) -> None:
    """`slots` has the first column and the width of each peg."""
    for slot, (x, width) in enumerate((*slots, (words_x, 8), (words_x + 9, 11))):
        canvas.target(x, top, width, height, _Spot(row.number - 1, slot))
