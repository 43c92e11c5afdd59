"""The process that a Python bot runs in: `python bot_runner.py FILE SIGNATURE [REQUESTS]`.

Requests and replies are lines of JSON on stdin and stdout, which the bot never sees: its own
stdin is empty and its stdout goes to stderr. With a file of requests, the terminal is left to the
debugger. Nothing of Parlour's is imported here, so a bot starts quickly, and may have modules of
its own called `core` or `tui`.
"""

import ast
import io
import json
import os
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

_FRAMES = 20
_TEXT_LIMIT = 4000
_SPARE_BYTES = 4 << 20
_OUR_FILES = (Path(__file__).name, "pdb.py", "bdb.py")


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
            summary = traceback.format_exception_only(error)
            frames = _bots_own(traceback.extract_tb(error.__traceback__))
            self.reply(fault="crash", what=summary[-1][:200], trace=frames + "".join(summary))
        finally:
            alarm.cancel()

    def _report_timeout(self) -> None:
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        self.reply(fault="timeout", trace=_bots_own(traceback.extract_stack(frame)))


def _bots_own(frames: Iterable[traceback.FrameSummary]) -> str:
    own = [
        frame
        for frame in frames
        if Path(frame.filename).name not in _OUR_FILES and not frame.filename.startswith("<frozen")
    ]
    lines = traceback.format_list(own[-_FRAMES:])
    return "".join(["Traceback (most recent call last):\n", *lines]) if own else ""


class Loader(SourceFileLoader):
    def get_data(self, path: str) -> bytes:
        """As UTF-8, if Notepad saved it in another encoding that it doesn't declare."""
        data = super().get_data(path)
        with suppress(SyntaxError, UnicodeDecodeError):
            if not path.endswith(".py") or "\0" not in decode_source(data):
                return data
        from charset_normalizer import from_bytes

        best = from_bytes(data).best()
        return best.output() if best else data


class Neighbors:
    """Finds the modules beside the bot before any that is installed, but after Python's own."""

    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if path is not None or name in sys.stdlib_module_names:
            return None
        found = PathFinder.find_spec(name, [self._folder])
        if found and found.origin and isinstance(found.loader, SourceFileLoader):
            found.loader = Loader(name, found.origin)
        # A folder without __init__.py may hold only data, so it hides no library but Parlour.
        return found if found and (found.loader or name in ("core", "tui")) else None


def load(path: Path, signature: str, seed: int) -> Callable[..., Any]:
    sys.meta_path.insert(0, Neighbors(path.parent))
    sys.path.append(str(path.parent))
    sys.argv = [str(path)]
    random.seed(seed)
    # Not named after its file, or a bot called random.py would replace the real module.
    module = sys.modules["__bot__"] = ModuleType("__bot__")
    module.__file__ = str(path)
    Loader(module.__name__, str(path)).exec_module(module)
    function: Callable[..., Any] | None = vars(module).get(signature.partition("(")[0])
    if not callable(function):
        raise NameError(f"{path.name} has no function {signature}")
    return function


def serve(path: Path, signature: str) -> None:
    runner = Runner()
    for line in runner.requests:
        request = json.loads(line)
        with runner.watching(request["seconds"]):
            if "arguments" not in request:
                function = load(path, signature, request["seed"])
                runner.reply()
            elif isinstance(move := function(*ast.literal_eval(request["arguments"])), str):
                runner.reply(move=move[:_TEXT_LIMIT])
            else:
                runner.reply(fault="illegal", what=repr(move)[:60])


def debug(path: Path, signature: str, requests: Path) -> None:
    import pdb

    loading, *questions = map(json.loads, requests.read_text().splitlines())
    *earlier, last = (ast.literal_eval(question["arguments"]) for question in questions)
    try:
        function = load(path, signature, loading["seed"])
        with redirect_stdout(io.StringIO()):
            for arguments in earlier:
                function(*arguments)
        answer = pdb.runcall(function, *last)
    except Exception as error:
        frames = _bots_own(traceback.extract_tb(error.__traceback__))
        print(frames, *traceback.format_exception_only(error), sep="", end="", file=sys.stderr)
        pdb.post_mortem(error.__traceback__)
        sys.exit(1)
    if answer is not None:
        print(f"It returned {answer!r}.")


if __name__ == "__main__":
    if len(sys.argv) > 3:
        debug(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
    else:
        serve(Path(sys.argv[1]), sys.argv[2])
