"""Seats an engine that speaks the Gomocup protocol, where an engine is called a brain."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from core.bots.child import Child, Log, ProgramFailed, cleaned
from core.bots.commands import find_command
from core.games.omok.opening_rules import Choice
from core.games.omok.protocols import gomocup
from core.games.omok.protocols.bots import BOTS
from core.games.omok.rules import Board, Omok
from core.model.game import BadOption, Position, Rules
from core.model.grid import Point
from core.model.players import Brain

USUAL_SECONDS = 2.0
START_SECONDS = 10.0
GRACE_SECONDS = 1.0
END_SECONDS = 0.3
NODE_LIMITED_SECONDS = 60.0
"""A node limit replaces the clock, so that the engine is as strong on a busy machine."""
MEMORY_BYTES = 350 << 20

_SETTLE_SECONDS = 0.005
_PING_SECONDS, _PINGS = 0.05, 40
_RESTART_SECONDS = 2.0
_REPLY_WORDS = ("OK", "ERROR", "UNKNOWN", "SWAP", "SUGGEST")


class _Declined(ProgramFailed):
    """The engine answered ERROR or UNKNOWN."""


class BrainAgent:
    """One process serves game after game: a position that doesn't follow begins with RESTART."""

    def __init__(self, brain: Brain, rules: Rules, seconds: float | None, log: Log) -> None:
        assert isinstance(rules, Omok)
        if rules.rule not in gomocup.RULE_CODES:
            cause = "the Gomocup protocol has no such rule"
            raise BadOption(f"{brain} can't play {rules.rule}: {cause}.")
        self._name = brain.name
        self._nodes = brain.nodes
        self._command = find_command(brain.command)
        self._seconds = NODE_LIMITED_SECONDS if brain.nodes else seconds or USUAL_SECONDS
        self.budget: float | None = None
        """The seconds to plan for on the next move. Whoever sets it also rules on lateness."""
        self._log = log
        self._child: Child | None = None
        self._game: tuple[Omok, tuple[Point, ...]] | None = None
        """The rules and the stones that the engine has been told of."""
        self._cleared_for: Omok | None = None
        """The rules of a game that has been started, and not yet asked about."""
        self._size = 0
        """The size of board that the process was started with."""
        self._restarts = True
        self._planned: dict[Board, str] = {}
        """The moves that are left of a Swap2 answer, each by the position that it is played in."""
        self._answers_about = False
        self._moved_at = 0.0

    async def get_ready(self, position: Position) -> None:
        assert isinstance(position, Board)
        self._planned = {}
        self._log.next_move()
        async with BOTS.faults_forfeit(self._name, position, self._stop):
            await self._new_game(position.rules)

    async def choose(self, position: Position) -> str:
        assert isinstance(position, Board)
        if position in self._planned:
            return self._planned.pop(position)
        self._log.next_move()
        async with BOTS.faults_forfeit(self._name, position, self._stop):
            return await self._choose(position)

    async def close(self) -> None:
        if self._child:
            await self._settle()
            self._send("END")
        await self._stop(END_SECONDS)

    async def _stop(self, patience: float = 0) -> None:
        child, self._child, self._game = self._child, None, None
        self._cleared_for = None
        if child:
            await child.close(patience)

    async def _choose(self, board: Board) -> str:
        unseen = self._unseen(board)
        if unseen is None:
            await self._new_game(board.rules)
        else:
            await self._until_listening()
        if board.black_seat is None and (move := await self._swap2(board)):
            return move
        if not board.placed:
            request = ["BEGIN"]
        elif len(stones := board.placed if unseen is None else unseen) == 1 and (
            board.stones[stones[0]] is not board.color
        ):
            request = [f"TURN {gomocup.write_point(stones[0])}"]
        else:
            request = ["BOARD", *stone_lines(board), "DONE"]
        reply = await self._ask(request)
        points = gomocup.read_points(reply.upper().removeprefix("SUGGEST"))
        if len(points) != 1:
            raise _not_a_move(reply)
        move = BOTS.checked(self._name, str(points[0]), board)
        if reply.upper().startswith("SUGGEST"):
            self._send(f"PLAY {gomocup.write_point(points[0])}")
            await self._reply()
        self._game = board.rules, (*board.placed, points[0])
        return move

    def _unseen(self, board: Board) -> tuple[Point, ...] | None:
        """The opponent's stone, if `board` carries on the game that the engine is playing."""
        follows = self._game == (board.rules, board.placed[:-1]) and board.black_seat is not None
        return board.placed[-1:] if follows else None

    async def _swap2(self, board: Board) -> str | None:
        """The first move of the engine's answer, or None if it should just place a stone."""
        if board.placed and not board.choices:
            return None
        try:
            reply = await self._ask(["SWAP2BOARD", *map(gomocup.write_point, board.placed), "DONE"])
        except _Declined:
            await self._stop()
            if board.choices:
                return Choice.WHITE.value
            await self._new_game(board.rules)
            return None
        moves = list(map(str, gomocup.read_points(reply)))
        if board.choices and reply.upper() == "SWAP":
            moves = [Choice.BLACK.value]
        elif board.choices and len(moves) in (1, 2):
            moves.insert(0, (Choice.WHITE if len(moves) == 1 else Choice.TWO_MORE).value)
        elif board.choices or len(moves) != 3:
            raise _not_a_move(reply)
        planned, position = {}, board
        for move in moves:
            planned[position] = BOTS.checked(self._name, move, position)
            position = position.play(position.parse(move))
        self._planned = planned
        return planned.pop(board)

    async def _new_game(self, rules: Omok) -> None:
        if self._cleared_for == rules:
            return
        self._game = None
        if not await self._restarted(rules.size):
            await self._stop()
            words, folder = self._command
            self._child = await Child.start(words, folder, self._log, is_reply)
            self._answers_about, self._size = False, rules.size
            self._send("ABOUT", f"START {rules.size}")
            await self._until_ok("START", START_SECONDS, refusals=("ERROR",))
        self._cleared_for = rules
        self._send(
            f"INFO rule {gomocup.RULE_CODES[rules.rule]}",
            f"INFO timeout_turn {max(1, round(self._seconds * 1000))}",
            "INFO timeout_match 0",
            f"INFO max_memory {MEMORY_BYTES}",
            "INFO thread_num 1",
            *([f"INFO max_node {self._nodes}"] if self._nodes else []),
        )

    async def _restarted(self, size: int) -> bool:
        """A second START won't do: engines built on the protocol's template keep their stones."""
        if not (self._child and self._restarts and size == self._size):
            return False
        try:
            await self._until_listening()
            self._send("RESTART")
            await self._until_ok("RESTART", _RESTART_SECONDS, refusals=("ERROR", "UNKNOWN"))
        except ProgramFailed:
            self._restarts = False
        return self._restarts

    async def _until_ok(self, command: str, seconds: float, refusals: tuple[str, ...]) -> None:
        assert self._child
        async with within(seconds, "start"):
            while (line := (await self._child.receive()).strip()).upper() != "OK":
                self._answers_about |= is_about(line)
                if line.upper().startswith(refusals):
                    raise _Declined(f'answered {command} with "{cleaned(line)}"')

    async def _settle(self) -> None:
        await asyncio.sleep(self._moved_at + _SETTLE_SECONDS - time.monotonic())

    async def _until_listening(self) -> None:
        assert self._child
        await self._settle()
        self._answers_about = self._answers_about and await is_listening(self._child)

    async def _ask(self, request: list[str]) -> str:
        self._cleared_for = None
        if self.budget and not self._nodes:
            self._send(f"INFO timeout_turn {max(1, round(self.budget * 1000))}")
        self._send(f"INFO time_left {gomocup.UNLIMITED_TIME_LEFT}", *request)
        return await self._reply()

    async def _reply(self) -> str:
        assert self._child
        seconds = self._seconds if self.budget is None else NODE_LIMITED_SECONDS + self.budget
        async with within(seconds, "move", GRACE_SECONDS):
            while is_about(line := (await self._child.receive()).strip()) or line.upper() == "OK":
                pass
        self._moved_at = time.monotonic()
        if line.upper().startswith(("ERROR", "UNKNOWN")):
            raise _Declined(f'answered "{cleaned(line)}"')
        return line

    def _send(self, *lines: str) -> None:
        assert self._child
        self._child.send(*lines, ending="\r\n")


async def is_listening(child: Child) -> bool:
    """Rapfi drops a command that comes too soon after its move, so try a harmless one."""
    for _ in range(_PINGS):
        child.send("ABOUT", ending="\r\n")
        with suppress(TimeoutError):
            async with asyncio.timeout(_PING_SECONDS):
                while not is_about(await child.receive()):
                    pass
            return True
    return False


@asynccontextmanager
async def within(seconds: float, task: str, grace: float = 0) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds + grace):
            yield
    except TimeoutError as error:
        raise ProgramFailed.late(seconds, task) from error


def _not_a_move(reply: str) -> ProgramFailed:
    return ProgramFailed(f'answered "{cleaned(reply)}", not a move', "illegal")


def stone_lines(board: Board) -> list[str]:
    owners = {board.color: gomocup.OWN, board.color.other: gomocup.OPPONENT}
    return [f"{gomocup.write_point(at)},{owners[stone]}" for at, stone in board.stones.items()]


def is_about(line: str) -> bool:
    return line.lstrip().lower().startswith("name=")


def is_reply(line: str) -> bool:
    """MESSAGE and DEBUG lines, and any other chatter, go to the log."""
    word = line.split(maxsplit=1)[0].upper()
    return word in _REPLY_WORDS or is_about(line) or bool(gomocup.read_points(line))
