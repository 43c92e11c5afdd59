"""The process that a bot file runs in: `python bot_runner.py FILE`.

Requests and replies are lines of JSON on stdin and stdout, which the bot never sees: its own
stdin is empty and its stdout goes to stderr. Nothing of Parlour's is imported here, so a bot
starts quickly, and may have modules of its own called `core` or `tui`.
"""

import io
import json
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_FRAMES = 20
_TEXT_LIMIT = 4000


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
        if frame.filename != __file__ and not frame.filename.startswith("<frozen importlib")
    ]
    lines = traceback.format_list(own[-_FRAMES:])
    return "".join(["Traceback (most recent call last):\n", *lines]) if own else ""


def load(path: Path) -> Callable[..., Any]:
    # Last, so that a neighbor called random.py or queue.py hides nothing of Python's.
    sys.path.append(str(path.parent))
    sys.argv = [str(path)]
    # Not named after its file, or a bot called random.py would replace the real module.
    module = sys.modules["__bot__"] = ModuleType("__bot__")
    module.__file__ = str(path)
    SourceFileLoader(module.__name__, str(path)).exec_module(module)
    function: Callable[..., Any] | None = vars(module).get("get_next_move")
    if not callable(function):
        raise NameError(f"{path.name} has no function get_next_move(board, my_color)")
    return function


def main() -> None:
    runner = Runner()
    for line in runner.requests:
        request = json.loads(line)
        with runner.watching(request["seconds"]):
            if "arguments" not in request:
                get_next_move = load(Path(sys.argv[1]))
                runner.reply()
            elif isinstance(move := get_next_move(*request["arguments"]), str):
                runner.reply(move=move[:_TEXT_LIMIT])
            else:
                runner.reply(fault="illegal", what=repr(move)[:60])


if __name__ == "__main__":
    main()
