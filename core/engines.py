"""Everything that a screen or a table can ask of a game's engine and coach."""

from __future__ import annotations

import asyncio
import datetime
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Generic, NamedTuple

from core.model.game import Position
from core.model.match import Match
from core.spec import Catalog, GameSpec
from core.system import free_cores
from core.workers.pool import AnyEngine, EngineFailure, Pool, Report
from core.workers.thinking import FULL_STRENGTH, THREADS, Control, Decision, Job, Limit, Result

if TYPE_CHECKING:
    from core.coaching.advice import Hint, Proof, Puzzle, Refutation, Verdict
    from core.coaching.task import Task
    from core.study.assessment import Assessment

_SECONDS_WORTH_THREADS = 1
_OVERDUE_SECONDS = 30


class Request(NamedTuple, Generic[Result]):
    job: Job[Result]
    engine: AnyEngine | None = None
    report: Report | None = None
    is_long: bool = False
    """Known to take seconds."""
    seconds: float | None = None
    """If it runs for longer, it has hung, and raises TimeoutError."""


def _import_puzzles(games: list[GameSpec], control: Control) -> None:
    for game in games:
        if game.puzzles:
            game.puzzles()


class Engines:
    """One user's share of a pool: at most `share` of their jobs run or queue at once."""

    def __init__(self, games: Catalog, pool: Pool, share: int, *, threaded: bool = False) -> None:
        """If `threaded`, a search at full strength takes the cores that are free."""
        self.games = games
        self.confines_bots = True
        """Whether the bots that this user seats at a table are confined."""
        self._threaded = threaded
        self._pool = pool
        self._share = asyncio.Semaphore(share)
        self._loading: dict[str, asyncio.Task[None]] = {}

    def compiled(self, game: str) -> asyncio.Task[None]:
        """Finishes once the game's engine is compiled. Shield it: others may wait for it too."""
        return self._pool.compiled(self.games[game].engine)

    async def is_ready(self, game: str) -> bool:
        """Whether the real engine can be used without waiting for the compiler."""
        await self._pool.recheck(self.games[game].engine)
        compiled = self.compiled(game)
        if await asyncio.shield(self._pool.was_cached(self.games[game].engine)):
            return True
        return compiled.done() and not compiled.cancelled() and not compiled.exception()

    def prepare(self, game: str) -> asyncio.Task[None]:
        """Have a worker load the engine before it is needed."""
        loading = self._loading.get(game)
        if loading is None or (loading.done() and loading.exception()):
            loading = self._loading[game] = self._pool.in_background(self._load(game))
        return loading

    def prepare_puzzles(self) -> asyncio.Task[None]:
        """Have a worker ready to set a puzzle. Starting one takes longer than most puzzles do."""
        job = partial(_import_puzzles, list(self.games.values()))
        return self._pool.in_background(self._run_uncompiled(job))

    def require_allowed(self) -> None:
        """Raises a Refusal if this user may have no help just now."""

    async def think(
        self, game: str, view: Position, limit: Limit, seed: int, report: Report | None = None
    ) -> Decision:
        job = partial(self.games[game].think, view, await self._with_threads(limit), seed)
        # Only these may rightly take much longer than they are given.
        open_ended = limit.repeatable or limit.nodes is not None
        seconds = None if open_ended else (limit.seconds or 0) + _OVERDUE_SECONDS
        try:
            return await self._run(game, job, report, limit.level == FULL_STRENGTH, seconds)
        except TimeoutError:
            raise EngineFailure("The search didn't stop.") from None

    async def assess(
        self, game: str, position: Position, limit: Limit, report: Report
    ) -> Assessment:
        job = partial(self.games[game].assess, position, await self._with_threads(limit))
        return await self._run(game, job, report, is_long=True)

    async def study(self, game: str, job: Job[Result], report: Report | None = None) -> Result:
        """Long work of a kind that only one game's engine does."""
        return await self._run(game, job, report, is_long=True)

    async def playable(self, match: Match) -> Match:
        """An analysis as the start of a game: its moves are given, and it has any secret."""
        if with_secret := self.games[match.rules.name].with_secret:
            return await self._run_uncompiled(partial(with_secret, match))
        return match.rewound(0).set_up(match.moves)

    async def stand_in(
        self, game: str, view: Position, limit: Limit, seed: int, report: Report | None = None
    ) -> Decision:
        """A quick answer that needs no compiled code."""
        job = partial(self.games[game].think_uncompiled, view, limit, seed)
        return await self._submit(Request(job, report=report))

    async def hint(self, game: str, view: Position) -> Hint:
        return await self._ask_coach(game, partial(self.games[game].hint, view))

    async def insight(self, game: str, view: Position) -> object:
        return await self._ask_coach(game, partial(self.games[game].insight, view))

    async def judge(
        self, game: str, before: Position, move: str, hindsight: Proof | None = None
    ) -> Verdict:
        job = partial(self.games[game].judge, before, move, hindsight=hindsight)
        return await self._ask_coach(game, job)

    async def explain(self, job: Job[Result]) -> Result:
        """Help of a kind that only one game has, and that needs no compiled code."""
        self.require_allowed()
        return await self._run_uncompiled(job)

    async def puzzle(self, game: str, date: datetime.date, salt: str = "") -> Puzzle:
        return await self._run_uncompiled(partial(self.games[game].daily, date, salt=salt))

    async def pose(self, game: str, task: Task) -> Puzzle:
        return await self._run_uncompiled(partial(self.games[game].pose, task))

    async def refute(self, puzzle: Puzzle, move: str) -> Refutation:
        spec = self.games[puzzle.match.rules.name]
        return await self._run_uncompiled(partial(spec.refute, puzzle, move))

    async def sequel(self, puzzle: Puzzle, move: str) -> Puzzle:
        spec = self.games[puzzle.match.rules.name]
        return await self._run_uncompiled(partial(spec.sequel, puzzle, move))

    async def _with_threads(self, limit: Limit) -> Limit:
        hurried = limit.seconds is not None and limit.seconds < _SECONDS_WORTH_THREADS
        if not self._threaded or limit.level < FULL_STRENGTH or limit.repeatable or hurried:
            return limit
        return replace(limit, threads=min(await asyncio.to_thread(free_cores), THREADS[-1]))

    async def _load(self, game: str) -> None:
        await asyncio.shield(self.compiled(game))
        await self._pool.load(self.games[game].engine)

    async def _ask_coach(self, game: str, job: Job[Result]) -> Result:
        if self.games[game].coach is None:  # Said at once, without waiting for the compiler.
            raise self.games[game].lacks("coach")
        return await self._run(game, job)

    async def _run(
        self,
        game: str,
        job: Job[Result],
        report: Report | None = None,
        is_long: bool = False,
        seconds: float | None = None,
    ) -> Result:
        await self._pool.recheck(self.games[game].engine)
        await asyncio.shield(self.compiled(game))
        await asyncio.shield(self.prepare(game))
        return await self._submit(Request(job, self.games[game].engine, report, is_long, seconds))

    async def _run_uncompiled(self, job: Job[Result]) -> Result:
        return await self._submit(Request(job))

    async def _submit(self, request: Request[Result]) -> Result:
        job, engine, report, _, seconds = request
        async with self._share:
            meter = partial(asyncio.timeout, seconds)
            return await self._pool.run(job, engine=engine, report=report, meter=meter)
