"""Who plays whom, from which opening: everything that is settled before the first game."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from core.bots.seating import agent_for
from core.model.game import BadOption, Refusal, Rules
from core.model.match import Opening
from core.model.players import Bot, Brain, Computer, Person, parse_player
from core.model.text import printable, quoted
from core.spec import GameSpec

MOST_PLAYERS = 200
MOST_GAMES = 200_000


@dataclass(frozen=True)
class Entrant:
    label: str
    """The argument as it was given."""
    player: Computer | Bot | Brain


@dataclass(frozen=True)
class Fixture:
    number: int
    """From 1. An odd number and the next one share an opening, with the seats exchanged."""
    seats: tuple[int, int]
    """For each seat, a place among the entrants."""
    round: int


@dataclass(frozen=True)
class GameResult:
    fixture: Fixture
    winner: int | None
    reason: str
    detail: str
    moves: tuple[str, ...]

    @property
    def is_forfeit(self) -> bool:
        return self.reason in ("crash", "timeout", "illegal")

    def score_of(self, seat: int) -> float:
        return 0.5 if self.winner is None else float(self.winner == seat)


@dataclass(frozen=True)
class Plan:
    entrants: tuple[Entrant, ...]
    spec: GameSpec[Any]
    rules: Rules
    games: int
    """For each pair."""
    seconds: float
    openings: tuple[Opening, ...] = ()
    random_opening: Callable[[Random], Opening] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not 2 <= len(self.entrants) <= MOST_PLAYERS:
            found = len(self.entrants)
            raise BadOption(f"An arena takes from 2 to {MOST_PLAYERS} players, not {found}.")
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
        return self.games * len(self.pairs)

    def fixtures(self) -> Iterator[Fixture]:
        """Round by round, so that asking for more games leaves the earlier numbers alone."""
        for game in range(0, self.games, 2):
            for place, (one, other) in enumerate(self.pairs):
                number = game * len(self.pairs) + 2 * place + 1
                yield Fixture(number, (one, other), game // 2)
                if game + 1 < self.games:
                    yield Fixture(number + 1, (other, one), game // 2)

    def opening(self, fixture: Fixture) -> Opening:
        if self.random_opening:
            return self.random_opening(Random(f"{self.seed} opening {fixture.round}"))
        return self.openings[fixture.round % len(self.openings)] if self.openings else ()

    def seed_of(self, fixture: Fixture) -> int:
        return Random(f"{self.seed} game {fixture.number}").getrandbits(31)

    def labels(self, fixture: Fixture) -> tuple[str, str]:
        first, second = (self.entrants[place].label for place in fixture.seats)
        return first, second


def entrants_from(
    arguments: Iterable[str], spec: GameSpec[Any], rules: Rules
) -> tuple[Entrant, ...]:
    """Each argument is a PLAYER, or a folder that stands for the bots in it."""
    return tuple(entrant for argument in arguments for entrant in _entrants(argument, spec, rules))


def _entrants(argument: str, spec: GameSpec[Any], rules: Rules) -> list[Entrant]:
    is_folder = os.path.isdir  # Path.is_dir raises on a name that is too long.
    if is_folder(argument) and argument != "computer":
        return _bots_in(Path(argument))
    if argument.lower().endswith(".py") and ":" not in argument:
        raise BadOption(f"Name a bot with its prefix: bot:{argument}")
    player = parse_player(argument)
    if isinstance(player, Person):
        raise BadOption(
            f"{quoted(argument)} is not a program. The arena takes computer:LEVEL, bot:FILE.py,"
            " pbrain:PATH, or a folder of bots."
        )
    if isinstance(player, Bot) and is_folder(player.path):
        return _bots_in(player.path)
    if not isinstance(player, Computer):
        # Starts nothing, but refuses a mistyped name now.
        agent_for(player, rules, spec.programs, log=print)
    return [Entrant(_label(argument), player)]


def _bots_in(folder: Path) -> list[Entrant]:
    try:
        paths = sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() == ".py" and path.name[0] not in "._" and not path.is_dir()
        )
    except OSError as error:
        raise Refusal(f"{folder} can't be read: {error.strerror}.") from error
    if not paths:
        raise Refusal(f"There are no bots in {folder}: it has no .py files.")
    return [Entrant(_label(str(Bot(path))), Bot(path)) for path in paths]


def _label(argument: str) -> str:
    """A zip file's names may not be UTF-8. Escaping their bytes keeps two of them apart."""
    return printable(os.fsencode(argument).decode(errors="backslashreplace")).strip()
