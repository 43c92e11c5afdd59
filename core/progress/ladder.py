"""The computer's levels as opponents, whom a player takes on from the weakest up."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from core.model.players import LEVEL_NAMES, LEVELS


class Opponent(NamedTuple):
    name: str
    animal: str

    def __str__(self) -> str:
        return f"{self.name} the {self.animal}"


_ANIMALS = "chick", "rabbit", "frog", "cat", "bear", "fox", "owl", "dragon"
OPPONENTS = dict(zip(LEVELS, map(Opponent, LEVEL_NAMES, _ANIMALS), strict=True))


class Ladder(Struct, frozen=True):
    """One game's part in it."""

    manners: Mapping[int, str] = {}
    """By level: a line on how it plays."""
    options: Mapping[int, Mapping[str, object]] = {}
    """By level: the options that it is first met on, where those aren't the usual ones."""
    is_easier: Callable[[Any, Any, int], bool] | None = None
    """Given the rules, a level's own rules and the player's seat: whether a win would be cheap."""
    dare: Callable[[Any, int], str] | None = None
    """Given the rules and a level: what it dares a player to do, if it only sets a secret."""
    misses_dare: Callable[[Any, int, Sequence[str]], bool] | None = None
    """Given the rules, a level and the moves of a win: whether it fell short of the dare."""
    lessons: Mapping[int, str] = {}
    """By level: the name of the lesson that helps most against it."""
    highlight: Callable[[Any, Any], int | None] | None = None
    """Given the positions before and after a move: the seat that has had a good moment, if any.

    The opponent remarks on it. So it must go only by what both players have just seen, and never
    by who is winning or what should be played next.
    """
    twist: Mapping[str, object] = {}
    """Options that are switched on to make another game of it, such as Chomp's treats."""


def level_after(beaten: int) -> int:
    """`beaten` is the highest level that the player has beaten, or 0."""
    return min(beaten + 1, LEVELS[-1])
