"""A player's results over time, and a rating that suggests a level."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.model.players import LEVELS, Computer, seated
from core.storage.store import Entry

_FIRST_RATING = 1000
_RATING_PER_LEVEL = 200
_POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def rating_of(level: int) -> int:
    """The levels are the scale's fixed points: 800 for level 1, up to 2200 for level 8."""
    return _FIRST_RATING + _RATING_PER_LEVEL * (level - 2)


@dataclass
class Stats:
    """Of one game. Games with help count as played, but not toward streaks or the rating."""

    played: int = 0
    assisted: int = 0
    results: Counter[str] = field(default_factory=Counter)
    by_level: dict[int, Counter[str]] = field(default_factory=dict)
    streak: int = 0
    best_streak: int = 0
    guesses: Counter[int] = field(default_factory=Counter)
    """How many codes were broken in so many guesses."""
    ratings: list[int] = field(default_factory=list)
    """After each rated game."""
    _over_par: float = 2

    @property
    def rating(self) -> int:
        return self.ratings[-1] if self.ratings else _FIRST_RATING

    @property
    def suggested_level(self) -> int:
        return min(LEVELS, key=lambda level: abs(rating_of(level) - self.rating))

    def to_json(self) -> dict[str, Any]:
        return {
            "played": self.played,
            "assisted": self.assisted,
            **_tally(self.results),
            "levels": {str(level): _tally(self.by_level[level]) for level in sorted(self.by_level)},
            "streak": self.streak,
            "best_streak": self.best_streak,
            "guesses": {str(count): self.guesses[count] for count in sorted(self.guesses)},
            "rating": self.rating,
            "rated_games": len(self.ratings),
            "suggested_level": self.suggested_level,
        }

    def add(self, entry: Entry) -> None:
        data, result = entry.data, entry.result
        self.played += 1
        self.assisted += data["assisted"]
        if entry.seat is None:
            return
        self.results[result] += 1
        rival = seated(data["players"][1 - entry.seat])
        has_secret = "setup" in data
        guesses = sum(move.isalpha() for move in data["moves"])
        breaking = has_secret and entry.seat == 0
        if breaking and result == "win":
            self.guesses[guesses] += 1
        if isinstance(rival, Computer) and not breaking:
            self.by_level.setdefault(rival.level, Counter())[result] += 1
        if data["assisted"] or (has_secret and not breaking):
            return
        self.streak = self.streak + 1 if result == "win" else 0
        self.best_streak = max(self.best_streak, self.streak)
        if breaking:
            limit = max(data["options"]["guesses"], par(data["options"]))
            self._rate_breaking(data["options"], guesses if result == "win" else limit + 2)
        elif isinstance(rival, Computer):
            expected = 1 / (1 + 10 ** ((rating_of(rival.level) - self.rating) / 400))
            change = (80 if len(self.ratings) < 10 else 40) * (_POINTS[result] - expected)
            self.ratings.append(round(self.rating + change))

    def _rate_breaking(self, options: Mapping[str, Any], guesses: float) -> None:
        """A maker's level is no test of skill, so a breaker is measured against par."""
        self._over_par += (guesses - par(options) - self._over_par) * 0.15
        # Each of the engine's levels is about half as far over par as the one below.
        level = 3 - math.log2(max(self._over_par, 1 / 32))
        self.ratings.append(round(rating_of(1) + _RATING_PER_LEVEL * (level - 1)))


def par(options: Mapping[str, Any]) -> float:
    """About how many guesses the best play needs: 4.66 on the default game, against a true 4.68."""
    pegs, colors = options["pegs"], options["colors"]
    codes = colors**pegs if options["repeats"] else math.perm(colors, pegs)
    answers = pegs * (pegs + 3) / 2
    # Some answers are far likelier than others, so a guess tells less than their number suggests.
    return 1 + math.log(codes) / math.log(0.6 * answers)


def stats_of(latest_first: Iterable[Entry]) -> Stats:
    stats = Stats()
    for entry in reversed(list(latest_first)):
        if entry.result != "unfinished":
            stats.add(entry)
    return stats


def _tally(results: Counter[str]) -> dict[str, int]:
    return {"wins": results["win"], "draws": results["draw"], "losses": results["loss"]}
