"""Omok's analysis board: the opponent's threat, labels, passes and the explorer."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

from core.catalog import GAMES
from core.files.format import Format
from core.games.omok.formats import pos
from core.games.omok.rules import Board, Pass
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.model.record import Record
from core.storage.store import Slot
from core.study.study import Study
from core.workers.thinking import Value
from tui.boards.marks import Tone
from tui.games.omok.explorer import Explorer
from tui.games.omok.set_up import OmokSetUp
from tui.screens.analysis.prompt import Prompt
from tui.screens.analysis.screen import AnalysisScreen
from tui.widgets.bindings import bind
from tui.widgets.text import styled


class OmokAnalysis(AnalysisScreen):
    SUFFIX = "sgf"
    BINDINGS = [
        bind("threat", label="threat"),
        bind("set_up", label="set up"),
        bind("label"),
        Binding("p", "pass_turn", tooltip="Pass"),
    ]

    def __init__(self, record: Record, slot: Slot | None = None, at: int | None = None) -> None:
        super().__init__(record, slot, at)
        self._showing_threat = False

    @property
    def _board(self) -> Board:
        assert isinstance(self.study.position, Board)
        return self.study.position

    def side_name(self, seat: int) -> str:
        black_seat = self._board.black_seat
        if black_seat is None:
            return ("First player", "Second player")[seat]
        return Stone(seat ^ black_seat).label

    def formats(self) -> Sequence[Format]:
        return GAMES.formats(self._board.rules.size, self._board.rules.rule)

    def position_text(self) -> str:
        """As other Renju programs take it, if it is only stones."""
        board = self._board
        if board.passes or board.rules.swap2:
            return super().position_text()
        return pos.written(board.placed, board.rules.size)

    def aside(self) -> ComposeResult:
        yield from super().aside()
        if self.session.is_at_home:  # The library is the host's own.
            yield Explorer(self.session.store, lambda move: self.view.label(move))

    def show(self, study: Study) -> None:
        if study.position != self.study.position:
            self._showing_threat = False
        super().show(study)

    def redraw(self) -> None:
        super().redraw()
        for explorer in self.query(Explorer):
            explorer.explore(self._board)

    async def action_explore(self, move: str) -> None:
        await self.submit(move)

    # The threat is what the opponent would do after a pass.

    def action_threat(self) -> None:
        if self._board.outcome or self._board.black_seat is None:
            raise Refusal("There is no opponent to move here.")
        self._showing_threat = not self._showing_threat
        self.engine_on = True
        self.redraw()

    def examined(self) -> Board:
        return self._board.replay(Pass.PASS) if self._showing_threat else self._board

    def engine_tone(self) -> Tone:
        return Tone.BAD if self._showing_threat else Tone.GOOD

    def summary(self) -> Content:
        if not self._showing_threat:
            return super().summary()
        opponent, best = self._board.color.other.label, self.engine.assessment.candidates
        if best and best[0].value is Value.WIN:
            return styled(f"{opponent} threatens to win", "bold $error")
        return styled(f"If {opponent} could move", "$error")

    async def play_line(self, line: Sequence[str]) -> None:
        await super().play_line((Pass.PASS, *line) if self._showing_threat else line)

    # Editing.

    async def action_pass_turn(self) -> None:
        await self.submit(Pass.PASS)

    async def action_label(self) -> None:
        async def keep(text: str) -> None:
            await self.change(self.study.labelled(point, text))

        point = str(self.board.view.cursor)
        old = self.study.node.labels.get(point, "")
        await self.prompt(Prompt(f"Label for {self.view.label(point)}", old, keep))

    async def action_set_up(self) -> None:
        await self.parlour.open(OmokSetUp(self._board, self.start_from))
