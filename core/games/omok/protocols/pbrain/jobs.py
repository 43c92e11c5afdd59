"""What the worker process does. Only there is the engine imported."""

import time
from dataclasses import dataclass

from core.games.omok.protocols.gomocup import RULE_CODES
from core.games.omok.rules import Board, Omok
from core.system import usable_cores
from core.workers.thinking import Control, Decision, Limit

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


def warm_up(control: Control) -> None:
    """Build each rule set's tables now: a manager names the rule just before the first move."""
    from core.games.omok.engine import think

    for rule in reversed(RULE_CODES):
        think(Omok(rule=rule).start(0), Limit(nodes=1), 0, control)


def search(board: Board, until: float, seed: int, settings: Settings, control: Control) -> Decision:
    """`until` is on the performance counter, which all processes share."""
    from core.games.omok.engine import think

    seconds = max(_LEAST_SECONDS, until - time.perf_counter())
    threads = min(settings.thread_num or 1, usable_cores())
    limit = Limit(seconds=seconds, nodes=settings.max_node or None, threads=threads)
    return think(board, limit, seed, control, settings.max_depth, settings.max_memory)
