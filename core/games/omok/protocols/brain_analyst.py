"""Puts someone else's engine on the analysis board. Nothing that it claims is called proved."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, zip_longest

from core.bots.child import Child, Log, ProgramFailed, cleaned
from core.bots.commands import find_command
from core.games.omok.candidates import lines_to_search, worth_listing
from core.games.omok.protocols import brain, gomocup
from core.games.omok.protocols.yixin import BestLine, BlockReader
from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import Stone
from core.model.game import Position, Refusal, Rules
from core.model.grid import Point
from core.model.players import Brain, Forfeit
from core.study.assessment import Assessment, Candidate, Interim, winners_moves
from core.system import free_cores
from core.workers.thinking import Limit, Progress

FIRST_LINE_SECONDS = 6.0
STOP_SECONDS = 2.0
ONE_MOVE_SECONDS = 3.0

_GLANCE_SECONDS, _SETTLE_SECONDS = 0.2, 0.03
_LINES_PER_SEARCH = 200_000
_TIME_OFFERED = 10
"""Times the limit. An engine saves some of what it is offered, so it is stopped from here."""


class _OnlyGomocup(Exception):
    """The engine doesn't know Yixin Board's dialect."""


class BrainAnalyst:
    """One process serves every position. After a failure, the next position starts another."""

    def __init__(self, engine: Brain, rules: Rules) -> None:
        self._name, self._nodes = engine.name, engine.nodes
        self._command = find_command(engine.command)
        self._log = Log(self._hear, _LINES_PER_SEARCH)
        self._player = brain.BrainAgent(engine, rules, ONE_MOVE_SECONDS, self._log)
        self._knows_dialect: bool | None = None
        """None until it has shown, one way or the other."""
        self._turn = asyncio.Lock()
        self._child: Child | None = None
        self._rules: Omok | None = None
        self._answers_about = self._is_searching = False
        self._blocks = BlockReader()
        self._last_words = ""

    def takes(self, position: Position) -> bool:
        """The protocol has no opening rules and no passes."""
        if not isinstance(position, Board) or position.stage:
            return False
        lead = len(position.stones_of(Stone.BLACK)) - len(position.stones_of(Stone.WHITE))
        return position.rules.rule in gomocup.RULE_CODES and lead == position.color

    async def assess(
        self, position: Position, limit: Limit, report: Callable[[Progress], None]
    ) -> Assessment:
        assert isinstance(position, Board)
        # The same stones, in an order that needs no pass.
        in_turn = chain(*zip_longest(*map(position.stones_of, Stone)))
        rules = Omok(position.rules.size, position.rules.rule)
        board = Board(rules, tuple(filter(None, in_turn)))
        async with self._turn:
            self._last_words = ""
            try:
                return await self._assess(board, limit.seconds or ONE_MOVE_SECONDS, report)
            except (ProgramFailed, Forfeit) as failure:
                await self.close()
                phrase = failure.phrase if isinstance(failure, Forfeit) else failure
                said = f' It last said "{self._last_words[:80]}".' if self._last_words else ""
                what = f"{self._name} {str(phrase).rstrip('.')}.{said}"
                raise Refusal(f"{what} It starts again at the next position.") from failure

    async def close(self) -> None:
        child, self._child, self._is_searching = self._child, None, False
        if child:
            child.send("YXSTOP", "END", ending="\r\n")
            await child.close(brain.END_SECONDS)
        await self._player.close()

    async def _assess(
        self, board: Board, seconds: float, report: Callable[[Progress], None]
    ) -> Assessment:
        if self._knows_dialect is not False:
            try:
                return await self._search(board, seconds, report)
            except _OnlyGomocup:
                self._knows_dialect = False
                await self.close()
            except ProgramFailed:
                # It may have been the dialect that it couldn't bear.
                self._knows_dialect = bool(self._knows_dialect)
                raise
        await self._player.get_ready(board)
        move = board.rules.read_point(await self._player.choose(board))
        return self._assessment(board, [BestLine((move,))])

    async def _search(
        self, board: Board, seconds: float, report: Callable[[Progress], None]
    ) -> Assessment:
        note = await self._get_ready(board.rules)
        threads = await asyncio.to_thread(free_cores)
        self._blocks, self._is_searching = BlockReader(), True
        self._log.next_move()
        self._send(
            f"INFO timeout_turn {round(seconds * _TIME_OFFERED * 1000)}",
            f"INFO thread_num {threads}",
            *("YXBOARD", *brain.stone_lines(board), "DONE"),
            f"YXNBEST {lines_to_search(board)}",
        )
        began, heard, found = time.monotonic(), list[BestLine](), Assessment()
        try:
            while (move := await self._move_within(_GLANCE_SECONDS)) is None:
                if heard != (heard := self._blocks.lines):
                    found = replace(self._assessment(board, heard), caption=note)
                    report(Interim(assessment=found))
                if time.monotonic() - began >= (
                    seconds if found.candidates else FIRST_LINE_SECONDS
                ):
                    move = await self._stop()
                    break
        except asyncio.CancelledError:
            self._send("YXSTOP")  # Its answer is read before the next search.
            raise
        if not self._knows_dialect:  # It may have ignored the stones, and answered DONE.
            raise _OnlyGomocup
        if not _legal_part(board, (move,)):
            raise ProgramFailed(f"made an illegal move, {gomocup.write_point(move)}")
        lines = self._blocks.lines
        own = next((line for line in lines if line.points[0] == move), BestLine((move,)))
        return replace(self._assessment(board, [own, *lines]), caption=note)

    async def _get_ready(self, rules: Omok) -> str:
        """Returns what the person should know, if the last search had to be ended by force."""
        note = ""
        try:
            if self._is_searching and not await self._move_within(_GLANCE_SECONDS):
                await self._stop()
        except ProgramFailed as failure:
            note = f"{self._name} {failure}, and was started again."
        if note or not self._child or rules != self._rules:
            await self._start(rules)
            return note
        # A second answer to YXSTOP must not be taken for the next position's.
        with suppress(TimeoutError):
            async with asyncio.timeout(_SETTLE_SECONDS):
                while await self._child.receive():
                    pass
        self._answers_about = self._answers_about and await brain.is_listening(self._child)
        return note

    async def _start(self, rules: Omok) -> None:
        self._rules = None
        await self.close()
        self._child = await Child.start(*self._command, self._log, brain.is_reply)
        self._send("YXSHOWINFO", "ABOUT", f"START {rules.size}")
        self._answers_about = False
        async with brain.within(brain.START_SECONDS, "start"):
            while (line := (await self._child.receive()).strip()).upper() != "OK":
                self._answers_about |= brain.is_about(line)
                if line.upper().startswith("ERROR"):
                    raise self._refused(line)
        self._send(
            f"INFO rule {gomocup.RULE_CODES[rules.rule]}",
            "INFO show_detail 2",
            "INFO timeout_match 0",
            *([f"INFO max_node {self._nodes}"] if self._nodes else []),
        )
        self._rules = rules

    async def _stop(self) -> Point:
        """An engine can miss a YXSTOP that comes as its search begins, so it is repeated."""
        give_up = time.monotonic() + STOP_SECONDS
        while time.monotonic() < give_up:
            self._send("YXSTOP")
            if move := await self._move_within(_GLANCE_SECONDS):
                return move
        raise ProgramFailed("stopped answering") if self._knows_dialect else _OnlyGomocup

    async def _move_within(self, seconds: float) -> Point | None:
        assert self._child
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while len(points := gomocup.read_points(line := await self._child.receive())) != 1:
                    if line.lstrip().upper().startswith("UNKNOWN"):
                        raise _OnlyGomocup
                    if line.lstrip().upper().startswith("ERROR"):
                        raise self._refused(line)
            self._is_searching = False
            return points[0]
        return None

    def _refused(self, line: str) -> Exception:
        if not self._knows_dialect:
            return _OnlyGomocup()
        return ProgramFailed(f'answered "{cleaned(line)[:80]}"')

    def _send(self, *lines: str) -> None:
        if self._child:
            self._child.send(*lines, ending="\r\n")

    def _hear(self, line: str) -> None:
        if line.upper().startswith(("INFO PV", "MESSAGE INFO MAX_")) and self._child:
            self._knows_dialect = self._knows_dialect is not False
        if line.upper().startswith("INFO"):
            self._blocks.read(line)
        elif not line.upper().startswith("MESSAGE"):
            self._last_words = line

    def _assessment(self, board: Board, heard: list[BestLine]) -> Assessment:
        by_move: dict[Point, BestLine] = {}
        for line in heard:
            if _legal_part(board, line.points[:1]):
                by_move.setdefault(line.points[0], line)
        if not (lines := [by_move[move] for move in worth_listing(board, by_move)]):
            return Assessment()
        candidates = (Candidate(_legal_part(board, line.points), _worth(line)) for line in lines)
        best, depth = lines[0], max(line.depth for line in lines)
        if (chance := float(best.mate > 0) if best.mate else best.chance) is None:
            return Assessment(tuple(candidates), f"{self._name}'s choice", depth)
        for_black = chance if board.color is Stone.BLACK else 1 - chance
        leader = Stone.BLACK if for_black >= 0.5 else Stone.WHITE
        verdict = "wins" if best.mate else _percent(max(chance, 1 - chance))
        summary = f"{self._name} says {leader.label} {verdict}"
        return Assessment(tuple(candidates), summary, depth, 2 * for_black - 1)


def _legal_part(board: Board, points: tuple[Point, ...]) -> tuple[str, ...]:
    """The line up to its first illegal move, so that it can be drawn and played."""
    before = len(board.placed)
    with suppress(Refusal):
        for point in points:
            board = board.play(point)
    return tuple(map(str, board.placed[before:]))


def _worth(line: BestLine) -> str:
    if line.mate:
        return f"sees {'win' if line.mate > 0 else 'loss'} in {winners_moves(abs(line.mate))}"
    if line.chance is not None:
        return _percent(line.chance)
    return "" if line.score is None else f"{line.score:+}"


def _percent(chance: float) -> str:
    """An estimate is never certain."""
    return f"{min(max(chance, 0.01), 0.99):.0%}"
