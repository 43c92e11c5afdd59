"""The objects baked into a cookie, and where a seed puts them."""

from enum import Enum
from random import Random

from core.model.grid import Point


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
