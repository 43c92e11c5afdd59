"""Mastermind's parts of the analysis board, where you enter each guess and its feedback."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget

from core.games.mastermind.fitting import Fitting
from core.games.mastermind.pegs import INITIALS, score
from core.games.mastermind.rules import BREAKER, PegBoard, Phase, Word
from core.model.game import IllegalMove
from core.model.match import Match
from core.model.record import Record
from core.model.remark import Words
from core.model.text import folded
from core.study.assessment import Assessment
from tui.drawing.boards.view import BoardView
from tui.drawing.shapes import highlighted
from tui.drawing.theme import Look
from tui.games.mastermind.colors import PEGS
from tui.screens.analysis.parts import AnalysisParts
from tui.session import Session
from tui.widgets.text import Paragraph, from_span, lines, styled

_ROW = re.compile(r"([a-z]+)(?:[\s:]+([0-9] ?[, ] ?[0-9]))?")
_ASKED = {
    Phase.GUESSING: "Enter a guess",
    Phase.MARKING: "Enter its feedback",
    Phase.CORRECTING: "Correct a row",
    Phase.CHECKING: "Out of guesses",
}


class MastermindAnalysis(AnalysisParts[PegBoard]):
    def __init__(self, session: Session, seats: Sequence[str]) -> None:
        super().__init__(session, seats)
        self._codes = Paragraph()

    def name_of(self, move: str) -> Words:
        return "Correct a row" if move.startswith("challenge") else super().name_of(move)

    def whose_turn(self, position: PegBoard) -> str:
        return _ASKED[position.phase]

    def summary(self, found: Assessment) -> Content:
        if found.insight is not None:
            return lines(super().summary(found), styled(found.caption or " ", "$text-muted"))
        advice = f" Press {self.session.keymap.shown('hint')} to correct one."
        return styled(found.summary + (advice if found.candidates else ""), "$error")

    def doubt(self, position: PegBoard) -> str:
        revealed = position.secret if position.kept else None
        row = revealed and position.contradicted_row(revealed)
        return f"But that code contradicts guess {row}." if row else ""

    def around_tree(self, *tree: Widget) -> ComposeResult:
        return VerticalScroll(self._codes, classes="listing", can_focus=False), *tree

    def show_assessment(self, found: Assessment) -> None:
        fitting, look = found.insight, self.session.look
        self._codes.show(_listed(fitting, look) if isinstance(fitting, Fitting) else "")

    def prepared(self, record: Record) -> Record:
        """If no secret has been chosen, the rows are marked by hand."""
        if not record.match.position.in_setup:
            return record
        return replace(record, match=record.match.rewound(0).play(Word.KEEP))

    def read_moves(self, view: BoardView[PegBoard], text: str) -> list[str]:
        """One move, or rows as in `rroy:1,0 ggbb:0,2`."""
        board, typed = view.position, folded(text)
        rows = _ROW.findall(typed)
        if _ROW.sub("", typed).strip(" ,;") or not any(feedback for _, feedback in rows):
            return view.read_line(text)
        moves = []
        for guess, feedback in rows:
            code = board.rules.read_code(guess)
            moves.append(str(code))
            if not feedback:
                continue
            marked = board.rules.read_feedback(feedback)
            if board.secret is None:
                moves.append(str(marked))
            elif (right := score(board.secret, code)) != marked:
                raise IllegalMove(f"This game has a secret, against which {code} gets {right}.")
        return moves

    def position_text(self, view: BoardView[PegBoard], match: Match) -> str:
        board = view.position
        return " ".join(map(str, (*board.rows, *filter(None, [board.unmarked]))))

    def playable_seats(self, position: PegBoard) -> Sequence[int]:
        return (BREAKER,)


def _listed(fitting: Fitting, look: Look) -> Content:
    """If the codes are too many to list, it starts with the colors that each slot can hold."""

    def pegs(colors: Iterable[int]) -> Content:
        chips = (highlighted(INITIALS[c].upper(), look.color(PEGS[c])) for c in colors)
        return Content("").join(map(from_span, chips))

    codes = Content(" ").join(map(pegs, fitting.first))
    if not (more := fitting.count - len(fitting.first)):
        return codes
    numbered = enumerate(fitting.slots, 1)
    slots = (styled(f"Slot {n} ", "$text-muted") + pegs(sorted(each)) for n, each in numbered)
    return lines(*slots, " ", codes + styled(f" and {more:,} more", "$text-muted"))
