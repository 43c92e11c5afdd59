"""Steering on the peg board."""

from functools import partial

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message

from core.games.mastermind.pegs import INITIALS
from core.games.mastermind.pencil import Pencil
from core.games.mastermind.rules import Phase, Word
from core.model.game import Refusal
from core.table.place import Place
from core.workers.pool import EngineFailure
from tui.games.mastermind import status
from tui.games.mastermind.editors import DIGITS, CodeEditor, PencilEditor
from tui.games.mastermind.view import MastermindView
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.board import BoardWidget, Refused
from tui.widgets.painted import PaintedLines

_FAR = 99


class Penciled(Message):
    """The pencil marks have changed."""


class _Readout(PaintedLines):
    """Its colors and its pencil marks can be clicked."""

    def __init__(self, board: "MastermindBoard") -> None:
        super().__init__(lambda *room: board.view.status(*room), id="readout")
        self._board = board

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button != 1:
            return
        view, room = self._board.view, (self.size.width, self.look)
        lines = view.status(*room)
        top = len(lines) - len(view.pencil_table(*room))
        color = status.color_at(lines, event.x, event.y, view.position.rules.colors, self.look)
        if color is not None:
            self._board.type(INITIALS[color])
        elif spot := status.pencil_spot(view.pencil, event.x, event.y - top, self.size.width):
            view.pencil.turn(*spot)
            self._board.show_marks()


class MastermindBoard(BoardWidget[MastermindView]):
    BINDINGS = [
        bind("up", "turn(1)", "change", help="The next color", shown="↑↓"),
        bind("down", "turn(-1)", help="The color before"),
        bind("left", "step(-1)", help="The slot to the left"),
        bind("right", "step(1)", help="The slot to the right"),
        bind("first", f"step(-{_FAR})", help="The first slot"),
        bind("last", f"step({_FAR})", help="The last slot"),
        bind("top", "turn_to_end(1)", help="The first color"),
        bind("bottom", "turn_to_end(-1)", help="The last color"),
        Binding("space", "hold", "hold", tooltip="Hold the peg for the next guess", id="hold"),
        bind("play", label="send", help="Send it", shown="Enter"),
        Binding(
            "m", "pencil", "pencil", tooltip="Pencil marks: rule colors out or in", id="pencil"
        ),
        Binding("m", "keep", "keep it in mind", tooltip="Keep the code in mind, and mark guesses"),
        bind("draw", "deduce", "why", help="Step through the answer, one deduction at a time"),
        bind("play", "put_down", "done", help="Put the pencil down", shown="Enter"),
        bind("back", "put_down", help="Put the pencil down"),
        Binding("backspace", "erase(True)", tooltip="Take a peg out, or a line of marks"),
        Binding("delete", "erase(False)", tooltip="Take a peg out, or a line of marks"),
    ]
    OTHER_KEYS = (
        ("initial, digit", "Fill the slot and move on"),
        ("click", "A color plays it, a slot picks it, and the well sends the row"),
    )

    def __init__(self, view: MastermindView) -> None:
        super().__init__(view)
        self.readout = _Readout(self)
        self._place: Place | None = None

    def on_mount(self) -> None:
        assert isinstance(self.screen, Page)
        self.view.why_key = self.screen.session.keymap.shown("draw")

    def join(self, place: Place) -> ComposeResult:
        """A live game keeps the pencil's marks."""
        self._place = place
        marks = list(place.table.record.table.pencil)
        self.view.pencil = Pencil.read(self.view.position.rules, marks)
        return ()

    @on(Penciled)
    async def _keep_the_marks(self) -> None:
        if self._place:
            await self._place.keep_pencil(self.view.pencil.written())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        editor = self.view.editor
        match action:
            case "hold":
                return isinstance(editor, CodeEditor) and not self.view.position.in_setup
            case "keep":
                return self.view.can_keep
            case "erase":
                return isinstance(editor, CodeEditor | PencilEditor)
            case "pencil":
                return self.view.can_pencil
            case "deduce":
                return bool(self.view.rows_to_explain)
            case "put_down":
                return isinstance(editor, PencilEditor)
            case "play" if isinstance(editor, PencilEditor):
                return False
        return self.view.steerable

    def action_pencil(self) -> None:
        self.view.penciling = None if self.view.penciling else PencilEditor(self.view.pencil)
        self.redraw()
        self.refresh_bindings()
        self.call_after_refresh(self.readout.scroll_visible, animate=False)

    def follow_game(self) -> None:
        self.refresh_bindings()  # A hint puts the pencil down, and can be stepped through.

    async def action_deduce(self) -> None:
        from core.games.mastermind.deduction import deduce
        from tui.games.mastermind.deduction import DeductionScreen

        page, rules, rows = self.screen, self.view.position.rules, self.view.rows_to_explain
        assert isinstance(page, Page)
        try:
            steps = await page.session.engines.explain(partial(deduce, rules, rows))
        except (EngineFailure, Refusal) as failure:
            page.explain(failure)
        else:
            await page.parlour.open(DeductionScreen(rules, rows, steps))

    def action_keep(self) -> None:
        self.send(Word.KEEP)

    def action_put_down(self) -> None:
        self.action_pencil()

    def show_marks(self) -> None:
        self.redraw()
        self.post_message(Penciled())

    def action_turn(self, step: int) -> None:
        if self.view.editor:
            self.view.editor.turn(step)
            self.redraw()

    def action_turn_to_end(self, step: int) -> None:
        if self.view.editor:
            self.view.editor.turn_to_end(step)
            self.redraw()

    def action_step(self, step: int) -> None:
        if self.view.editor:
            self.view.editor.step(step)
            self.redraw()

    def action_hold(self) -> None:
        self.view.code.hold()
        self.redraw()

    def action_erase(self, step_back: bool) -> None:
        if penciling := self.view.penciling:
            self.view.pencil.erase(penciling.slot)
            self.show_marks()
        else:
            self.view.code.erase(step_back=step_back)
            self.redraw()

    def action_play(self) -> None:
        if self.view.position.phase is Phase.CHECKING:
            self.send(Word.CONCEDE)
        elif (editor := self.view.editor) and not isinstance(editor, PencilEditor):
            try:
                self.send(editor.finish())
            finally:
                self.redraw()  # A refusal moves the cursor to the empty slot.

    def on_key(self, event: events.Key) -> None:
        if self.view.editor and event.key in (*INITIALS, *DIGITS):
            event.stop()
            self.type(event.key)

    def type(self, key: str) -> None:
        """`key` is a color's initial, or a digit."""
        try:
            if self.view.editor:
                self.view.editor.type(key)
        except Refusal as refusal:
            self.post_message(Refused(refusal))
        if self.view.penciling:
            self.show_marks()
        else:
            self.redraw()
