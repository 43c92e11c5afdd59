"""Mastermind's analysis board: you enter each guess and its feedback, from any game."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content

from core.games.mastermind.fitting import Fitting
from core.games.mastermind.pegs import INITIALS, score
from core.games.mastermind.rules import BREAKER, PegBoard, Phase, Word
from core.model.game import IllegalMove
from core.model.record import Record
from core.model.text import folded
from core.study.study import Study
from tui.drawing.shapes import highlighted
from tui.drawing.theme import Look
from tui.games.mastermind.colors import PEGS
from tui.screens.analysis.screen import AnalysisScreen
from tui.widgets.text import Paragraph, from_span, lines, styled

_ROW = re.compile(r"([a-z]+)(?:[\s:]+([0-9] ?[, ] ?[0-9]))?")


_ASKED = {
    Phase.GUESSING: "Enter a guess",
    Phase.MARKING: "Enter its feedback",
    Phase.CORRECTING: "Correct a row",
    Phase.CHECKING: "Out of guesses",
}


class MastermindAnalysis(AnalysisScreen):
    CSS_PATH = "analysis.tcss"

    @property
    def _board(self) -> PegBoard:
        assert isinstance(self.study.position, PegBoard)
        return self.study.position

    def study_of(self, record: Record) -> Study:
        """With no secret, the rows are marked by hand."""
        match = record.match
        if match.position.in_setup:
            match = match.rewound(0).play(Word.KEEP)
        return Study.of(replace(record, match=match))

    def playable_seats(self) -> Sequence[int]:
        return (BREAKER,)

    def read_moves(self, text: str) -> list[str]:
        """One move, or rows as in `rroy:1,0 ggbb:0,2`."""
        board, typed = self._board, folded(text)
        rows = _ROW.findall(typed)
        if _ROW.sub("", typed).strip(" ,;") or not any(feedback for _, feedback in rows):
            return super().read_moves(text)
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

    def position_text(self) -> str:
        board = self._board
        return " ".join(map(str, (*board.rows, *filter(None, [board.unmarked]))))

    def label(self, move: str) -> str:
        return "Correct a row" if move.startswith("challenge") else move

    def whose_turn(self) -> str:
        return _ASKED[self._board.phase]

    def doubt(self) -> str:
        board = self._board
        row = board.contradicted_row(board.secret) if board.kept and board.secret else None
        return f"But that code contradicts guess {row}." if row else ""

    def summary(self) -> Content:
        """It also says what the engine's figures are."""
        found = self.engine.assessment
        if found.insight is None:
            advice = f" Press {self.key_for('hint')} to correct one." if found.candidates else ""
            return styled(found.summary + advice, "$error")
        return lines(super().summary(), styled(found.caption or " ", "$text-muted"))

    def aside(self) -> ComposeResult:
        yield VerticalScroll(Paragraph(id="codes"), id="fitting", can_focus=False)
        yield from super().aside()

    def show_assessment(self) -> None:
        super().show_assessment()
        fitting, look = self.engine.assessment.insight, self.session.look
        codes = _listed(fitting, look) if isinstance(fitting, Fitting) else ""
        self.query_one("#codes", Paragraph).show(codes)


def _listed(fitting: Fitting, look: Look) -> Content:
    """If the codes are too many to list, it starts with the colors that each slot can hold."""

    def pegs(colors: Iterable[int]) -> Content:
        chips = (highlighted(INITIALS[c].upper(), look.color(PEGS[c])) for c in colors)
        return Content(" ").join(map(from_span, chips))

    codes = Content(" ".join(map(str, fitting.first)))
    if not (more := fitting.count - len(fitting.first)):
        return codes
    numbered = enumerate(fitting.slots, 1)
    slots = (styled(f"Slot {n} ", "$text-muted") + pegs(sorted(each)) for n, each in numbered)
    return lines(*slots, " ", codes + styled(f" and {more:,} more", "$text-muted"))
