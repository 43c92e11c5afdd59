"""Turns a PLAYER that names someone else's program into an agent, in a process of its own."""

import asyncio
import json
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Generic

from core.bots import confinement, hints
from core.bots.child import Child, Log, ProgramFailed, cleaned
from core.bots.commands import require_file
from core.bots.family import Family
from core.bots.interface import BotInterface, PositionT
from core.bots.limits import Watchdog
from core.bots.meter import CLOCK_FACTOR, GRACE_SECONDS, LOOK_SECONDS, TimeMeter, Usage
from core.bots.own_files import hand_in_files, own_files
from core.bots.relay import Relay
from core.bots.workspace import Workspace
from core.model.game import BadOption, Position, Rules
from core.model.match import Match, Opening
from core.model.players import Bot, Brain, Program
from core.system import ONE_THREAD

USUAL_SECONDS = 10.0
START_SECONDS = 10.0
# On the clock, the runner reports a timeout itself, from a thread. If compiled code keeps that
# thread from running, the bot is ended this much later.
_STUCK_SECONDS = 2.0
_FAULTS = ("crash", "timeout", "illegal")


@dataclass(frozen=True)
class Conditions:
    """The limits that a program plays under."""

    seconds: float | None = None
    """The time for a move."""
    seed: int = 0
    """Seeds a bot's random numbers."""
    megabytes: int | None = None
    """With this limit on memory come those on processes and on the size of a file."""
    hand_in: Path | None = None
    """A folder that is all the bot's own. Without one, its own files are worked out."""
    confined: bool = True
    """If this machine can't confine it, it plays all the same, and its log says so."""
    rivals: tuple[Path, ...] = ()
    """The other bots that take part, which are never its helpers."""
    core: int | None = None
    """With one, a bot's time is its processor time, and it is stopped between moves.

    It runs on that core alone, so it can't be late unless it is late by the clock too.
    """


class BotAgent:
    def __init__(self, bot: Bot, interface: BotInterface, conditions: Conditions, log: Log) -> None:
        self._interface = interface
        self._language = interface.language_of(bot.path)
        self._language.require_tools()
        self._name = bot.name
        self._path = Path(os.path.abspath(bot.path))  # noqa: PTH100 (A link must not be followed.)
        self._conditions = conditions
        self.move_seconds = conditions.seconds or USUAL_SECONDS
        self._loading = {"seed": 0 if interface.has_secret else conditions.seed}
        self._log = log
        self._has_warned = False
        self._workspace: Workspace | None = None
        self._child: Child | None = None
        self._watchdog: Watchdog | None = None
        self._meter: TimeMeter | None = None
        self.latest = Usage()
        """What its latest move took."""
        self.seconds = 0.0
        """All its time so far, with loading and sleeping, but not with waiting for a core."""

    async def get_ready(self, position: Position) -> None:
        if self._child is None:
            async with self._interface.faults_forfeit(self._name, position, self.close):
                await self._start()
                await self._ask(self._loading, START_SECONDS, "start")

    async def choose(self, position: Position) -> str:
        interface = self._interface
        rng = Random(self._conditions.seed)
        if move := await asyncio.to_thread(interface.move_for_it, position, rng):
            return move
        await self.get_ready(position)
        async with self._interface.faults_forfeit(self._name, position, self.close):
            answer = await self._ask(self._question(position), self.move_seconds, "move")
            return interface.checked(self._name, answer, position, interface.advice)

    async def close(self) -> None:
        child, self._child = self._child, None
        watchdog, self._watchdog = self._watchdog, None
        workspace, self._workspace = self._workspace, None
        try:
            if watchdog:
                watchdog.check()  # Notes who descends from the bot, while that can still be seen.
            if child:
                await child.close()
        finally:
            if watchdog:
                watchdog.end_all()
            if workspace and (notice := await asyncio.to_thread(workspace.close)):
                self._log.next_move()
                self._log.write(notice)

    def debug(self, positions: Sequence[Position]) -> int:
        """Ask about each position, and stop in a debugger at the last. Returns the exit status."""
        requests = [self._loading, *map(self._question, positions)]
        with closing(self._new_workspace(confined=False)) as workspace:
            file = workspace.scratch / "requests"
            file.write_text("".join(f"{json.dumps(request)}\n" for request in requests))
            command = self._language.debug_command(workspace, file)
            environment = self._environment(workspace, is_limited=False)
            with subprocess.Popen(command, cwd=self._path.parent, env=environment) as run:
                while run.returncode is None:
                    with suppress(KeyboardInterrupt):  # Ctrl+C is for the debugger.
                        run.wait()
        return run.returncode

    def _question(self, position: Position) -> dict[str, str]:
        return {"arguments": repr(self._language.passed(self._interface.arguments(position)))}

    def _environment(self, workspace: Workspace, *, is_limited: bool) -> dict[str, str]:
        is_bare = workspace.confined or is_limited
        usual = confinement.bare_environment(workspace.scratch) if is_bare else dict(os.environ)
        usual |= ONE_THREAD if is_limited else {}
        # The order of a set of strings follows this seed.
        return usual | {"PYTHONHASHSEED": str(self._loading["seed"] % 2**32)}

    async def _start(self) -> None:
        language, megabytes = self._language, self._conditions.megabytes
        warning = await asyncio.to_thread(confinement.warning) if self._conditions.confined else ""
        if warning and not self._has_warned:
            self._has_warned = True
            self._log.write(warning)
        confined = self._conditions.confined and not warning
        workspace = self._workspace = await asyncio.to_thread(
            self._new_workspace, confined=confined
        )
        self._log.reword = workspace.in_own_terms
        if confined and not self._conditions.hand_in:
            files = workspace.originals
            if hint := await asyncio.to_thread(hints.about_listing, self._path, language, files):
                self._log.write(hint)
        command = await asyncio.to_thread(language.command, workspace, megabytes)
        family = Family(tagged=bool(megabytes))
        self._meter = TimeMeter(family)
        self._watchdog = Watchdog(family, megabytes, workspace.scratch) if megabytes else None
        environment = self._environment(workspace, is_limited=bool(megabytes)) | family.environment
        child = self._child = await Child.start(
            command, workspace.bot.parent, self._log, _is_reply, environment
        )
        # All this is in time: the runner loads the bot only when it is asked to.
        family.adopt(child.pid, child.group.has)
        if self._conditions.core is not None:
            family.keep_to(self._conditions.core)
        if self._watchdog:
            self._watchdog.watch(child.pid, child.kill, cap_memory=not language.caps_own_memory)

    def _new_workspace(self, confined: bool) -> Workspace:
        if hand_in := self._conditions.hand_in:
            root = Path(os.path.abspath(hand_in))  # noqa: PTH100
            files = hand_in_files(root)
        else:
            root = self._language.root_of(self._path)
            rivals = self._conditions.rivals
            files = own_files(self._path, self._language, rivals, with_other_bots=not confined)
        return Workspace(self._path, root, files, is_hand_in=bool(hand_in), confined=confined)

    async def _exchange(self, request: Mapping[str, object], seconds: float) -> dict[str, str]:
        """The runner's reply, or a timeout if the bot was late."""
        child, meter, is_marked = self._child, self._meter, self._conditions.core is not None
        assert child and meter
        child.send(json.dumps({**request, "seconds": seconds + GRACE_SECONDS}))
        meter.start()
        child.group.resume()
        timeout = {"fault": "timeout"}
        reply: dict[str, str] | None = None
        try:
            while reply is None and not self._is_out_of_time(meter, seconds):
                try:
                    async with asyncio.timeout(LOOK_SECONDS):
                        while reply is None:
                            reply = json.loads(await child.receive())
                            # The runner's alarm goes by the clock, so it only tells where it is.
                            if is_marked and reply.get("fault") == "timeout":
                                timeout, reply = reply, None
                except TimeoutError:
                    meter.look()
        finally:
            if is_marked:
                child.group.pause()
            meter.stop()
            self.latest = meter.usage
            self.seconds += meter.usage.clock
        return timeout if reply is None or (is_marked and meter.usage.exceeds(seconds)) else reply

    def _is_out_of_time(self, meter: TimeMeter, seconds: float) -> bool:
        if self._conditions.core is None:
            return meter.elapsed > seconds + _STUCK_SECONDS
        return meter.usage.exceeds(seconds)

    async def _ask(self, request: Mapping[str, object], seconds: float, task: str) -> str:
        assert self._workspace
        self._log.next_move()
        try:
            reply = await self._exchange(request, seconds)
        except ProgramFailed:
            if not (self._watchdog and self._watchdog.complaint):
                raise
        if self._watchdog and self._watchdog.check():
            raise ProgramFailed(self._watchdog.complaint)
        if "fault" not in reply:
            return reply.get("move", "")
        what = cleaned(self._workspace.in_own_terms(reply.get("what", "")).partition("\n")[0])
        trace = self._workspace.in_own_terms(reply.get("trace", ""))
        if reply["fault"] == "timeout":
            if self._conditions.core is not None and not self.latest.exceeds_processor(seconds):
                seconds, task = CLOCK_FACTOR * seconds, f"{task}, by the clock"
            raise ProgramFailed.late(seconds, task, trace)
        if reply["fault"] == "illegal":
            example = self._interface.example
            raise ProgramFailed(f'returned {what}, not a string such as "{example}"', "illegal")
        phrase = f"crashed with {what}"
        if self._conditions.megabytes and "MemoryError" in what:
            phrase += f" (the memory limit is {self._conditions.megabytes} MB)"
        is_hand_in = bool(self._conditions.hand_in)
        why = hints.why_stopped(what, self._path, self._language, is_hand_in=is_hand_in)
        if why and self._workspace.confined:
            phrase += f" ({why})"
        if task == "start" and what.startswith("EOFError"):
            phrase += '; put code that asks for input under if __name__ == "__main__"'
        raise ProgramFailed(phrase, trace=trace)


def _is_reply(line: str) -> bool:
    """Other lines can arrive: from the runner as it starts, or from a bot that finds the pipe."""
    with suppress(ValueError, RecursionError):
        if isinstance(reply := json.loads(line), dict):
            are_texts = all(isinstance(value, str) for value in reply.values())
            return are_texts and reply.get("fault", "crash") in _FAULTS
    return False


@dataclass(frozen=True)
class Programs(Generic[PositionT]):
    """How other people's programs play one game."""

    bots: BotInterface[PositionT]
    random_opening: Callable[[PositionT, Random], Opening]
    """Moves to play on from the start, to vary the games. A secret is such a move too."""
    svg: Callable[[PositionT, str, str], str]
    """Draws a position for a student's page, with any move played in it and any better one."""
    brain_agent: Callable[[Brain, Rules, float | None, Log], Program] | None = None
    cannot_play: Callable[[Rules], str] = lambda rules: ""
    """What in these rules is beyond a program, and why; or nothing."""
    relay: Relay[PositionT] = field(default_factory=Relay)


def agent_for(
    player: Bot | Brain,
    rules: Rules,
    programs: Callable[[], Programs] | None,
    conditions: Conditions,
    log: Log,
) -> Program:
    """An agent whose process has yet to start. Refuses a program that can't play.

    `programs` is the game spec's.
    """
    game = rules.name.title()
    if programs is None:
        raise BadOption(f"No bot or pbrain engine can play {game}.")
    if beyond := programs().cannot_play(rules):
        raise BadOption(f"{player} can't play {beyond}.")
    if isinstance(player, Brain):
        if (brain_agent := programs().brain_agent) is None:
            raise BadOption(f"A pbrain engine can't play {game}. Name a bot, as in bot:FILE.py.")
        return brain_agent(player, rules, conditions.seconds, log)
    require_file(player.path, "bot")
    return BotAgent(player, programs().bots, conditions, log)


def seed_for(match: Match, seat: int) -> int:
    """Each seat has its own seed, so a bot that meets a copy of itself doesn't mirror it."""
    return 2 * match.seed + seat
