"""A list of what to do next, each with its key."""

from textual.content import Content

from tui.settings.keys import Keymap
from tui.widgets.text import Paragraph, key_link, lines


class NextSteps(Paragraph):
    """The keys for what follows a game. Each can be clicked."""

    def show_keys(self, keymap: Keymap, labels: dict[str, str]) -> None:
        """`labels` are by action."""
        self.auto_links = False
        self._steps = [
            key_link(keymap.shown(action), label, action)
            for action, label in labels.items()
            if label
        ]
        self.on_resize()

    def on_resize(self) -> None:
        in_a_row = Content("   ").join(self._steps)
        self.show(in_a_row if in_a_row.cell_length <= self.size.width else lines(*self._steps))
