"""The computer as a player: the real engine once it is compiled, and a stand-in until then."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from core.live.engines import Engines
from core.model.game import Position, Refusal
from core.workers.pool import EngineFailure
from core.workers.thinking import Decision, Limit

_AMPLE_SECONDS = 3
"""No level takes longer than this anyway."""
_OVERRUN = 3
"""How many budgets a move may take, loading the engine included, before the stand-in moves."""

_log = logging.getLogger(__name__)


class ComputerAgent:
    def __init__(
        self, engines: Engines, game: str, limit: Limit, seed: int, report: Callable[[str], None]
    ) -> None:
        self._engines = engines
        self._game = game
        self._limit = limit
        self._seed = seed
        self._report = report
        self.budget: float | None = None
        """The seconds to spend on the next move, if there is a clock."""
        self.remark = ""
        """What the player should know about the latest move."""
        engines.prepare(game)

    async def choose(self, position: Position[Any]) -> str:
        # Seeded by the position, so undo and resume get the same reply as the first time.
        rng = Random(f"{self._seed} {position!r}")
        seed = rng.getrandbits(31)
        self.remark = ""
        for thinker in (self._engine, self._stand_in):
            try:
                if decision := await thinker(position, seed):
                    position.play(position.parse(decision.move))
                    self.remark = self.remark or decision.note
                    return decision.move
            except (EngineFailure, Refusal):
                _log.exception("The %s engine failed on %r", self._game, position)
                self.remark = "The engine failed, so a weaker one made this move."
        return str(position.random_move(rng))

    async def close(self) -> None:
        """The workers belong to the pool."""

    async def _engine(self, position: Position[Any], seed: int) -> Decision | None:
        limit, budget = self._limit, self.budget
        if not await self._engines.is_ready(self._game):
            if budget is not None or not limit.repeatable:
                return None
            self._report("compiling")
        if budget is not None and budget < _AMPLE_SECONDS:
            limit = replace(limit, seconds=budget, repeatable=False)
        try:
            async with asyncio.timeout(None if budget is None else budget * _OVERRUN):
                return await self._engines.think(
                    self._game, position, limit, seed, lambda progress: self._report(progress.text)
                )
        except TimeoutError:
            return None

    async def _stand_in(self, position: Position[Any], seed: int) -> Decision:
        return await self._engines.stand_in(self._game, position, self._limit, seed)
