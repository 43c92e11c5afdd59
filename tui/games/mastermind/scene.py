"""Everything that a peg board shows, whether it is then drawn in text or as a picture."""

from dataclasses import dataclass
from enum import Enum, auto

from msgspec import Struct

from core.games.mastermind.pegs import Feedback
from tui.drawing.boards.marks import Mark

HIDDEN = -1
"""In place of a color: a peg that is there, but not to be seen."""


class Light(Enum):
    """Why a row stands out."""

    LIVE = auto()
    CHALLENGED = auto()
    WON = auto()


@dataclass(frozen=True)
class ShownRow:
    number: int
    """From 1. The secret's row is 0."""
    pegs: tuple[int | None, ...]
    keys: Feedback | None = None
    """The key pegs that are in."""
    light: Light | None = None
    cursor: int | None = None
    held: frozenset[int] = frozenset()
    pencil: tuple[frozenset[int], ...] = ()
    """For each slot, the colors to note in it while it is empty."""
    marks: tuple[Mark, ...] = ()


class Scene(Struct, frozen=True):
    secret: ShownRow
    rows: tuple[ShownRow, ...]
    """Those in sight."""
    colors: int
    lid: float = 0
    """How much of the secret is covered, from 0 to 1."""
