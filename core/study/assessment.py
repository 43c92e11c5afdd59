"""What a game's engine tells the analysis board."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from core.model.game import Position
from core.workers.thinking import Control, Limit, Progress, Value

Given = TypeVar("Given", bound=Position[Any], contravariant=True)

CANDIDATES = 3


@dataclass(frozen=True)
class Candidate:
    line: tuple[str, ...]
    """The move, and how play could go on. In record notation."""
    worth: str
    """For the player to move, in a few words: "win in 7", "+1.4"."""
    proved: bool = False
    value: Value = Value.UNKNOWN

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


@dataclass(frozen=True, kw_only=True)
class Interim(Progress):
    """An assessment that a longer search may improve on."""

    assessment: Assessment
    text: str = ""


class Analyst(Protocol[Given]):
    def assess(self, position: Given, limit: Limit, control: Control, /) -> Assessment:
        """For an unfinished game. It may report `Interim`s until `limit.seconds` are up."""
