"""A puzzle as it is stored: a position and an aim. Its game puts it into words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Task:
    options: Mapping[str, Any]
    moves: tuple[str, ...]
    """From the start of the game, secrets included."""
    aim: str
    """A word that the game knows, and perhaps a detail: "win 3", "defend", "score 2,0"."""
    solutions: tuple[str, ...] = ()
    """Left out where the game finds them in no time."""
    line: tuple[str, ...] = ()
    """Likewise: how play goes on, starting with the first solution."""
    seed: int = 0

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        """From a table in which moves are parted by spaces."""
        moves, solutions, line = (
            tuple(data.get(key, "").split()) for key in ("moves", "solutions", "line")
        )
        return cls(data["options"], moves, data["aim"], solutions, line, data.get("seed", 0))
