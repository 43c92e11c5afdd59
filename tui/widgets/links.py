"""Buttons and tabs, as Parlour's screens use them."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import Button, Tab, Tabs

from tui.widgets.bindings import bind


class Link(Button):
    """Runs an action of its screen."""

    BINDINGS = [bind("play", "press", "open", help="Open what is chosen")]

    def __init__(self, label: str, action: str, id: str | None = None) -> None:
        action = action if action.startswith("app.") else f"screen.{action}"
        super().__init__(Content(label), action=action, id=id, compact=True)
        self.active_effect_duration = 0  # Textual would ignore a second press meanwhile.


class GameTabs(Tabs, can_focus=False):
    """The screen's left and right keys turn them. An empty name is a tab for all games."""

    def __init__(self, games: Sequence[str], chosen: str) -> None:
        tabs = (Tab(game.title() or "All", id=f"game-{game}") for game in games)
        super().__init__(*tabs, active=f"game-{chosen}")

    @property
    def game(self) -> str:
        return self.active.removeprefix("game-")

    def turn(self, step: int) -> None:
        if step > 0:
            self.action_next_tab()
        else:
            self.action_previous_tab()
