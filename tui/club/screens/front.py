"""The home screen, with a way into the lobby."""

from textual import work
from textual.binding import Binding

from tui.club.screens.hosted import HostedPage
from tui.screens.home import HomeScreen
from tui.widgets.links import Link


class FrontScreen(HomeScreen, HostedPage):
    BINDINGS = [
        Binding("tab", "lobby", "lobby: play people", tooltip="The lobby: play other people")
    ]

    def links(self) -> list[Link]:
        return [Link("Lobby", "lobby"), *super().links()]

    def on_mount(self) -> None:
        self._follow()

    @work()
    async def _follow(self) -> None:
        async for _ in self.news():
            self.redraw()

    def detail(self, *details: str) -> None:
        super().detail(self.session.visitor.name, *self.company(), *details)

    async def action_lobby(self) -> None:
        await self.parlour.go_to_lobby()
