"""A few lines of text to type on the panel: a comment, a label or a file's name."""

from collections.abc import Awaitable, Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Label, TextArea

from core.model.tree import MAX_COMMENT


class _Text(TextArea):
    def on_text_area_changed(self) -> None:
        """One character too many is kept, so that the text is refused and not cut short unseen."""
        if len(self.text) > MAX_COMMENT + 1:
            self.text = self.text[: MAX_COMMENT + 1]


class Prompt(Vertical):
    BINDINGS = [
        Binding("enter", "accept", "done", tooltip="Done", priority=True),
        Binding("escape", "close", "cancel", tooltip="Back to the board", priority=True),
    ]

    def __init__(self, title: str, text: str, accept: Callable[[str], Awaitable[None]]) -> None:
        """If `accept` raises a Refusal, the text stays, to be put right."""
        super().__init__()
        self._title, self._accept = title, accept
        self._text = _Text(text, compact=True, highlight_cursor_line=False)
        self._text.cursor_blink = False

    def compose(self) -> ComposeResult:
        yield Label(self._title, markup=False)
        yield self._text

    def on_mount(self) -> None:
        self._came_from = self.screen.focused
        self.screen.set_focus(self._text)
        self._text.move_cursor(self._text.document.end)

    async def action_accept(self) -> None:
        screen = self.screen
        await self._accept(self._text.text)
        screen.set_focus(self._came_from)
        self.remove()

    def action_close(self) -> None:
        self.screen.set_focus(self._came_from)
        self.remove()
