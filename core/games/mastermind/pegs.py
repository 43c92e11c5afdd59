"""Codes and feedback: their notation, and how a guess is scored."""

from collections import Counter
from typing import NamedTuple

COLORS = ("red", "orange", "yellow", "green", "blue", "indigo", "violet", "white", "pink", "cyan")
INITIALS = "".join(color[0] for color in COLORS)


class Code(tuple[int, ...]):
    """Pegs, left to right, each an index into COLORS."""

    __slots__ = ()

    def __str__(self) -> str:
        return "".join(INITIALS[color] for color in self)


class Feedback(NamedTuple):
    exact: int
    misplaced: int

    def __str__(self) -> str:
        return f"{self.exact},{self.misplaced}"


class Row(NamedTuple):
    guess: Code
    feedback: Feedback

    def __str__(self) -> str:
        return f"{self.guess}:{self.feedback}"


def score(secret: Code, guess: Code) -> Feedback:
    """Exact matches are counted first; no peg on either side is counted twice."""
    exact = sum(a == b for a, b in zip(secret, guess, strict=True))
    in_both = (Counter(secret) & Counter(guess)).total()
    return Feedback(exact, in_both - exact)


def shape(code: Code) -> list[int]:
    """How often its colors appear. First guesses of one shape are equally good."""
    return sorted(Counter(code).values())
