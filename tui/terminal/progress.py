"""What a command tells the person on stderr: notices, and on a terminal, a progress bar."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from core.model.text import printable
from core.spec import GameSpec, PositionT
from core.workers.thinking import Control, Progress
from core.workers.waiting import as_finished

Result = TypeVar("Result")


def say(line: str) -> None:
    print(printable(line), file=sys.stderr)


def warn(message: str) -> None:
    say(f"parlour: {message}")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[Progress], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)

        def report(step: Progress) -> None:
            total = None if step.fraction is None else 1
            bar.update(task, description=step.text, completed=step.fraction or 0, total=total)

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
