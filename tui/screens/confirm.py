"""A question that takes one key to answer."""

import time

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen

from tui.widgets.bars import KeyBar
from tui.widgets.bindings import bind
from tui.widgets.text import Paragraph

_DOUBLE_TAP_SECONDS = 0.4


class Confirm(ModalScreen[bool], inherit_bindings=False):
    """y or Enter is yes, and any other key is no. Pasted text is no answer."""

    CSS_PATH = "confirm.tcss"
    BINDINGS = [
        Binding("y", "dismiss(True)", "yes", tooltip="Yes"),
        Binding("enter", "enter", tooltip="Yes"),
        Binding("n", "dismiss(False)", "no", tooltip="No"),
        bind("quit", "app.quit", "quit"),
    ]

    def __init__(self, question: str, panel_width: int | None = None) -> None:
        """With `panel_width`, it stands on the panel and leaves the board in view."""
        super().__init__(classes="-on-panel" if panel_width else "")
        self._question = Paragraph(f"{question} (y/n)")
        self._question.styles.width = panel_width
        self._asked_at = time.monotonic()

    def compose(self) -> ComposeResult:
        yield self._question
        yield KeyBar()

    def action_enter(self) -> None:
        """The Enter that raised the question may have bounced."""
        if time.monotonic() - self._asked_at > _DOUBLE_TAP_SECONDS:
            self.dismiss(True)

    def on_key(self, event: events.Key) -> None:
        if event.key not in self.active_bindings:
            event.stop()
            self.dismiss(False)
