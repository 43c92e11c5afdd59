"""The parent's end of one worker process."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

from core.model.game import Refusal
from core.system import memory_of
from core.workers import worker
from core.workers.compiled import Compiled
from core.workers.thinking import Job, Progress, Result
from core.workers.worker import Done, Failed

SILENCE_SECONDS = 15.0
"""A worker that is heard from less often than this has hung."""
# Numerical libraries would otherwise start a thread for each core, in every worker.
_NO_LIBRARY_THREADS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

AnyEngine = Compiled[object]
Report = Callable[[Progress], None]


class EngineFailure(Exception):
    """A job raised an error, or its worker died each time it was tried."""


class Died(Exception):
    """Or hung."""


@dataclass(frozen=True)
class WorkerSettings:
    """What a pool's workers run under."""

    niceness: int = 5
    """The screen comes first."""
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
                env=os.environ | _NO_LIBRARY_THREADS | cores,
                # Out of reach of Ctrl+C, but in our session: Linux weighs niceness only within one.
                process_group=0,
            )
        except OSError as error:
            raise EngineFailure(f"A worker couldn't start: {error}") from error
