"""The peg board as it is shown, with the row that is being filled in."""

from typing import NamedTuple

from core.games.mastermind.coach.aids import Insight
from core.games.mastermind.pegs import Code
from core.games.mastermind.rules import MAKER, PegBoard, Phase
from tui.boards.view import BoardView, Size
from tui.drawing.canvas import BOLD, Canvas, Line, Span
from tui.drawing.color import blend, lighter
from tui.drawing.theme import Look
from tui.games.mastermind import art, status
from tui.games.mastermind.editors import CodeEditor, FeedbackEditor

_SECRET_ROW = -1


class _Spot(NamedTuple):
    """What a click can land on: a peg's slot, or past the pegs, a number of the feedback."""

    row: int
    slot: int


class MastermindView(BoardView[PegBoard]):
    lists_moves = False

    def __init__(self, position: PegBoard) -> None:
        super().__init__(position)
        self.code = CodeEditor(position.rules)
        self.marks = FeedbackEditor(position)
        self._painted: tuple[object, Canvas] | None = None

    def show(self, position: PegBoard) -> None:
        before = self.position
        super().show(position)
        if before.in_setup or len(before.rows) != len(position.rows):
            self.code.next_row(keep_held=not before.in_setup)
        self.marks = FeedbackEditor(position)

    def offer(self, move: str) -> None:
        guess = self.position.parse(move)
        if isinstance(guess, Code):
            self.code.colors, self.code.held = list(guess), set()

    @property
    def takes_advice(self) -> bool:
        return self.position.phase is Phase.GUESSING

    @property
    def editor(self) -> CodeEditor | FeedbackEditor | None:
        if not (self.steerable and self.my_turn):
            return None
        marking = self.position.phase in (Phase.MARKING, Phase.CORRECTING)
        return self.marks if marking else self.code

    @property
    def can_keep(self) -> bool:
        return self.position.in_setup and self.editor is not None and self.against_computer

    def click(self, target: object, x: int, y: int) -> str | None:
        editor, pegs = self.editor, self.position.rules.pegs
        if not isinstance(target, _Spot) or editor is None:
            return None
        if isinstance(editor, FeedbackEditor):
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

    def tally(self, seat: int) -> str:
        return "maker" if seat == MAKER else "breaker"

    def status(self, width: int, look: Look) -> list[Line]:
        insight = self.insight if self.aids and isinstance(self.insight, Insight) else None
        lines = status.instructions(self.position, self.editor, self.can_keep, width, look)
        if self.aids and self.editor is self.code and not self.position.in_setup:
            lines += status.contradiction(self.position, self.code.code, width, look)
        more = status.aids(insight, self.position, width, look) if insight else status.legend(look)
        return [*lines, [], *more] if lines and not insight else [*lines, *more]

    def sizes(self, look: Look) -> list[Size]:
        rules = self.position.rules
        return [layout.size(rules.guesses) for layout in art.layouts(rules.pegs, look)]

    def paint(self, width: int, height: int, look: Look) -> Canvas:
        rules = self.position.rules
        layouts = art.layouts(rules.pegs, look)
        fitting = (each for each in layouts if each.size(rules.guesses).fits(width, height))
        narrow = (each for each in layouts[-2:] if each.size(0).width <= width)
        layout = next(fitting, None) or next(narrow, layouts[-1])
        count = max(1, min(rules.guesses, (height - layout.size(0).height) // layout.down))
        focus = self.marks.index if self.editor is self.marks else len(self.position.rows)
        first = max(0, min(focus + 2, rules.guesses) - count)
        board = self._board(layout, range(first, first + count), look)
        if board.width > width and not self.steerable:
            # The key pegs say the same as the words, which would be cut in half.
            whole, board = board, Canvas(layout.words_x, board.height)
            board.paste(0, 0, whole)
        canvas = Canvas(width, height, look.theme.back)
        canvas.paste(max(0, (width - board.width) // 2), (height - board.height) // 2, board)
        return canvas

    @property
    def _open_row(self) -> int:
        return _SECRET_ROW if self.position.in_setup else len(self.position.rows)

    def _board(self, layout: art.Layout, rows: range, look: Look) -> Canvas:
        """The row being edited is painted afresh for each key, and the rest only for each move."""
        editing = self.marks.index if self.editor is self.marks else self._open_row
        live = editing if self.editor else None
        scene = (self.position, layout, rows, look, live, self.arrival, self.advice)
        if self._painted is None or self._painted[0] != scene:
            still = art.empty_board(layout, len(rows), look).copy()
            for index in (_SECRET_ROW, *rows):
                if index != live:
                    self._paint_row(still, layout, rows, index, look)
            self._painted = scene, still
        canvas = self._painted[1].copy()
        if live is not None and live in (_SECRET_ROW, *rows):
            self._paint_live_row(canvas, layout, rows, live, look)
        return canvas

    def _paint_row(
        self, canvas: Canvas, layout: art.Layout, rows: range, index: int, look: Look
    ) -> None:
        board, theme = self.position, look.theme
        y = self._label_row(canvas, layout, rows, index, look)
        if index == _SECRET_ROW:
            unseen = None if board.in_setup else art.HIDDEN
            art.pegs(canvas, layout, y, board.secret or [unseen] * layout.pegs, look)
        elif index < len(board.rows):
            guess, feedback = board.rows[index]
            art.pegs(canvas, layout, y, guess, look)
            shown = self.arrival if index == len(board.rows) - 1 else 1
            art.key_pegs(canvas, layout, y, feedback, look, shown)
            canvas.line(layout.words_x, y, art.feedback_words(feedback, look))
        elif index == len(board.rows) and self.advice:
            art.pegs(canvas, layout, y, board.rules.read_code(self.advice[0]), look)
            canvas.text(layout.keys_x, y, "← the better guess", theme.cream, style=BOLD)
        else:
            waiting = board.unmarked if index == len(board.rows) else None
            art.pegs(canvas, layout, y, waiting or [None] * layout.pegs, look)
            art.key_pegs(canvas, layout, y, None, look)

    def _paint_live_row(
        self, canvas: Canvas, layout: art.Layout, rows: range, index: int, look: Look
    ) -> None:
        board = self.position
        y = self._label_row(canvas, layout, rows, index, look, live=True)
        if self.editor is self.marks:
            guess = board.unmarked or board.rows[index].guess
            art.pegs(canvas, layout, y, guess, look)
            art.key_pegs(canvas, layout, y, self.marks.feedback, look)
            words = art.feedback_words(self.marks.feedback, look, self.marks.field)
            canvas.line(layout.words_x, y, words)
            return
        hide = self.hides_the_move
        colors = [art.HIDDEN if hide and c is not None else c for c in self.code.colors]
        art.pegs(canvas, layout, y, colors, look)
        for slot in self.code.held:
            art.held_mark(canvas, layout, slot, y, look)
        art.slot_cursor(canvas, layout, self.code.slot, y, look)
        if index != _SECRET_ROW:
            art.key_pegs(canvas, layout, y, None, look)
            if self.code.code:
                canvas.text(layout.words_x, y, "Enter sends it", look.theme.cream)

    def _label_row(
        self,
        canvas: Canvas,
        layout: art.Layout,
        rows: range,
        index: int,
        look: Look,
        *,
        live: bool = False,
    ) -> int:
        """Paint what goes behind and before a row's pegs. Returns the line that they are on."""
        theme, board = look.theme, self.position
        y = layout.row_y(index if index == _SECRET_ROW else index - rows.start)
        challenged = index + 1 in board.challenged
        if challenged or live:
            tint = theme.last if challenged else theme.cream
            art.band(canvas, layout, y, tint, 0.13 if look.textured else 0.3)
        ink = theme.cream if live else blend(theme.cream, theme.walnut, 0.4)
        if index == _SECRET_ROW:
            caption = (
                "in the maker's head" if board.kept and not board.outcome else "the secret code"
            )
            canvas.text(layout.words_x, y, caption, ink)
        else:
            pointer = Span("▸" if live else "!" if challenged else " ", lighter(theme.accent, 0.3))
            canvas.line(
                layout.left // 7,
                y,
                [pointer, Span(f"{index + 1:2}", ink, style=BOLD if live else 0)],
            )
        top, slots = y - layout.down // 3, range(layout.pegs)
        for slot in slots:
            x = layout.left + slot * layout.across
            canvas.target(x, top, layout.across, layout.down, _Spot(index, slot))
        for field, (x, width) in enumerate(((layout.words_x, 8), (layout.words_x + 9, 11))):
            canvas.target(x, top, width, layout.down, _Spot(index, layout.pegs + field))
        return y
