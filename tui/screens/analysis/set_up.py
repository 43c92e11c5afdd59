"""Sets a position up for the analysis board."""

from typing import ClassVar, Generic

from textual.app import ComposeResult
from textual.binding import Binding

from core.model.game import BadRecord, Position, Refusal
from core.model.match import Match
from core.study.study import unnamed
from tui.screens.analysis.parts import StartFrom
from tui.screens.board import BoardScreen, BoardT
from tui.widgets.bindings import bind
from tui.widgets.text import Paragraph, styled


class Draft(Generic[BoardT]):
    """One game's position while it is being set up."""

    HOW: ClassVar[str]

    def __init__(self, start: Match, board: BoardT, turn: int) -> None:
        """`start` has no moves."""
        self.start, self.board, self.turn = start, board, turn
        board.view.my_turn = False  # No move is previewed under the cursor.
        board.view.is_set_up = True

    def position(self) -> Position:
        """What to show. It needn't be possible."""
        raise NotImplementedError

    def given(self) -> list[str]:
        """The moves that make the position, or a Refusal."""
        raise NotImplementedError

    def toggle(self, *points: str) -> None:
        raise NotImplementedError

    def enter(self, text: str) -> None:
        """Takes what was typed or pasted."""
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError


class SetUpScreen(BoardScreen[BoardT]):
    """Esc leaves the analysis as it was, and asks first if that would lose any work."""

    BINDINGS = [
        bind("set_up", "finish", "done", help="Analyze this position"),
        Binding("tab", "turn", "side to move", tooltip="The other side is to move"),
        bind("new", "clear", "clear", help="Start afresh"),
    ]

    def __init__(self, draft: Draft[BoardT], done: StartFrom) -> None:
        rules = draft.start.rules
        super().__init__(rules.name, draft.board)
        self.name_it("Analyze", self.game.title(), "Set up")
        self.detail(*rules.describe())
        self._draft, self._done, self._as_found = draft, done, draft.position()

    def facts(self) -> ComposeResult:
        yield Paragraph(id="mover")
        yield Paragraph(styled(self._draft.HOW, "$text-muted"))
        done = self.session.keymap.shown("set_up")
        yield Paragraph(f"Tab changes the side to move. Press {done} when you are done.")

    def redraw(self) -> None:
        self.view.show(self._draft.position())
        mover = styled(
            f"{self._draft.start.rules.seats[self._draft.turn]} to move", "bold $primary"
        )
        self.query_one("#mover", Paragraph).show(mover)
        super().redraw()

    def key_labels(self) -> dict[str, str]:
        return {"play": "change", "back": "cancel", "settings": ""}

    async def submit(self, *moves: str) -> None:
        self._draft.toggle(*moves)
        self.redraw()

    def takes_paste(self, text: str) -> bool:
        return bool(text)

    async def enter(self, text: str) -> None:
        self._draft.enter(text)
        self.redraw()

    def action_clear(self) -> None:
        self._draft.clear()
        self.redraw()

    def action_turn(self) -> None:
        self._draft.turn = 1 - self._draft.turn
        self.redraw()

    async def action_back(self) -> None:
        if self._draft.position() == self._as_found:
            await self.parlour.back()
        else:
            await self.ask("Throw this position away?", self.parlour.back)

    async def action_finish(self) -> None:
        try:
            match = self._draft.start.set_up(self._draft.given())
        except BadRecord as fault:
            raise Refusal(fault.cause) from fault
        await self._done(unnamed(match))
        await self.parlour.back()
