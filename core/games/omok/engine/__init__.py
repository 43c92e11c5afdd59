"""The Omok engine. docs/engines/omok.md explains it; importing it compiles or loads it."""

from core.games.omok.engine.analysis import analyse, analyse_move, best_lines
from core.games.omok.engine.findings import LIKELY_WIN, PROVED_WIN, Analysis, win_chance
from core.games.omok.engine.levels import decision_of, opening_search, think
from core.games.omok.engine.searcher import NO_LIMIT
from core.games.omok.engine.team import team_at
from core.games.omok.rules import Board, Omok
from core.workers.thinking import Control, Progress

__all__ = [
    "LIKELY_WIN",
    "PROVED_WIN",
    "Analysis",
    "analyse",
    "analyse_move",
    "bench",
    "best_lines",
    "decision_of",
    "opening_search",
    "think",
    "win_chance",
]

_BENCH_DEPTH = 12
_BENCH_ENTRIES = 1 << 18
_BENCH_OPENINGS = (
    (Omok(), "4,4 5,6 3,8 7,5"),
    (Omok(), "12,3 11,5 9,4 13,7 10,9 8,6"),
    (Omok(size=20), "3,10 4,12 6,9 5,7 2,14 7,11"),
    (Omok(rule="exact"), "8,2 7,4 11,3 9,6"),
    (Omok(rule="korean"), "8,8 8,9 6,11 10,7"),
    (Omok(rule="renju"), "8,8 7,9 6,10 9,9 7,6 10,8"),
)


def bench(control: Control) -> int:
    """Search a few openings to a fixed depth, and return the nodes: the search's signature."""
    nodes = 0
    for number, (rules, moves) in enumerate(_BENCH_OPENINGS):
        control.report(Progress("Omok", number / len(_BENCH_OPENINGS)))
        board = Board(rules, tuple(map(rules.read_point, moves.split())))
        with team_at(board, control, _BENCH_ENTRIES) as team:
            team.searcher.deepen(NO_LIMIT, _BENCH_DEPTH)
            nodes += team.searcher.nodes
    return nodes
