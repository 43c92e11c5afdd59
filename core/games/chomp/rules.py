"""The rules of Chomp, and the treats that a seed bakes into a cookie."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from random import Random
from typing import ClassVar, Self

from core.model.game import IllegalMove, Outcome, UnreadableMove, off_the_board, require_range
from core.model.grid import Point, read_pair
from core.model.remark import Seat, say
from core.model.text import quoted

SIDES = range(1, 31)
POISON = Point(1, 1)


class Treat(Enum):
    """A treat's value is its score."""

    CURRANT = 1
    CHIP = 3
    FLUFF = -2
    POISON = -10


# Each handful sums to zero, and together they make up any count from three on.
_HANDFULS = (
    (Treat.CURRANT, Treat.CURRANT, Treat.FLUFF),
    (Treat.CURRANT, Treat.CHIP, Treat.FLUFF, Treat.FLUFF),
    (Treat.CHIP, Treat.CHIP, Treat.FLUFF, Treat.FLUFF, Treat.FLUFF),
)
_SMALLEST = len(_HANDFULS[0])
_CELLS_PER_TREAT = 5


def scatter(rows: int, cols: int, seed: int) -> tuple[tuple[Point, Treat], ...]:
    """The poison, and treats on about one cell in five that sum to zero.

    Saved games depend on this layout, so it draws only on `Random.random`,
    the one method whose sequence Python keeps from version to version.
    """
    rng = Random(seed)
    poison, *cells = (Point(row, col) for row in range(1, rows + 1) for col in range(1, cols + 1))
    wanted = max(_SMALLEST, round(rows * cols / _CELLS_PER_TREAT)) if len(cells) >= _SMALLEST else 0
    treats: list[Treat] = []
    while missing := wanted - len(treats):
        fitting = [h for h in _HANDFULS if len(h) == missing or len(h) <= missing - _SMALLEST]
        treats += fitting[int(rng.random() * len(fitting))]
    cells.sort(key=lambda _: rng.random())
    return ((poison, Treat.POISON), *zip(cells, treats, strict=False))


@dataclass(frozen=True)
class Chomp:
    name: ClassVar[str] = "chomp"
    seats: ClassVar[tuple[str, str]] = ("First", "Second")

    rows: int = 10
    cols: int = 20
    treats: bool = False
    origin: int = 1
    """The number that people see and type for the first row and column. Records use 1."""

    def __post_init__(self) -> None:
        require_range("Rows", self.rows, SIDES)
        require_range("Columns", self.cols, SIDES)
        require_range("The origin", self.origin, range(2))

    def start(self, seed: int) -> "Cookie":
        treats = scatter(self.rows, self.cols, seed) if self.treats else ()
        return Cookie(self, (self.cols,) * self.rows, treats)

    def describe(self) -> tuple[str, ...]:
        return (f"{self.rows}x{self.cols}", *(["treats"] if self.treats else []))

    def read(self, text: str) -> Point:
        """A bite as people type it."""
        row, col = _two_numbers(text)
        return Point(row + 1 - self.origin, col + 1 - self.origin)


def _two_numbers(text: str) -> tuple[int, int]:
    pair = read_pair(text)
    if pair is None:
        raise UnreadableMove(f"{quoted(text)} is not two whole numbers. Type row,col, as in 2,5.")
    return pair


@dataclass(frozen=True)
class Cookie:
    rules: Chomp
    lengths: tuple[int, ...]
    """The cells left in each row, top row first."""
    scattered: tuple[tuple[Point, Treat], ...] = ()
    """Every treat that the cookie started with, the poison included."""
    turn: int = 0
    scores: tuple[int, int] = (0, 0)
    last_bite: Point | None = None
    lengths_before: tuple[int, ...] = ()

    @property
    def in_setup(self) -> bool:
        return False

    @cached_property
    def treats(self) -> dict[Point, Treat]:
        """The treats that are still on the cookie."""
        return {point: treat for point, treat in self.scattered if self.has(point)}

    @property
    def outcome(self) -> Outcome | None:
        if self.lengths[0]:
            return None
        eaten = say("{} ate the poison", Seat(1 - self.turn, "the other player"))
        if not self.rules.treats:
            return Outcome(self.turn, "poison", eaten)
        low, high = sorted(self.scores)
        if low == high:
            return Outcome(self.turn, "poison", say("{} each, and {}", high, eaten))
        return Outcome(
            self.scores.index(high), "score", say("the higher score, {} to {}", high, low)
        )

    def has(self, cell: Point) -> bool:
        return 1 <= cell.row <= self.rules.rows and 1 <= cell.col <= self.lengths[cell.row - 1]

    def cells(self) -> list[Point]:
        """What is left of the cookie. Each cell is a legal bite."""
        return [
            Point(row, col)
            for row, length in enumerate(self.lengths, 1)
            for col in range(1, length + 1)
        ]

    def lengths_after(self, bite: Point) -> tuple[int, ...]:
        """A bite takes its cell and all below and to the right."""
        return tuple(
            min(length, bite.col - 1) if row >= bite.row else length
            for row, length in enumerate(self.lengths, 1)
        )

    def size_of(self, bite: Point) -> int:
        return sum(self.lengths) - sum(self.lengths_after(bite))

    def worth_of(self, bite: Point) -> int:
        """A bite scores all that it removes."""
        return sum(
            treat.value
            for cell, treat in self.treats.items()
            if cell.row >= bite.row and cell.col >= bite.col
        )

    def parse(self, text: str) -> Point:
        return Point(*_two_numbers(text))

    def play(self, move: Point) -> Self:
        self._check(move)
        scores = list(self.scores)
        scores[self.turn] += self.worth_of(move)
        return replace(
            self,
            lengths=self.lengths_after(move),
            turn=1 - self.turn,
            scores=(scores[0], scores[1]),
            last_bite=move,
            lengths_before=self.lengths,
        )

    def _check(self, bite: Point) -> None:
        rules = self.rules
        if not (1 <= bite.row <= rules.rows and 1 <= bite.col <= rules.cols):
            raise off_the_board(bite, Point(rules.rows, rules.cols))
        if not self.has(bite):
            raise IllegalMove(say("{} is already eaten.", bite))

    def seen_by(self, seat: int | None) -> Self:
        return self

    def random_move(self, rng: Random) -> Point:
        return rng.choice(self.cells())
