"""What the screens of a hosted parlour share."""

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, cast

from core.live.lobby import Lobby
from core.model.text import counted
from tui.screens.page import Page
from tui.ssh.session import VisitorSession

if TYPE_CHECKING:
    from tui.ssh.app import VisitorApp

_REPAINTS_PER_SECOND = 25
"""For all visitors together, as each change in the lobby could repaint every one's screen."""
_LEAST_SECONDS = 0.2


class HostedPage(Page):
    session: VisitorSession

    @property
    def parlour(self) -> "VisitorApp":
        return cast("VisitorApp", self.app)

    @property
    def lobby(self) -> Lobby:
        return self.session.lobby

    def details(self) -> tuple[str, ...]:
        here = len({visitor.owner for visitor in self.lobby.visitors})
        return f"{here} here", counted(len(self.lobby.rooms), "table")

    async def news(self) -> AsyncIterator[None]:
        """When the lobby has changed, but less often the more crowded it is."""
        async for _ in self.lobby.changes():
            yield
            await asyncio.sleep(
                max(_LEAST_SECONDS, len(self.lobby.visitors) / _REPAINTS_PER_SECOND)
            )
