"""Mastermind's analysis board: you enter each guess and its feedback, from any game."""

import re
from collections.abc import Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content

from core.games.mastermind.fitting import Fitting
from core.games.mastermind.pegs import score
from core.games.mastermind.rules import BREAKER, PegBoard, Word
from core.model.game import IllegalMove
from core.model.record import Record
from core.model.text import folded
from core.study.study import Study
from tui.screens.analysis.screen import AnalysisScreen
from tui.widgets.text import Paragraph, styled

_ROW = re.compile(r"([a-z]+)(?:[\s:]+([0-9] ?[, ] ?[0-9]))?")


class MastermindAnalysis(AnalysisScreen):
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

    def facts(self) -> ComposeResult:
        yield from super().facts()
        yield VerticalScroll(Paragraph(id="codes"), id="fitting", can_focus=False)

    def show_assessment(self) -> None:
        super().show_assessment()
        fitting = self.engine.assessment.insight
        codes = _listed(fitting) if isinstance(fitting, Fitting) else ""
        self.query_one("#codes", Paragraph).show(codes)


def _listed(fitting: Fitting) -> Content:
    more = fitting.count - len(fitting.first)
    rest = styled(f" and {more:,} more" if more else "", "$text-muted")
    return Content(" ".join(map(str, fitting.first))) + rest
