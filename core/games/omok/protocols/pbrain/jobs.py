"""What the worker process does. Only there is the engine imported."""

import time

from core.games.omok.protocols.gomocup import RULE_CODES
from core.games.omok.protocols.pbrain.dialogue import Settings
from core.games.omok.rules import Board, Omok
from core.system import usable_cores
from core.workers.thinking import Control, Decision, Limit

_LEAST_SECONDS = 0.002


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
