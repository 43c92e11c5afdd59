"""Tabs, one for each game."""

from collections.abc import Sequence

from textual.widgets import Tab, Tabs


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
