"""A button of one or more plain lines. Textual's own would add a tenth to a launch."""

from textual.content import Content

from tui.widgets.bindings import bind
from tui.widgets.text import Paragraph


class ActionLink(Paragraph, can_focus=True):
    """Runs an action of its screen."""

    BINDINGS = [bind("play", "press", "open", help="Open what is chosen")]

    def __init__(self, label: Content | str, action: str, id: str | None = None) -> None:
        super().__init__(label, id=id)
        self._action = action

    async def action_press(self) -> None:
        await self.screen.run_action(self._action)

    def on_click(self) -> None:
        self.app.call_later(self.action_press)  # In its turn among the keys.
