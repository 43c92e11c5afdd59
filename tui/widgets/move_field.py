"""The text field in which a move, or a line of them, is typed."""

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Input, Static

from tui.terminal.reader import Pasted
from tui.widgets.text import TextField


class _MoveInput(TextField):
    BINDINGS = [Binding("enter", "submit", "play", tooltip="Play what is typed")]

    pasted: events.Paste | None = None

    def on_paste(self, event: events.Paste) -> None:
        self.pasted = event


class MoveField(Horizontal):
    """It keeps its place while it is closed, blank, so that typing a move needs no new layout."""

    BINDINGS = [Binding("escape,up,down", "cancel", "cancel", tooltip="Back to the board")]

    class Cancelled(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self._label, self._input = Static(), _MoveInput(select_on_focus=False)
        self._begun = False

    def compose(self) -> ComposeResult:
        yield self._label
        yield self._input

    def open(self, text: str, *, begun: bool, hidden: bool, pasted: events.Paste | None) -> None:
        """If the move was `begun` on the board, typing adds to `text` instead of replacing it."""
        field, self._begun = self._input, begun
        field.value, field.password, field.pasted, field.can_focus = text, hidden, pasted, True
        if begun:
            field.action_end()
        else:
            field.select_all()
        self._label.update("Move", layout=False)
        self.set_class(self.screen.has_class("-slim"), "-open")
        self.screen.set_focus(field, scroll_visible=False)

    def close(self) -> None:
        self._input.value, self._input.can_focus, self._begun = "", False, False
        self._label.update("", layout=False)
        self.remove_class("-open")

    @property
    def text(self) -> str:
        """A paste that has been left as it was gets its line ends back."""
        pasted, value = self._input.pasted, self._input.value
        return pasted.lines if isinstance(pasted, Pasted) and pasted.text == value else value

    def action_cancel(self) -> None:
        self.post_message(self.Cancelled())

    @on(Input.Changed)
    def _close_if_erased(self) -> None:
        if self._begun and not self._input.value:
            self.action_cancel()
