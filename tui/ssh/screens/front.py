"""The home screen, with a way into the lobby."""

from tui.keys import Key
from tui.screens.home import HomePage, Link
from tui.ssh.screens.hosted import HostedPage
from tui.widgets.bars import KeyHint


class FrontPage(HostedPage, HomePage):
    def on_mount(self) -> None:
        self.in_background(self._follow)

    async def _follow(self) -> None:
        shown = self.details()
        async for _ in self.news():
            if shown != (shown := self.details()):
                self.repaint()

    def links(self) -> list[Link]:
        return [Link("Lobby", self.do_lobby), *super().links()]

    async def do_lobby(self) -> None:
        await self.parlour.go_to_lobby()

    async def press(self, key: Key) -> None:
        await (self.do_lobby() if key.name == "tab" else super().press(key))

    def details(self) -> tuple[str, ...]:
        return (self.session.visitor.name, *super().details(), *HomePage.details(self))

    def key_hints(self) -> list[KeyHint]:
        arrows, enter, *others = super().key_hints()
        return [arrows, enter, KeyHint("Tab", "lobby: play people", Key(action="lobby")), *others]
