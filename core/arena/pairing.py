"""One game between programs: what is settled before it, and what comes of it."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path

from msgspec import Struct

from core.arena.entrants import Entrant
from core.model.game import Outcome, Rules
from core.model.match import Match, Opening
from core.model.record import options_json

MOST_GAMES = 200_000
DOUBLE_FORFEIT = "double-forfeit"
"""The reason of a game in which neither program could start. It is no draw: neither scores."""

_PYTHON_FRAME = re.compile(r'^ *File "([^"<]+)", line (\d+)', re.MULTILINE)
_JAVA_FRAME = re.compile(r"^ +at [^/(]+\((.+):(\d+)\)", re.MULTILINE)


def is_solo(rules: Rules) -> bool:
    """In a game of secrets, programs don't meet: each plays alone against the same secrets."""
    return rules.start(0).in_setup


def opened(rules: Rules, seed: int, opening: Opening) -> Match:
    """A match after an opening, whose moves count as set up and not as any player's."""
    match = Match.start(rules, seed, opening)
    return replace(match, given=len(opening) - match.setup_length)


@dataclass(frozen=True, eq=False)
class Pairing:
    """All that a referee needs to play one game."""

    entrants: tuple[Entrant, ...]
    """By seat. In a solo game, such as Mastermind, there is only one."""
    start: Match
    seconds: float
    number: int = 0
    """What people call the game, from 1."""
    file: str = ""
    """Where its record is kept, within a folder of games."""
    megabytes: int | None = None
    """The memory for a student's bot."""
    repeatable: bool = False
    """Whether a busy machine is to make no difference.

    The computer then does a fixed amount of work, and a bot's time is its processor time.
    """
    is_question: bool = False
    """Whether its lone entrant is asked for just one move."""

    @property
    def players(self) -> tuple[str, str]:
        """The names for its record. In a solo game, "computer" is the maker of the secret."""
        first, second, *_ = (*(each.label for each in self.entrants), "computer")
        return first, second

    @property
    def fingerprint(self) -> str:
        """A hash of all that the game depends on."""
        programs, start = [(each.label, each.digest) for each in self.entrants], self.start
        game = start.rules.name, options_json(start.rules), start.seed, start.moves
        facts = json.dumps([programs, game, self.seconds, self.megabytes])
        return hashlib.sha256(facts.encode()).hexdigest()[:32]


class Fault(Struct, frozen=True):
    """A forfeit, as its program's author is told of it."""

    reason: str
    detail: str
    trace: str
    printed: str = ""
    """The program's last lines."""
    diagram: str = ""
    phrase: str = ""
    """What the program did, without its name, which `detail` starts with."""

    @property
    def place(self) -> str:
        """The innermost line of the trace that is the student's: a library's path is absolute."""
        frames = [*reversed(_PYTHON_FRAME.findall(self.trace)), *_JAVA_FRAME.findall(self.trace)]
        own = (f"{file}, line {line}" for file, line in frames if not Path(file).is_absolute())
        return next(own, "")


class Answer(Struct, frozen=True):
    """What a program made of one position: a legal move, or else a fault."""

    move: str | None
    fault: Fault | None = None
    seconds: float = 0


@dataclass(frozen=True)
class PlayedGame:
    """A finished game. It holds no positions, because a round robin has too many games for that."""

    pairing: Pairing
    moves: tuple[str, ...]
    """With the opening, but without any secret."""
    outcome: Outcome
    faults: Mapping[int, Fault]
    """By seat."""
    seconds: Mapping[int, float] = field(default_factory=dict)
    """By seat, all of each bot's own time, with loading."""

    def match(self) -> Match:
        start = self.pairing.start
        match = reduce(Match.play, self.moves[start.given :], start)
        return match if match.outcome else match.ended(self.outcome)

    def points(self, seat: int) -> float:
        if self.outcome.winner is None:
            return 0.0 if self.outcome.reason == DOUBLE_FORFEIT else 0.5
        return float(self.outcome.winner == seat)

    def forfeited_by(self, seat: int) -> bool:
        is_forfeit = self.outcome.reason in ("crash", "timeout", "illegal", DOUBLE_FORFEIT)
        return is_forfeit and self.outcome.winner != seat
