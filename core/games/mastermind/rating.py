"""A maker's level is no test of skill, so a breaker is rated against par."""

import math

from core.games.mastermind.rules import BREAKER, Mastermind
from core.model.players import LEVELS
from core.model.record import read_options
from core.progress.stats import Results, Stats, level_played, rating_of
from core.storage.store import StoredGame

_WEIGHT_OF_LATEST = 0.15
_GUESSES_ADDED_FOR_LOSING = 2
_MOST_SPARE, _LEAST_SPARE = 5, 1
"""The guesses over par that the first level allows, and the last."""


def par(rules: Mastermind) -> float:
    """About how many guesses the best play needs: 4.66 on the default game, against a true 4.68."""
    codes = rules.colors**rules.pegs if rules.repeats else math.perm(rules.colors, rules.pegs)
    answers = rules.pegs * (rules.pegs + 3) / 2
    # Some answers are far likelier than others, so a guess tells less than their number suggests.
    return 1 + math.log(codes) / math.log(0.6 * answers)


def guesses_dared(rules: Mastermind, level: int) -> int:
    """A breaker who needs no more has beaten the maker of that level.

    Stats judges stored games by this, so a stricter dare would take away what players had won.
    """
    climbed = LEVELS.index(level) / (len(LEVELS) - 1)
    spare = _MOST_SPARE - climbed * (_MOST_SPARE - _LEAST_SPARE)
    return min(rules.guesses, round(par(rules) + spare))


class BreakerStats(Stats):
    over_par: float = 2
    """A moving average of the guesses needed beyond par."""
    by_maker: dict[int, Results] = {}
    """The games as the breaker, by the maker's level. `by_level` has those as the maker."""

    def against(self, level: int) -> Results:
        return self.by_maker.get(level, Results())

    def add_own(self, game: StoredGame) -> None:
        if not game.summary.setup:  # It was given up before there was a code.
            super().add_own(game)
        elif game.seat == BREAKER:
            self._add_breaking(game)
        else:
            self.count_by_level(game)

    def level_beaten_in(self, game: StoredGame) -> int:
        level = super().level_beaten_in(game)
        if not level or game.seat != BREAKER:
            return level
        rules = read_options(Mastermind, game.summary.options)
        return level if _guesses_in(game) <= guesses_dared(rules, level) else 0

    def _add_breaking(self, game: StoredGame) -> None:
        guesses = _guesses_in(game)
        if level := level_played(game):
            self.by_maker.setdefault(level, Results()).add(game)
        if game.result == "win":
            self.guesses[guesses] = self.guesses.get(guesses, 0) + 1
        if game.summary.assisted:
            return
        self.count_streak(game)
        rules = read_options(Mastermind, game.summary.options)
        for_losing = max(rules.guesses, par(rules)) + _GUESSES_ADDED_FOR_LOSING
        over_par = (guesses if game.result == "win" else for_losing) - par(rules)
        self.over_par += (over_par - self.over_par) * _WEIGHT_OF_LATEST
        # Each of the engine's levels is about half as far over par as the one below.
        self.rate(rating_of(3 - math.log2(max(self.over_par, 1 / 32))))


def _guesses_in(game: StoredGame) -> int:
    return sum(move.isalpha() for move in game.summary.moves)
