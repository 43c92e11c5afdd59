"""What the screens of a hosted parlour share."""

import asyncio
from collections.abc import AsyncIterator
from typing import cast

from textual.dom import DOMNode

from core.club.club import Club
from core.model.text import counted
from tui.club.session import VisitorSession
from tui.screens.page import Parlour

_REPAINTS_PER_SECOND = 25
"""For all visitors together, as each change in the lobby could repaint every one's screen."""
_LEAST_SECONDS = 0.2


def session_of(node: DOMNode) -> VisitorSession:
    session = cast(Parlour, node.app).session
    assert isinstance(session, VisitorSession)
    return session


def head_count(club: Club) -> tuple[str, str]:
    return f"{len(club.people.owners)} here", counted(len(club.rooms.live), "live table")


async def club_updates(club: Club) -> AsyncIterator[None]:
    """Yields when the club has changed, but less often the more crowded it is."""
    async for _ in club.changes:
        yield
        await asyncio.sleep(max(_LEAST_SECONDS, len(club.people.here) / _REPAINTS_PER_SECOND))
