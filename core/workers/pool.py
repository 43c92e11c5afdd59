"""A bounded set of long-lived worker processes."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, cast

from core.model.game import Refusal
from core.workers import worker
from core.workers.compiled import Compiled
from core.workers.thinking import Job, Progress, Result
from core.workers.worker import Done, Failed

STOP_WITHIN_SECONDS = 0.08
_ATTEMPTS = 3
_NICENESS = 5  # The screen comes first.
# Numerical libraries would otherwise start a thread for each core, in every worker.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

AnyEngine = Compiled[object]
Report = Callable[[Progress], None]


class EngineFailure(Exception):
    """A job raised an error, or its worker died each time it was tried."""


class _Died(Exception):
    pass


class _Worker:
    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self.loaded: set[AnyEngine] = set()
        self._process: asyncio.subprocess.Process | None = None

    async def call(self, job: Job[Result], report: Report | None = None) -> Result:
        process = self._process = self._process or await self._start()
        assert process.stdin and process.stdout
        process.stdin.write(worker.framed(job))
        while True:
            try:
                (length,) = worker.LENGTH.unpack(
                    await process.stdout.readexactly(worker.LENGTH.size)
                )
                reply = pickle.loads(await process.stdout.readexactly(length))
            except asyncio.IncompleteReadError:
                await self.end()
                raise _Died from None
            match reply:
                case Done(result):
                    return cast(Result, result)
                case Failed(text, refused):
                    raise Refusal(text) if refused else EngineFailure(text)
                case Progress() if report:
                    report(reply)

    async def load(self, engine: AnyEngine) -> None:
        if engine not in self.loaded:
            await self.call(partial(worker.load, engine))
            self.loaded.add(engine)

    def ask_to_stop(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.write(worker.framed(worker.STOP))

    async def end(self) -> None:
        """The next call starts a new process."""
        process, self._process = self._process, None
        self.loaded.clear()
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _start(self) -> asyncio.subprocess.Process:
        program = f"import {worker.__name__} as w; w.main({self._niceness})"
        try:
            return await asyncio.create_subprocess_exec(
                # -P keeps a folder named core, where the user happens to be, from shadowing ours.
                *(sys.executable, "-P", "-c", program),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                env=os.environ | _ONE_THREAD,
                start_new_session=True,
            )
        except OSError as error:
            raise EngineFailure(f"A worker couldn't start: {error}") from error


class Pool:
    """Jobs get a worker in the order that they ask. Cancelling one stops it."""

    def __init__(self, size: int, niceness: int = _NICENESS) -> None:
        self._workers = [_Worker(niceness) for _ in range(size)]
        self._idle = list(self._workers)
        self._free = asyncio.Semaphore(size)
        self._background: set[asyncio.Task[Any]] = set()
        self._cached: dict[AnyEngine, asyncio.Task[bool]] = {}
        self._compiling: dict[AnyEngine, asyncio.Task[None]] = {}

    @property
    def busy(self) -> int:
        return len(self._workers) - len(self._idle)

    def was_cached(self, engine: AnyEngine) -> asyncio.Task[bool]:
        """Whether a game's engine was compiled already when it was first asked for."""
        if engine not in self._cached:
            self._cached[engine] = self.in_background(asyncio.to_thread(engine.is_compiled))
        return self._cached[engine]

    def compiled(self, engine: AnyEngine) -> asyncio.Task[None]:
        """Finishes once a game's engine is compiled. The first call sets that going."""
        if engine not in self._compiling:
            self._compiling[engine] = self.in_background(self._compile(engine))
        return self._compiling[engine]

    async def load(self, engine: AnyEngine) -> None:
        """Have a worker load `engine`."""
        await self.run(partial(worker.load, engine), engine=engine)

    async def run(
        self, job: Job[Result], *, engine: AnyEngine | None = None, report: Report | None = None
    ) -> Result:
        """Run `job` in a worker that has loaded `engine`."""
        for _ in range(_ATTEMPTS):
            with suppress(_Died):
                return await self._run_once(job, engine, report)
        raise EngineFailure(f"A worker died {_ATTEMPTS} times in a row.")

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        await asyncio.gather(*(each.end() for each in self._workers))

    def in_background(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        """Run `work` until the pool closes. Only someone who awaits it hears of a failure."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        return task

    async def _run_once(
        self, job: Job[Result], engine: AnyEngine | None, report: Report | None
    ) -> Result:
        await self._free.acquire()
        chosen = max(self._idle, key=lambda each: (engine in each.loaded, len(each.loaded)))
        self._idle.remove(chosen)
        loading = running = None
        try:
            if engine:
                loading = self.in_background(chosen.load(engine))
                await asyncio.shield(loading)
            running = self.in_background(chosen.call(job, report))
            return await asyncio.shield(running)
        finally:
            if all(task is None or task.done() for task in (loading, running)):
                self._release(chosen)
            else:
                self.in_background(self._wind_down(chosen, loading, running))

    async def _wind_down(
        self, chosen: _Worker, loading: asyncio.Task[None] | None, running: asyncio.Task[Any] | None
    ) -> None:
        """An abandoned job must stop. A load may finish, as the next job will want it."""
        try:
            if running:
                chosen.ask_to_stop()
                await asyncio.wait([running], timeout=STOP_WITHIN_SECONDS)
                if running.cancel():
                    await asyncio.wait([running])
                    await chosen.end()
            elif loading:
                await asyncio.wait([loading])
        finally:
            self._release(chosen)

    def _release(self, chosen: _Worker) -> None:
        self._idle.insert(0, chosen)
        self._free.release()

    async def _compile(self, engine: AnyEngine) -> None:
        """In a process of its own, which takes the compiler's memory with it when it ends."""
        if await self.was_cached(engine):
            return
        compiler = Pool(1)
        try:
            await compiler.load(engine)
        finally:
            await compiler.close()
