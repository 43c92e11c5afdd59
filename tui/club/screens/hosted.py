"""What the screens of a hosted parlour share."""

import asyncio
from collections.abc import AsyncIterator
from typing import Protocol, cast

from core.club.club import Club
from core.model.text import counted
from core.table.place import Place
from tui.club.session import VisitorSession
from tui.screens.page import Page, Parlour

_REPAINTS_PER_SECOND = 25
"""For all visitors together, as each change in the lobby could repaint every one's screen."""
_LEAST_SECONDS = 0.2


class HostedParlour(Parlour, Protocol):
    @property
    def session(self) -> VisitorSession: ...

    async def go_to_lobby(self) -> None: ...
    async def show_table(self, place: Place) -> None: ...


class HostedPage(Page):
    @property
    def parlour(self) -> HostedParlour:
        return cast(HostedParlour, self.app)

    @property
    def session(self) -> VisitorSession:
        return self.parlour.session

    @property
    def lobby(self) -> Club:
        return self.session.lobby

    def company(self) -> tuple[str, ...]:
        here = len({visitor.owner for visitor in self.lobby.visitors})
        return f"{here} here", counted(len(self.lobby.rooms), "live table")

    async def news(self) -> AsyncIterator[None]:
        """When the lobby has changed, but less often the more crowded it is."""
        async for _ in self.lobby.changes:
            yield
            crowd = len(self.lobby.visitors)
            await asyncio.sleep(max(_LEAST_SECONDS, crowd / _REPAINTS_PER_SECOND))
