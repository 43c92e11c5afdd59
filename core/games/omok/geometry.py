"""The geometry of a square board: its lines, its rows of five and its eight symmetries."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from itertools import product

from core.model.grid import Point, read_pair

Direction = tuple[int, int]
"""Rows down, and columns across."""
Row = tuple[Point, ...]

DIRECTIONS: tuple[Direction, ...] = ((0, 1), (1, 0), (1, 1), (1, -1))
FIVE = 5
MIRRORED, TRANSPOSED, CLOCKWISE = 1, 4, 6
"""Three of the `symmetries`: left for right, rows for columns, and a quarter turn."""


def is_on_board(point: Point, size: int) -> bool:
    return 1 <= point.row <= size and 1 <= point.col <= size


def distance(one: Point, other: Point) -> int:
    """In a king's moves."""
    return max(abs(one.row - other.row), abs(one.col - other.col))


@lru_cache(maxsize=16384)
def row_along(point: Point, direction: Direction, first: int, last: int) -> Row:
    """The points from `first` to `last` steps away from `point`, on the board or off it."""
    down, across = direction
    return tuple(
        Point(point.row + down * n, point.col + across * n) for n in range(first, last + 1)
    )


def fives_through(point: Point, direction: Direction, size: int) -> list[Row]:
    """Each row of five points on the board that holds `point`."""
    near = row_along(point, direction, 1 - FIVE, FIVE - 1)
    line = tuple(each for each in near if is_on_board(each, size))
    return [line[start : start + FIVE] for start in range(len(line) - FIVE + 1)]


@cache
def all_fives(size: int) -> tuple[Row, ...]:
    """Every row of five points on the board."""
    starts = map(Point._make, product(range(1, size + 1), repeat=2))
    rows = (row_along(start, each, 0, FIVE - 1) for start in starts for each in DIRECTIONS)
    return tuple(row for row in rows if is_on_board(row[-1], size))


def symmetries(point: Point, size: int) -> list[Point]:
    """Where each of the board's eight symmetries takes `point`.

    In a symmetry's index, 1 flips left and right, 2 flips top and bottom, and 4 then transposes.
    Stored keys and seeded games depend on this order.
    """
    rows, cols = ((each, size + 1 - each) for each in point)
    flipped = [Point(row, col) for row in rows for col in cols]
    return flipped + [Point(col, row) for row, col in flipped]


def turned_move(move: str, symmetry: int, size: int) -> str:
    """A recorded move, under one of the `symmetries`. What names no point of the board stays."""
    word, colon, place = move.rpartition(":")  # As in offer:7,9.
    pair = read_pair(place)
    if not (pair and is_on_board(Point(*pair), size)):
        return move
    return f"{word}{colon}{symmetries(Point(*pair), size)[symmetry]}"


def composed(first: int, then: int) -> int:
    """The symmetry that does what these two do."""
    images = symmetries(Point(1, 2), 9)  # A point on no axis has eight different images.
    return images.index(symmetries(images[first], 9)[then])


@cache
def inverse(symmetry: int) -> int:
    return next(other for other in range(8) if composed(symmetry, other) == 0)


def equivalents(point: Point, stones: Mapping[Point, int], size: int) -> list[Point]:
    """Where `point` goes under each symmetry that leaves the stones as they are."""
    moved = [(symmetries(at, size), color) for at, color in stones.items()]
    return [
        image
        for index, image in enumerate(symmetries(point, size))
        if all(stones.get(images[index]) == color for images, color in moved)
    ]


@lru_cache(maxsize=256)
def shape_symmetries(placed: tuple[Point, ...]) -> list[Callable[[Point], Point]]:
    """Each rotation or reflection that, with a shift, takes both colors' stones onto themselves.

    The stones are in the order played. Unlike `equivalents`, it pays no heed to the board's edges.
    """

    def moved(index: int, down: int, across: int, point: Point) -> Point:
        row, col = symmetries(point, 0)[index]
        return Point(row + down, col + across)

    found: list[Callable[[Point], Point]] = []
    for index, images in enumerate(zip(*(symmetries(at, 0) for at in placed), strict=True)):
        (row, col), first = min(placed), min(images)
        move = partial(moved, index, row - first.row, col - first.col)
        if all(set(map(move, own)) == set(own) for own in (placed[::2], placed[1::2])):
            found.append(move)
    return found
