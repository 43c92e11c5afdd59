"""The home screen, with a way into the lobby."""

from textual import work
from textual.binding import Binding

from tui.club.screens.hosted import club_updates, head_count, session_of
from tui.screens.home import HomeScreen
from tui.widgets.links import ActionLink


class FrontScreen(HomeScreen):
    BINDINGS = [
        Binding("tab", "app.lobby", "lobby: play people", tooltip="The lobby: play other people")
    ]

    def links(self) -> list[ActionLink]:
        return [ActionLink("Lobby", "app.lobby"), *super().links()]

    def on_mount(self) -> None:
        self._follow()

    @work()
    async def _follow(self) -> None:
        async for _ in club_updates(session_of(self).club):
            self.redraw()

    def detail(self, *details: str) -> None:
        session = session_of(self)
        super().detail(session.visitor.name, *head_count(session.club), *details)
