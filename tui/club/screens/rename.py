"""A visitor's name."""

from textual.app import ComposeResult

from tui.club.screens.hosted import HostedPage
from tui.screens.play.options import FormScreen
from tui.widgets.form import Form, Heading, TextRow
from tui.widgets.text import Paragraph

_KEPT = "Your name, settings and games follow your SSH key."
_NOT_KEPT = "A guest's name and games last for one visit."


class RenameScreen(FormScreen, HostedPage):
    TITLE = "Lobby › Name"

    def body(self) -> ComposeResult:
        visitor = self.session.visitor
        name = TextRow("Name", visitor.name, _NOT_KEPT if visitor.is_guest else _KEPT)
        yield Form(Heading("What others call you"), name)
        yield Paragraph(id="help")

    def key_labels(self) -> dict[str, str]:
        return {"play": "keep it"}

    async def action_play(self) -> None:
        await self.session.rename(self.query_one(TextRow).field.value)
        await self.parlour.back()
