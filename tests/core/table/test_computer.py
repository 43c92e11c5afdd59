"""The computer as a player: its seeds, its stand-in, and its use of a clock."""

import asyncio
from random import Random
from types import SimpleNamespace

import pytest

from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.players import Forfeit
from core.table.clock import Clock
from core.table.computer import ComputerAgent
from core.workers.pool import EngineFailure
from core.workers.thinking import Decision, Limit

START = Match.start(Omok())


class Engines:
    """The real engine answers 1,1, unless it hangs, and the stand-in 2,2."""

    def __init__(self, *, ready=True, hangs=False):
        self.ready, self.hangs, self.limits = ready, hangs, []

    def prepare(self, game):
        pass

    async def is_ready(self, game):
        return self.ready

    async def think(self, game, view, limit, seed, report):
        self.limits.append(limit)
        if self.hangs:
            await asyncio.Event().wait()
        return Decision("1,1")

    async def stand_in(self, game, view, limit, seed, report):
        return Decision("2,2")


async def move(engines, budget):
    agent = ComputerAgent(engines, Limit(repeatable=True), lambda: START)
    agent.budget = budget
    return await agent.choose(Omok().start(0))


@pytest.mark.parametrize("increment", [0, 1, 180])
def test_a_budget_lasts_the_longest_game(increment):
    clock, now = Clock.fresh(60, increment), 0
    for _ in range(100):
        clock = clock.switched(0, now)
        now += clock.budget(0, now)
        clock = clock.switched(None, now)
        assert clock.left(0, now) > 0.5
        clock = clock.credited(0)


async def test_the_engine_is_hurried_only_when_time_is_short():
    engines = Engines()
    assert [await move(engines, budget) for budget in (60, 0.5)] == ["1,1", "1,1"]
    assert engines.limits == [Limit(repeatable=True), Limit(seconds=0.5)]


async def test_the_stand_in_moves_if_the_engine_would_lose_on_time():
    assert await move(Engines(ready=False), 60) == "2,2"
    assert await move(Engines(hangs=True), 0.001) == "2,2"


async def test_answers_that_all_come_late_still_last_a_long_game(monkeypatch):
    class Late(Engines):
        now = 0

        async def think(self, game, view, limit, seed, report):
            self.now += limit.seconds + 0.3
            return Decision("1,1")

    engines = Late()
    monkeypatch.setattr("core.table.computer.time", SimpleNamespace(monotonic=lambda: engines.now))
    agent = ComputerAgent(engines, Limit(), lambda: START)
    clock = Clock.fresh(60, 0).switched(0, 0)
    for _ in range(85):
        agent.budget = clock.budget(0, engines.now)
        await agent.choose(Omok().start(0))
    assert clock.left(0, engines.now) > 0


async def test_a_seed_depends_on_the_games_seed_and_its_open_moves_alone():
    class Recording(Engines):
        async def think(self, game, view, limit, seed, report):
            return Decision("rrrr", note=str(seed))

    async def seed_after(seed, *moves):
        match = Match.start(Mastermind(), seed, moves)
        agent = ComputerAgent(Recording(), Limit(), lambda: match)
        await agent.choose(match.position.seen_by(0))
        return int(agent.remark)

    usual = await seed_after(1, "goro", "bbbb")
    assert usual == await seed_after(1, "yyyy", "bbbb") == Random("1 bbbb").getrandbits(31)
    assert usual not in (await seed_after(2, "goro", "bbbb"), await seed_after(1, "goro"))


async def test_where_ratings_are_made_no_stand_in_moves():
    class Broken(Engines):
        async def think(self, *arguments):
            raise EngineFailure("It died.")

    def choice(engines):
        agent = ComputerAgent(engines, Limit(3), lambda: START, engine_only=True)
        return agent.choose(START.position)

    assert await choice(Engines(ready=False)) == "1,1"
    with pytest.raises(Forfeit, match="computer:3 crashed"):
        await choice(Broken())
