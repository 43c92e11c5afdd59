"""Finds a move in time, whatever state the engine is in.

The engine searches in a worker, and this process only watches the clock. It collects better and
better answers (a guess, the stand-in's or a shallow search's, the full search's) and gives the
best that it has when time is up. So a compiling, loading or starved engine is never late.

Times are the performance counter's: before Python 3.13, Windows' monotonic clock ticks in 16 ms.
"""

import asyncio
import sys
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import getrandbits

from core.games.omok import stand_in
from core.games.omok.geometry import DIRECTIONS
from core.games.omok.loader import ENGINE
from core.games.omok.opening_rules import Choice
from core.games.omok.protocols.gomocup import write_point
from core.games.omok.protocols.pbrain import jobs
from core.games.omok.protocols.pbrain.jobs import LinesSoFar, Settings
from core.games.omok.protocols.yixin import BestLine, write_block
from core.games.omok.rules import Board, Move
from core.model.grid import Point
from core.workers.pool import EngineFailure, Pool, WorkerSettings
from core.workers.thinking import Control, Decision, Limit, Progress

ENGINE_BYTES = 200 << 20
COMPILER_BYTES = 256 << 20

_START_SECONDS = 2.0  # Managers wait three seconds for OK.
_FASTEST_SECONDS = 0.25
_STAND_IN_SECONDS = 0.5
_AFTER_END_SECONDS = 0.25
_AFTER_STOP_SECONDS = 0.5
_SAFE_SHARE, _LATENCY = 0.96, 0.008
_STOPPING_SECONDS = 0.012
_OVERRUNS_KEPT, _OVERRUN_ROOM = 40, 1.2
_SHALLOW_DEPTH, _SHALLOW_NODES = 3, 2000
_SWAP2_MOVES = 3
_DETAIL_OF_BLOCKS = 2
_BUDGET_SHARE, _BUDGET_LATENCY = 0.93, 0.015
_MOVES_AHEAD = 18
"""Games are mostly decided early, so time is spent as if this many moves were always left."""


class TimedSearch:
    def __init__(self, say: Callable[[str], None], hurry: asyncio.Future[None]) -> None:
        """Once `hurry` is done, the manager has sent END, and nothing may take long."""
        self.settings = Settings()
        self.asked_at = time.perf_counter()
        """When the manager's clock started on the current request."""
        self.stop: asyncio.Future[None] = asyncio.Future()
        """Done once the manager wants the current request's move at once."""
        self.must_clear_table = False
        self._say = say
        self._hurry = hurry
        self._spent = 0.0
        self._launched_at: float | None = self.asked_at - time.process_time()
        self._start_up = 0.0
        """The time that starting took, which Gomocup's judge counts as part of the first move."""
        self._overruns = deque([0.0], _OVERRUNS_KEPT)
        """How long the latest searches took to come back, once their time was up."""
        self._pool = Pool(1, WorkerSettings(niceness=0))
        self._loading: asyncio.Task[None] | None = None
        self._load()

    async def close(self) -> None:
        await self._pool.close()

    def reset_clock(self) -> None:
        self._spent, self.settings.time_left = 0.0, None

    async def get_ready(self) -> None:
        """A position is about to be given."""
        if self._loading and ENGINE.is_compiled():
            await self._wait(self._loading, self.asked_at + _START_SECONDS)
        if self._launched_at is not None:
            self._start_up, self._launched_at = time.perf_counter() - self._launched_at, None

    async def respect_memory(self) -> None:
        """Load or drop the engine, as `max_memory` now allows."""
        needed = ENGINE_BYTES if ENGINE.is_compiled() else COMPILER_BYTES
        if not 0 < self.settings.max_memory < needed:
            self._load()
        elif self._loading:
            await self._pool.close()
            self._pool, self._loading = Pool(1, WorkerSettings(niceness=0)), None

    async def moves(self, board: Board, lines: int = 0) -> list[Move]:
        """A whole turn, which in Swap2 can be several moves. So many best `lines` are told."""
        budget, allowed = self._allowance(board)
        shares = 1 if board.black_seat is not None else _SWAP2_MOVES
        seat, moves = board.turn, list[Move]()
        while board.turn == seat and len(moves) < shares:
            share = (len(moves) + 1) / shares
            text = await self._move(
                board, self.asked_at + budget * share, self.asked_at + allowed * share, lines
            )
            moves.append(board.parse(text))
            board = board.play(moves[-1])
        spent = time.perf_counter() - self.asked_at + self._start_up
        self._spent += spent
        self._start_up = 0.0
        if self.settings.time_left:
            self.settings.time_left = max(1, self.settings.time_left - round(spent * 1000))
        return moves

    def _allowance(self, board: Board) -> tuple[float, float]:
        """The seconds to search for, and the seconds after which any answer must do."""
        settings, left = self.settings, None
        if settings.time_left or (settings.timeout_match and settings.time_left == 0):
            left = settings.time_left / 1000
        elif settings.timeout_match:
            left = max(0, settings.timeout_match / 1000 - self._spent)
        turn = settings.timeout_turn / 1000
        # If starting took more than the whole allowance, this judge can't be counting it.
        if turn > self._start_up:
            turn -= self._start_up
        if left is not None and left > self._start_up:
            left -= self._start_up
        limit = min(turn or _FASTEST_SECONDS, float("inf") if left is None else left / 2)
        allowed = limit * _SAFE_SHARE - _LATENCY
        # On a busy machine it is better to stop sooner than to lose the whole search.
        margin = max(_STOPPING_SECONDS, min(_OVERRUN_ROOM * max(self._overruns), allowed / 2))
        return min(move_budget(board, turn, left) or 0, allowed - margin), allowed

    def _load(self) -> None:
        async def load(pool: Pool) -> None:
            await pool.compiled(ENGINE)
            await pool.run(jobs.warm_up, engine=ENGINE)

        self._loading = self._loading or self._pool.in_background(load(self._pool))

    async def _move(self, board: Board, search_until: float, deadline: float, lines: int) -> str:
        answers: list[Decision] = []
        if self._loading and (lines or ENGINE.is_compiled()):
            await self._wait(self._loading, (self.asked_at + search_until - _STAND_IN_SECONDS) / 2)
        ready = self._loading and self._loading.done() and not self._loading.exception()
        if not ready:
            work = self._guess(board, answers)
        elif lines:
            work = self._rank(board, lines, search_until, answers)
        else:
            work = self._search(board, search_until, answers)
        # A late search is left to finish: cancelling it could cost us the loaded worker.
        task = self._pool.in_background(work)
        await self._wait(task, deadline)
        if self.stop.done():
            if ready:
                self._pool.ask_to_stop()
            await asyncio.wait([task], timeout=_AFTER_STOP_SECONDS)
        if lines or self.stop.done():
            task.cancel()  # It could run for hours, or tell its lines after the move.
        if not answers:
            self._say("MESSAGE no time to search")
            return str(_instant_move(board))
        if not ready:
            self._say(f"MESSAGE the stand-in moves: {self._why_no_engine()}")
        elif (found := answers[-1]).depth:
            late = "" if task.done() else " (a deeper search was late)"
            self._say(f"MESSAGE depth {found.depth} score {found.score} nodes {found.nodes}{late}")
        return answers[-1].move

    def _why_no_engine(self) -> str:
        if self._loading is None:
            return "max_memory is too small for the engine"
        if self._loading.done() and self._loading.exception():
            return "the engine failed to load; run parlour doctor"
        return f"the engine is still {'loading' if ENGINE.is_compiled() else 'compiling'}"

    async def _guess(self, board: Board, answers: list[Decision]) -> None:
        thought = asyncio.to_thread(stand_in.think, board, Limit(), getrandbits(31), Control())
        answers.append(await thought)

    async def _search(self, board: Board, until: float, answers: list[Decision]) -> None:
        settings = replace(self.settings)
        seed = 0 if settings.max_node else getrandbits(31)
        for limits in (_shallow(settings, board), settings):
            if answers and (time.perf_counter() >= until or self.stop.done()):
                return
            job = partial(jobs.search, board, until, seed, limits)
            try:
                if self.must_clear_table:
                    self.must_clear_table = False
                    await self._pool.run(partial(jobs.clear_table, board), engine=ENGINE)
                answers.append(await self._pool.run(job, engine=ENGINE))
            except EngineFailure as failure:
                print(failure, file=sys.stderr)
                if not answers:
                    await self._guess(board, answers)
                return
        self._overruns.append(time.perf_counter() - until)

    async def _rank(self, board: Board, count: int, until: float, answers: list[Decision]) -> None:
        def tell(lines: list[BestLine]) -> None:
            answers.append(Decision(str(lines[0].points[0])))
            for index, line in enumerate(lines):
                self._say(self._told(index, line))

        def report(progress: Progress) -> None:
            if isinstance(progress, LinesSoFar) and task and not task.cancelling():
                tell(progress.lines)

        task = asyncio.current_task()
        # With no time, it still finishes the first depth.
        job = partial(jobs.rank, board, count, 0 if self.stop.done() else until, self.settings)
        try:
            tell(await self._pool.run(job, engine=ENGINE, report=report))
        except EngineFailure as failure:
            print(failure, file=sys.stderr)
            if not answers:
                await self._guess(board, answers)

    def _told(self, index: int, line: BestLine) -> str:
        """The original Yixin Board asks for less detail, and would take a block for a move."""
        if self.settings.show_detail >= _DETAIL_OF_BLOCKS:
            return "\n".join(write_block(index, line))
        points = " ".join(map(write_point, line.points))
        return f"MESSAGE ({index + 1}) depth {line.depth} score {line.evaluation} line {points}"

    async def _wait(self, work: asyncio.Task[None], until: float) -> None:
        waited: list[asyncio.Future[None]] = [work, self._hurry, self.stop]
        first = asyncio.FIRST_COMPLETED
        await asyncio.wait(waited, timeout=max(0, until - time.perf_counter()), return_when=first)
        if self._hurry.done():
            await asyncio.wait([work], timeout=min(_AFTER_END_SECONDS, until - time.perf_counter()))


def _shallow(settings: Settings, board: Board) -> Settings:
    """The limits of a quick first search. Swap2's decisions heed only a limit on nodes."""
    if board.black_seat is None:
        return replace(settings, max_node=min(_SHALLOW_NODES, settings.max_node or _SHALLOW_NODES))
    depth = min(_SHALLOW_DEPTH, settings.max_depth or _SHALLOW_DEPTH)
    return replace(settings, max_depth=depth, thread_num=1)


def _instant_move(board: Board) -> Move:
    """A five, a block of one, or else a point close by."""
    if board.choices:
        return Choice.WHITE
    rules, (row, col) = board.rules, (board.rules.center, *board.placed)[-1]
    empty = set(rules.points()) - board.stones.keys()
    for color in (board.color, board.color.other):
        own = set(board.placed[color::2])
        # A point that makes five has two stones in a row next to it.
        ends = (
            Point(stone.row + down * n, stone.col + across * n)
            for stone in own
            for down, across in DIRECTIONS
            if (stone.row + down, stone.col + across) in own
            for n in (-1, 2)
        )
        for point in filter(board.shapes(color).five, empty.intersection(ends)):
            if board.allows(point):
                return point
    nearest = sorted(empty, key=lambda at: (at.row - row) ** 2 + (at.col - col) ** 2)
    return next(filter(board.allows, nearest))


def move_budget(board: Board, turn_limit: float | None, time_left: float | None) -> float | None:
    """Seconds for `Limit.seconds`, leaving time for the answer to arrive. None means no limit."""
    limits = [] if turn_limit is None else [turn_limit]
    if time_left is not None:
        moves = min(_MOVES_AHEAD, (board.rules.size**2 - len(board.placed)) // 2 + 1)
        limits += [time_left / moves, time_left / 2]
    return max(0.0, min(limits) * _BUDGET_SHARE - _BUDGET_LATENCY) if limits else None
