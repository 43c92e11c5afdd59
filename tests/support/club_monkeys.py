"""Three monkeys visit one parlour. They get the server's own app and lobby, with no SSH between."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from functools import partial
from random import Random
from types import SimpleNamespace

from core.club.limits import Limits
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.rate_limit import RateLimit
from core.storage.store import GUEST
from tests.support.app import Person
from tests.support.monkey import Monkey, check_store
from tui.club.app import VisitorApp
from tui.club.commands import read_command
from tui.club.host import open_club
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
        cup = partial(_join_and_start, name)
        return [lambda app: app._obey(room), lambda app: app.action_lobby()] * 5 + [cup] * 3


async def _join_and_start(game, app):
    club, visitor = app.session.club, app.session.visitor
    for words in (f"new {game}-cup {game}", f"join {game}-cup", f"start {game}-cup"):
        command = read_command(f"tournament {words}")
        with suppress(Refusal):
            await (app._obey(command) if command.tournament else command.errand.run(club, visitor))


@asynccontextmanager
async def _visiting(club, lanes, visitor):
    written = []
    channel = SimpleNamespace(
        write=lambda data: written.append(data.decode()),
        get_extra_info=lambda name: None,
    )
    terminal = RemoteTerminal(channel)
    terminal.effort = RateLimit(10**9, 10**9)
    with ExitStack() as leaving:
        club.arrive(visitor)
        leaving.callback(club.depart, visitor)
        engines = lanes.share_of(club, visitor.owner)
        session = await VisitorSession.begin(club, visitor, engines, Terminal())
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
    rng = Random(seed)
    async with open_club(Limits(), 1, chat=True) as (club, lanes), AsyncExitStack() as closing:
        monkeys = []
        for number, owner in enumerate(_OWNERS, 1):
            visit = _visiting(club, lanes, Visitor(owner, f"Visitor {number}"))
            monkeys.append(ClubMonkey(await closing.enter_async_context(visit), rng))
        for _ in range(presses):
            await rng.choice(monkeys).act()
        await check_store(club.store)
    return sum((monkey.visits for monkey in monkeys), Counter())
