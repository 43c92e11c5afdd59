"""The results so far, and what follows from them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType

from core.arena.entrants import Entrant
from core.arena.pairing import DOUBLE_FORFEIT, PlayedGame
from core.arena.plan import ArenaPlan
from core.arena.ratings import ERROR_RATE, Sample, Sprt, ratings


def ranks(merits: Sequence[object]) -> list[int]:
    """For merits that are sorted best first. Equals share a rank, as in 1, 2, 2, 4."""
    return [merits.index(merit) + 1 for merit in merits]


def mean_of(guesses: Sequence[int]) -> float | None:
    return round(sum(guesses) / len(guesses), 3) if guesses else None


class EloStanding(Struct):
    player: str
    rank: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    points: float
    elo: float
    elo_low: float
    elo_high: float
    against: list[float | None]
    """The points taken from each player, in the standings' order, or None with no game."""


class SoloStanding(Struct):
    player: str
    rank: int
    games: int
    solved: int
    mean: float | None
    """The guesses that a solved code took."""
    worst: int | None
    forfeits: int


class SprtResult(Struct):
    elo0: float
    elo1: float
    alpha: float
    beta: float
    llr: float
    accepted: str | None


class ArenaReport(Struct):
    """What `--json` prints."""

    standings: Sequence[EloStanding | SoloStanding]
    games: int
    repeats: int | UnsetType = UNSET
    sprt: SprtResult | UnsetType = UNSET


class Scoreboard:
    def __init__(self, plan: ArenaPlan, sprt: Sprt | None = None) -> None:
        self.plan = plan
        self.sprt = sprt
        self.games: dict[int, PlayedGame] = {}
        """By number."""
        self.verdict: str | None = None
        """The hypothesis that the sequential test accepted. Later games don't change it."""
        self.repeats = 0
        """Games in which the same two players made the same moves as before."""
        self._points: dict[tuple[Entrant, Entrant], float] = defaultdict(float)
        self._results = Counter[tuple[Entrant, float]]()
        self._forfeits = Counter[Entrant]()
        self._samples = Counter[Sample]()
        self._tested = Counter[float]()
        self._seen: set[tuple[tuple[Entrant, ...], tuple[str, ...]]] = set()

    def add(self, game: PlayedGame) -> None:
        number, seated = game.pairing.number, game.pairing.entrants
        self.games[number] = game
        for seat, entrant in enumerate(seated):
            self._points[entrant, seated[1 - seat]] += game.points(seat)
            self._results[entrant, game.points(seat)] += 1
            self._forfeits[entrant] += game.forfeited_by(seat)
        if (seated, game.moves) in self._seen and not any(map(game.forfeited_by, (0, 1))):
            self.repeats += 1
        self._seen.add((seated, game.moves))
        twin = self.games.get(number + 1 if number % 2 else number - 1)
        if twin:  # The other game from this opening has been a sample by itself until now.
            self._samples[self._sample_of([twin])] -= 1
        sample = self._sample_of([game, twin] if twin else [game])
        self._samples[sample] += 1
        if twin and self.sprt and not self.verdict:
            self._tested[sample.points / sample.games if sample.games else 0.5] += 1
            self.verdict = self.sprt.verdict(self._tested)

    def _sample_of(self, games: list[PlayedGame]) -> Sample:
        """Scored for the entrant who was named first. A double forfeit is left out."""
        entrants = self.plan.entrants
        player, opponent = sorted(map(entrants.index, games[0].pairing.entrants))
        played = [each for each in games if each.outcome.reason != DOUBLE_FORFEIT]
        points = sum(each.points(each.pairing.entrants.index(entrants[player])) for each in played)
        return Sample(player, opponent, len(played), points)

    @property
    def llr(self) -> float:
        return self.sprt.llr(self._tested) if self.sprt else 0.0

    def standings(self) -> list[EloStanding]:
        """The best first: by points, which alone decide the rank, and then by rating."""
        entrants, results = self.plan.entrants, self._results
        rated = dict(zip(entrants, ratings(len(entrants), self._samples), strict=True))
        points = {each: results[each, 1] + results[each, 0.5] / 2 for each in entrants}
        order = sorted(entrants, key=lambda each: (-points[each], -_rounded(rated[each].elo)))
        return [
            EloStanding(
                player=each.label,
                rank=rank,
                wins=results[each, 1],
                draws=results[each, 0.5],
                losses=results[each, 0],
                forfeits=self._forfeits[each],
                points=points[each],
                elo=_rounded(rated[each].elo),
                elo_low=_rounded(rated[each].elo - rated[each].margin),
                elo_high=_rounded(rated[each].elo + rated[each].margin),
                against=[self._points.get((each, other)) for other in order],
            )
            for each, rank in zip(order, ranks([points[each] for each in order]), strict=True)
        ]

    def report(self) -> ArenaReport:
        report = ArenaReport(self.standings(), len(self.games), self.repeats)
        if test := self.sprt:
            llr = _rounded(self.llr, 3)
            report.sprt = SprtResult(test.low, test.high, ERROR_RATE, ERROR_RATE, llr, self.verdict)
        return report


def _rounded(number: float, digits: int = 1) -> float:
    return round(number, digits) + 0.0  # Adding zero turns -0.0 into 0.0.


class SoloScoreboard:
    """For a game in which each player breaks the same codes."""

    verdict = None

    def __init__(self, plan: ArenaPlan) -> None:
        self.plan = plan
        self.games: dict[int, PlayedGame] = {}
        self._played: dict[Entrant, list[PlayedGame]] = {each: [] for each in plan.entrants}

    def add(self, game: PlayedGame) -> None:
        self.games[game.pairing.number] = game
        self._played[game.pairing.entrants[0]].append(game)

    def standings(self) -> list[SoloStanding]:
        """The best first: by the codes solved, and then by the guesses that they took."""
        played = self._played
        guesses = {
            each: [len(it.moves) for it in played[each] if it.outcome.winner == 0]
            for each in played
        }
        merits = {each: (-len(own), sum(own)) for each, own in guesses.items()}
        order = sorted(merits, key=merits.__getitem__)
        return [
            SoloStanding(
                player=each.label,
                rank=rank,
                games=len(played[each]),
                solved=len(guesses[each]),
                mean=mean_of(guesses[each]),
                worst=max(guesses[each], default=None),
                forfeits=sum(game.forfeited_by(0) for game in played[each]),
            )
            for each, rank in zip(order, ranks(sorted(merits.values())), strict=True)
        ]

    def report(self) -> ArenaReport:
        return ArenaReport(self.standings(), len(self.games))


Scores = Scoreboard | SoloScoreboard
