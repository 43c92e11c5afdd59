"""A bounded set of long-lived worker processes, as their parent sees them, and their queue."""

import asyncio
import bisect
import os
import pickle
import sys
import time
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any, cast

from core.model.game import Refusal
from core.system import ONE_THREAD, memory_of
from core.workers import worker
from core.workers.compiled import Compiled
from core.workers.thinking import Job, Progress, Result
from core.workers.worker import Done, Failed

SILENCE_SECONDS = 15.0
"""A worker that is heard from less often than this has hung."""

AnyEngine = Compiled[object]
Report = Callable[[Progress], None]


class EngineFailure(Exception):
    """A job raised an error, or its worker died each time it was tried."""


class Died(Exception):
    """The worker exited, or its heartbeat stopped."""


@dataclass(frozen=True)
class WorkerSettings:
    """What a pool's workers run under."""

    niceness: int = 5
    """Workers run at a lower priority than the screen, so that keys never wait for a search."""
    seconds_to_stop: float = 0.08
    """An abandoned job that takes longer has its worker killed."""
    one_core: bool = False
    megabytes: int | None = None


class WorkerProcess:
    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self.loaded: set[AnyEngine] = set()
        self._process: asyncio.subprocess.Process | None = None

    async def call(self, job: Job[Result], report: Report | None = None) -> Result:
        process = self._process = self._process or await self._start()
        assert process.stdin and process.stdout
        process.stdin.write(worker.framed(job))
        while True:
            match await self._reply(process.stdout):
                case Done(result):
                    return cast(Result, result)
                case Failed(text, refused):
                    raise Refusal(text) if refused else EngineFailure(text)
                case Progress() as progress if report:
                    report(progress)
                case worker.HEARTBEAT:
                    await self._check_memory(process.pid)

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
            # On Windows that was a launcher, which may die too young to take its Python with it.
            assert process.stdin
            process.stdin.close()
            await process.communicate()

    async def _reply(self, pipe: asyncio.StreamReader) -> object:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                (length,) = worker.LENGTH.unpack(await pipe.readexactly(worker.LENGTH.size))
                return pickle.loads(await pipe.readexactly(length))
        except (asyncio.IncompleteReadError, TimeoutError):
            await self.end()
            raise Died from None

    async def _check_memory(self, pid: int) -> None:
        most = self._settings.megabytes
        if most and memory_of(pid) > most * 2**20:
            await self.end()
            raise Refusal(f"That needs more than the {most} MB that a visitor may use.")

    async def _start(self) -> asyncio.subprocess.Process:
        program = f"import {worker.__name__} as w; w.main({self._settings.niceness})"
        cores = {"PYTHON_CPU_COUNT": "1"} if self._settings.one_core else {}
        try:
            return await asyncio.create_subprocess_exec(
                # -P keeps a folder named core, where the user happens to be, from shadowing ours.
                *(sys.executable, "-P", "-c", program),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
                env=os.environ | ONE_THREAD | cores,
                # Out of reach of Ctrl+C, but in our session: Linux weighs niceness only within one.
                process_group=0,
            )
        except OSError as error:
            raise EngineFailure(f"A worker couldn't start: {error}") from error


_ATTEMPTS = 3

Meter = Callable[[], AbstractAsyncContextManager[object]]
"""Is entered for just the time that a job runs: not while it queues, or its engine loads."""


class Turns:
    """A semaphore whose queue is ordered by arrival time plus a handicap."""

    def __init__(self, places: int) -> None:
        self._free = places
        self._queue: list[tuple[float, asyncio.Future[None]]] = []

    @property
    def all_taken(self) -> bool:
        return not self._free

    async def acquire(self, handicap: float = 0) -> None:
        """Waits as if it had arrived `handicap` seconds later, so nobody waits forever."""
        if self._free:
            self._free -= 1
            return
        called = asyncio.get_running_loop().create_future()
        bisect.insort(self._queue, (time.monotonic() + handicap, called), key=itemgetter(0))
        try:
            await called
        except asyncio.CancelledError:
            if not called.cancelled():  # Its turn had just come.
                self.release()
            raise

    def release(self) -> None:
        while self._queue:
            _, called = self._queue.pop(0)
            if not called.cancelled():
                called.set_result(None)
                return
        self._free += 1


class Pool:
    """Jobs get a worker in the order that they ask. Cancelling one stops it."""

    def __init__(self, size: int, settings: WorkerSettings | None = None) -> None:
        self._settings = settings or WorkerSettings()
        self._workers = [WorkerProcess(self._settings) for _ in range(size)]
        self._idle = list(self._workers)
        self._turns = Turns(size)
        self._background: set[asyncio.Task[Any]] = set()
        self._cached: dict[AnyEngine, asyncio.Task[bool]] = {}
        self._compiling: dict[AnyEngine, asyncio.Task[None]] = {}
        self._on_disk: set[AnyEngine] = set()

    @property
    def busy(self) -> int:
        return len(self._workers) - len(self._idle)

    @property
    def is_full(self) -> bool:
        return self._turns.all_taken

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

    async def recheck(self, engine: AnyEngine) -> None:
        """If the engine's compiled code has been deleted, have the next job compile it again."""
        if engine in self._on_disk and not await asyncio.to_thread(engine.folder.is_dir):
            with suppress(KeyError):  # Someone else noticed meanwhile.
                self._on_disk.remove(engine)
                del self._cached[engine], self._compiling[engine]

    async def load(self, engine: AnyEngine) -> None:
        """Have a worker load `engine`."""
        await self.run(partial(worker.load, engine), engine=engine)

    async def run(
        self,
        job: Job[Result],
        *,
        engine: AnyEngine | None = None,
        report: Report | None = None,
        meter: Meter = nullcontext,
        handicap: float = 0,
    ) -> Result:
        """Run `job` in a worker that has loaded `engine`. `handicap` is as for `Turns`."""
        for _ in range(_ATTEMPTS):
            await self._turns.acquire(handicap)
            with suppress(Died):
                return await self._run_once(job, engine, report, meter)
        raise EngineFailure(f"A worker died {_ATTEMPTS} times in a row.")

    def ask_to_stop(self) -> None:
        """The running jobs return what they have found, where a cancelled job's result is lost."""
        for each in self._workers:
            each.ask_to_stop()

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
        self, job: Job[Result], engine: AnyEngine | None, report: Report | None, meter: Meter
    ) -> Result:
        chosen = max(self._idle, key=lambda each: (engine in each.loaded, len(each.loaded)))
        self._idle.remove(chosen)
        loading = running = None
        try:
            if engine:
                loading = self.in_background(chosen.load(engine))
                await asyncio.shield(loading)
            async with meter():
                running = self.in_background(chosen.call(job, report))
                return await asyncio.shield(running)
        finally:
            if all(task is None or task.done() for task in (loading, running)):
                self._release(chosen)
            else:
                self.in_background(self._wind_down(chosen, loading, running))

    async def _wind_down(
        self,
        chosen: WorkerProcess,
        loading: asyncio.Task[None] | None,
        running: asyncio.Task[Any] | None,
    ) -> None:
        """Stop a job that nobody waits for. An engine may finish loading, for the next job."""
        try:
            if running:
                chosen.ask_to_stop()
                await asyncio.wait([running], timeout=self._settings.seconds_to_stop)
                if running.cancel():
                    await asyncio.wait([running])
                    await chosen.end()
            elif loading:
                await asyncio.wait([loading])
        finally:
            self._release(chosen)

    def _release(self, chosen: WorkerProcess) -> None:
        self._idle.insert(0, chosen)
        self._turns.release()

    async def _compile(self, engine: AnyEngine) -> None:
        """In a process of its own, which takes the compiler's memory with it when it ends."""
        if not await self.was_cached(engine):
            compiler = Pool(1)
            try:
                await compiler.load(engine)
            finally:
                await compiler.close()
        if await asyncio.to_thread(engine.folder.is_dir):
            self._on_disk.add(engine)
