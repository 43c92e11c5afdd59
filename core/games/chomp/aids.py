"""What the aids on a Chomp screen show."""

from dataclasses import dataclass

from core.model.grid import Point


@dataclass(frozen=True)
class Insight:
    winning: tuple[Point, ...]
    """Bites that are proved to win."""
    proved: bool
    """Whether every other bite is proved to lose."""
