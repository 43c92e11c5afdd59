"""A player's results over time, and a rating that suggests a level.

The store keeps these totals. After a change to what they hold or how they count, add a migration
that empties its `totals` table, and they will be worked out again from the games.
"""

from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from core.model.players import LEVELS, Computer, Person, seated
from core.progress.elo import elo_after

if TYPE_CHECKING:
    from core.storage.store import StoredGame

_FIRST_RATING = 1000
_RATING_PER_LEVEL = 200
_RATINGS_KEPT = 100
_POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def rating_of(level: float) -> int:
    """The levels are the scale's fixed points: 800 for level 1, up to 2200 for level 8."""
    return round(_FIRST_RATING + _RATING_PER_LEVEL * (level - 2))


def level_played(game: "StoredGame") -> int:
    """The level of the owner's opponent, or 0 if that wasn't the computer.

    A daily game is the same for everyone, whoever sets it, so it has no level either.
    """
    if game.seat is None or game.summary.table.daily:
        return 0
    rival = seated(game.summary.players[1 - game.seat])
    return rival.level if isinstance(rival, Computer) else 0


class Results(Struct):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def total(self) -> int:
        return self.wins + self.draws + self.losses

    def add(self, game: "StoredGame") -> None:
        if game.result == "win":
            self.wins += 1
        elif game.result == "draw":
            self.draws += 1
        else:
            self.losses += 1


class Stats(Struct):
    """Of one game. Games with help count as played, but not toward streaks or the rating."""

    played: int = 0
    assisted: int = 0
    results: Results = msgspec.field(default_factory=Results)
    by_level: dict[int, Results] = {}
    streak: int = 0
    best_streak: int = 0
    guesses: dict[int, int] = {}
    """In a game of guessing: how many were won in so many guesses."""
    rated_games: int = 0
    ratings: list[int] = []
    """After each of the latest rated games."""
    defeated: set[int] = set()
    """The levels that the player has beaten without help."""
    wins_over: dict[str, dict[str, int]] = {}
    """Of two people at one keyboard: by the winner's name and then the loser's, how many games."""

    @property
    def beaten(self) -> int:
        return max(self.defeated, default=0)

    @property
    def rating(self) -> int:
        return self.ratings[-1] if self.ratings else _FIRST_RATING

    @property
    def suggested_level(self) -> int:
        return min(LEVELS, key=lambda level: abs(rating_of(level) - self.rating))

    def against(self, level: int) -> Results:
        """In the seat that climbs the ladder."""
        return self.by_level.get(level, Results())

    def score_between(self, first: str, second: str) -> tuple[int, int]:
        """The games that each of two friends has won from the other."""
        return (
            self.wins_over.get(first, {}).get(second, 0),
            self.wins_over.get(second, {}).get(first, 0),
        )

    def add(self, game: "StoredGame") -> None:
        """Count a finished game."""
        self.played += 1
        if game.summary.assisted:
            self.assisted += 1
        if game.seat is not None:
            self.results.add(game)
            self.add_own(game)
            if level := self.level_beaten_in(game):
                self.defeated.add(level)
        elif (winner := game.summary.winner) is not None:
            players = game.summary.players
            if all(isinstance(seated(name), Person) for name in players):
                wins, loser = self.wins_over.setdefault(players[winner], {}), players[1 - winner]
                wins[loser] = wins.get(loser, 0) + 1

    def add_own(self, game: "StoredGame") -> None:
        """Elo, against the computer's levels. A game that is rated otherwise overrides this."""
        self.count_by_level(game)
        if game.summary.assisted:
            return
        self.count_streak(game)
        if level := level_played(game):
            k_factor = 80 if self.rated_games < 10 else 40
            self.rate(elo_after(self.rating, rating_of(level), _POINTS[game.result], k_factor))

    def level_beaten_in(self, game: "StoredGame") -> int:
        """0 if the game takes the player no further up the ladder."""
        counts = not (game.summary.assisted or game.summary.table.off_ladder)
        return level_played(game) if game.result == "win" and counts else 0

    def count_by_level(self, game: "StoredGame") -> None:
        if level := level_played(game):
            self.by_level.setdefault(level, Results()).add(game)

    def count_streak(self, game: "StoredGame") -> None:
        self.streak = self.streak + 1 if game.result == "win" else 0
        self.best_streak = max(self.best_streak, self.streak)

    def rate(self, rating: int) -> None:
        self.rated_games += 1
        self.ratings = [*self.ratings, rating][-_RATINGS_KEPT:]
