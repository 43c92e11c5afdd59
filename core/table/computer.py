"""The computer as a player, at a table or in the arena."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from random import Random

from core.engines import Engines
from core.model.game import Position, Refusal
from core.model.match import Match
from core.model.players import Computer, Forfeit
from core.workers.pool import EngineFailure, Report
from core.workers.thinking import Decision, Limit, Progress

_AMPLE_SECONDS = 3
"""With a budget of this much, no level needs to be hurried."""
_OVERRUN = 3
"""How many budgets a move may take, loading the engine included, before the stand-in moves."""
_LEAST_PATIENCE_SECONDS = 1
"""A worker that is given up on may have to be restarted, which is too slow to do every move."""
_LEAST_SECONDS = 0.01
_LAG_WEIGHT = 0.3
"""The weight of the latest move in the moving average of how late the answers come."""

_log = logging.getLogger(__name__)


class ComputerAgent:
    def __init__(
        self,
        engines: Engines,
        limit: Limit,
        match: Callable[[], Match],
        report: Report = lambda progress: None,
        *,
        engine_only: bool = False,
    ) -> None:
        """`match` gives the game as it stands, whose seed and moves are the key to each choice.

        A weaker stand-in moves if the engine is compiling, late or broken. That would falsify a
        rating, so with `engine_only` it waits for the engine, and forfeits if that fails.
        """
        self._engines, self._limit, self._match, self._report = engines, limit, match, report
        self._game, self._engine_only = match().rules.name, engine_only
        self.budget: float | None = None
        """The seconds to spend on the next move, if there is a clock."""
        self.remark = ""
        """What the player should know about the latest move."""
        self._lag = 0.0
        engines.prepare(self._game)

    async def get_ready(self, position: Position) -> None:
        """Its worker starts off the clock."""

    async def choose(self, position: Position) -> str:
        rng = Random(_seed_key(self._match()))
        seed = rng.getrandbits(31)
        self.remark = ""
        for thinker in (self._engine, self._stand_in):
            try:
                if decision := await thinker(position, seed):
                    position.play(position.parse(decision.move))
                    self.remark = self.remark or decision.note
                    return decision.move
            except (EngineFailure, Refusal) as failure:
                if self._engine_only:
                    name = Computer(self._limit.level, self._limit.nodes)
                    raise Forfeit("crash", str(name), "crashed", trace=str(failure)) from failure
                _log.exception("The %s engine failed on %r", self._game, position)
                self.remark = "The engine failed, so a weaker one made this move."
        return str(position.random_move(rng))

    async def close(self) -> None:
        """The workers belong to the pool."""

    async def _engine(self, position: Position, seed: int) -> Decision | None:
        limit, budget = self._limit, self.budget
        if not (self._engine_only or await self._engines.is_ready(self._game)):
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

    async def _think(self, position: Position, limit: Limit, seed: int) -> Decision:
        return await self._engines.think(self._game, position, limit, seed, self._report)

    async def _stand_in(self, position: Position, seed: int) -> Decision:
        return await self._engines.stand_in(self._game, position, self._limit, seed, self._report)


def _seed_key(match: Match) -> str:
    """The same after undo or resume, so the reply is too. No secret move is a part of it."""
    return " ".join((str(match.seed), *match.moves[match.setup_length :]))


def _patience(budget: float) -> float:
    """A budget is at most an eighth of the time left, so this leaves some for the stand-in."""
    return max(_OVERRUN * budget, min(_LEAST_PATIENCE_SECONDS, 2 * _OVERRUN * budget))
