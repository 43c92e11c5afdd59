"""Steps through an answer on the pencil's grid, one deduction at a time."""

from dataclasses import replace

from textual.app import ComposeResult

from core.games.mastermind.deduction import Step
from core.games.mastermind.deduction.grid import Grid
from core.games.mastermind.pegs import Row
from core.games.mastermind.rules import GUESSES, Mastermind, PegBoard, Phase
from core.model.grid import Point
from tui.drawing.boards.marks import ringed
from tui.drawing.canvas import Line
from tui.drawing.theme import Look
from tui.games.mastermind import status
from tui.games.mastermind.view import MastermindView
from tui.screens.board import BoardScreen
from tui.widgets.bindings import bind
from tui.widgets.board import BoardWidget
from tui.widgets.painted import PaintedLines
from tui.widgets.text import Paragraph, lines, styled

_FAR = 999
_HOW_TO_READ = "A peg scores if it is exact or misplaced."


class DeductionScreen(BoardScreen[BoardWidget[MastermindView]]):
    PANEL_HEIGHTS = 13, 15
    NARROWEST_PANEL = 36
    BINDINGS = [
        bind("left", "step(-1)", "step", help="The deduction before", shown="←→"),
        bind("right", "step(1)", help="The next deduction"),
        bind("first", f"step(-{_FAR})", help="The first deduction"),
        bind("last", f"step({_FAR})", help="The last deduction"),
        bind("play", "go_on", "next", help="The next deduction, and after the last, go back"),
    ]

    def __init__(self, rules: Mastermind, rows: tuple[Row, ...], steps: list[Step]) -> None:
        """The board has those rows, and one more for what is known of the code."""
        self._rules = replace(rules, guesses=min(len(rows) + 1, GUESSES[-1]))
        self._steps, self._at = steps, 0
        view = MastermindView(PegBoard(self._rules, Phase.GUESSING, rows))
        view.steerable, view.deduced = False, steps[0].grid.slots
        super().__init__(rules.name, BoardWidget(view))
        self.board.turn_wheel = self.action_step
        self._grid = PaintedLines(self._grid_lines, id="readout")
        self.name_it("Mastermind", "Step by step")

    def facts(self) -> ComposeResult:
        yield self._grid
        yield Paragraph(id="step")

    def _grid_lines(self, width: int, look: Look) -> list[Line]:
        before = self._steps[self._at - 1].grid if self._at else Grid.blank(self._rules)
        now, was = (grid.penciled(self._rules) for grid in (self._steps[self._at].grid, before))
        table = status.pencil_table(now, None, width, look, was)
        return [status.pencil_heading(now, width, look), *table]

    def redraw(self) -> None:
        step, view, slots = self._steps[self._at], self.board.view, range(1, self._rules.pegs + 1)
        view.deduced = step.grid.slots
        view.marks = ringed(Point(number, slot) for number in step.guesses for slot in slots)
        self.detail(f"{self._at + 1} of {len(self._steps)}")
        first_to_score = next((s for s in self._steps if "score" in str(s.words)), None)
        gloss = styled(_HOW_TO_READ, "$text-muted") if step is first_to_score else ""
        words = self.query_one("#step", Paragraph)
        words.show(lines(self.board.worded(step.words), gloss))
        self.call_after_refresh(words.scroll_visible, animate=False)  # In a small window.
        self._grid.redraw()
        super().redraw()

    def key_labels(self) -> dict[str, str]:
        return {"play": "done"} if self._at + 1 == len(self._steps) else {}

    def action_step(self, steps: int) -> None:
        self._at = min(max(self._at + steps, 0), len(self._steps) - 1)
        self.redraw()

    async def action_go_on(self) -> None:
        if self._at + 1 == len(self._steps):
            await self.parlour.back()
        else:
            self.action_step(1)
