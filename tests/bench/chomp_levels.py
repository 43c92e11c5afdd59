"""Each Chomp level against the one below, on the usual cookie. The aim is 65% of 200 games.

python -m tests.bench.chomp_levels [--treats] [--games N]
"""

import argparse
import time
from collections import defaultdict
from math import sqrt
from random import Random

from core.games.chomp.reasoning.shapes import shape_of
from core.games.chomp.rules import Chomp
from core.games.chomp.spec import CHOMP
from core.model.players import LEVELS
from core.workers.thinking import Control, Limit

slowest = defaultdict(float)


def beginner(cookie, rng):
    """Knows the rules, and has seen that a single row or column is a gift. Nothing more."""

    def appeal(bite):
        left = shape_of(cookie.lengths_after(bite))
        return left == (1,), bool(left), left[:1] > (1,) and len(left) > 1, rng.random()

    return max(cookie.cells(), key=appeal)


def beginner_wins(think, level, seed):
    cookie, rng = Chomp().start(seed), Random(seed)
    while not cookie.outcome:
        if cookie.turn == seed % 2:
            cookie = cookie.play(beginner(cookie, rng))
        else:
            cookie = cookie.play(cookie.parse(think(cookie, Limit(level), seed, Control()).move))
    return cookie.outcome.winner == seed % 2


def winning_level(think, levels, seed, treats):
    cookie = Chomp(treats=treats).start(seed // 2)
    while not cookie.outcome:
        level, began = levels[cookie.turn], time.process_time()
        limit = Limit(level, repeatable=True)
        decision = think(cookie, limit, seed, Control())
        slowest[level] = max(slowest[level], time.process_time() - began)
        cookie = cookie.play(cookie.parse(decision.move))
    return levels[cookie.outcome.winner]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--treats", action="store_true")
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    think = CHOMP.engine.load().think
    for level in () if options.treats else LEVELS[:3]:
        won = sum(beginner_wins(think, level, seed) for seed in range(options.games))
        print(f"a scripted beginner against level {level}: {won}/{options.games}")
    for level in LEVELS[1:]:
        seatings = [(level, level - 1), (level - 1, level)]
        won = sum(
            winning_level(think, seatings[seed % 2], seed, options.treats) == level
            for seed in range(options.games)
        )
        share = won / options.games
        error = 1.96 * sqrt(share * (1 - share) / options.games)
        print(
            f"level {level} against {level - 1}: {won}/{options.games} = {share:.0%} ± {error:.0%}"
            f"   slowest reply {slowest[level] * 1000:.0f} ms"
        )


if __name__ == "__main__":
    main()
