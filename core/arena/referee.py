"""Plays one game at a time, and keeps engines running from one game to the next."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from random import Random
from typing import Any

from core.arena.plan import Fixture, Plan
from core.bots.seating import agent_for
from core.model.agents import Agent, Forfeit
from core.model.game import Outcome, Position, Refusal
from core.model.match import Match
from core.model.players import Brain, Computer
from core.model.record import Record, new_id
from core.workers.pool import EngineFailure, Pool
from core.workers.thinking import Limit

_LOG_LINES = 2000
_IDLE_ENGINES = 2


@dataclass
class PlayedGame:
    record: Record
    printed: list[tuple[int, str]] = field(default_factory=list)
    """The programs' latest lines, each with its seat."""
    evidence: str = ""


class _Computer:
    """Always the real engine: a rating must not be the stand-in's."""

    def __init__(self, player: Computer, plan: Plan, seed: int, worker: Pool) -> None:
        self._spec = plan.spec
        self._player = player
        self._worker = worker
        self._rng = Random(seed)
        self._limit = (
            Limit(player.level, nodes=player.nodes, repeatable=True)
            if player.nodes
            else Limit(player.level, plan.seconds)
        )

    async def choose(self, position: Position[Any]) -> str:
        spec, name = self._spec, str(self._player)
        job = partial(spec.think, position, self._limit, self._rng.getrandbits(31))
        assert spec.programs
        interface = spec.programs().bots
        try:
            decision = await self._worker.run(job, engine=spec.engine)
        except EngineFailure as failure:
            raise interface.forfeit("crash", f"{name} crashed", position, str(failure)) from failure
        return interface.checked(name, decision.move, position)

    async def close(self) -> None:
        """The worker stays for the next game."""


class Referee:
    """Has an event loop of its own, which runs on whichever thread calls `play`."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._loop = asyncio.new_event_loop()
        self._stopped = False
        # One for each seat, so that neither side searches with what the other has stored.
        self._workers = Pool(1, niceness=0), Pool(1, niceness=0)
        self._engines: dict[int, Agent] = {}
        """By place among the entrants, the latest used last. A bot starts afresh each game."""
        self._seats = (0, 0)
        self._printed: deque[tuple[int, str]] = deque(maxlen=_LOG_LINES)
        self._playing: asyncio.Task[PlayedGame] | None = None

    def play(self, fixture: Fixture) -> PlayedGame | None:
        """None if the referee was stopped first."""
        self._playing = self._loop.create_task(self._play(fixture))
        if self._stopped:
            self._playing.cancel()
        with suppress(asyncio.CancelledError):
            return self._loop.run_until_complete(self._playing)
        return None

    def stop(self) -> None:
        """Abandon the game in progress. Any thread may call this."""
        self._stopped = True
        self._loop.call_soon_threadsafe(lambda: self._playing and self._playing.cancel())

    def close(self) -> None:
        async def close_all() -> None:
            programs: list[Agent | Pool] = [*self._engines.values(), *self._workers]
            await asyncio.gather(*(program.close() for program in programs))

        self._loop.run_until_complete(close_all())
        self._loop.close()

    async def _play(self, fixture: Fixture) -> PlayedGame:
        plan, evidence = self._plan, ""
        started = datetime.now(UTC).isoformat(timespec="seconds")
        match = Match.start(plan.rules, plan.seed_of(fixture), plan.opening(fixture))
        self._seats = fixture.seats
        self._printed.clear()
        agents: dict[int, Agent] = {}
        try:
            while match.outcome is None:
                seat = match.position.turn
                agents[seat] = agents.get(seat) or self._agent(fixture, seat)
                match = match.play(await agents[seat].choose(match.position))
        except Forfeit as lost:
            match = match.ended(Outcome(1 - seat, lost.reason, lost.detail))
            evidence = lost.evidence
        finally:
            await self._dismiss(agents)
        record = Record(match, plan.labels(fixture), id=new_id(), started=started)
        return PlayedGame(record, list(self._printed), evidence)

    def _agent(self, fixture: Fixture, seat: int) -> Agent:
        plan, place = self._plan, fixture.seats[seat]
        player = plan.entrants[place].player
        if isinstance(player, Computer):
            seed = plan.seed_of(fixture) + seat
            return _Computer(player, plan, seed, self._workers[seat])

        def log(line: str) -> None:
            if place in self._seats:
                self._printed.append((self._seats.index(place), line))

        try:
            agent = self._engines.pop(place, None) or agent_for(
                player, plan.rules, plan.spec.programs, seconds=plan.seconds, log=log
            )
        except Refusal as refusal:
            raise Forfeit("crash", str(refusal).rstrip(".")) from refusal
        if isinstance(player, Brain):
            self._engines[place] = agent
        return agent

    async def _dismiss(self, agents: dict[int, Agent]) -> None:
        leaving = [agent for agent in agents.values() if agent not in self._engines.values()]
        leaving += [self._engines.pop(place) for place in list(self._engines)[:-_IDLE_ENGINES]]
        await asyncio.gather(*(agent.close() for agent in leaving))
