"""A screen with a board and its panel: a game, a review or a puzzle."""

from contextlib import suppress
from typing import Any, ClassVar, Generic

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Vertical, VerticalScroll
from textual.content import Content
from textual.geometry import Size, clamp
from textual.widgets import Input
from typing_extensions import TypeVar

from core.model.game import Refusal
from core.model.remark import Words
from core.model.text import single_line
from tui.drawing.boards.view import BoardView
from tui.screens.confirm import Confirm
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.board import BoardWidget, Moved, Refused, StartedTyping
from tui.widgets.move_field import MoveField

BoardT = TypeVar("BoardT", bound=BoardWidget[Any], default=BoardWidget)

_BARS = 2
_ROOMY_WIDTH = 30
_SLIM_PANEL_HEIGHTS = 6, 11
_SLIM_WIDTH = 60
"""Under this width the panel is one column under the board, and grows to hold its words."""


class BoardScreen(Page, Generic[BoardT]):
    CSS_PATH = "board.tcss"
    AUTO_FOCUS = "BoardWidget"
    PANEL_HEIGHTS: ClassVar[tuple[int, int]] = 7, 11
    """The least and the most, when the panel is under the board."""
    NARROWEST_PANEL, WIDEST_PANEL = 22, 38
    BINDINGS = [bind("type", label="type")]

    def __init__(self, game: str, board: BoardT) -> None:
        super().__init__()
        self.game, self.board = game, board
        self._panel = Container(id="panel")
        self._field: MoveField | None = None
        self._refused_text = ""
        self.follow_preferences()

    @property
    def view(self) -> BoardView:
        view: BoardView = self.board.view
        return view

    def notice(self, words: Words) -> Content:
        return self.board.worded(words)

    # What a screen fills in.

    def facts(self) -> ComposeResult:
        """The panel's widgets, most urgent first."""
        raise NotImplementedError

    def aside(self) -> ComposeResult:
        """Gets what room is left: under the facts, or beside them in a wide panel."""
        return ()

    async def submit(self, *moves: str) -> None:
        """The player has made a move, or typed a line of them."""

    async def enter(self, text: str) -> None:
        """The player has typed or pasted something, and pressed Enter."""
        moves = self.view.read_line(single_line(text))
        self.view.point_at(moves[-1])
        self.board.redraw()
        await self.submit(*moves)

    def takes_paste(self, text: str) -> bool:
        with suppress(Refusal):
            return bool(self.view.read_line(text))
        return False

    @property
    def takes_text(self) -> bool:
        return self.view.steerable

    # Layout.

    def body(self) -> ComposeResult:
        self._lay_out(self.app.size)  # Once there are widgets, a new class restyles them all.
        with Container(id="table"):
            yield self.board
            with self._panel:
                yield from self.columns()

    def columns(self) -> ComposeResult:
        yield VerticalScroll(*self.facts(), id="facts", can_focus=False)
        if aside := list(self.aside()):
            yield Vertical(*aside, id="aside")

    def on_mount(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self._lay_out(self.app.size)

    def on_screen_resume(self) -> None:
        self.follow_preferences()

    def follow_preferences(self) -> None:
        preferences = self.session.preferences
        self.view.numbers, self.view.letters = preferences.numbers, preferences.letters

    def redraw(self) -> None:
        self.follow_preferences()
        self._lay_out(self.app.size)
        self.board.redraw()
        self.refresh_bindings()

    def _lay_out(self, size: Size) -> None:
        """Put the panel wherever it leaves room for the best drawing of the board."""
        width, height = size.width, size.height - _BARS
        slim = width < _SLIM_WIDTH
        least, most = _SLIM_PANEL_HEIGHTS if slim else self.PANEL_HEIGHTS
        for board in self.view.sizes(self.session.look):
            beside = not slim and board.fits(width - self.NARROWEST_PANEL, height)
            if beside or board.fits(width, height - least):
                break
        else:
            beside = width >= 80 or (not slim and board.width <= width - self.NARROWEST_PANEL)
        spare = clamp(width - board.width - 2, self.NARROWEST_PANEL, self.WIDEST_PANEL)
        across = spare if beside else width
        down = height if beside else clamp(height - board.height - 2, least, most)
        styles = self._panel.styles
        styles.width, styles.min_height, styles.height = across, down, "auto" if slim else down
        self.set_class(slim, "-slim")
        self.set_class(not beside, "-stacked")
        self.set_class(across < _ROOMY_WIDTH, "-narrow")
        for notices in self.query_children("ToastRack"):  # Nothing covers the board.
            notices.styles.padding = (0, 0, 0, width - across)

    def confirm(self, question: str) -> Confirm:
        return Confirm(question, self._panel.outer_size.width)

    def animate_arrival(self) -> None:
        if self.session.preferences.animations:
            self.board.animate_arrival()

    @on(events.Key)
    @on(events.MouseDown)
    def _skip_the_ending(self) -> None:
        if self.view.position.outcome:
            self.board.skip_arrival()

    # Moves.

    def other_keys(self) -> tuple[tuple[str, str], ...]:
        return self.board.OTHER_KEYS if self.view.steerable else ()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "type" or (self.takes_text and not isinstance(self.focused, Input))

    @on(Moved)
    async def _take_move(self, message: Moved) -> None:
        self.app.clear_notifications()
        with self.parlour.complaining():
            await self.submit(message.move)

    @on(Refused)
    def _show_refusal(self, message: Refused) -> None:
        self.explain(message.reason)

    async def action_type(self) -> None:
        await self._open_field(self._refused_text, begun=False)

    @on(StartedTyping)
    async def _go_on_typing(self, message: StartedTyping) -> None:
        await self._open_field(message.text, begun=True)

    async def on_paste(self, event: events.Paste) -> None:
        """Moves wait in the field for Enter. Other text goes nowhere."""
        if self.takes_text and self.takes_paste(event.text):
            await self._open_field(event.text, begun=True, pasted=event)

    async def _open_field(
        self, text: str, *, begun: bool, pasted: events.Paste | None = None
    ) -> None:
        self.app.clear_notifications()
        if self._field is None:  # Most people never type, and needn't wait for it at the start.
            self._field = MoveField()
            await self._panel.mount(self._field)
        self._field.open(text, begun=begun, hidden=self.view.hides_the_move, pasted=pasted)

    @on(MoveField.Cancelled)
    def close_field(self) -> None:
        if self._field:
            if self._field.has_focus_within:
                self.set_focus(self.board, scroll_visible=False)
            self._field.close()

    @on(Input.Submitted, "MoveField Input")
    async def _play_what_is_typed(self, event: Input.Submitted) -> None:
        """Refused text comes back when the field is next opened, to be put right."""
        text = self._field.text if self._field else event.value
        self.close_field()
        if event.value.strip() and self.takes_text:
            self._refused_text = event.value
            with self.parlour.complaining():
                await self.enter(text)
                self._refused_text = ""
