"""The standard streams of plain play, read a line at a time without blocking the event loop."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from core.model.game import Refusal
from core.system import is_terminal, read_input, unechoed
from core.workers.pool import EngineFailure
from tui.words.announce import ENGINE_FAILED

LINE_LIMIT = 4096
_STDIN = 0


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        yield
    except EngineFailure as failure:
        raise Refusal(ENGINE_FAILED) from failure


class Console:
    """Where a plain game is told and typed: this process's standard streams."""

    def __init__(self) -> None:
        self._buffer = b""
        self._reading: asyncio.Task[bytes] | None = None
        self.is_attended = sys.stderr.isatty()

    def write(self, text: str) -> None:
        print(text, end="", flush=True)

    def remark(self, text: str) -> None:
        """Print a notice apart from the game's own lines."""
        print(text, file=sys.stderr)

    async def read(self, prompt: str, *, hidden: bool) -> str | None:
        with unechoed(_STDIN) if hidden else nullcontext():
            self.write(prompt + (" " if is_terminal(0) and is_terminal(1) else "\n"))
            return await self._next_line()

    async def _next_line(self) -> str | None:
        """None at the end of the input. A line is cut short at LINE_LIMIT bytes."""
        while b"\n" not in self._buffer:
            # Windows can't call off a read, so a cancelled one is left for the next call.
            self._reading = self._reading or asyncio.create_task(read_input())
            data, self._reading = await asyncio.shield(self._reading), None
            if not data and not self._buffer:
                return None
            self._buffer = self._buffer[:LINE_LIMIT] + (data or b"\n")
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line[:LINE_LIMIT].decode(errors="replace").strip()
