"""A puzzle as it is stored: a position and an aim. Its game puts it into words."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    options: Mapping[str, object]
    moves: tuple[str, ...]
    """From the start of the game, secrets included."""
    aim: str
    """A word that the game knows, and perhaps a detail: "win 3", "defend", "score 2,0"."""
    solutions: tuple[str, ...] = ()
    """Empty if the game can work them out quickly."""
    line: tuple[str, ...] = ()
    """How play goes on, starting with the first solution. It too may be left to the game."""
    seed: int = 0
