"""The coach's mean accuracy for each level, over seeded games against one opponent."""

import argparse
import sys
from contextlib import suppress
from itertools import pairwise
from random import Random
from statistics import fmean, stdev

from core.catalog import GAMES
from core.coaching.review import Review
from core.model.game import Refusal
from core.model.match import Match
from core.workers.thinking import Control, Limit

RANDOM = 0
# A stronger one at Chomp wins before the endgame, which is all that the lowest levels can see.
OPPONENTS = {"chomp": 1, "mastermind": 4, "omok": 4}
MOST_FOR_RANDOM_OMOK = 55
# A cap on each of Omok's searches, which keeps level 8's games short.
NODES = {"omok": 500_000}


def played(game, level, seed):
    """A match, and the level's seat. It breaks the code, or else starts every other game."""
    spec, rng = GAMES[game], Random(seed)
    match = Match.start(spec.rules(), seed)
    seat = 0 if match.position.in_setup else seed % 2
    while not match.outcome:
        view = match.position.seen_by(match.position.turn)
        strength = level if view.turn == seat else OPPONENTS[game]
        if strength == RANDOM:
            match = match.play(str(view.random_move(rng)))
        else:
            limit = Limit(strength, nodes=NODES.get(game), repeatable=True)
            match = match.play(spec.think(view, limit, seed, Control()).move)
    return match, seat


def reviewed(match):
    review = Review(match)
    for index, before, move, hindsight in review.questions():
        review.verdicts[index] = None
        with suppress(Refusal):
            review.verdicts[index] = GAMES[match.rules.name].judge(
                before, move, Control(), hindsight
            )
    return review


def mean_accuracy(game, level, games):
    matches = (played(game, level, seed) for seed in range(games))
    shares = [reviewed(match).accuracy(seat) for match, seat in matches]
    shares = [share for share in shares if share is not None]
    margin = stdev(shares) / len(shares) ** 0.5
    name = f"level {level}" if level else "random"
    print(f"{game} {name}: {fmean(shares):.1f} ± {margin:.1f} in {len(shares)} games", flush=True)
    return fmean(shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--levels", type=int, nargs="+", default=[RANDOM, 1, 3, 5, 8])
    options, missed = parser.parse_args(), []
    for game in options.game:
        means = {level: mean_accuracy(game, level, options.games) for level in options.levels}
        if any(low >= high for low, high in pairwise(means[each] for each in means if each)):
            missed.append(f"In {game}, accuracy doesn't rise with the level.")
        if game == "omok" and means.get(RANDOM, 0) >= MOST_FOR_RANDOM_OMOK:
            missed.append(f"In omok, a random mover scores {MOST_FOR_RANDOM_OMOK} or more.")
    sys.exit("\n".join(missed) or 0)
