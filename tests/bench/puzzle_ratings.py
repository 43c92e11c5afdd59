"""Checks the puzzles' ratings against something that had no part in them: the low levels.

python -m tests.bench.puzzle_ratings [PUZZLES_OF_A_BAND]
"""

import sys
from itertools import pairwise, product
from random import Random
from statistics import fmean

from core.catalog import GAMES
from core.learning.collection import read_collection
from core.workers.thinking import Control, Limit

BANDS = list(pairwise((400, 800, 1200, 1600, 2601)))
SEEDS = (0, 1)
# Chomp's first three levels see too little to tell its puzzles apart.
TOP_LEVEL = {"mastermind": 3, "chomp": 6, "omok": 3}


def share_found(spec, rated):
    """How often a level's move is one of the solutions."""
    puzzle = spec.pose(rated.task, Control())
    moves = (
        spec.think(puzzle.view, Limit(level=level), seed, Control()).move
        for level, seed in product(range(1, TOP_LEVEL[spec.name] + 1), SEEDS)
    )
    return fmean(move in puzzle.solutions for move in moves)


def main(count=40):
    for spec in GAMES.values():
        shares = []
        for low, high in BANDS:
            band = [each for each in read_collection(spec.material) if low <= each.rating < high]
            sample = Random(0).sample(band, min(count, len(band)))
            shares.append(fmean(share_found(spec, each) for each in sample))
        found = (f"from {low}: {share:.0%}" for (low, _), share in zip(BANDS, shares, strict=True))
        print(f"{spec.name}, levels 1 to {TOP_LEVEL[spec.name]}: {', '.join(found)}")
        assert shares[0] > shares[-1]


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
