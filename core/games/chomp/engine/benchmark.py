"""Fixed work, whose count of positions changes only when a search does."""

from core.games.chomp.engine.lookahead import Lookahead
from core.games.chomp.engine.sweep import sweep
from core.games.chomp.engine.tablebase import build
from core.games.chomp.reasoning.levels import UNBOUNDED
from core.games.chomp.reasoning.scoring import Scoring, State
from core.games.chomp.reasoning.sizes import Box
from core.games.chomp.rules import Chomp
from core.workers.thinking import Control

_LOOKAHEAD_NODES = 10**9


def bench(control: Control) -> int:
    """Fixed work for each of the three searches, on one core. Returns the positions they visit."""
    tablebase = build(Box(13, 16), control, threads=1)
    usual, largest = Chomp(treats=True).start(seed=1), Chomp(30, 30, treats=True).start(seed=1)
    swept = sweep(usual.lengths, Scoring.of(usual), control)
    lookahead = Lookahead(Scoring.of(largest), _LOOKAHEAD_NODES, control)
    lookahead.foresee(State.of(largest), 4, UNBOUNDED)
    return (
        (len(tablebase.lost) if tablebase else 0)
        + (len(swept.shares) if swept else 0)
        + lookahead.nodes
    )
