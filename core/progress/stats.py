"""A player's results over time, and a rating that suggests a level."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from core.model.players import LEVELS, Computer, Player, seated

if TYPE_CHECKING:
    from core.storage.store import StoredGame

_FIRST_RATING = 1000
_RATING_PER_LEVEL = 200
_POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def rating_of(level: float) -> int:
    """The levels are the scale's fixed points: 800 for level 1, up to 2200 for level 8."""
    return round(_FIRST_RATING + _RATING_PER_LEVEL * (level - 2))


class Finished(NamedTuple):
    """A game in which the player had one seat."""

    data: Mapping[str, Any]
    """The record's JSON."""
    seat: int
    result: str

    @property
    def rival(self) -> Player:
        return seated(self.data["players"][1 - self.seat])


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
    """In a game of guessing: how many were won in so many guesses."""
    ratings: list[int] = field(default_factory=list)
    """After each rated game."""
    beaten: int = 0
    """The highest level that the player has beaten without help."""

    @classmethod
    def of(cls, latest_first: "Iterable[StoredGame]") -> Self:
        stats = cls()
        for stored in reversed(list(latest_first)):
            stats.add(stored)
        return stats

    def add(self, stored: "StoredGame") -> None:
        if stored.result == "unfinished":
            return
        self.played += 1
        if stored.data["assisted"]:
            self.assisted += 1
        if stored.seat is not None:
            self.results[stored.result] += 1
            game = Finished(stored.data, stored.seat, stored.result)
            self.add_own(game)
            self.beaten = max(self.beaten, self.level_beaten_in(game))

    @property
    def rating(self) -> int:
        return self.ratings[-1] if self.ratings else _FIRST_RATING

    @property
    def suggested_level(self) -> int:
        return min(LEVELS, key=lambda level: abs(rating_of(level) - self.rating))

    @property
    def level_to_try(self) -> int:
        """The suggested level, unless a lower one has only ever beaten the player."""
        lost_to = (level for level, results in self.by_level.items() if set(results) == {"loss"})
        return min([self.suggested_level, *(level for level in lost_to if level > self.beaten)])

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

    def add_own(self, game: Finished) -> None:
        """Elo, against the computer's levels. A game that is rated otherwise overrides this."""
        self.count_by_level(game)
        if game.data["assisted"]:
            return
        self.count_streak(game)
        if isinstance(rival := game.rival, Computer):
            expected = 1 / (1 + 10 ** ((rating_of(rival.level) - self.rating) / 400))
            k_factor = 80 if len(self.ratings) < 10 else 40
            self.ratings.append(round(self.rating + k_factor * (_POINTS[game.result] - expected)))

    def level_beaten_in(self, game: Finished) -> int:
        """0 if the game takes the player no further up the ladder."""
        won = game.result == "win" and not game.data["assisted"]
        return rival.level if won and isinstance(rival := game.rival, Computer) else 0

    def count_by_level(self, game: Finished) -> None:
        if isinstance(rival := game.rival, Computer):
            self.by_level.setdefault(rival.level, Counter())[game.result] += 1

    def count_streak(self, game: Finished) -> None:
        self.streak = self.streak + 1 if game.result == "win" else 0
        self.best_streak = max(self.best_streak, self.streak)


def _tally(results: Counter[str]) -> dict[str, int]:
    return {"wins": results["win"], "draws": results["draw"], "losses": results["loss"]}
