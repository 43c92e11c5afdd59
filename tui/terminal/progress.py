"""What a command tells the person on stderr: notices, and how far it has got."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from core.model.text import printable
from core.spec import GameSpec, PositionT
from core.workers.thinking import Control, Progress
from core.workers.waiting import as_finished

Result = TypeVar("Result")

_SETTLING_SECONDS, _SETTLING_FRACTION = 3, 0.02
"""A guess at the time left is wild before these."""
_LINE_SECONDS = 30


def say(line: str) -> None:
    print(printable(line), file=sys.stderr)


def warn(message: str) -> None:
    say(f"parlour: {message}")


class _Countdown:
    """Tells the time left from the fraction done. A stage begins with none done."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._next_line = self._began

    def left(self, step: Progress) -> str:
        if not step.fraction:
            self._began = self._next_line = time.monotonic()
            return ""
        elapsed = time.monotonic() - self._began
        if elapsed < _SETTLING_SECONDS or not _SETTLING_FRACTION <= step.fraction < 1:
            return ""
        return f"about {_roughly(elapsed / step.fraction - elapsed)} left"

    def now_and_then(self, step: Progress) -> None:
        if (left := self.left(step)) and time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + _LINE_SECONDS
            say(f"{step.text}, {left}.")


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds / 5)) * 5} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


@contextmanager
def progress_bar(title: str, *, logged: bool = False) -> Iterator[Callable[[Progress], None]]:
    """Without a terminal it is silent, unless it is `logged`, in a line now and then."""
    countdown = _Countdown()
    if not sys.stderr.isatty():
        yield countdown.now_and_then if logged else lambda _: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[left]}"),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None, left="")

        def report(step: Progress) -> None:
            total = None if step.fraction is None else 1
            done, left = step.fraction or 0, countdown.left(step)
            bar.update(task, description=step.text, completed=done, total=total, left=left)

        yield report


def with_progress(title: str, job: Callable[[Control], Result]) -> Result:
    """Run `job` under a bar, in a thread, so that Ctrl+C can stop compiled code too."""
    answer: Future[Result] = Future()

    def run(control: Control) -> None:
        try:
            answer.set_result(job(control))
        except BaseException as error:
            answer.set_exception(error)

    with progress_bar(title) as report:
        control = Control(report)
        threading.Thread(target=run, args=(control,), daemon=True).start()
        try:
            return next(as_finished([answer])).result()
        except KeyboardInterrupt:
            control.cancel()
            raise


def wait_for_engine(spec: GameSpec[PositionT]) -> None:
    """Load a game's engine, saying so if it has to be compiled first."""
    if spec.engine.is_compiled():
        spec.engine.load()
    else:
        with progress_bar(f"Compiling the {spec.name.title()} engine, once"):
            spec.engine.load()
