"""A list of what to do next, each with its key."""

from textual.content import Content

from tui.settings.keys import Keymap
from tui.widgets.text import Paragraph, key_link, lines

_GAP = "   "


class NextSteps(Paragraph):
    """The keys for what follows a game. Each can be clicked."""

    def show_keys(self, keymap: Keymap, labels: dict[str, str], **key_of: str) -> None:
        """`labels` are by action. `key_of` names the binding of one that is on another's key."""
        self.auto_links = False
        self._steps = [
            key_link(keymap.shown(key_of.get(action, action)), label, action)
            for action, label in labels.items()
            if label
        ]
        self.on_resize()

    def on_resize(self) -> None:
        """As many go on each line as fit there whole."""
        rows: list[Content] = []
        for step in self._steps:
            if rows and rows[-1].cell_length + len(_GAP) + step.cell_length <= self.size.width:
                rows[-1] = Content.assemble(rows[-1], _GAP, step)
            else:
                rows.append(step)
        self.show(lines(*rows))
