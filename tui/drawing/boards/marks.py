"""What a screen can mark on any board. Text boards and pictures both draw every mark."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from core.model.grid import Point
from tui.drawing.theme import ADVICE, CURSOR, LAST


class Tone(Enum):
    NOTE = CURSOR
    GOOD = ADVICE
    BAD = LAST


class Mark(NamedTuple):
    point: Point
    """In Mastermind, the row and the slot, both from 1."""
    label: str = ""
    """STAR, CROSS or up to three ASCII characters. With none, the point is ringed."""
    tone: Tone = Tone.NOTE


def ringed(points: Iterable[Point], tone: Tone = Tone.NOTE) -> tuple[Mark, ...]:
    return tuple(Mark(point, tone=tone) for point in dict.fromkeys(points))
