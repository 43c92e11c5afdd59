"""What a screen can mark on any board. Text boards and pictures both draw every mark."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from core.model.grid import Point
from tui.drawing.canvas import glyphs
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
    """STAR, CROSS, or text that is `shortened`. With none, a ring, or in text a tint."""
    tone: Tone = Tone.NOTE


def shortened(label: str) -> str:
    """As much as a point has room for: three ASCII characters, or four columns of others."""
    if label.isascii():
        return label if len(label) <= 3 else ""
    if "\ufffd" in label:  # Its file was damaged.
        return ""
    return label if len(glyphs(label)) <= 4 else clipped(label, 3)


def clipped(label: str, columns: int) -> str:
    """With an ellipsis for what is left out, unless one wide letter takes all the room."""
    cut = glyphs(label)
    if len(cut) <= columns:
        return label
    kept = columns - 1 if cut[columns - 1] else columns - 2
    return "".join(cut[:kept]) + "…" if kept else cut[0]


def ringed(points: Iterable[Point], tone: Tone = Tone.NOTE) -> tuple[Mark, ...]:
    return tuple(Mark(point, tone=tone) for point in dict.fromkeys(points))
