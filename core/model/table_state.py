"""What a record holds besides its moves, so that a live game can carry on from it."""

import datetime
from typing import Annotated

from msgspec import Meta, Struct

# A whole number stays one in the JSON, which `float` alone would not allow.
Seconds = Annotated[int, Meta(ge=0, le=10**9)] | Annotated[float, Meta(ge=0, le=10**9)]


class StoredClock(Struct, frozen=True, omit_defaults=True):
    allowance: Seconds
    increment: Seconds
    banked: tuple[Seconds, Seconds]
    history: tuple[tuple[Seconds, Seconds], ...] = ()


class TableState(Struct, frozen=True, omit_defaults=True):
    seeded: bool = False
    """Whether someone chose the seed, and so expects the game to repeat."""
    room: str = ""
    """The table's name in a club. It is empty for a game against the computer."""
    rated: bool = False
    """Whether the players agreed to a rated game."""
    clock: StoredClock | None = None
    moved_at: float = 0
    """In a room: the Unix time of the latest move, or of the start."""
    earlier: Annotated[tuple[int | None, ...], Meta(max_length=1)] = ()
    """In a contest's second round: the guesses that the first took, or None if the code held."""
    continued: bool = False
    """In a contest's first round: whether the second has been stored as a game of its own."""
    pencil: tuple[str, ...] = ()
    """The player's own notes, in their game's notation."""
    daily: datetime.date | None = None
    """The day whose daily game this is."""
