"""Steering on the peg board."""

from textual import events
from textual.binding import Binding

from core.games.mastermind.pegs import INITIALS
from core.games.mastermind.rules import Phase, Word
from core.model.game import Refusal
from tui.games.mastermind.editors import DIGITS, CodeEditor
from tui.games.mastermind.view import MastermindView
from tui.widgets.bindings import bind
from tui.widgets.board import Board, Refused

_FAR = 99


class MastermindBoard(Board[MastermindView]):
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
        Binding("backspace", "erase(True)", tooltip="Take a peg out"),
        Binding("delete", "erase(False)", tooltip="Take a peg out"),
    ]
    OTHER_KEYS = (
        ("initial, digit", "Fill the slot and move on"),
        ("click", "Pick a slot; again to change its color"),
    )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("hold", "erase"):
            return isinstance(self.view.editor, CodeEditor)
        return self.view.steerable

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
        self.view.code.erase(step_back=step_back)
        self.redraw()

    def action_play(self) -> None:
        if self.view.position.phase is Phase.CHECKING:
            self.send(Word.CONCEDE)
        elif self.view.editor:
            try:
                self.send(self.view.editor.finish())
            finally:
                self.redraw()  # A refusal moves the cursor to the empty slot.

    def on_key(self, event: events.Key) -> None:
        if self.view.editor and event.key in (*INITIALS, *DIGITS):
            event.stop()
            try:
                self.view.editor.type(event.key)
            except Refusal as refusal:
                self.post_message(Refused(refusal))
            self.redraw()
