"""Someone else's program, run as a child that is spoken to in lines and never outlives us."""

import asyncio
import re
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from core.model.text import printable
from core.system import ProcessGroup, kill_tree

LOG_LINES_PER_MOVE = 200
LOG_LINE_LENGTH = 500

_LINE_BYTES = 1 << 16
_UNREAD_LINES = 100
_STDOUT = 1


class ProgramFailed(Exception):
    """It ended, was late, or answered wrongly. The message is a phrase that follows its name."""

    def __init__(self, phrase: str, reason: str = "crash", trace: str = "") -> None:
        super().__init__(phrase)
        self.reason = reason
        self.trace = "\n".join(map(cleaned, trace.splitlines()))

    @classmethod
    def late(cls, seconds: float, task: str, trace: str = "") -> Self:
        return cls(f"took more than {seconds:g} s to {task}", "timeout", trace)


def cleaned(line: str) -> str:
    """A program's line, made safe and short enough to show."""
    text = printable(line[: 4 * LOG_LINE_LENGTH].expandtabs(4)).rstrip()
    return text if len(text) <= LOG_LINE_LENGTH else f"{text[:LOG_LINE_LENGTH]}..."


class Log:
    """Passes on what a program prints, cleaned, up to an allowance for each move."""

    def __init__(self, show: Callable[[str], None], allowance: int = LOG_LINES_PER_MOVE) -> None:
        self._show = show
        self._allowance = allowance
        self._lines = 0
        self.reword: Callable[[str], str] = lambda line: line
        """Is applied to each line before it is cut short."""

    @property
    def is_full(self) -> bool:
        return self._lines > self._allowance

    def next_move(self) -> None:
        self._lines = 0

    def write(self, line: str) -> None:
        if self._lines < self._allowance:
            self._show(cleaned(self.reword(line)))
        elif not self.is_full:
            self._show(f"(more than {self._allowance:,} lines in one move; the rest are left out)")
        self._lines += 1


class LineSplitter:
    """Cuts a stream into lines that end in LF, CR LF or CR. An endless one is cut short."""

    def __init__(self) -> None:
        self._rest = b""
        self._after_cr = False

    def feed(self, data: bytes) -> list[str]:
        if self._after_cr:
            data = data.removeprefix(b"\n")
        self._after_cr = data.endswith(b"\r")
        *lines, rest = re.split(rb"\r\n?|\n", self._rest + data)
        self._rest = rest[:_LINE_BYTES]
        return [line[:_LINE_BYTES].decode(errors="replace") for line in lines]

    def finish(self) -> list[str]:
        return self.feed(b"\n") if self._rest else []


class Child(asyncio.SubprocessProtocol):
    """Lines on stdout that `is_reply` accepts are kept for `receive`; the rest go to the log."""

    def __init__(self, group: ProcessGroup, log: Log, is_reply: Callable[[str], bool]):
        self.group = group
        self._log = log
        self._is_reply = is_reply
        self._stdout, self._stderr = LineSplitter(), LineSplitter()
        self._replies: asyncio.Queue[str | None] = asyncio.Queue()
        self._transport: asyncio.SubprocessTransport | None = None
        self._exited = asyncio.Event()

    @classmethod
    async def start(
        cls,
        command: Sequence[str],
        folder: Path,
        log: Log,
        is_reply: Callable[[str], bool],
        environment: Mapping[str, str] | None = None,
    ) -> Self:
        try:
            child = cls(ProcessGroup(), log, is_reply)
            try:
                child._transport, _ = await asyncio.get_running_loop().subprocess_exec(
                    lambda: child,
                    *command,
                    cwd=folder,
                    env=environment,
                    **child.group.options,
                )
                child.group.adopt(child.pid)
            except BaseException:
                child.group.kill()
                raise
        except OSError as error:
            raise ProgramFailed(f"could not be started ({error.strerror})") from error
        return child

    @property
    def pid(self) -> int:
        assert self._transport
        return self._transport.get_pid()

    def send(self, *lines: str, ending: str = "\n") -> None:
        pipe = self._transport and self._transport.get_pipe_transport(0)
        if isinstance(pipe, asyncio.WriteTransport) and not pipe.is_closing():
            pipe.write("".join(line + ending for line in lines).encode())

    async def receive(self) -> str:
        if (line := await self._replies.get()) is not None:
            return line
        self._replies.put_nowait(None)
        status = (self._transport and self._transport.get_returncode()) or 0
        if status < 0:
            raise ProgramFailed(f"was ended by a signal ({signal.strsignal(-status)})")
        raise ProgramFailed(f"exited with status {status}")

    def kill(self) -> None:
        """End the program at once. Whoever waits in `receive` hears of it."""
        self.group.kill()
        # The child may have left the group. The transport's own `kill` would race to reap it.
        if self._transport and not self._exited.is_set():
            kill_tree(self.pid)

    async def close(self, patience: float = 0) -> None:
        """End the program, after giving it `patience` seconds to leave by itself."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    await self._exited.wait()
        finally:
            self.kill()
            if self._transport:
                try:
                    await self._exited.wait()
                finally:
                    self._transport.close()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == _STDOUT:
            self._heard(self._stdout.feed(data))
        elif not self._log.is_full:
            for line in self._stderr.feed(data):
                self._log.write(line)

    def _heard(self, lines: list[str]) -> None:
        for line in filter(str.strip, lines):
            if not self._is_reply(line):
                self._log.write(line)
            elif self._replies.qsize() < _UNREAD_LINES:
                self._replies.put_nowait(line)

    def process_exited(self) -> None:
        self._exited.set()
        # Whatever it started would hold the pipes open.
        self.group.kill()

    def connection_lost(self, exc: Exception | None) -> None:
        self._heard(self._stdout.finish())
        for line in self._stderr.finish():
            self._log.write(line)
        self._replies.put_nowait(None)
