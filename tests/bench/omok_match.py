"""What a rule set's own network, the threat solver and further threads add to the Omok search.

The baseline is the search on one thread, with the freestyle network and no turns for the solver.
Each random fair opening is played with both colors, until a result is proved.
"""

import argparse
import math
import statistics
from random import Random

from core.games.omok.engine.analysis import Effort, examine
from core.games.omok.engine.levels import SOLVER_SHARE
from core.games.omok.engine.searcher import NO_LIMIT
from core.games.omok.engine.setup import point_of
from core.games.omok.engine.team import Team
from core.games.omok.engine.weights import shipped
from core.games.omok.rules import Board, Omok
from core.games.omok.training.selfplay import fair_opening
from core.workers.thinking import Control

DRAWN_AT_STONES, ENTRIES, FORCED_NODES = 110, 1 << 18, 2000


def black_score(board, players, seconds):
    """`players` holds Black's team and effort, and then White's."""
    opening = len(board.placed)
    while not board.outcome and len(board.placed) < DRAWN_AT_STONES:
        (team, effort), control = players[board.color], Control()
        team.set_up(board, control, ENTRIES, afresh=len(board.placed) < opening + 2)
        if team.searcher.is_forced():
            effort = effort._replace(nodes=FORCED_NODES)
        with control.deadline(seconds):
            found = examine(team, board, control, effort)
        if found.plies:
            return float((found.score > 0) == (board.color == 0))
        board = board.play(found.move)
    return 0.5


def pair_scores(options):
    rules, nodes = Omok(options.size, options.rule), NO_LIMIT if options.time else options.nodes
    ours = (
        Team(rules.size, rules.rule, shipped(rules.rule)),
        Effort(nodes, SOLVER_SHARE, options.threads),
    )
    baseline = Team(rules.size, rules.rule, shipped("freestyle")), Effort(nodes, 0, 1)
    for pair in range(options.games // 2):
        judge = (ours, baseline)[pair % 2][0].searcher
        cells = fair_opening(judge, Random(f"match {pair}"))
        board = Board(rules, tuple(point_of(cell, rules.size) for cell in cells))
        as_black = black_score(board, (ours, baseline), options.time)
        yield (as_black + 1 - black_score(board, (baseline, ours), options.time)) / 2


def elo(score):
    score = min(max(score, 0.001), 0.999)
    return round(400 * math.log10(score / (1 - score)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rule", default="renju")
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--nodes", type=int, default=10_000, help="a move, on the first thread")
    parser.add_argument("--time", type=float, help="seconds a move, in place of --nodes")
    scores = list(pair_scores(parser.parse_args()))
    mean, margin = statistics.mean(scores), 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
    print(f"{mean:.1%} of {2 * len(scores)} games: {elo(mean):+} Elo", end=" ")
    print(f"({elo(mean - margin):+} to {elo(mean + margin):+}).")
