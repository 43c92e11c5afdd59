"""What every engine is asked, and what it answers."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

FULL_STRENGTH = 8
THREADS = range(1, 65)


@dataclass(frozen=True)
class Limit:
    """How hard to think. Levels 1 to 7 are fixed amounts of work; 8 also watches the clock."""

    level: int = FULL_STRENGTH
    seconds: float | None = None
    """A cap on any level. At level 8 it replaces the usual time."""
    nodes: int | None = None
    """A cap on any level. At level 8, without `seconds`, it is the only limit."""
    repeatable: bool = False
    """Ignore the clock and whatever earlier jobs left behind, so that a seed repeats a game."""
    threads: int = 1
    """The most that a search may use, if only the clock limits it."""


class Value(StrEnum):
    """For the player to move. Anything but UNKNOWN has been proved."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Decision:
    move: str
    value: Value = Value.UNKNOWN
    proved: bool = False
    score: int = 0
    line: tuple[str, ...] = ()
    depth: int = 0
    nodes: int = 0
    note: str = ""
    """Something the player should know about how the move was found."""


@dataclass(frozen=True)
class Progress:
    text: str
    """A few words, such as "depth 12"."""
    fraction: float | None = None
    is_waiting: bool = False
    """The job has yet to start, and `text` is a sentence that says why."""


class Control:
    """The line between a running job and whoever waits for it: stop goes in, progress out."""

    def __init__(self, report: Callable[[Progress], None] = lambda _: None) -> None:
        self.report = report
        self.flag = bytearray(1)
        """Non-zero when the job should return. Compiled code polls it."""
        self.cancelled = False
        """Nobody wants the answer any more."""
        self._lock = threading.Lock()

    @property
    def stopped(self) -> bool:
        return bool(self.flag[0])

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            self.flag[0] = 1

    @contextmanager
    def deadline(self, seconds: float | None) -> Iterator[None]:
        """Raise the flag after `seconds`, and lower it on leaving. Deadlines don't nest."""
        if seconds is None:
            yield
            return
        timer = threading.Timer(seconds, self.flag.__setitem__, (0, 1))
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            with self._lock:
                self.flag[0] = self.cancelled


Result = TypeVar("Result")
Job = Callable[[Control], Result]
"""Work for a worker. It is pickled, so it is a named function, or a `partial` of one."""
