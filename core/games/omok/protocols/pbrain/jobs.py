"""What the worker process does. Only there is the engine imported."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.games.omok.protocols.gomocup import RULE_CODES
from core.games.omok.protocols.yixin import BestLine
from core.games.omok.rules import Board, Omok
from core.system import usable_cores
from core.workers.thinking import Control, Decision, Limit, Progress

if TYPE_CHECKING:
    from core.games.omok.engine import Analysis

_LEAST_SECONDS = 0.002


@dataclass
class Settings:
    """The INFO keys that matter. Times are in milliseconds, and a limit of 0 is no limit."""

    timeout_turn: int = 5000
    """Here 0 means as fast as possible."""
    timeout_match: int = 0
    time_left: int | None = None
    max_memory: int = 0
    max_node: int = 0
    max_depth: int = 0
    thread_num: int = 1
    rule: int = 0
    hash_size: int = 0
    """In kB. Only Yixin Board's dialect has it."""
    show_detail: int = 2


@dataclass(frozen=True, kw_only=True)
class LinesSoFar(Progress):
    lines: list[BestLine]
    text: str = ""


def warm_up(control: Control) -> None:
    """Build each rule set's tables now: a manager names the rule just before the first move."""
    from core.games.omok.engine import think

    for rule in reversed(RULE_CODES):
        think(Omok(rule=rule).start(0), Limit(nodes=1), 0, control)


def search(board: Board, until: float, seed: int, settings: Settings, control: Control) -> Decision:
    """`until` is on the performance counter, which all processes share."""
    from core.games.omok.engine import think

    limit = _limit(until, settings)
    return think(board, limit, seed, control, settings.max_depth, _memory(settings))


def rank(
    board: Board, count: int, until: float, settings: Settings, control: Control
) -> list[BestLine]:
    """The best `count` moves. It reports `LinesSoFar` on the way."""
    from core.games.omok.engine import best_lines
    from core.games.omok.engine.searcher import NO_LIMIT

    def report(lines: list["Analysis"]) -> None:
        if 0 < settings.max_depth <= max(each.depth for each in lines):
            control.cancel()
        control.report(LinesSoFar(lines=list(map(_best_line, lines))))

    limit = _limit(until, settings)
    nodes, threads = (limit.nodes, 1) if limit.nodes else (NO_LIMIT, limit.threads)
    with control.deadline(limit.seconds):
        lines = best_lines(board, count, nodes, control, threads, report, _memory(settings))
    return list(map(_best_line, lines))


def clear_table(board: Board, control: Control) -> None:
    from core.games.omok.engine.team import entries_for, team_at

    with team_at(board, control, entries_for(0), afresh=True):
        pass


def _limit(until: float, settings: Settings) -> Limit:
    seconds = max(_LEAST_SECONDS, until - time.perf_counter())
    threads = min(settings.thread_num or 1, usable_cores())
    return Limit(seconds=seconds, nodes=settings.max_node or None, threads=threads)


def _memory(settings: Settings) -> int | None:
    from core.games.omok.engine.team import MEMORY_BESIDE_THE_TABLE

    for_hash = settings.hash_size and MEMORY_BESIDE_THE_TABLE + (settings.hash_size << 10)
    return min(filter(None, (settings.max_memory, for_hash)), default=None)


def _best_line(found: "Analysis") -> BestLine:
    from core.games.omok.engine import win_chance

    mate = (found.plies or 0) * (1 if found.score > 0 else -1)
    return BestLine(found.line, found.depth, found.score, mate, win_chance(found.score))
