"""A tournament as it is stored: what is played, who has joined, and every round so far."""

import hashlib
from collections.abc import Iterator
from enum import StrEnum
from typing import Self

from msgspec import Struct, structs

from core.table.clock import TimeControl

_FEWEST_USUAL_ROUNDS = 3


class PairingSystem(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"


class OpenTo(StrEnum):
    PEOPLE = "people"
    BOTS = "bots"
    BOTH = "both"


class TournamentState(StrEnum):
    OPEN = "open"
    PLAYING = "playing"
    FINISHED = "finished"


class Decided(StrEnum):
    """How an encounter came by its result."""

    PLAYED = "played"
    BYE = "bye"
    FORFEIT = "forfeit"
    CORRECTED = "corrected"
    ANNULLED = "annulled"
    """Neither player came, or the game was voided. There is no result, and nobody scores."""


class Competitor(Struct, frozen=True, omit_defaults=True):
    owner: str
    name: str
    tag: str
    is_bot: bool = False
    withdrawn: bool = False
    """They keep their points, and are paired again if they join again."""


class Encounter(Struct, frozen=True, omit_defaults=True):
    """Two competitors' meeting in a round, by their owners: one game, or one from each side."""

    first: str
    second: str | None
    """None for a bye."""
    game_id: str = ""
    result: float | None = None
    """The first player's: 1, 0.5 or 0."""
    decided: Decided | None = None
    """None while it is still to be played."""

    @property
    def owners(self) -> tuple[str, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def game_ids(self) -> tuple[str, str]:
        return self.game_id, return_game_id(self.game_id)

    @property
    def score(self) -> str:
        """As a wall chart has it."""
        if self.result is None:
            return "0-0" if self.decided else "unplayed"
        return "1" if self.second is None else f"{self.result:g}-{1 - self.result:g}"

    def settled(self, result: float | None, decided: Decided) -> Self:
        return structs.replace(self, result=result, decided=decided)


def return_game_id(game_id: str) -> str:
    """It follows from the first game's, so a restart finds it with nothing more stored."""
    return hashlib.sha256(game_id.encode()).hexdigest()[: len(game_id)]


class Tournament(Struct, frozen=True, omit_defaults=True):
    name: str
    maker: str
    game: str
    options: dict[str, object]
    clock: TimeControl | None
    system: PairingSystem
    open_to: OpenTo = OpenTo.BOTH
    rounds_asked: int | None = None
    both_sides: bool = False
    """Whether an encounter is two games, with each player moving first in one."""
    rated: bool = True
    made_at: float = 0
    """Unix time. It also seeds the draw."""
    state: TournamentState = TournamentState.OPEN
    competitors: tuple[Competitor, ...] = ()
    """In the order of joining."""
    rounds: tuple[tuple[Encounter, ...], ...] = ()

    @property
    def round_count(self) -> int:
        """How many rounds there are to be, for the field as it is now."""
        if self.state is TournamentState.FINISHED:
            return len(self.rounds)
        field = max(2, len(self.competitors))
        all_play_all = field - 1 + field % 2
        usual = self.usual_rounds if self.system is PairingSystem.SWISS else all_play_all
        return max(len(self.rounds), min(self.rounds_asked or usual, all_play_all))

    @property
    def usual_rounds(self) -> int:
        """For a Swiss: one more than it takes to leave a single player who has won every game."""
        return max(_FEWEST_USUAL_ROUNDS, (len(self.competitors) - 1).bit_length() + 1)

    @property
    def active(self) -> list[Competitor]:
        return [each for each in self.competitors if not each.withdrawn]

    @property
    def pending(self) -> list[Encounter]:
        """Those of the latest round that are still to be decided."""
        return [each for latest in self.rounds[-1:] for each in latest if each.decided is None]

    def encounters(self) -> Iterator[Encounter]:
        return (each for played in self.rounds for each in played)

    def competitor(self, owner: str) -> Competitor | None:
        return next((each for each in self.competitors if each.owner == owner), None)

    def is_playing(self, owner: str) -> bool:
        """Whether that owner is in it, and it may still have a game for them."""
        competitor = self.competitor(owner)
        return self.state is not TournamentState.FINISHED and bool(
            competitor and not competitor.withdrawn
        )

    def with_competitor(self, new: Competitor) -> Self:
        by_owner = {each.owner: each for each in (*self.competitors, new)}
        return structs.replace(self, competitors=tuple(by_owner.values()))

    def without(self, owner: str) -> Self:
        """Someone who was never paired leaves no trace. Anyone else is withdrawn."""
        competitor = self.competitor(owner)
        if competitor is None:
            return self
        is_scheduled = (
            self.system is PairingSystem.ROUND_ROBIN and self.state is not TournamentState.OPEN
        )
        if is_scheduled or any(owner in each.owners for each in self.encounters()):
            return self.with_competitor(structs.replace(competitor, withdrawn=True))
        others = tuple(each for each in self.competitors if each is not competitor)
        return structs.replace(self, competitors=others)

    def with_encounter(self, new: Encounter) -> Self:
        """In place of the one that has the same game."""
        rounds = tuple(
            tuple(new if each.game_id == new.game_id else each for each in played)
            for played in self.rounds
        )
        return structs.replace(self, rounds=rounds)
