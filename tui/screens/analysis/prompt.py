"""A few lines of text to type on the panel: a comment, a label or a file's name."""

from collections.abc import Awaitable, Callable

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Label, TextArea

from tui.widgets.text import skipped_by_textual

Accept = Callable[[str], Awaitable[None]]


class Prompt(Vertical):
    BINDINGS = [
        Binding("enter", "accept", "done", tooltip="Done", priority=True),
        Binding("ctrl+n", "new_line", tooltip="A new line"),
        Binding("escape", "close", "cancel", tooltip="Back to the board", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._title = Label(markup=False)
        self._text = TextArea(compact=True, highlight_cursor_line=False)
        self._text.cursor_blink = self.display = False

    def compose(self) -> ComposeResult:
        yield from (self._title, self._text)

    def ask(self, title: str, text: str, accept: Accept) -> None:
        """If `accept` raises a Refusal, the text stays, to be put right."""
        self.app.clear_notifications()
        self._accept, self._came_from, self.display = accept, self.screen.focused, True
        self._title.update(title)
        self._text.load_text(text)
        self._text.move_cursor(self._text.document.end)
        self.screen.set_focus(self._text)

    def on_key(self, event: events.Key) -> None:
        if char := skipped_by_textual(event):
            self._text.insert(char)

    async def action_accept(self) -> None:
        await self._accept(self._text.text)
        self.action_close()

    def action_new_line(self) -> None:
        self._text.insert("\n")

    def action_close(self) -> None:
        self.screen.set_focus(self._came_from)
        self.display = False
