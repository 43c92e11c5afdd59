"""Each level against the same level of the first release. Ratings rest on a gap under 100 Elo.

git worktree add ../first-release feba820
python -m tests.bench.level_drift ../first-release omok [--games N] [--levels 1 2 ...]
"""

import argparse
import json
import subprocess
import sys
from math import log10, sqrt

from core.catalog import GAMES
from core.model.match import Match
from core.workers.thinking import Control, Limit

# It runs in the other checkout, so it uses that one's names.
RIVAL = """
import json, sys
from core.ai.compiled import load_engine
from core.ai.thinking import Control, Limit
from core.catalog import package_of, rules_for
from core.match import Match

for line in sys.stdin:
    game, options, moves, level, seed = json.loads(line)
    position = Match.start(rules_for(game, options), seed, moves).position
    think = load_engine(package_of(game)).think
    print(think(position, Limit(level, repeatable=True), seed, Control()).move, flush=True)
"""


def score(rival, game, options, level, seed):
    """Ours, from 0 to 1. We move first in every other game."""
    match, seat = Match.start(GAMES.rules_for(game, options), seed), seed % 2
    while not match.outcome:
        if match.position.turn == seat:
            limit = Limit(level, repeatable=True)
            match = match.play(GAMES[game].think(match.position, limit, seed, Control()).move)
        else:
            question = json.dumps([game, options, match.moves, level, seed])
            print(question, file=rival.stdin, flush=True)
            match = match.play(rival.stdout.readline().strip())
    return 0.5 if match.outcome.winner is None else float(match.outcome.winner == seat)


def elo(share):
    share = min(max(share, 0.001), 0.999)
    return 400 * log10(share / (1 - share))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", nargs="?")
    parser.add_argument("game", nargs="?", choices=["omok", "chomp"], default="omok")
    parser.add_argument("--options", type=json.loads, default={}, help="the game's, as JSON")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--levels", type=int, nargs="+", default=range(1, 8))
    asked = parser.parse_args()
    if not asked.checkout:
        print(f"Skipped: it needs a checkout.\n{__doc__}")
        return
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", RIVAL], cwd=asked.checkout, **pipes) as rival:
        for level in asked.levels:
            games = range(asked.games)
            won = sum(score(rival, asked.game, asked.options, level, seed) for seed in games)
            share = won / asked.games
            margin = 1.96 * sqrt(share * (1 - share) / asked.games)
            print(
                f"Level {level}: {won:g} of {asked.games}, {elo(share):+.0f} Elo "
                f"({elo(share - margin):+.0f} to {elo(share + margin):+.0f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
