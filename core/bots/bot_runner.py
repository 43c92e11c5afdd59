"""The process that a Python bot runs in: `python bot_runner.py SETUP [REQUESTS]`.

Requests and replies are lines of JSON on stdin and stdout, which the bot never sees: its own
stdin is empty and its stdout goes to stderr. With a file of requests, the terminal is left to the
debugger. Nothing of Parlour's is imported here, so a bot starts quickly, and may have modules of
its own called `core` or `tui`.
"""

import ast
import io
import json
import linecache
import os
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Self

_FRAMES = 20
_TEXT_LIMIT = 4000
_SPARE_BYTES = 4 << 20
_OUR_FILES = (Path(__file__).name, "pdb.py", "bdb.py")
_PACKAGE = "__bot__"
"""Stands for the top of the bot's source tree, so that relative imports work in all of it."""


class Output(io.TextIOWrapper):
    """The bot's stdout and stderr, which remember whether their last line is unfinished."""

    unfinished = False

    def write(self, text: str) -> int:
        written = super().write(text)
        self.unfinished = not text.endswith("\n") if text else self.unfinished
        return written


class Runner:
    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "w")
        self._one_reply_at_a_time = threading.Lock()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._output = Output(os.fdopen(1, "wb"), "utf-8", "replace", line_buffering=True)
        sys.stdout = sys.stderr = self._output
        self._spare = bytes(_SPARE_BYTES)
        """Given up after a crash, so that a bot which used all its memory gets a traceback."""

    def reply(self, **fields: str) -> None:
        with self._one_reply_at_a_time:
            with suppress(ValueError, OSError):  # The bot may have closed it.
                self._output.write("\n" if self._output.unfinished else "")
                self._output.flush()
            cut = {name: text[-_TEXT_LIMIT:] for name, text in fields.items()}
            print(json.dumps(cut), file=self._replies, flush=True)

    @contextmanager
    def watching(self, seconds: float) -> Iterator[None]:
        """Report where the bot was if it raises anything, or is still busy after `seconds`."""
        alarm = threading.Timer(seconds, self._report_timeout)
        alarm.daemon = True
        alarm.start()
        try:
            yield
        except BaseException as error:
            self._spare = b""
            summary = _summary_of(error)
            frames = _bots_own(traceback.extract_tb(error.__traceback__))
            self.reply(fault="crash", what=summary[-1][:200], trace=frames + "".join(summary))
        finally:
            alarm.cancel()

    def _report_timeout(self) -> None:
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        self.reply(fault="timeout", trace=_bots_own(traceback.extract_stack(frame)))


def _summary_of(error: BaseException) -> list[str]:
    try:
        return traceback.format_exception_only(error)
    except PermissionError:  # For a missing module, Python 3.15 lists folders that we have closed.
        return [f"{type(error).__name__}: {error}\n"]


def _bots_own(frames: Iterable[traceback.FrameSummary]) -> str:
    own = [
        frame
        for frame in frames
        if Path(frame.filename).name not in _OUR_FILES and not frame.filename.startswith("<frozen")
    ]
    lines = traceback.format_list(own[-_FRAMES:])
    return "".join(["Traceback (most recent call last):\n", *lines]) if own else ""


class Loader(SourceFileLoader):
    """Takes a source's text from Parlour, if Python can't tell its encoding."""

    def __init__(self, name: str, path: str, text: str | None) -> None:
        super().__init__(name, path)
        self._text = text

    def get_code(self, name: str) -> CodeType | None:
        if self._text is None:
            return super().get_code(name)
        linecache.cache[self.path] = (0, None, self._text.splitlines(True), self.path)
        return compile(self._text, self.path, "exec")


class Importer:
    """Finds the bot, and the modules around it: before installed ones, but after Python's own."""

    def __init__(self, setup_file: str) -> None:
        setup = json.loads(Path(setup_file).read_text())
        self._bot, self._root = Path(setup["bot"]), Path(setup["root"])
        self._signature: str = setup["signature"]
        self._texts: dict[str, str] = setup["texts"]
        self._confined: bool = setup["confined"]
        while "." in "".join(packages := self._bot.parent.relative_to(self._root).parts):
            self._root /= packages[0]  # A folder with a dot in its name can't be a package.
        # Not named after its file, or a bot called random.py would replace the real module.
        self._name = ".".join([_PACKAGE, *packages, "__bot__"])
        self._folders = [str(folder) for folder in self._bot.parents[: len(packages) + 1]]
        sys.meta_path.insert(0, self)
        sys.path += self._folders
        sys.argv = [str(self._bot)]
        os.environ["PARLOUR_SETUP"] = setup_file
        if self._confined:
            copy_contents_only()
            if "multiprocessing" in sys.modules:
                keep_pools_in_scratch()

    def load(self, seed: int) -> Callable[..., object]:
        random.seed(seed)
        # Not by `import`, whose lock would hang a pool that the bot uses as it loads.
        spec = self._spec(self._name, self._bot)
        assert spec.loader
        module = sys.modules[self._name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        function: Callable[..., object] | None = vars(module).get(self._signature.partition("(")[0])
        if not callable(function):
            raise NameError(f"{self._bot.name} has no function {self._signature}")
        return function

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name == self._name:
            return self._spec(name, self._bot)
        if name == _PACKAGE:
            init = self._root / "__init__.py"
            package = self._spec(name, init) if init.exists() else ModuleSpec(name, None)
            package.submodule_search_locations = [str(self._root)]
            return package
        if name == "multiprocessing" and self._confined:
            if (found := PathFinder.find_spec(name)) and found.origin:
                found.loader = PoolLoader(name, found.origin)
            return found
        if path is None and name in sys.stdlib_module_names:
            return None
        found = PathFinder.find_spec(name, self._folders if path is None else path)
        if found and found.origin in self._texts:
            return self._spec(name, Path(found.origin))
        if name in ("core", "tui") and self._confined and not found:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        # A folder without __init__.py may hold only data, so it hides no library but Parlour.
        is_own = found and path is None and (found.loader or name in ("core", "tui"))
        return found if is_own else None

    def _spec(self, name: str, file: Path) -> ModuleSpec:
        loader = Loader(name, str(file), self._texts.get(str(file)))
        is_package = file.name == "__init__.py" and name != self._name
        spec = spec_from_loader(name, loader, is_package=is_package)
        assert spec
        return spec


class PoolLoader(SourceFileLoader):
    """Adapts multiprocessing when it is first imported, as most bots never need it."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        keep_pools_in_scratch()


def keep_pools_in_scratch() -> None:
    """Let multiprocessing work without /dev/shm, which holds other programs' memory too.

    Its semaphores and shared memory go into files in the scratch space instead. This uses private
    names of the standard library, and the tests run each kind of pool to hold them.
    """
    import ctypes
    import mmap
    from importlib import import_module

    native, shared, heap, context = map(
        import_module,
        ("_multiprocessing", "_posixshmem", "multiprocessing.heap", "multiprocessing.context"),
    )
    scratch, mapped = Path(os.environ["PARLOUR_SETUP"]).parent, []

    def address_of(key: int) -> int:
        with (scratch / f".semaphore-{key}").open("a+b") as file:
            file.truncate(mmap.PAGESIZE)
            mapped.append(mmap.mmap(file.fileno(), 0))
        return ctypes.addressof(ctypes.c_char.from_buffer(mapped[-1]))

    class SemLock(native.SemLock):  # type: ignore[name-defined, misc]
        handle = 0
        """Is sent to a worker, which opens the same semaphore by it."""

        def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Self:
            key = int.from_bytes(os.urandom(7))
            ctypes.CDLL(None).sem_init(ctypes.c_void_p(address_of(key)), 1, value)
            return cls._rebuild(key, kind, most, None)

        @classmethod
        def _rebuild(cls, key: int, kind: int, most: int, name: None) -> Self:
            lock: Self = super()._rebuild(address_of(key), kind, most, None)
            lock.handle = key
            return lock

    vars(native).update(SemLock=SemLock)
    vars(shared).update(
        shm_open=lambda name, flags, mode: os.open(f"{scratch}/{name}", flags, mode),
        shm_unlink=lambda name: Path(f"{scratch}/{name}").unlink(),
    )
    heap.Arena._dir_candidates = []
    # A fork server needs a Unix socket and chmod, and spawning does the same job without them.
    context.ForkServerProcess._Popen = staticmethod(context.SpawnProcess._Popen)


def copy_contents_only() -> None:
    """A confined bot may set no file's mode or times, as `shutil.copy` and its kin would."""
    import shutil

    vars(shutil).update(copymode=lambda *_, **__: None, copystat=lambda *_, **__: None)


def serve(importer: Importer) -> None:
    runner = Runner()
    for line in runner.requests:
        request = json.loads(line)
        with runner.watching(request["seconds"]):
            if "arguments" not in request:
                function = importer.load(request["seed"])
                runner.reply()
            elif isinstance(move := function(*ast.literal_eval(request["arguments"])), str):
                runner.reply(move=move[:_TEXT_LIMIT])
            else:
                runner.reply(fault="illegal", what=repr(move)[:60])


def debug(importer: Importer, requests: Path) -> None:
    import pdb

    loading, *questions = map(json.loads, requests.read_text().splitlines())
    *earlier, last = (ast.literal_eval(question["arguments"]) for question in questions)
    try:
        function = importer.load(loading["seed"])
        with redirect_stdout(io.StringIO()):
            for arguments in earlier:
                function(*arguments)
        answer = pdb.runcall(function, *last)
    except Exception as error:
        frames = _bots_own(traceback.extract_tb(error.__traceback__))
        print(frames, *_summary_of(error), sep="", end="", file=sys.stderr)
        pdb.post_mortem(error.__traceback__)
        sys.exit(1)
    if answer is not None:
        print(f"It returned {answer!r}.")


if __name__ == "__main__":
    _, setup, *requests = sys.argv
    if requests:
        debug(Importer(setup), Path(requests[0]))
    else:
        serve(Importer(setup))
elif __name__ == "__mp_main__":  # In a pool's worker, which imports the bot to find its functions.
    Importer(os.environ["PARLOUR_SETUP"])
