"""What a screen can mark on any board. Text boards and pictures both draw every mark."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from core.model.grid import Point
from tui.drawing.color import Color
from tui.drawing.theme import Paints, Theme


class Tone(Enum):
    NOTE = auto()
    GOOD = auto()
    BAD = auto()

    def color(self, theme: Theme) -> Color:
        return {Tone.NOTE: theme.cursor, Tone.GOOD: theme.advice, Tone.BAD: theme.last}[self]

    def paint(self, paints: Paints) -> int:
        return {Tone.NOTE: paints.cursor, Tone.GOOD: paints.advice, Tone.BAD: paints.last}[self]


class Mark(NamedTuple):
    point: Point
    """In Mastermind, the row and the slot, both from 1."""
    label: str = ""
    """STAR, CROSS or up to three ASCII characters. With none, the point is ringed."""
    tone: Tone = Tone.NOTE


def ringed(points: Iterable[Point], tone: Tone = Tone.NOTE) -> tuple[Mark, ...]:
    return tuple(Mark(point, tone=tone) for point in dict.fromkeys(points))
