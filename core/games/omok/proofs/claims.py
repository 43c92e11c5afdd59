"""What a book claims of a position, and the holes that a check can find in that."""

from enum import IntEnum
from typing import NamedTuple

from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.model.grid import Point


class Claim(NamedTuple):
    """That `winner` wins from `board`, which `moves` lead to from the start of the branch."""

    moves: tuple[str, ...]
    board: Board
    winner: Stone
    absent: tuple[Point, ...] | None = None
    """The loser's moves that the book lacks here. None where it gives no way on at all."""


class Gap(IntEnum):
    """The gravest comes first."""

    NOT_WON = 0
    """It is proved that the claimed winner doesn't win."""
    NOT_SHOWN = 1
    STILL_WON = 2
    """The book lacks defenses that need more than fours, but each is proved to lose."""


class Hole(NamedTuple):
    gap: Gap
    moves: tuple[str, ...]
    winner: Stone
    lacking: tuple[Point, ...] = ()
    """The defenses that it is about, the best or nearest first. None are at a line's end."""
