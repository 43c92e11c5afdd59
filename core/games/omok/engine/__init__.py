"""The Omok engine. docs/engines/omok.md explains it; importing it compiles or loads it."""

from core.games.omok.engine.analysis import analyse, analyse_move, best_lines
from core.games.omok.engine.benchmark import bench
from core.games.omok.engine.findings import LIKELY_WIN, PROVED_WIN, Analysis, win_chance
from core.games.omok.engine.levels import decision_of, think

__all__ = [
    "LIKELY_WIN",
    "PROVED_WIN",
    "Analysis",
    "analyse",
    "analyse_move",
    "bench",
    "best_lines",
    "decision_of",
    "think",
    "win_chance",
]
