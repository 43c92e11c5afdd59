"""A guess with its cost, and a whole strategy as `parlour solve mastermind` prints it."""

from typing import NamedTuple, TypedDict

from core.games.mastermind.pegs import Code

MOST_CODES = 50_000
"""Up to this size the engine weighs every code as a guess, and can build a strategy."""
TURN_WORK = 3_000_000_000
"""The search's budget for one turn, which takes about half a second."""


class RatedGuess(NamedTuple):
    guess: Code
    total: float
    """Guesses from here on, summed over the space's secrets."""
    proved: bool
    estimated: bool = False
    """Whether the total is only an estimate, and not that of a strategy which was worked out."""


class Tree(TypedDict):
    guess: str
    next: dict[str, "Tree"]
    """By feedback, without the winning one."""


class Strategy(TypedDict):
    total: int
    """Guesses, summed over the secrets."""
    worst: int
    proved: bool
    """Whether no strategy has a lower total."""
    tree: Tree
