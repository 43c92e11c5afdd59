"""Seats a bot's source file, in a process of its own."""

import asyncio
import json
import os
import subprocess
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from core.bots.child import Child, Exited, Log, cleaned
from core.bots.interface import BotInterface
from core.bots.language import CompileError, Language
from core.bots.limits import Limits, Watchdog
from core.model.game import Position
from core.model.players import Bot

USUAL_SECONDS = 10.0
START_SECONDS = 10.0
GRACE_SECONDS = 0.1
# The runner keeps the time itself, unless the bot is stuck where no other thread can run.
_STUCK_SECONDS = 2.0
_FAULTS = ("crash", "timeout", "illegal")


@dataclass(frozen=True)
class Conditions:
    """What a program plays under."""

    seconds: float | None = None
    """For a move."""
    seed: int = 0
    """For a bot's random numbers."""
    limits: Limits | None = None


class BotAgent:
    def __init__(
        self, bot: Bot, interface: BotInterface[Any], conditions: Conditions, log: Log
    ) -> None:
        self._interface = interface
        self._language = _language_of(bot.path, interface.languages)
        self._language.require_tools()
        self._name = bot.name
        self._path = bot.path.absolute()
        self._seconds = conditions.seconds or USUAL_SECONDS
        self._seed = conditions.seed
        self._limits = conditions.limits
        self._log = log
        self._child: Child | None = None
        self._watchdog: Watchdog | None = None

    async def get_ready(self, position: Position[Any]) -> None:
        if self._child is None:
            async with self._faults_forfeit(position):
                await self._start()
                await self._ask({"seed": self._seed}, START_SECONDS, "start", position)

    async def choose(self, position: Position[Any]) -> str:
        interface = self._interface
        if move := await asyncio.to_thread(interface.move_for_it, position, Random(self._seed)):
            return move
        await self.get_ready(position)
        async with self._faults_forfeit(position):
            answer = await self._ask(self._question(position), self._seconds, "move", position)
            return interface.checked(self._name, answer, position, interface.advice)

    async def close(self) -> None:
        child, self._child = self._child, None
        watchdog, self._watchdog = self._watchdog, None
        try:
            if watchdog:
                watchdog.check()  # Notes who descends from the bot, while that can still be seen.
            if child:
                await child.close()
        finally:
            if watchdog:
                watchdog.end_all()

    def debug(self, positions: Sequence[Position[Any]]) -> int:
        """Ask about each, in a debugger on our terminal for the last. Returns the exit status."""
        requests = [{"seed": self._seed}, *map(self._question, positions)]
        with tempfile.TemporaryDirectory(prefix="parlour-") as folder:
            file = Path(folder, "requests")
            file.write_text("".join(f"{json.dumps(request)}\n" for request in requests))
            try:
                command = self._language.debug_command(self._path, file)
            except CompileError as error:
                raise self._not_compiled(error, positions[-1]) from error
            with subprocess.Popen(command, cwd=self._path.parent, env=self._environment()) as run:
                while run.returncode is None:
                    with suppress(KeyboardInterrupt):  # Ctrl+C is for the debugger.
                        run.wait()
        return run.returncode

    @asynccontextmanager
    async def _faults_forfeit(self, position: Position[Any]) -> AsyncIterator[None]:
        self._log.next_move()
        try:
            yield
        except CompileError as error:
            raise self._not_compiled(error, position) from error
        except Exited as exited:
            how = (self._watchdog and self._watchdog.complaint) or exited
            await self.close()
            raise self._interface.forfeit("crash", f"{self._name} {how}", position) from exited
        except BaseException:
            # It may still be thinking, and its answer would be taken for the next one.
            await self.close()
            raise

    def _not_compiled(self, error: CompileError, position: Position[Any]) -> Exception:
        detail = f"{self._name} doesn't compile: {cleaned(str(error))}"
        return self._interface.forfeit("crash", detail, position, _cleaned_lines(error.listing))

    def _question(self, position: Position[Any]) -> dict[str, Any]:
        return {"arguments": repr(self._interface.arguments(position))}

    def _environment(self) -> dict[str, str]:
        usual = self._watchdog.environment if self._watchdog else dict(os.environ)
        # The order of a set of strings follows this seed.
        return usual | {"PYTHONHASHSEED": str(self._seed % 2**32)}

    async def _start(self) -> None:
        language, limits = self._language, self._limits
        megabytes = limits.megabytes if limits else None
        command = await asyncio.to_thread(language.command, self._path, megabytes)
        self._watchdog = Watchdog(limits) if limits else None
        folder, environment = self._path.parent, self._environment()
        child = self._child = await Child.start(command, folder, self._log, _is_reply, environment)
        if self._watchdog:  # In time: the runner loads nothing until it is asked to.
            self._watchdog.watch(child.pid, child.kill, cap_memory=not language.caps_own_memory)

    async def _ask(
        self, request: dict[str, Any], seconds: float, task: str, position: Position[Any]
    ) -> str:
        assert self._child
        self._child.send(json.dumps({**request, "seconds": seconds + GRACE_SECONDS}))
        try:
            async with asyncio.timeout(seconds + _STUCK_SECONDS):
                reply: dict[str, str] = json.loads(await self._child.receive())
        except TimeoutError:
            reply = {"fault": "timeout"}
        if self._watchdog and self._watchdog.check():
            raise Exited(self._watchdog.complaint)
        if "fault" not in reply:
            return reply.get("move", "")
        what = cleaned(reply.get("what", "").partition("\n")[0])
        details = {
            "crash": f"crashed with {what}",
            "timeout": f"took more than {seconds:g} s to {task}",
            "illegal": f'returned {what}, not a string such as "{self._interface.example}"',
        }
        detail = f"{self._name} {details[reply['fault']]}"
        if self._limits and "MemoryError" in what:
            detail += f" (the memory limit is {self._limits.megabytes} MB)"
        if task == "start" and what.startswith("EOFError"):
            detail += '; put code that asks for input under if __name__ == "__main__"'
        trace = _cleaned_lines(reply.get("trace", ""))
        raise self._interface.forfeit(reply["fault"], detail, position, trace)


def _language_of(path: Path, languages: Sequence[Language]) -> Language:
    return next((each for each in languages if each.suffix == path.suffix.lower()), languages[0])


def _cleaned_lines(text: str) -> str:
    return "\n".join(map(cleaned, text.splitlines()))


def _is_reply(line: str) -> bool:
    """A runner's own start-up can print too, and a bot can find the pipe that replies go down."""
    with suppress(ValueError, RecursionError):
        if isinstance(reply := json.loads(line), dict):
            are_texts = all(isinstance(value, str) for value in reply.values())
            return are_texts and reply.get("fault", "crash") in _FAULTS
    return False
