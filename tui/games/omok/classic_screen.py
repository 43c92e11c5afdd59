"""A game over the classic protocol, which has no takebacks, draws or rematches."""

from core.model.game import Refusal
from tui.games.omok.screen import OmokScreen
from tui.screens.play.options import OptionsScreen
from tui.widgets.bindings import bind


class ClassicScreen(OmokScreen):
    """The command ends with its one game, so it leads to no other game or home screen."""

    BINDINGS = [bind("settings", label="options"), bind("palette", "back")]

    async def action_back(self) -> None:
        raise Refusal(f"{self.session.keymap.shown('quit')} quits, and ends the connection.")

    async def action_new(self) -> None:
        raise Refusal("This command plays one game. Run it again for another.")

    async def action_settings(self) -> None:
        await self.parlour.open(OptionsScreen(game=""))

    def key_labels(self) -> dict[str, str]:
        return super().key_labels() | dict.fromkeys(("undo", "draw", "new", "review", "back"), "")

    def redraw(self) -> None:
        super().redraw()
        self.detail(*self.snapshot.rules.describe(), "over TCP")
