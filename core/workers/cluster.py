"""An executor whose jobs run on a Dask cluster. Import it only to use one: Dask is optional.

Dask sees only bytes, so its scheduler needs no Parlour, and a worker has compared versions before
it unpickles anything of ours.
"""

import asyncio
import hashlib
import logging
import operator
import pickle
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cache
from importlib.metadata import version
from itertools import count
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar, cast
from uuid import uuid4

import distributed
from dask.task_spec import Task

from core.model.game import Refusal
from core.model.text import listed
from core.workers.pool import AnyEngine, EngineFailure
from core.workers.worker import Done, Failed

Result = TypeVar("Result")

CONNECT_SECONDS = 10
_SILENCE_SECONDS, _CLOSING_SECONDS, _LOOK_SECONDS = 60, 2, 0.2
_SERVE = f"{__name__}:serve"
_INSTALL = "Install the same on every worker, and restart them."


class Cluster(Executor):
    """A function is sent once, with all that it holds, for any number of calls in a row.

    If it is a context manager, a worker enters it before the first call, and leaves it as soon as
    no more are wanted, even in the middle of one. Dask repeats the calls of a worker that dies.
    """

    def __init__(
        self, address: str, say: Callable[[str], None], engine: AnyEngine | None = None
    ) -> None:
        """Workers load `engine` before they import the function."""
        self._address, self._say, self._engine = address, say, engine
        self._versions, self._numbers = _versions(), count()
        self._function: object = None
        self._sent: Any = None
        _keep_dask_quiet()
        try:
            asyncio.run(_require_scheduler(address))
            self._client: Any = cast(Any, distributed.Client)(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except Exception as error:  # Whatever else listens there can make Dask raise anything.
            advice = "A scheduler prints its address after 'Scheduler at'."
            raise Refusal(f"No Dask scheduler answers at {address}. {advice}") from error
        self._loop = self._client.loop.asyncio_loop
        self._watching = asyncio.run_coroutine_threadsafe(self._watch(), self._loop)
        self._lost = asyncio.wrap_future(self._watching, loop=self._loop)

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        if self._client.status != "running":
            raise self._gone()
        if fn is not self._function:
            # Not `scatter`: its data would be lost with the worker that had the only copy.
            pickles = pickle.dumps((pickle.dumps(self._engine), pickle.dumps(fn)))
            self._function = fn
            self._sent = self._client.submit(bytes, pickles, key=f"function-{uuid4().hex}")
        task = self._client.submit(
            operator.call,
            cast(Any, Task)(None, resolve_name, _SERVE),
            self._versions,
            self._sent.key.encode(),  # Dask would replace the key itself with its value.
            self._sent,
            pickle.dumps((args, kwargs)),
            key=f"parlour-{uuid4().hex}",
            priority=-next(self._numbers),
        )
        return asyncio.run_coroutine_threadsafe(self._result_of(task), self._loop)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Always abandons what is unfinished: a scheduler drops the work of a client that left."""
        self._watching.cancel()
        with suppress(OSError):
            self._client.close(timeout=_CLOSING_SECONDS)

    async def _result_of(self, task: Any) -> Any:
        answer = asyncio.ensure_future(task)
        await asyncio.wait([answer, self._lost], return_when=asyncio.FIRST_COMPLETED)
        answer.cancel()
        try:
            reply = pickle.loads(await answer)
        except (ImportError, AttributeError) as error:
            found = await self._client.run(resolve_name, _SERVE, on_error="return")
            workers = listed(name for name, it in found.items() if isinstance(it, Exception))
            raise Refusal(f"This version of Parlour isn't on {workers}. {_INSTALL}") from error
        except distributed.KilledWorker as error:
            raise Refusal("Workers keep dying at the same job. See their logs.") from error
        except (asyncio.CancelledError, CancelledError, OSError) as error:
            raise self._gone() from error
        if isinstance(reply, Failed):
            raise Refusal(reply.text) if reply.refused else EngineFailure(reply.text)
        return reply.result

    async def _watch(self) -> None:
        """Returns when the scheduler has gone, which Dask doesn't always tell those who wait."""
        first, had_workers = None, True
        with suppress(Exception):
            while True:
                async with asyncio.timeout(_SILENCE_SECONDS):
                    scheduler = await self._client.scheduler.identity(n_workers=1)
                if scheduler["id"] != (first := first or scheduler["id"]):
                    return
                if had_workers and not scheduler["workers"]:
                    self._say(f"Waiting for a worker to join {self._address}.")
                had_workers = bool(scheduler["workers"])
                await asyncio.sleep(1)

    def _gone(self) -> Refusal:
        return Refusal(f"Lost the scheduler at {self._address}.")


async def _require_scheduler(address: str) -> None:
    """A client waits for ever on a dashboard's port, and can't be closed on a worker's."""
    async with asyncio.timeout(CONNECT_SECONDS), cast(Any, distributed.rpc)(address) as listener:
        if (kind := (await listener.identity())["type"]) != "Scheduler":
            raise ConnectionError(f"It is a {kind}.")


def _keep_dask_quiet() -> None:
    """Its complaints go to our log, and not among the tables."""
    logger = logging.getLogger("distributed")
    logger.handlers.clear()
    logger.propagate = True
    warnings.filterwarnings("ignore", module="distributed")


def _versions() -> dict[str, str]:
    """All that a job's result depends on. Checkouts share a version number, but not a digest."""
    digest = hashlib.sha256()
    core = Path(__file__).parents[1]
    files = (path for path in core.rglob("[!.]*") if path.suffix in (".py", ".java", ".npz"))
    for path in sorted(files, key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return {
        "Python": "{}.{}".format(*sys.version_info),
        "Parlour": f"{version('parlour')} ({digest.hexdigest()[:8]})",
        "NumPy": version("numpy"),
        "Numba": version("numba"),
    }


# The rest runs on the workers.

_versions_at_first = cache(_versions)
_functions: dict[str, Callable[..., object]] = {}
_changing = threading.Lock()


def serve(versions: dict[str, str], key: bytes, function: bytes, arguments: bytes) -> bytes:
    worker = distributed.get_worker()
    try:
        with _changing:
            if (name := key.decode()) not in _functions:
                _require(versions)
                _open(name, function, worker)
            call = _functions[name]
        args, kwargs = pickle.loads(arguments)
        return pickle.dumps(Done(call(*args, **kwargs)))
    except (asyncio.CancelledError, CancelledError):
        raise distributed.Reschedule from None
    except Refusal as refusal:
        text = f"The worker at {worker.address} can't take part. {refusal}"
        return pickle.dumps(Failed(text, refused=True))
    except Exception:
        return pickle.dumps(Failed(traceback.format_exc(), refused=False))


def _require(versions: dict[str, str]) -> None:
    # A worker keeps the modules that it has imported, while its children read the files afresh.
    for own in _versions_at_first(), _versions():
        for name, wanted in versions.items():
            if own.get(name) != wanted:
                raise Refusal(f"It has {name} {own.get(name)}, not {wanted}. {_INSTALL}")


def _open(key: str, pickles: bytes, worker: distributed.Worker) -> None:
    engine, function = pickle.loads(pickles)
    if engine := pickle.loads(engine):
        engine.load()
    leaving = ExitStack()
    if isinstance(function := pickle.loads(function), AbstractContextManager):
        leaving.enter_context(function)
    _functions[key] = function

    def close_when_dropped() -> None:
        """Dask can't stop a call that is running, but it does drop the data that the call took."""
        with leaving:
            while key in _functions and worker.status in distributed.worker.WORKER_ANY_RUNNING:
                time.sleep(_LOOK_SECONDS)
                with _changing:
                    if key not in worker.data:
                        del _functions[key]

    threading.Thread(target=close_when_dropped).start()
