"""What the engine makes of a position, for the aids on the Omok screen."""

from msgspec import Struct

from core.model.grid import Point
from core.workers.thinking import Value


class Insight(Struct, frozen=True):
    """All from the side of the color that places the next stone."""

    standing: float
    """From -1 (lost) to 1 (won)."""
    value: Value
    line: tuple[Point, ...]
    """The stones that the engine expects next, in order."""
