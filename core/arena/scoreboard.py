"""The results so far, and what follows from them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arena.plan import GameResult, Plan
from core.arena.ratings import ERROR_RATE, Rating, Sprt, ratings


@dataclass(frozen=True)
class Standing:
    place: int
    """Among the entrants, not in the ranking."""
    player: str
    wins: int
    draws: int
    losses: int
    forfeits: int
    rating: Rating

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    def to_json(self) -> dict[str, Any]:
        elo, margin = self.rating
        return {
            "player": self.player,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "forfeits": self.forfeits,
            "points": self.points,
            "elo": _tenths(elo),
            "elo_low": _tenths(elo - margin),
            "elo_high": _tenths(elo + margin),
        }


def _tenths(number: float) -> float:
    return round(number, 1) + 0.0  # Adding zero turns -0.0 into 0.0.


class Scoreboard:
    def __init__(self, plan: Plan, sprt: Sprt | None = None) -> None:
        count = len(plan.entrants)
        self.plan = plan
        self.sprt = sprt
        self.results: dict[int, GameResult] = {}
        self.verdict: str | None = None
        """The sequential test's. Games that end after it don't reopen it."""
        self.repeats = 0
        """Games in which the same two players made the same moves as before."""
        self._points = np.zeros((count, count))
        self._scores = [Counter[float]() for _ in range(count)]
        self._forfeits = Counter[int]()
        self._samples = Counter[float]()
        self._seen: set[tuple[tuple[int, int], tuple[str, ...]]] = set()

    def add(self, result: GameResult) -> None:
        number, seats = result.fixture.number, result.fixture.seats
        self.results[number] = result
        for seat, place in enumerate(seats):
            self._points[place, seats[1 - seat]] += result.score_of(seat)
            self._scores[place][result.score_of(seat)] += 1
            if result.is_forfeit and result.winner != seat:
                self._forfeits[place] += 1
        if (seats, result.moves) in self._seen and not result.is_forfeit:
            self.repeats += 1
        self._seen.add((seats, result.moves))
        odd = number - 1 + number % 2
        if self.sprt and not self.verdict and odd in self.results and odd + 1 in self.results:
            score = self.results[odd].score_of(0) + self.results[odd + 1].score_of(1)
            self._samples[score / 2] += 1
            self.verdict = self.sprt.verdict(self._samples)

    @property
    def llr(self) -> float:
        return self.sprt.llr(self._samples) if self.sprt else 0.0

    def standings(self) -> list[Standing]:
        """The best first."""
        table = []
        for place, rating in enumerate(ratings(self._points)):
            wins, draws, losses = (self._scores[place][score] for score in (1, 0.5, 0))
            label = self.plan.entrants[place].label
            table.append(Standing(place, label, wins, draws, losses, self._forfeits[place], rating))
        return sorted(table, key=lambda row: (-_tenths(row.rating.elo), -row.points))

    def against(self, row: Standing, standings: list[Standing]) -> list[float | None]:
        """A row of the cross table: the points taken from each player, or None with no game."""
        taken, given = self._points[row.place], self._points[:, row.place]
        return [
            float(taken[other.place]) if taken[other.place] or given[other.place] else None
            for other in standings
        ]

    def to_json(self) -> dict[str, Any]:
        standings = self.standings()
        report: dict[str, Any] = {
            "standings": [
                {**row.to_json(), "against": self.against(row, standings)} for row in standings
            ],
            "games": len(self.results),
            "repeats": self.repeats,
        }
        if self.sprt:
            report["sprt"] = {
                "elo0": self.sprt.low,
                "elo1": self.sprt.high,
                "alpha": ERROR_RATE,
                "beta": ERROR_RATE,
                "llr": round(self.llr, 3) + 0.0,
                "accepted": self.verdict,
            }
        return report
