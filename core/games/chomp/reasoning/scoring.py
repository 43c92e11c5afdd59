"""One way of counting for both kinds of cookie, so that every solver serves both.

Scores are doubled, and the poison costs one more. A tie then goes against whoever ate the poison,
and the game is won exactly when it ends with a lead above zero. A plain cookie is one whose only
treat is the poison.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

from core.games.chomp.reasoning.shapes import Shape, shape_of, transposed
from core.games.chomp.rules import POISON, Cookie, Treat
from core.model.grid import Point

PER_POINT = 2
POISON_WORTH = PER_POINT * Treat.POISON.value - 1


class State(NamedTuple):
    shape: Shape
    lead: int = 0
    """How far ahead the player to move is."""

    @classmethod
    def of(cls, cookie: Cookie) -> Self:
        """The state of a game that isn't over."""
        ahead = cookie.scores[cookie.turn] - cookie.scores[1 - cookie.turn]
        return cls(shape_of(cookie.lengths), PER_POINT * ahead)


class Move(NamedTuple):
    bite: Point
    after: State


@dataclass(frozen=True)
class Scoring:
    sums: tuple[tuple[int, ...], ...]
    """`sums[row][n]` is the worth of the first `n` cells of a row, counting rows from 0."""
    plain: bool

    @classmethod
    def of(cls, cookie: Cookie) -> Self:
        worth = {cell: PER_POINT * treat.value for cell, treat in cookie.scattered}
        worth[POISON] = POISON_WORTH
        cols = range(1, cookie.rules.cols + 1)
        sums = tuple(
            tuple(accumulate((worth.get(Point(row, col), 0) for col in cols), initial=0))
            for row in range(1, cookie.rules.rows + 1)
        )
        return cls(sums, plain=len(worth) == 1)

    @classmethod
    def of_plain(cls, shape: Shape) -> Self:
        top, other = (0, *[POISON_WORTH] * shape[0]), (0,) * (1 + shape[0])
        return cls((top, *[other] * (len(shape) - 1)), plain=True)

    def total(self, shape: Shape) -> int:
        return sum(row[length] for row, length in zip(self.sums, shape, strict=False))

    def moves(self, state: State) -> Iterator[Move]:
        """Every bite, column by column and from the bottom up."""
        shape, sums = state.shape, self.sums
        for col, height in enumerate(transposed(shape)):
            lead, below = state.lead, shape[height:]
            for row in range(height - 1, -1, -1):
                lead += sums[row][shape[row]] - sums[row][col]
                if col:
                    below = (col, *below)
                yield Move(Point(row + 1, col + 1), State(shape[:row] + below, -lead))
