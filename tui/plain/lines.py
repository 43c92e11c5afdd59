"""Reads standard input a line at a time, without blocking the event loop."""

import asyncio
import os
import select
import sys
from contextlib import nullcontext

from core.system import unechoed

LINE_LIMIT = 4096
_STDIN = 0


class LineReader:
    def __init__(self) -> None:
        self._buffer = b""

    async def read(self) -> str | None:
        """None at the end of the input. A line is cut short at LINE_LIMIT bytes."""
        while b"\n" not in self._buffer:
            data = await _read_some()
            if not data and not self._buffer:
                return None
            self._buffer = self._buffer[:LINE_LIMIT] + (data or b"\n")
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line[:LINE_LIMIT].decode(errors="replace").strip()


class Console:
    """Where a plain game is told and typed: this process's standard streams."""

    def __init__(self) -> None:
        self._input = LineReader()
        self.is_attended = sys.stderr.isatty()

    def write(self, text: str) -> None:
        print(text, end="", flush=True)

    def remark(self, text: str) -> None:
        """Something that is no part of the game."""
        print(text, file=sys.stderr)

    async def read(self, prompt: str, *, hidden: bool) -> str | None:
        with unechoed(_STDIN) if hidden else nullcontext():
            self.write(prompt + (" " if os.isatty(0) and os.isatty(1) else "\n"))
            return await self._input.read()


async def _read_some() -> bytes:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    try:
        # A file is always ready, and the event loop refuses to watch one.
        if not select.select([_STDIN], [], [], 0)[0]:
            loop.add_reader(_STDIN, ready.set)
            try:
                await ready.wait()
            finally:
                loop.remove_reader(_STDIN)
        return os.read(_STDIN, 1 << 16)
    except OSError:
        return b""
