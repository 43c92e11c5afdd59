"""What the screens that set a position up have in common."""

from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, Generic

from textual.app import ComposeResult
from textual.binding import Binding

from core.model.game import BadRecord, Position, Refusal
from core.model.match import Match
from core.model.record import Record
from core.study.study import unnamed
from tui.screens.board import BoardScreen, BoardT
from tui.widgets.bindings import bind
from tui.widgets.text import Paragraph, styled


class SetUpScreen(BoardScreen[BoardT], Generic[BoardT]):
    """Esc leaves the analysis as it was, and asks first if that would lose any work."""

    HOW: ClassVar[str]
    BINDINGS = [
        bind("set_up", "finish", "done", help="Analyze this position"),
        Binding("tab", "turn", "side to move", tooltip="The other side is to move"),
        bind("new", "clear", "clear", help="Start afresh"),
    ]

    def __init__(
        self, start: Match, board: BoardT, done: Callable[[Record], Awaitable[None]]
    ) -> None:
        """`start` has no moves."""
        super().__init__(start.rules.name, board)
        self.name_it("Analyze", self.game.title(), "Set up")
        self.detail(*start.rules.describe())
        self._start, self._done = start, done
        self.turn = 0

    def on_mount(self) -> None:
        self._as_found = self.draft()

    def draft(self) -> Position[Any]:
        """What to show. It needn't be possible."""
        raise NotImplementedError

    def given(self) -> list[str]:
        """The moves that make the position, or a Refusal."""
        raise NotImplementedError

    def action_clear(self) -> None:
        raise NotImplementedError

    def facts(self) -> ComposeResult:
        yield Paragraph(id="mover")
        yield Paragraph(styled(self.HOW, "$text-muted"))
        done = self.session.keymap.shown("set_up")
        yield Paragraph(f"Tab changes the side to move. Press {done} when you are done.")

    def redraw(self) -> None:
        self.view.show(self.draft())
        mover = styled(f"{self._start.rules.seats[self.turn]} to move", "bold $primary")
        self.query_one("#mover", Paragraph).show(mover)
        super().redraw()

    def key_labels(self) -> dict[str, str]:
        return {"play": "change", "back": "cancel", "settings": ""}

    def action_turn(self) -> None:
        self.turn = 1 - self.turn
        self.redraw()

    async def action_back(self) -> None:
        if self.draft() == self._as_found:
            await self.parlour.back()
        else:
            await self.ask("Throw this position away?", self.parlour.back)

    async def action_finish(self) -> None:
        try:
            match = self._start.set_up(self.given())
        except BadRecord as fault:
            raise Refusal(fault.cause) from fault
        await self._done(unnamed(match))
        await self.parlour.back()
