"""Seats a bot's source file, in a process of its own."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from core.bots import confinement
from core.bots.child import Child, Exited, Log, cleaned
from core.bots.interface import BotInterface
from core.bots.language import CompileError, Workspace
from core.bots.limits import Watchdog
from core.bots.own_files import MOST_FILES, own_files
from core.model.game import Position
from core.model.players import Bot

USUAL_SECONDS = 10.0
START_SECONDS = 10.0
GRACE_SECONDS = 0.1
# The runner keeps the time itself, unless the bot is stuck where no other thread can run.
_STUCK_SECONDS = 2.0
_FAULTS = ("crash", "timeout", "illegal")
MOST_MEGABYTES = 500
"""Of the files that are copied for a bot that the user names."""
_COPIED_AT = 10**9
"""Every copy is given this time, so any other shows that the bot wrote the file."""

_DENIED = re.compile(r"PermissionError|AccessDenied|Permission denied|Operation not permitted")
_OFFLINE = re.compile(r"gaierror|URLError|UnknownHost|SocketException")
_NO_FILE = re.compile(r"FileNotFound|NoSuchFile")
_NO_MODULE = re.compile(r"No module named '([\w.]+)'")


@dataclass(frozen=True)
class Conditions:
    """What a program plays under."""

    seconds: float | None = None
    """For a move."""
    seed: int = 0
    """For a bot's random numbers."""
    megabytes: int | None = None
    """With this limit on memory come those on processes and on the size of a file."""
    hand_in: Path | None = None
    """A folder that is all the bot's own. Without one, its own files are worked out."""
    confined: bool = True
    """If this machine can't confine it, it plays all the same, and its log says so."""


class BotAgent:
    def __init__(
        self, bot: Bot, interface: BotInterface[Any], conditions: Conditions, log: Log
    ) -> None:
        self._interface = interface
        self._language = interface.language_of(bot.path)
        self._language.require_tools()
        self._name = bot.name
        self._path = Path(os.path.abspath(bot.path))  # noqa: PTH100 (It may be a link.)
        self._hand_in = conditions.hand_in and Path(os.path.abspath(conditions.hand_in))  # noqa: PTH100
        self._root = self._hand_in or self._language.root_of(self._path)
        self._conditions = conditions
        self._seconds = conditions.seconds or USUAL_SECONDS
        self._loading = {"seed": 0 if interface.has_secret else conditions.seed}
        self._log = log
        self._has_warned = False
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._workspace: Workspace | None = None
        self._child: Child | None = None
        self._watchdog: Watchdog | None = None

    async def get_ready(self, position: Position) -> None:
        if self._child is None:
            async with self._faults_forfeit(position):
                await self._start()
                await self._ask(self._loading, START_SECONDS, "start", position)

    async def choose(self, position: Position) -> str:
        interface = self._interface
        rng = Random(self._conditions.seed)
        if move := await asyncio.to_thread(interface.move_for_it, position, rng):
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
            self._clear_away()

    def debug(self, positions: Sequence[Position]) -> int:
        """Ask about each, in a debugger on our terminal for the last. Returns the exit status."""
        requests = [self._loading, *map(self._question, positions)]
        with tempfile.TemporaryDirectory(prefix="parlour-") as folder:
            file = Path(folder, "requests")
            file.write_text("".join(f"{json.dumps(request)}\n" for request in requests))
            workspace = self._workspace_in(Path(folder), confined=False)
            try:
                command = self._language.debug_command(workspace, file)
            except CompileError as error:
                raise self._not_compiled(error, positions[-1]) from error
            environment = self._environment(workspace)
            with subprocess.Popen(command, cwd=self._path.parent, env=environment) as run:
                while run.returncode is None:
                    with suppress(KeyboardInterrupt):  # Ctrl+C is for the debugger.
                        run.wait()
        return run.returncode

    @asynccontextmanager
    async def _faults_forfeit(self, position: Position) -> AsyncIterator[None]:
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

    def _not_compiled(self, error: CompileError, position: Position) -> Exception:
        detail = f"{self._name} doesn't compile: {cleaned(str(error))}"
        return self._interface.forfeit("crash", detail, position, _cleaned_lines(error.listing))

    def _question(self, position: Position) -> dict[str, str]:
        return {"arguments": repr(self._interface.arguments(position))}

    def _environment(self, workspace: Workspace) -> dict[str, str]:
        is_bare = workspace.confined or self._watchdog
        usual = confinement.bare_environment(workspace.scratch) if is_bare else dict(os.environ)
        usual |= self._watchdog.environment if self._watchdog else {}
        # The order of a set of strings follows this seed.
        return usual | {"PYTHONHASHSEED": str(self._loading["seed"] % 2**32)}

    async def _start(self) -> None:
        language, megabytes = self._language, self._conditions.megabytes
        warning = await asyncio.to_thread(confinement.warning) if self._conditions.confined else ""
        if warning and not self._has_warned:
            self._has_warned = True
            self._log.write(warning)
        scratch = tempfile.TemporaryDirectory(prefix="parlour-bot-", ignore_cleanup_errors=True)
        self._scratch = scratch
        workspace = self._workspace = await asyncio.to_thread(
            self._workspace_in,
            Path(scratch.name),
            confined=self._conditions.confined and not warning,
        )
        self._log.reword = self._in_own_terms
        command = await asyncio.to_thread(language.command, workspace, megabytes)
        self._watchdog = Watchdog(megabytes) if megabytes else None
        folder, environment = workspace.bot.parent, self._environment(workspace)
        child = self._child = await Child.start(command, folder, self._log, _is_reply, environment)
        if self._watchdog:  # In time: the runner loads nothing until it is asked to.
            self._watchdog.watch(child.pid, child.kill, cap_memory=not language.caps_own_memory)

    def _workspace_in(self, scratch: Path, *, confined: bool) -> Workspace:
        """A fresh copy of the bot's own files. A named one that isn't confined needs none."""
        scratch = scratch.resolve()
        copy = scratch / "own-files"
        try:
            if self._hand_in:
                shutil.copytree(self._hand_in, copy, symlinks=True, copy_function=shutil.copyfile)
                files = list(copy.rglob("*"))
            else:
                files = own_files(self._path, self._language)
                if not confined:
                    return Workspace(self._path, self._root, files, scratch, confined)
                files = _copied(files, self._root, copy)
        except OSError as error:
            raise Exited(f"could not be copied to its scratch space ({error})") from error
        return Workspace(copy / self._path.relative_to(self._root), copy, files, scratch, confined)

    def _clear_away(self) -> None:
        scratch, self._scratch = self._scratch, None
        workspace, self._workspace = self._workspace, None
        if workspace and workspace.confined and not self._hand_in and (name := _written(workspace)):
            self._log.next_move()
            self._log.write(
                f"({name} isn't kept: a bot writes only in a copy, unless --unconfined)"
            )
        if scratch:
            scratch.cleanup()

    def _in_own_terms(self, text: str) -> str:
        """Its author knows a file by its real path, or by its path within the hand-in."""
        if self._workspace is None:
            return text
        known = "" if self._hand_in else f"{self._root}{os.sep}"
        return text.replace(f"{self._workspace.root}{os.sep}", known)

    def _why_stopped(self, error: str) -> str:
        """What the confinement may have to do with an error, as a phrase."""
        if _OFFLINE.search(error):
            return "a bot is confined, and has no network"
        if _DENIED.search(error):
            return (
                "a bot is confined: it can't reach other files or processes, use the network, or"
                " change a file's mode or times"
            )
        module = found[1].split(".") if (found := _NO_MODULE.search(error)) else [""]
        if module[0] in confinement.PACKAGES:
            return "a bot is confined, and can't import Parlour's code"
        beside = (self._path.with_name(f"{module[-1]}{suffix}") for suffix in (".py", ""))
        if found and not self._hand_in and any(map(os.path.lexists, beside)):
            return "a bot is confined to the modules that it imports by name, and sees no other bot"
        if _NO_FILE.search(error) and not self._hand_in:
            return (
                "a bot is confined: its data must be named in its source, and be beside it in a"
                " folder of its own"
            )
        return "a bot is confined to its hand-in" if _NO_FILE.search(error) else ""

    async def _ask(
        self, request: Mapping[str, object], seconds: float, task: str, position: Position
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
        what = cleaned(self._in_own_terms(reply.get("what", "")).partition("\n")[0])
        details = {
            "crash": f"crashed with {what}",
            "timeout": f"took more than {seconds:g} s to {task}",
            "illegal": f'returned {what}, not a string such as "{self._interface.example}"',
        }
        detail = f"{self._name} {details[reply['fault']]}"
        if self._conditions.megabytes and "MemoryError" in what:
            detail += f" (the memory limit is {self._conditions.megabytes} MB)"
        if self._workspace and self._workspace.confined and (why := self._why_stopped(what)):
            detail += f" ({why})"
        if task == "start" and what.startswith("EOFError"):
            detail += '; put code that asks for input under if __name__ == "__main__"'
        trace = _cleaned_lines(self._in_own_terms(reply.get("trace", "")))
        raise self._interface.forfeit(reply["fault"], detail, position, trace)


def _copied(files: Sequence[Path], root: Path, copy: Path) -> list[Path]:
    if len(files) > MOST_FILES or sum(file.stat().st_size for file in files) > MOST_MEGABYTES << 20:
        raise Exited(f"has more than {MOST_FILES:,} files or {MOST_MEGABYTES} MB of its own")
    copies = [copy / file.relative_to(root) for file in files]
    for file, target in zip(files, copies, strict=True):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
        os.utime(target, (_COPIED_AT, _COPIED_AT))
    return copies


def _written(workspace: Workspace) -> str:
    """The name of a file that the bot has made or changed among its own, if there is one."""
    with suppress(OSError):
        for path in islice(workspace.root.rglob("*"), 2 * MOST_FILES):
            is_cache = "__pycache__" in path.parts
            if path.is_file() and path.stat().st_mtime != _COPIED_AT and not is_cache:
                return path.name
    return ""


def _cleaned_lines(text: str) -> str:
    return "\n".join(map(cleaned, text.splitlines()))


def _is_reply(line: str) -> bool:
    """A runner's own start-up can print too, and a bot can find the pipe that replies go down."""
    with suppress(ValueError, RecursionError):
        if isinstance(reply := json.loads(line), dict):
            are_texts = all(isinstance(value, str) for value in reply.values())
            return are_texts and reply.get("fault", "crash") in _FAULTS
    return False
