"""How a host's visitors share the engines, so that short jobs never wait behind long ones.

There are two lanes of workers. A job starts in the quick one, unless it is known to be long or its
visitor has had much of that lane lately. If it outlasts a short slice there, it starts again in the
slow lane, whose workers yield the processor to all the rest. In each lane a visitor has one job at
a time, and the less they have had lately, the sooner their turn comes.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from core.club.club import Club
from core.engines import Engines, Request
from core.model.game import Position, Refusal
from core.spec import Catalog
from core.workers.pool import Pool, Report, WorkerSettings
from core.workers.thinking import Decision, Limit, Progress, Result

SLICE_SECONDS, LONGEST_SECONDS = 0.5, 120.0
SECONDS_BEFORE_NOTICE = 2.0
_QUICK_SHARE_SECONDS = 2
_HALF_LIFE_SECONDS = 15
_SECONDS_BETWEEN_NOTICES = 60
_QUICK_WORKERS, _MOST_SLOW_WORKERS = 2, 8
_QUICK = WorkerSettings(niceness=2, seconds_to_stop=1, one_core=True, megabytes=1000)
_SLOW = replace(_QUICK, niceness=12, seconds_to_stop=3)


class Lanes:
    def __init__(self, games: Catalog, cores: int) -> None:
        self.games = games
        self.quick = Pool(_QUICK_WORKERS, _QUICK)
        self.slow = Pool(min(cores + 1, _MOST_SLOW_WORKERS), _SLOW)
        self._shares: WeakValueDictionary[str, Engines] = WeakValueDictionary()

    def share_of(self, club: Club, owner: str) -> Engines:
        return self._shares.setdefault(owner, VisitorEngines(self, club, owner))

    async def close(self) -> None:
        await asyncio.gather(self.quick.close(), self.slow.close())


class _Usage:
    """How many seconds of one lane a visitor has used lately. The figure decays exponentially."""

    def __init__(self) -> None:
        self._seconds, self._since = 0.0, time.monotonic()

    @property
    def lately(self) -> float:
        half_lives = (time.monotonic() - self._since) / _HALF_LIFE_SECONDS
        return float(self._seconds * 0.5**half_lives)

    @asynccontextmanager
    async def meter(self, most: float, on_start: Callable[[], object]) -> AsyncIterator[None]:
        on_start()
        began = time.monotonic()
        try:
            async with asyncio.timeout(most):
                yield
        finally:
            self._seconds, self._since = self.lately + time.monotonic() - began, time.monotonic()


class VisitorEngines(Engines):
    """One key's share, however many windows it opens."""

    def __init__(self, lanes: Lanes, club: Club, owner: str) -> None:
        super().__init__(lanes.games, lanes.quick, share=1)
        self._lanes, self._club, self._owner = lanes, club, owner
        self._slow_share = asyncio.Semaphore()
        self._quick_usage, self._slow_usage = _Usage(), _Usage()
        self._next_notice = 0.0

    async def think(
        self, game: str, view: Position, limit: Limit, seed: int, report: Report | None = None
    ) -> Decision:
        await self._until_allowed(report)
        return await super().think(game, view, limit, seed, report)

    async def stand_in(
        self, game: str, view: Position, limit: Limit, seed: int, report: Report | None = None
    ) -> Decision:
        await self._until_allowed(report)
        return await super().stand_in(game, view, limit, seed, report)

    def require_allowed(self) -> None:
        if self._is_barred():
            raise Refusal(
                "The engines give no help while you play a rated game on a clock, "
                "or in a tournament."
            )

    async def _until_allowed(self, report: Report | None) -> None:
        """While help is barred, a computer opponent would be a second opinion."""
        if report and self._is_barred():
            report(Progress("Waits until your other game is over.", is_waiting=True))
        async for _ in self._club.changes:
            if not self._is_barred():
                return

    def _is_barred(self) -> bool:
        return self._club.rooms.bars_help(self._owner)

    async def _submit(self, request: Request[Result]) -> Result:
        if request.engine:
            self.require_allowed()
        if not request.is_long and self._quick_usage.lately < _QUICK_SHARE_SECONDS:
            with suppress(TimeoutError):
                async with self._share:
                    return await self._run_in(
                        self._lanes.quick, self._quick_usage, SLICE_SECONDS, request
                    )
        most = min(request.seconds or LONGEST_SECONDS, LONGEST_SECONDS)
        try:
            async with self._slow_share:
                return await self._run_in(self._lanes.slow, self._slow_usage, most, request)
        except TimeoutError:
            raise Refusal(f"That needs more than the {most:g} s that a visitor gets.") from None

    async def _run_in(
        self, lane: Pool, usage: _Usage, most: float, request: Request[Result]
    ) -> Result:
        report = request.report or (lambda _: None)
        notice = asyncio.get_running_loop().call_later(SECONDS_BEFORE_NOTICE, self._say_busy)
        if lane.is_full:
            report(Progress("Waits for a free engine.", is_waiting=True))
        else:
            notice.cancel()

        def on_start() -> None:
            notice.cancel()
            report(Progress(""))

        try:
            meter = partial(usage.meter, most, on_start)
            return await lane.run(
                request.job,
                engine=request.engine,
                report=report,
                meter=meter,
                handicap=usage.lately,
            )
        finally:
            notice.cancel()

    def _say_busy(self) -> None:
        if time.monotonic() >= self._next_notice:
            self._next_notice = time.monotonic() + _SECONDS_BETWEEN_NOTICES
            for window in self._club.people.windows_of(self._owner):
                window.mention("The engines are busy with other visitors. You are in the queue.")
