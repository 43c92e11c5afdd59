"""The `pbrain-parlour` command: connects a dialogue to stdin and stdout."""

import argparse
import asyncio
import os
import sys
import threading
from contextlib import suppress
from time import perf_counter, process_time
from typing import NamedTuple

from core.bots.child import LineSplitter
from core.games.omok.protocols.pbrain.dialogue import Dialogue, own_version
from core.games.omok.protocols.pbrain.timed_search import TimedSearch
from core.system import take_input

_EXAMPLE = r"example: printf 'START 15\nINFO timeout_turn 500\nTURN 7,7\n' | pbrain-parlour"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="pbrain-parlour",
        description="Parlour's Omok engine, on the Gomocup protocol and Yixin Board's.",
        epilog=_EXAMPLE,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {own_version()}")
    parser.parse_args()
    if sys.stdin is None or sys.stdout is None:
        sys.exit("pbrain-parlour: standard input and output must be open.")
    with suppress(KeyboardInterrupt, BrokenPipeError):
        asyncio.run(_serve())


class _Request(NamedTuple):
    line: str
    arrived_at: float
    stop: asyncio.Future[None]
    """Done once a YXSTOP has followed it."""


class _Inbox:
    """The manager's lines, up to END or the end of input."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._queue: asyncio.Queue[_Request | None] = asyncio.Queue()
        self._next_stop: asyncio.Future[None] = self._loop.create_future()
        self._ended = False
        self.is_dismissed = False
        """Whether a manager has sent END, after which nothing may be written."""
        self.replied_at = 0.0
        self.hurry: asyncio.Future[None] = self._loop.create_future()
        # A thread, because stdin may be a file, and END must be seen while we think.
        threading.Thread(target=self._read, args=(take_input(),), daemon=True).start()

    async def get(self) -> _Request | None:
        return await self._queue.get()

    def _read(self, descriptor: int) -> None:
        lines = LineSplitter()
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError):
                while data := os.read(descriptor, 1 << 16):
                    self._loop.call_soon_threadsafe(self._put, lines.feed(data), perf_counter())
            self._loop.call_soon_threadsafe(self._put, lines.finish(), perf_counter())
            self._loop.call_soon_threadsafe(self._end, perf_counter(), False)

    def _put(self, lines: list[str], at: float) -> None:
        for line in lines:
            if (command := line.strip().upper()) == "END":
                self._end(at, by_command=True)
            else:
                self._queue.put_nowait(_Request(line, at, self._next_stop))
            if command == "YXSTOP":
                self._next_stop.set_result(None)
                self._next_stop = self._loop.create_future()

    def _end(self, at: float, by_command: bool) -> None:
        self._queue.put_nowait(None)
        # A script ends before it has seen a reply, and its commands are all answered in full.
        if 0 < self.replied_at < at and not self._ended:
            self.is_dismissed = by_command
            self.hurry.set_result(None)
        self._ended = True


async def _serve() -> None:
    start_up = process_time()
    inbox = _Inbox()

    def say(line: str) -> None:
        if not inbox.is_dismissed:
            os.write(sys.stdout.fileno(), f"{line}\n".encode("ascii", "replace"))

    search = TimedSearch(say, inbox.hurry)
    dialogue = Dialogue(search)
    try:
        while heard := await inbox.get():
            line, arrived_at, stop = heard
            if dialogue.is_yixin:
                search.stop = stop
            if not dialogue.is_listing:
                # The first request may have been waiting all the while that we were starting.
                waited = 0 if inbox.replied_at else start_up
                search.asked_at = max(arrived_at - waited, inbox.replied_at)
            if reply := await dialogue.answer(line):
                inbox.replied_at = perf_counter()
                say(reply)
    finally:
        await search.close()
