"""The program that `parlour connect` plays with, on its owner's machine."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from core.bots.child import Log
from core.bots.seating import BotAgent, Conditions, Programs, agent_for
from core.club.bots.stopwatch import Stopwatch
from core.engines import Engines
from core.model.game import Refusal, Rules
from core.model.match import Match
from core.model.players import Bot, Brain, Computer, Forfeit, Hurried, Program
from core.model.record import new_seed
from core.spec import Catalog
from core.table.computer import ComputerAgent
from core.workers.pool import EngineFailure, Pool, WorkerSettings
from core.workers.thinking import Limit

_OPENING_SECONDS = 1.0


class Contestant:
    """Each game has a fresh process, which starts beforehand so as not to cost any of the clock."""

    def __init__(
        self,
        player: Computer | Bot | Brain,
        games: Catalog,
        show: Callable[[str], None],
        *,
        confined: bool,
    ) -> None:
        """`show` gets what the program prints, and the reason for a long wait."""
        self.player, self.games = player, games
        self._show, self._log, self._confined = show, Log(show), confined
        self._pool = Pool(1, WorkerSettings(niceness=0))
        self._engines = Engines(games, self._pool, share=1)
        self._agent: Program | None = None
        self._match: Match
        self._lock = asyncio.Lock()

    async def get_ready(self, rules: Rules) -> None:
        """Raises a Refusal if it can't play by these rules, and Forfeit if it can't start."""
        async with self._lock:
            await self._get_ready(self._plain(Match.start(rules)))
        if isinstance(self.player, Computer) or self.needs_opening_played(rules):
            with suppress(EngineFailure):  # Its stand-in plays.
                if not await self._engines.is_ready(rules.name):
                    self._show(f"Compiling the {rules.name.title()} engine, just this once...")
                await asyncio.shield(self._engines.prepare(rules.name))

    async def start_afresh(self, rules: Rules) -> None:
        """If that fails, its next turn tries again and says why."""
        async with self._lock:
            await self._dismiss()
            with suppress(Forfeit, Refusal):
                await self._get_ready(self._plain(Match.start(rules)))

    def needs_opening_played(self, rules: Rules) -> bool:
        is_computer = isinstance(self.player, Computer)
        return not is_computer and bool(self._programs(rules).cannot_play(rules))

    async def choose(self, match: Match, stopwatch: Stopwatch) -> str:
        rules, view = match.rules, match.position
        if self.needs_opening_played(rules) and self._programs(rules).relay.choices(view):
            opener = ComputerAgent(self._engines, Limit(), lambda: match)
            opener.budget = min(stopwatch.budget() or _OPENING_SECONDS, _OPENING_SECONDS)
            return await opener.choose(view)
        async with self._lock:
            self._match = self._plain(match)
            agent = self._agent or await self._get_ready(self._match)
            if isinstance(agent, Hurried):
                agent.budget = stopwatch.budget()
            elif isinstance(agent, BotAgent):  # Out of time, it tells where it was stuck.
                agent.move_seconds = max(0, round(stopwatch.left, 1))
            return await agent.choose(self._match.position)

    async def close(self) -> None:
        await self._dismiss()
        await self._pool.close()

    async def _get_ready(self, match: Match) -> Program:
        self._match, player, game = match, self.player, match.rules.name
        if isinstance(player, Computer):
            limit = Limit(player.level, nodes=player.nodes)
            agent: Program = ComputerAgent(self._engines, limit, lambda: self._match)
        else:
            conditions = Conditions(seed=new_seed(), confined=self._confined)
            agent = agent_for(player, match.rules, self.games[game].programs, conditions, self._log)
        agent = self._agent = self._agent or agent
        await agent.get_ready(match.position)
        return agent

    async def _dismiss(self) -> None:
        agent, self._agent = self._agent, None
        if agent:
            await agent.close()

    def _plain(self, match: Match) -> Match:
        is_beyond_it = self.needs_opening_played(match.rules)
        return self._programs(match.rules).relay.plain(match) if is_beyond_it else match

    def _programs(self, rules: Rules) -> Programs:
        spec = self.games[rules.name]
        if spec.programs is None:
            raise spec.lacks("bots")
        return spec.programs()
