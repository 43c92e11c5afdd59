"""A visitor's name."""

from tui.drawing.canvas import Canvas, Span
from tui.drawing.prose import clipped
from tui.keys import Key
from tui.ssh.screens.hosted import HostedPage
from tui.ssh.session import VisitorSession
from tui.widgets.bars import KeyHint
from tui.widgets.form import WIDTH, Field, Form


class RenamePage(HostedPage):
    def __init__(self, session: VisitorSession) -> None:
        super().__init__(session)
        self._form = Form([Field("Name", session.visitor.name, heading="What others call you")])

    async def press(self, key: Key) -> None:
        if not self._form.press(key):
            await super().press(key)

    async def do_play(self) -> None:
        await self.session.rename(self._form.current.value)
        await self.do_back()

    def crumbs(self) -> tuple[str, ...]:
        return "Lobby", "Name"

    def key_hints(self) -> list[KeyHint]:
        return [self.key_hint("play", "keep it"), self.key_hint("back")]

    def paint(self, width: int, height: int) -> Canvas:
        theme, top = self.look.theme, height // 2 - 3
        canvas = Canvas(width, height, theme.back)
        canvas.paste((width - WIDTH) // 2, top, self._form.paint(2, self.look))
        lasts = (
            "A guest's name and games last for one visit."
            if self.session.visitor.is_guest
            else "Your name, settings and games follow your SSH key."
        )
        note = clipped(self.complaint or lasts, width)
        canvas.centered(top + 3, [Span(note, theme.bad if self.complaint else theme.muted)])
        return canvas
