"""Seats a Python file with `get_next_move`, in a process of its own."""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from core.bots.child import Child, Exited, Log, cleaned
from core.bots.interface import BotInterface
from core.model.game import Position
from core.model.players import Bot

USUAL_SECONDS = 10.0
START_SECONDS = 10.0
GRACE_SECONDS = 0.1
# The runner keeps the time itself, unless the bot is stuck where no other thread can run.
_STUCK_SECONDS = 2.0
_RUNNER = Path(__file__).with_name("bot_runner.py")


class BotAgent:
    def __init__(
        self, bot: Bot, interface: BotInterface[Any], seconds: float | None, log: Log
    ) -> None:
        self._interface = interface
        self._name = bot.name
        self._path = bot.path.absolute()
        self._seconds = seconds or USUAL_SECONDS
        self._log = log
        self._child: Child | None = None

    async def choose(self, position: Position[Any]) -> str:
        if move := self._interface.move_for_it(position):
            return move
        self._log.next_move()
        try:
            answer = await self._move(position)
            return self._interface.checked(self._name, answer, position, self._interface.advice)
        except Exited as exited:
            await self.close()
            raise self._interface.forfeit("crash", f"{self._name} {exited}", position) from exited
        except BaseException:
            # It may still be thinking, and its answer would be taken for the next one.
            await self.close()
            raise

    async def close(self) -> None:
        child, self._child = self._child, None
        if child:
            await child.close()

    async def _move(self, position: Position[Any]) -> str:
        if self._child is None:
            command = [sys.executable, "-P", "-B", str(_RUNNER), str(self._path)]
            self._child = await Child.start(command, self._path.parent, self._log, _is_reply)
            await self._ask(self._child, {}, START_SECONDS, "start", position)
        question = {"arguments": self._interface.arguments(position)}
        return await self._ask(self._child, question, self._seconds, "move", position)

    async def _ask(
        self,
        child: Child,
        question: dict[str, Any],
        seconds: float,
        task: str,
        position: Position[Any],
    ) -> str:
        child.send(json.dumps({**question, "seconds": seconds + GRACE_SECONDS}))
        try:
            async with asyncio.timeout(seconds + _STUCK_SECONDS):
                reply: dict[str, str] = json.loads(await child.receive())
        except TimeoutError:
            reply = {"fault": "timeout"}
        if "fault" not in reply:
            return reply.get("move", "")
        what = cleaned(reply.get("what", "").partition("\n")[0])
        details = {
            "crash": f"crashed with {what}",
            "timeout": f"took more than {seconds:g} s to {task}",
            "illegal": f'returned {what}, not a string such as "2,3"',
        }
        trace = "\n".join(map(cleaned, reply.get("trace", "").splitlines()))
        detail = f"{self._name} {details[reply['fault']]}"
        raise self._interface.forfeit(reply["fault"], detail, position, trace)


def _is_reply(line: str) -> bool:
    """Python's own start-up can print too, before the runner has taken stdout for itself."""
    return line == "{}" or (line.startswith(('{"move": ', '{"fault": ')) and line.endswith("}"))
