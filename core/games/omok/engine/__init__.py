"""The Omok engine. docs/engines/omok.md explains it; importing it compiles or loads it."""

from core.games.omok.engine.analysis import (
    LIKELY_WIN,
    PROVED_WIN,
    Analysis,
    analyse,
    analyse_move,
    win_chance,
)
from core.games.omok.engine.benchmark import bench
from core.games.omok.engine.levels import decision_of, think

__all__ = [
    "LIKELY_WIN",
    "PROVED_WIN",
    "Analysis",
    "analyse",
    "analyse_move",
    "bench",
    "decision_of",
    "think",
    "win_chance",
]
