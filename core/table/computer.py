"""The computer as a player: the real engine once it is compiled, and a stand-in until then."""

import asyncio
import logging
import time
from dataclasses import replace
from random import Random
from typing import Any

from core.engines import Engines
from core.model.game import Position, Refusal
from core.workers.pool import EngineFailure, Report
from core.workers.thinking import Decision, Limit, Progress

_AMPLE_SECONDS = 3
"""No level takes longer than this anyway."""
_OVERRUN = 3
"""How many budgets a move may take, loading the engine included, before the stand-in moves."""
_LEAST_PATIENCE_SECONDS = 1
"""Giving up on a worker can cost it its process, which a hurried game can't afford each move."""
_LEAST_SECONDS = 0.01
_LAG_WEIGHT = 0.3
"""Of the latest move, in the running mean of how late the answers come."""

_log = logging.getLogger(__name__)


class ComputerAgent:
    def __init__(
        self, engines: Engines, game: str, limit: Limit, seed: int, report: Report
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
        self._lag = 0.0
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
            self._report(Progress("compiling"))
        if budget is None:
            return await self._think(position, limit, seed)
        if budget < _AMPLE_SECONDS:
            # On a busy machine every answer is late. Allowing for that twice builds a reserve.
            seconds = max(_LEAST_SECONDS, budget - 2 * self._lag)
            limit = replace(limit, seconds=seconds, repeatable=False)
        began = time.monotonic()
        try:
            async with asyncio.timeout(_patience(budget)):
                return await self._think(position, limit, seed)
        except TimeoutError:
            return None
        finally:
            late = max(0, time.monotonic() - began - (limit.seconds or budget))
            self._lag += _LAG_WEIGHT * (late - self._lag)

    async def _think(self, position: Position[Any], limit: Limit, seed: int) -> Decision:
        return await self._engines.think(self._game, position, limit, seed, self._report)

    async def _stand_in(self, position: Position[Any], seed: int) -> Decision:
        return await self._engines.stand_in(self._game, position, self._limit, seed, self._report)


def _patience(budget: float) -> float:
    """A budget is at most an eighth of the time left, so this leaves some for the stand-in."""
    return max(_OVERRUN * budget, min(_LEAST_PATIENCE_SECONDS, 2 * _OVERRUN * budget))
