"""Three monkeys visit one parlour. They get the server's own app and lobby, with no SSH between."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from types import SimpleNamespace

from core.catalog import GAMES
from core.club.allowance import Allowance
from core.club.club import Club
from core.club.fair_share import Lanes
from core.club.limits import Limits
from core.club.standings import ClubStore
from core.club.visitor import Visitor
from core.storage.hosted import GUEST
from tests.support.app import Person
from tests.support.monkey import Monkey, check_store
from tui.club.app import VisitorApp
from tui.club.commands import read_command
from tui.club.host import Host
from tui.club.house_rules import HouseRules
from tui.club.session import VisitorSession
from tui.drawing.terminal import Terminal
from tui.ssh.terminal import RemoteTerminal

_OWNERS = ("SHA256:first", "SHA256:second", f"{GUEST}third")
_SIZE = (80, 24)


class ClubMonkey(Monkey):
    def own_openings(self):
        """Rooms of few names, so that they meet, and the third one watches."""
        name, clock = self.rng.choice([("omok", ""), ("chomp", "--clock 1+1"), ("mastermind", "")])
        room = read_command(f"{name} --room {name} {clock}")
        return [lambda app: app._obey(room), lambda app: app.go_to_lobby()] * 5


class _Stay:
    address, task = "127.0.0.1", None

    def __init__(self, visitor):
        self.visitor = visitor

    def end(self, words):
        pass


@asynccontextmanager
async def _visiting(host, visitor):
    written = []
    channel = SimpleNamespace(
        write=lambda data: written.append(data.decode()),
        get_extra_info=lambda name: None,
    )
    terminal = RemoteTerminal(channel)
    terminal.effort = Allowance(10**9, 10**9)
    with host.admitted(_Stay(visitor)) as engines:
        session = await VisitorSession.begin(host.lobby, visitor, engines, Terminal())
        app = VisitorApp(session, asyncio.Queue(), read_command("lobby"), terminal, "")
        app.written, person = written, Person(app, _SIZE)
        task = asyncio.create_task(app.run_async(size=_SIZE))
        try:
            await person.until(lambda: app.page and app.page.is_mounted)
            yield person
        finally:
            app.exit()
            await task
            await session.end()
    assert not app.crashed, app._exception


async def run_club_monkeys(seed, presses):
    """Returns how many presses each kind of screen took."""
    rng, store, lanes = Random(seed), ClubStore(GAMES), Lanes(1)
    host = Host(Club(store, Limits(), chat=True), lanes, HouseRules())
    async with AsyncExitStack() as closing:
        closing.callback(store.close)
        closing.push_async_callback(lanes.close)
        closing.push_async_callback(host.close)
        monkeys = []
        for number, owner in enumerate(_OWNERS, 1):
            visit = _visiting(host, Visitor(owner, f"Visitor {number}"))
            monkeys.append(ClubMonkey(await closing.enter_async_context(visit), rng))
        for _ in range(presses):
            await rng.choice(monkeys).act()
        await check_store(store)
    return sum((monkey.visits for monkey in monkeys), Counter())
