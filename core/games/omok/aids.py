"""What the engine makes of a position, for the aids on the Omok screen."""

from dataclasses import dataclass

from core.model.grid import Point
from core.workers.thinking import Value


@dataclass(frozen=True)
class Insight:
    """All from the side of the player to move."""

    standing: float
    """From -1 (lost) to 1 (won)."""
    value: Value
    line: tuple[Point, ...]
    """The stones that the engine expects next, in order."""
