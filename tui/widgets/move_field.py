"""The text field in which a move, or a line of them, is typed."""

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Input, Label

from tui.terminal.reader import Pasted
from tui.widgets.text import TextField


class _Field(TextField):
    BINDINGS = [Binding("enter", "submit", "play", tooltip="Play what is typed")]

    pasted: events.Paste | None = None

    def on_paste(self, event: events.Paste) -> None:
        self.pasted = event

    @property
    def text(self) -> str:
        """A paste that has been left as it was gets its line ends back."""
        pasted = self.pasted
        return (
            pasted.lines if isinstance(pasted, Pasted) and pasted.text == self.value else self.value
        )


class MoveField(Horizontal):
    BINDINGS = [Binding("escape,up,down", "cancel", "cancel", tooltip="Back to the board")]

    class Cancelled(Message):
        pass

    def __init__(self, text: str, *, begun: bool, hidden: bool) -> None:
        """If the move was `begun` on the board, typing adds to `text` instead of replacing it."""
        super().__init__()
        self._begun = begun
        self.field = _Field(text, password=hidden, select_on_focus=not begun)

    def compose(self) -> ComposeResult:
        yield Label("Move to " if self._begun else "Move ")
        yield self.field

    def action_cancel(self) -> None:
        self.post_message(self.Cancelled())

    @on(Input.Changed)
    def _close_if_erased(self, event: Input.Changed) -> None:
        if self._begun and not event.value:
            self.action_cancel()
