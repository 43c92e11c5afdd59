"""The options, with the setting that only a visitor has."""

from tui.screens.play.options import OptionsScreen
from tui.widgets.form import Choice


class VisitorOptionsScreen(OptionsScreen):
    def __init__(self, game: str) -> None:
        super().__init__(game)
        about = "Rings for a challenge, and for your move in another game."
        self._settings["bell"] = Choice("Bell", self.session.preferences.bell, (False, True), about)
