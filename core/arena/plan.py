"""Who plays whom, from which opening: everything that is settled before the first game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

from core.arena.entrants import Entrant
from core.model.game import BadOption, Rules
from core.model.match import Match, Opening
from core.model.players import Computer
from core.spec import GameSpec

MOST_PLAYERS = 200
MOST_GAMES = 200_000
DOUBLE_FORFEIT = "double-forfeit"
"""The reason of a game in which neither program could start. It is no draw: neither scores."""

HOUSE = Entrant("computer", Computer())
"""Is named as the maker of a secret that was drawn at random. It never has to move."""


@dataclass(frozen=True)
class Pairing:
    """All that a referee needs to play one game."""

    entrants: tuple[Entrant, Entrant]
    start: Match
    seconds: float
    repeatable: bool = False
    """Whether the computer does a fixed amount of work, however busy the machine is."""


def is_solo(rules: Rules) -> bool:
    """In a game of secrets, programs don't meet: each plays alone against the same secrets."""
    return rules.start(0).in_setup


def opened(rules: Rules, seed: int, opening: Opening) -> Match:
    """A match in which the opening's moves are given, and so nobody's doing."""
    match = Match.start(rules, seed, opening)
    return replace(match, given=len(opening) - match.setup_length)


def drawn_opening(spec: GameSpec[Any], rules: Rules, rng: Random) -> Opening:
    assert spec.programs
    return spec.programs().random_opening(rules.start(0), rng)


def points_for(seat: int, winner: int | None, reason: str) -> float:
    if winner is None:
        return 0.0 if reason == DOUBLE_FORFEIT else 0.5
    return float(winner == seat)


def has_forfeited(seat: int, winner: int | None, reason: str) -> bool:
    return reason in ("crash", "timeout", "illegal", DOUBLE_FORFEIT) and winner != seat


@dataclass(frozen=True)
class Fixture:
    number: int
    """From 1. In a duel, an odd number and the next share an opening, with the seats exchanged."""
    seats: tuple[int, ...]
    """For each seat that plays, a place among the entrants."""
    round: int


@dataclass(frozen=True)
class GameResult:
    fixture: Fixture
    winner: int | None
    reason: str
    detail: str
    moves: tuple[str, ...]
    """Without any secret."""

    def forfeited_by(self, seat: int) -> bool:
        return has_forfeited(seat, self.winner, self.reason)

    def score_of(self, seat: int) -> float:
        return points_for(seat, self.winner, self.reason)


@dataclass(frozen=True)
class Plan:
    entrants: tuple[Entrant, ...]
    spec: GameSpec[Any]
    rules: Rules
    games: int
    """For each pair, or in a solo game for each player."""
    seconds: float
    openings: tuple[Opening, ...] = ()
    random_opening: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        least, found = 1 if is_solo(self.rules) else 2, len(self.entrants)
        if not least <= found <= MOST_PLAYERS:
            raise BadOption(f"An arena takes from {least} to {MOST_PLAYERS} players, not {found}.")
        if self.total > MOST_GAMES:
            raise BadOption(f"An arena plays at most {MOST_GAMES:,} games, not {self.total:,}.")

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """Ordered so that all players advance together, and move first equally often."""
        count = len(self.entrants)
        return [
            (place, place + gap) if gap % 2 else (place + gap, place)
            for gap in range(1, count)
            for place in range(count - gap)
        ]

    @property
    def total(self) -> int:
        return self.games * len(self.entrants if is_solo(self.rules) else self.pairs)

    def fixtures(self) -> Iterator[Fixture]:
        """Round by round, so that asking for more games leaves the earlier numbers alone."""
        return self._solos() if is_solo(self.rules) else self._duels()

    def seated(self, fixture: Fixture) -> tuple[Entrant, Entrant]:
        first, second, *_ = (*(self.entrants[place] for place in fixture.seats), HOUSE)
        return first, second

    def pairing(self, fixture: Fixture) -> Pairing:
        start = opened(self.rules, self._seed_of(fixture), self._opening(fixture))
        return Pairing(self.seated(fixture), start, self.seconds)

    def _duels(self) -> Iterator[Fixture]:
        for game in range(0, self.games, 2):
            for place, (one, other) in enumerate(self.pairs):
                number = game * len(self.pairs) + 2 * place + 1
                yield Fixture(number, (one, other), game // 2)
                if game + 1 < self.games:
                    yield Fixture(number + 1, (other, one), game // 2)

    def _solos(self) -> Iterator[Fixture]:
        for index in range(self.total):
            game, place = divmod(index, len(self.entrants))
            yield Fixture(index + 1, (place,), game)

    def _opening(self, fixture: Fixture) -> Opening:
        if self.random_opening or is_solo(self.rules):
            rng = Random(f"{self.seed} opening {fixture.round}")
            return drawn_opening(self.spec, self.rules, rng)
        return self.openings[fixture.round % len(self.openings)] if self.openings else ()

    def _seed_of(self, fixture: Fixture) -> int:
        """Where the seed lays out the board, as with Chomp's treats, it is part of the opening."""
        lays_out = self.rules.start(0) != self.rules.start(1)
        which = f"round {fixture.round}" if lays_out else f"game {fixture.number}"
        return Random(f"{self.seed} {which}").getrandbits(31)
