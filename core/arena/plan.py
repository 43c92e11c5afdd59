"""Who plays whom in an arena, and from which opening."""

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from core.arena.entrants import Entrant
from core.arena.pairing import MOST_GAMES, Pairing, is_solo, opened
from core.model.game import BadOption, Rules
from core.model.match import Match, Opening
from core.spec import GameSpec

MOST_PLAYERS = 200


@dataclass(frozen=True)
class ArenaPlan:
    entrants: tuple[Entrant, ...]
    spec: GameSpec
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
    def groups(self) -> list[tuple[Entrant, ...]]:
        """Who meets, in an order in which all advance together and move first equally often."""
        if is_solo(self.rules):
            return [(each,) for each in self.entrants]
        return [
            (one, other) if gap % 2 else (other, one)
            for gap in range(1, len(self.entrants))
            for one, other in zip(self.entrants, self.entrants[gap:], strict=False)
        ]

    @property
    def total(self) -> int:
        return self.games * len(self.groups)

    @cached_property
    def pairings(self) -> list[Pairing]:
        """Round by round, so that asking for more games leaves the earlier numbers alone.

        In a duel, an odd number and the next share an opening, with the seats exchanged.
        """
        seats, pairings = len(self.groups[0]), []
        # Where the seed lays out the board, as with Chomp's treats, it is part of the opening.
        lays_out = self.rules.start(0) != self.rules.start(1)
        for round_, played in enumerate(range(0, self.games, seats)):
            shared = self._start(round_)
            for place, group in enumerate(self.groups):
                orders = [group, group[::-1]][: min(seats, self.games - played)]
                first_number = played * len(self.groups) + seats * place + 1
                for number, seated in enumerate(orders, first_number):
                    seed = shared.seed if lays_out else self._seed(f"game {number}")
                    start, file = replace(shared, seed=seed), f"{number:05}.json"
                    pairings.append(Pairing(seated, start, self.seconds, number, file))
        return pairings

    def _start(self, round_: int) -> Match:
        opening = self.openings[round_ % len(self.openings)] if self.openings else ()
        if self.random_opening or is_solo(self.rules):
            assert self.spec.programs
            rng = Random(f"{self.seed} opening {round_}")
            opening = self.spec.programs().random_opening(self.rules.start(0), rng)
        return opened(self.rules, self._seed(f"round {round_}"), opening)

    def _seed(self, of: str) -> int:
        return Random(f"{self.seed} {of}").getrandbits(31)
