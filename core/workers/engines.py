"""Everything that a screen or a table can ask of a game's engine and coach."""

import asyncio
import datetime
import importlib.util
from typing import Any

from core.catalog import package_of
from core.learning.coaching import Hint, Puzzle, Verdict
from core.model.game import Position, Refusal
from core.workers.pool import Pool, Report
from core.workers.thinking import Decision, Limit
from core.workers.worker import Job


class Engines:
    """One user's share of a pool: at most `share` of their jobs run or queue at once."""

    def __init__(self, pool: Pool, share: int) -> None:
        self._pool = pool
        self._share = asyncio.Semaphore(share)
        self._loading: dict[str, asyncio.Task[None]] = {}

    def compiled(self, game: str) -> asyncio.Task[None]:
        """Finishes once the game's engine is compiled. Shield it: others may wait for it too."""
        return self._pool.compiled(package_of(game))

    async def is_ready(self, game: str) -> bool:
        """Whether the real engine can be used without waiting for the compiler."""
        compiled = self.compiled(game)
        if await asyncio.shield(self._pool.was_cached(package_of(game))):
            return True
        return compiled.done() and not compiled.cancelled() and not compiled.exception()

    def prepare(self, game: str) -> asyncio.Task[None]:
        """Have a worker load the engine before it is needed."""
        loading = self._loading.get(game)
        if loading is None or (loading.done() and loading.exception()):
            loading = self._loading[game] = self._pool.in_background(self._load(game))
        return loading

    async def think(
        self, game: str, view: Position[Any], limit: Limit, seed: int, report: Report | None = None
    ) -> Decision:
        decision: Decision = await self._ask(game, "engine.think", view, limit, seed, report=report)
        return decision

    async def stand_in(self, game: str, view: Position[Any], limit: Limit, seed: int) -> Decision:
        """A quick answer that needs no compiled code."""
        decision: Decision = await self._ask_uncompiled(game, "stand_in.think", view, limit, seed)
        return decision

    async def hint(self, game: str, view: Position[Any]) -> Hint:
        hint: Hint = await self._ask(game, "coach.hint", view)
        return hint

    async def insight(self, game: str, view: Position[Any]) -> object:
        return await self._ask(game, "coach.insight", view)

    async def judge(self, game: str, before: Position[Any], move: str) -> Verdict:
        verdict: Verdict = await self._ask(game, "coach.judge", before, move)
        return verdict

    async def puzzle(self, game: str, date: datetime.date) -> Puzzle:
        puzzle: Puzzle = await self._ask_uncompiled(game, "puzzles.daily", date)
        return puzzle

    async def sequel(self, puzzle: Puzzle, move: str) -> Puzzle:
        game = puzzle.match.rules.name
        rest: Puzzle = await self._ask_uncompiled(game, "puzzles.sequel", puzzle, move)
        return rest

    async def _load(self, game: str) -> None:
        await asyncio.shield(self.compiled(game))
        await self._pool.run(None, engine=package_of(game))

    async def _ask_uncompiled(self, game: str, function: str, *arguments: object) -> Any:
        module, _, name = function.partition(".")
        async with self._share:
            return await self._pool.run(Job(f"{package_of(game)}.{module}", name, arguments))

    async def _ask(
        self, game: str, function: str, *arguments: object, report: Report | None = None
    ) -> Any:
        package = package_of(game)
        module, _, name = function.partition(".")
        if importlib.util.find_spec(f"{package}.{module}") is None:
            raise Refusal(f"{game.title()} has no {module} yet.")
        await asyncio.shield(self.prepare(game))
        async with self._share:
            job = Job(f"{package}.{module}", name, arguments)
            return await self._pool.run(job, engine=package, report=report)
