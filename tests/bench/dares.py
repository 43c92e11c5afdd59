"""How often Mastermind's dares are met: by a player with lapses, and by level 8.

Each level is played at the size that the ladder meets it on. The player with lapses guesses a code
that fits the rows, but on each turn overlooks each row half of the time.
"""

import math
from functools import cache
from random import Random

from core.games.mastermind.ladder import LADDER
from core.games.mastermind.rating import guesses_dared
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.rules import BREAKER, Mastermind
from core.games.mastermind.spec import MASTERMIND
from core.model.players import LEVELS
from core.workers.thinking import FULL_STRENGTH, Control, Limit

LAPSES = 1 / 2
GAMES_WITH_LAPSES, GAMES_AT_FULL_STRENGTH = 2000, 200


def with_lapses(view, rng):
    heeded = [row for row in view.rows if rng.random() >= LAPSES]
    tried = {row.guess for row in view.rows}
    codes = all_codes(view.rules).fitting(*heeded).shuffled(rng)
    return next(code for code in codes if code not in tried)


def at_full_strength(view, rng):
    return _thought(view)


@cache
def _thought(view):
    limit = Limit(FULL_STRENGTH, repeatable=True)
    return view.parse(MASTERMIND.engine.load().think(view, limit, 0, Control()).move)


def share_met(player, level, games):
    rules, rng, met = Mastermind(**LADDER.options[level]), Random(level), 0
    for _ in range(games):
        board = rules.start(0).play(rules.random_code(rng))
        while not board.outcome and len(board.rows) < guesses_dared(rules, level):
            board = board.play(player(board.seen_by(BREAKER), rng))
        met += bool(board.outcome and board.outcome.winner == BREAKER)
    return met / games


if __name__ == "__main__":
    print("level  size  dare  with lapses  level 8")
    last = math.inf
    for level in LEVELS:
        rules = Mastermind(**LADDER.options[level])
        lapsing = share_met(with_lapses, level, GAMES_WITH_LAPSES)
        best = share_met(at_full_strength, level, GAMES_AT_FULL_STRENGTH)
        dare = guesses_dared(rules, level)
        print(
            f"{level:5}   {rules.pegs}x{rules.colors}{dare:6}{lapsing:13.1%}{best:9.1%}", flush=True
        )
        assert lapsing < last and best >= 0.9
        last = lapsing
