"""What a game's coach tells a player.

Moves are in record notation, and sentences are remarks, which mark what they speak of.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.model.game import Position
from core.model.grid import Point
from core.model.match import Match
from core.model.remark import SILENCE, Remark, Words, spaced
from core.workers.thinking import Value

LONGEST = 110
"""The most characters that a coach says at once, so that they fit a narrow panel."""


@dataclass(frozen=True)
class Hint:
    """Told one step at a time. Each sentence is true of the position."""

    nudge: Remark
    """Where to look, without giving the move away."""
    reason: Remark
    move: str
    proved: bool = False


class Grade(StrEnum):
    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"

    @property
    def is_slip(self) -> bool:
        return self not in (Grade.BEST, Grade.GOOD)


class Proof(NamedTuple):
    """A position's proved value for the player to move, and a line that shows it."""

    value: Value
    line: tuple[str, ...]
    plies: int = 0
    """The most moves until the end, counting both sides', in a game that counts them."""


@dataclass(frozen=True)
class Verdict:
    move: str
    verdict: Grade
    best: str
    proved: bool
    """Whether the verdict is exact."""
    comment: Remark
    """What the move does, or what is wrong with it. It never names the better move."""
    standing: float
    """After the move, from -1 to 1: how well things stand for seat 0."""
    cost: float | None
    """From 0 to 1: the share of the mover's chances that the move gave away.

    It is None, and left out of accuracy, if there were none to give away or nothing is known.
    """
    line: tuple[str, ...] = ()
    """How play could go from before the move, starting with `best`."""
    punishment: tuple[str, ...] = ()
    """After a slip: the reply that exploits it, and how play goes on, if that is proved."""
    lesson: str = ""
    """The name of the lesson that teaches what the move overlooked, or what it did well."""
    skill: float | None = None
    """In a game of chance: the move against the best one, from 0 to 1."""
    luck: float | None = None
    """In a game of chance: the bits of information gained, less those to be expected."""
    advice: Remark = SILENCE
    """A sentence that starts with the better move and says what it does, if that can be said."""
    findable: bool = True
    """False for a slip whose better move is beyond a person. It changes only words and tasks."""
    proof: Proof | None = None
    """What is proved of the position before the move."""

    @property
    def is_slip(self) -> bool:
        return self.verdict.is_slip

    @property
    def was_won(self) -> bool:
        """Whether some move was proved to win."""
        return self.proof is not None and self.proof.value is Value.WIN

    @property
    def was_lost(self) -> bool:
        """Whether every move was proved to lose."""
        return self.proof is not None and self.proof.value is Value.LOSS


@dataclass(frozen=True)
class Puzzle:
    match: Match
    """The game up to the position to solve."""
    goal: str
    """In a few words, such as "win in 3"."""
    solutions: tuple[str, ...]
    """Every move that meets the goal."""
    hint: Remark
    explanation: Remark
    line: tuple[str, ...] = ()
    """How play goes on, starting with the first solution."""
    turns: int = 1
    """How many moves the solver has to find."""
    aim: str = ""
    """As in a `Task`: it tells the game how to refute a move."""
    brief: Remark = SILENCE
    """What the solver is told besides the goal: at the start, or after a reply."""
    marks: tuple[Point, ...] = ()
    """Points that stay ringed while the puzzle is being solved."""
    face_up: bool = False
    """Whether the solver sees the whole position, secrets included."""

    @property
    def view(self) -> Position:
        position = self.match.position
        return position if self.face_up else position.seen_by(position.turn)


@dataclass(frozen=True)
class Refutation:
    """Why a move doesn't solve a puzzle."""

    reason: Remark
    line: tuple[str, ...] = ()
    """To play out on the board, starting with that move."""


def fitting(*choices: Remark) -> Remark:
    """The first that is short enough for a narrow panel, or else the last."""
    return next((each for each in choices if len(str(each)) <= LONGEST), choices[-1])


def as_room_allows(first: Words, *others: Words) -> Remark:
    """The first sentence, and those of the others that a narrow panel has room for."""
    said = spaced(first)
    for sentence in others:
        said = fitting(spaced(said, sentence), said)
    return said
