"""Each Omok level against the one below, from the empty board, with colors alternating."""

import argparse
import math

from core.workers.thinking import Control, Limit
from tests.core.games.omok.engine.positions import after, engine

# A thirtieth of what level 8 gets in a seeded game, which keeps the last match short.
TOP_LEVEL_NODES = 50_000


def wins_of(level, games):
    wins = 0
    for seed in range(games):
        board, seat = after(""), seed % 2
        while not board.outcome:
            limit = Limit(level - (board.turn != seat), nodes=TOP_LEVEL_NODES)
            board = board.play(board.parse(engine.think(board, limit, seed, Control()).move))
        wins += board.outcome.winner == seat
    return wins


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--levels", type=int, nargs="+", default=range(2, 9))
    options = parser.parse_args()
    for level in options.levels:
        share = wins_of(level, options.games) / options.games
        margin = 1.96 * math.sqrt(share * (1 - share) / options.games)
        print(f"Level {level} beats level {level - 1} in {share:.0%} ± {margin:.0%}", end=" ")
        print(f"of {options.games} games (target 65%).", flush=True)
