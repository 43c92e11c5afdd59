import pytest

from core.catalog import GAMES
from core.club.club import Club
from core.club.limits import Limits
from core.club.room import Terms
from core.club.standings import ClubStore
from core.club.visitor import Visitor
from core.games.omok.rules import Omok


class Parlour:
    def __init__(self):
        self.store = ClubStore(GAMES)
        self.restart()

    def restart(self, **limits):
        """As after a kill: only the store is left."""
        self.club = Club(self.store, Limits(**limits))
        self.lobby = self.club.lobby
        self.visitors = {}

    def visitor(self, name):
        """A name in lower case is a guest's."""
        if name not in self.visitors:
            self.visitors[name] = Visitor(f"guest:{name}" if name.islower() else name, name)
            self.club.arrive(self.visitors[name])
        return self.visitors[name]

    async def enter(self, names, rules=Omok(), room="elm", clock=None, rated=False):  # noqa: B008
        terms = Terms(rules, clock, rated)
        return [await self.lobby.enter(self.visitor(n), room, terms) for n in names.split()]

    async def resume(self, name):
        visitor = self.visitor(name)
        return await self.lobby.rejoin(visitor, await self.lobby.latest(visitor))

    async def drop(self, name, place):
        self.visitors[name].cut_off = True
        place.leave()
        self.club.depart(self.visitors.pop(name))
        await self.club.close()


@pytest.fixture
async def parlour():
    parlour = Parlour()
    yield parlour
    await parlour.club.close()
    for room in parlour.club.rooms.live:
        await room.close()
    parlour.store.close()
