"""The computer on a clock."""

import asyncio
from types import SimpleNamespace

import pytest

from core.games.omok.rules import Omok
from core.table.clock import Clock
from core.table.computer import ComputerAgent
from core.workers.thinking import Decision, Limit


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
    agent = ComputerAgent(engines, "omok", Limit(repeatable=True), 0, lambda text: None)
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
    agent = ComputerAgent(engines, "omok", Limit(), 0, lambda text: None)
    clock = Clock.fresh(60, 0).switched(0, 0)
    for _ in range(85):
        agent.budget = clock.budget(0, engines.now)
        await agent.choose(Omok().start(0))
    assert clock.left(0, engines.now) > 0
