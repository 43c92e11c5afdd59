"""What a screen can mark on any board. Text boards and pictures both draw every mark."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from core.model.grid import Point
from tui.drawing.theme import ADVICE, CURSOR, LAST, Swatch


class Tone(Enum):
    NOTE = CURSOR
    GOOD = ADVICE
    BAD = LAST


TINTS = {
    Tone.NOTE: Swatch(0xB394EC, 141, 5, color_blind=(0xB9C6D6, 152)),
    Tone.GOOD: Swatch(0x62BD66, 71, 2, color_blind=(0x9468D0, 98)),
    Tone.BAD: Swatch(0xE5564B, 167, 1, color_blind=(0xC44E00, 166)),
}
"""Behind a marked point in text. Black and white both show on each."""
SIGNS = {Tone.NOTE: "#", Tone.GOOD: "^", Tone.BAD: "?"}
"""They stand in for the tints where there is no color."""


class Mark(NamedTuple):
    point: Point
    """In Mastermind, the row and the slot, both from 1."""
    label: str = ""
    """STAR, CROSS or up to three ASCII characters. With none, a ring, or in text a tint."""
    tone: Tone = Tone.NOTE


def ringed(points: Iterable[Point], tone: Tone = Tone.NOTE) -> tuple[Mark, ...]:
    return tuple(Mark(point, tone=tone) for point in dict.fromkeys(points))
