"""A game over the classic protocol, which has no takebacks, draws or rematches."""

from tui.screens.game import GamePage
from tui.screens.options import OptionsPage
from tui.widgets.bars import KeyHint


class ClassicPage(GamePage):
    """The command ends with its one game, so it leads to no other game or home screen."""

    async def do_back(self) -> None:
        self.complaint = f"{self.session.keymap.shown('quit')} quits, and ends the connection."

    do_palette = do_back

    async def do_new(self) -> None:
        self.complaint = "This command plays one game. Run it again for another."

    async def do_settings(self) -> None:
        await self.parlour.open(OptionsPage(self.session, game=""))

    def key_hints(self) -> list[KeyHint]:
        hint = self.key_hint
        playing = [*self.board_hints(), hint("resign")] if self.view.steerable else []
        return [*playing, *[hint("log")] * bool(self.snapshot.log), hint("settings")]

    def details(self) -> tuple[str, ...]:
        return (*self.snapshot.rules.describe(), "over TCP")
