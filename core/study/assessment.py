"""What a game's engine tells the analysis board."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from core.model.game import Position
from core.model.match import Match
from core.workers.thinking import Control, Limit, Progress, Value

Given = TypeVar("Given", bound=Position, contravariant=True)

CANDIDATES = 3


@dataclass(frozen=True)
class Candidate:
    line: tuple[str, ...]
    """The move, and how play could go on. In record notation."""
    worth: str
    """For the player to move, in a few words: "win in 7", "+1.4"."""
    proved: bool = False
    value: Value = Value.UNKNOWN
    plies: int = 0
    """If not 0, the win or loss is proved to come within so many moves, counting both sides'."""

    @classmethod
    def forced(cls, line: tuple[str, ...], value: Value, plies: int) -> "Candidate":
        return cls(line, f"{value} in {winners_moves(plies)}", True, value, plies)

    @property
    def move(self) -> str:
        return self.line[0]


@dataclass(frozen=True)
class Assessment:
    candidates: tuple[Candidate, ...] = ()
    """Best first."""
    summary: str = ""
    depth: int = 0
    standing: float | None = None
    """From -1 to 1: how well things stand for the side that moves first."""
    insight: object = None
    """Whatever else the game's own screen shows."""
    caption: str = ""
    """What the candidates' figures are, if that isn't plain."""

    @property
    def headline(self) -> str:
        """The summary, which for a forced result says that its count is only an upper bound."""
        plies = self.candidates[0].plies if self.candidates and self.summary else 0
        return f"{self.summary} within {winners_moves(plies)}" if plies else self.summary

    def after(self, move: str) -> "Assessment":
        """What a proof of this position says of the position after `move`."""
        played = next((each for each in self.candidates if each.move == move), None)
        if not (played and played.plies and played.line[1:]):
            return Assessment()
        value = Value.LOSS if played.value is Value.WIN else Value.WIN
        reply = Candidate.forced(played.line[1:], value, played.plies - 1)
        if played.value is not self.candidates[0].value:  # The move changes who is winning.
            return Assessment((reply,))
        return Assessment((reply,), self.summary, standing=self.standing)

    def with_proof(self, known: "Assessment") -> "Assessment":
        """Corrected by what `after` gave, unless this has a proof that is as quick."""
        if not known.candidates:
            return self
        proof = known.candidates[0]
        own = next((each for each in self.candidates[:1] if each.value is proof.value), None)
        if own and 0 < own.plies <= proof.plies:
            return self
        others = [each for each in self.candidates if each.move != proof.move]
        if proof.value is Value.LOSS:  # No defense lasts longer than the proof allows.
            others = [
                each
                if 0 < each.plies <= proof.plies
                else Candidate.forced(each.line[:1], Value.LOSS, proof.plies)
                for each in others
            ]
        candidates = (proof, *others)[:CANDIDATES]
        return replace(self if own else known, candidates=candidates, depth=self.depth)


def winners_moves(plies: int) -> int:
    """A win is counted in the winner's moves, as in the puzzles."""
    return (plies + 1) // 2


def proved_on_the_way(match: Match, found: Mapping[Position, Assessment]) -> Assessment:
    """What the proofs `found` for the match's earlier positions say of its last one.

    A fresh search may come upon a longer proof, and then a count would rise along a winning line.
    """
    known = Assessment()
    for position, move in zip(match.positions, match.moves, strict=False):
        known = found.get(position, Assessment()).with_proof(known).after(move)
    return known


@dataclass(frozen=True, kw_only=True)
class Interim(Progress):
    """An assessment that a longer search may improve on."""

    assessment: Assessment
    text: str = ""


class Analyst(Protocol[Given]):
    def assess(self, position: Given, limit: Limit, control: Control, /) -> Assessment:
        """For an unfinished game. It may report `Interim`s until `limit.seconds` are up."""


class OtherEngine(Protocol):
    """Someone else's program, which takes the place of the game's own analyst."""

    def takes(self, position: Position) -> bool:
        """Whether it can be told of this position, which may be of any game."""

    async def assess(
        self, position: Position, limit: Limit, report: Callable[[Progress], None]
    ) -> Assessment:
        """Raises a Refusal that says how the program failed, and can then be asked again."""

    async def close(self) -> None: ...
