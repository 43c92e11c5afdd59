"""The results so far, and what follows from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from core.arena.plan import DOUBLE_FORFEIT, GameResult, Plan
from core.arena.ratings import ERROR_RATE, Rating, Sample, Sprt, ratings


def ranks(merits: Sequence[object]) -> list[int]:
    """For merits that are sorted best first. Equals share a rank, as in 1, 2, 2, 4."""
    return [merits.index(merit) + 1 for merit in merits]


@dataclass(frozen=True)
class Standing:
    place: int
    """Among the entrants, not in the ranking."""
    rank: int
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
            "rank": self.rank,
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
        self._have_met = np.zeros((count, count), bool)
        self._scores = [Counter[float]() for _ in range(count)]
        self._forfeits = Counter[int]()
        self._samples = Counter[Sample]()
        self._tested = Counter[float]()
        self._seen: set[tuple[tuple[int, ...], tuple[str, ...]]] = set()

    def add(self, result: GameResult) -> None:
        number, seats = result.fixture.number, result.fixture.seats
        self.results[number] = result
        for seat, place in enumerate(seats):
            self._points[place, seats[1 - seat]] += result.score_of(seat)
            self._have_met[place, seats[1 - seat]] = True
            self._scores[place][result.score_of(seat)] += 1
            if result.forfeited_by(seat):
                self._forfeits[place] += 1
        if (seats, result.moves) in self._seen and not any(map(result.forfeited_by, (0, 1))):
            self.repeats += 1
        self._seen.add((seats, result.moves))
        self._sample(result, self.results.get(number + 1 if number % 2 else number - 1))

    def _sample(self, result: GameResult, twin: GameResult | None) -> None:
        """`twin` is the other game from the same opening, if that has been played."""
        if twin:
            self._samples[_sample_of([twin])] -= 1
        sample = _sample_of([result, twin] if twin else [result])
        self._samples[sample] += 1
        if twin and self.sprt and not self.verdict:
            self._tested[sample.points / sample.games if sample.games else 0.5] += 1
            self.verdict = self.sprt.verdict(self._tested)

    @property
    def llr(self) -> float:
        return self.sprt.llr(self._tested) if self.sprt else 0.0

    def standings(self) -> list[Standing]:
        """The best first: by points, which alone decide the rank, and then by rating."""
        rated = ratings(len(self.plan.entrants), self._samples)
        points = self._points.sum(axis=1)
        order = sorted(range(len(rated)), key=lambda at: (-points[at], -_tenths(rated[at].elo)))
        table = []
        for place, rank in zip(order, ranks(list(points[order])), strict=True):
            wins, draws, losses = (self._scores[place][score] for score in (1, 0.5, 0))
            label, forfeits = self.plan.entrants[place].label, self._forfeits[place]
            table.append(Standing(place, rank, label, wins, draws, losses, forfeits, rated[place]))
        return table

    def against(self, row: Standing, standings: list[Standing]) -> list[float | None]:
        """A row of the cross table: the points taken from each player, or None with no game."""
        taken, has_met = self._points[row.place], self._have_met[row.place]
        return [float(taken[other.place]) if has_met[other.place] else None for other in standings]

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


def _sample_of(results: list[GameResult]) -> Sample:
    """For the earlier entrant of the two. A double forfeit says nothing about who is stronger."""
    player, opponent = sorted(results[0].fixture.seats)
    played = [each for each in results if each.reason != DOUBLE_FORFEIT]
    points = sum(each.score_of(each.fixture.seats.index(player)) for each in played)
    return Sample(player, opponent, len(played), points)


@dataclass(frozen=True)
class SoloStanding:
    player: str
    rank: int
    games: int
    solved: int
    mean: float | None
    """The guesses that a solved code took."""
    worst: int | None
    forfeits: int


class SoloScoreboard:
    """For a game in which each player breaks the same codes."""

    verdict = None

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.results: dict[int, GameResult] = {}
        self._played: list[list[GameResult]] = [[] for _ in plan.entrants]

    def add(self, result: GameResult) -> None:
        self.results[result.fixture.number] = result
        self._played[result.fixture.seats[0]].append(result)

    def standings(self) -> list[SoloStanding]:
        """The best first: by the codes solved, and then by the guesses that they took."""
        guesses = [[len(each.moves) for each in own if each.winner == 0] for own in self._played]
        merits = [(-len(own), sum(own)) for own in guesses]
        order = sorted(range(len(merits)), key=merits.__getitem__)
        return [
            SoloStanding(
                player=self.plan.entrants[place].label,
                rank=rank,
                games=len(self._played[place]),
                solved=len(guesses[place]),
                mean=mean_of(guesses[place]),
                worst=max(guesses[place], default=None),
                forfeits=sum(each.forfeited_by(0) for each in self._played[place]),
            )
            for place, rank in zip(order, ranks(sorted(merits)), strict=True)
        ]

    def to_json(self) -> dict[str, Any]:
        return {"standings": list(map(asdict, self.standings())), "games": len(self.results)}


def mean_of(guesses: Sequence[int]) -> float | None:
    return round(sum(guesses) / len(guesses), 3) if guesses else None


Scores = Scoreboard | SoloScoreboard
