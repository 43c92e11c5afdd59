"""What all visitors share: the lobby, the engines, and the room that there is."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol
from weakref import WeakValueDictionary

from core.catalog import GAMES
from core.club.club import Club
from core.club.fair_share import Lanes, VisitorEngines
from core.club.visitor import Visitor
from core.engines import Engines
from core.model.game import Refusal
from core.model.text import counted
from tui.club.house_rules import HouseRules

_CLOSING = "The parlour is closing."
_SECONDS_TO_LEAVE, _SECONDS_TO_HANG_UP = 5, 1
_LOGINS_AT_ONCE = 200


class Login(Protocol):
    """A connection, from before it has proved who it is."""

    address: str

    async def until_closed(self) -> None: ...


class Stay(Protocol):
    address: str
    visitor: Visitor
    task: asyncio.Task[None] | None

    def end(self, words: str) -> None: ...


class Host:
    def __init__(self, lobby: Club, lanes: Lanes, rules: HouseRules) -> None:
        self.lobby, self.limits = lobby, lobby.limits
        self.rules = rules
        self.logins: set[Login] = set()
        self._visits: set[Stay] = set()
        self._lanes = lanes
        self._shares: WeakValueDictionary[str, Engines] = WeakValueDictionary()
        self._closing = False

    def accepts(self, login: Login) -> bool:
        """There are more logins than places, so that a visitor can be told that it is full."""
        limits = self.limits
        neighbors = sum(other.address == login.address for other in self.logins)
        if (
            len(self.logins) >= limits.visitors + _LOGINS_AT_ONCE
            or neighbors >= limits.per_address + limits.logins_per_address
        ):
            return False
        self.logins.add(login)
        return True

    @contextmanager
    def admitted(self, visit: Stay) -> Iterator[Engines]:
        """Gives the visitor's share of the engines."""
        if self._closing:
            raise Refusal(_CLOSING)
        if len(self._visits) >= self.limits.visitors:
            raise Refusal("Sorry, the parlour is full. Please try again later.")
        if sum(other.address == visit.address for other in self._visits) >= self.limits.per_address:
            most = counted(self.limits.per_address, "visitor")
            raise Refusal(f"Sorry, the parlour takes at most {most} from one address.")
        self._visits.add(visit)
        self.lobby.arrive(visit.visitor)
        try:
            owner = visit.visitor.owner
            share = VisitorEngines(GAMES, self._lanes, self.lobby, owner)
            yield self._shares.setdefault(owner, share)
        finally:
            self._visits.remove(visit)
            self.lobby.depart(visit.visitor)

    async def close(self) -> None:
        self._closing = True
        tasks = [visit.task for visit in self._visits if visit.task]
        for visit in self._visits:
            visit.end(_CLOSING)
        if tasks:
            await asyncio.wait(tasks, timeout=_SECONDS_TO_LEAVE)
        await self.lobby.close()
        # A client hangs up once it has read the last words. Cut off sooner, it reports an error.
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_HANG_UP):
                for login in list(self.logins):
                    await login.until_closed()
