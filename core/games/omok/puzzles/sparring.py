"""Games between two hasty club players, to find puzzles in.

Every past puzzle comes from these games: a change to anything here changes them all.
"""

from collections.abc import Iterator
from functools import cache
from random import Random

from core.games.omok.puzzles.forced_wins import (
    Sides,
    after,
    lacking,
    point_of,
    points_in,
)
from core.games.omok.rules import Board, Omok
from core.model.grid import Point

Position = tuple[Board, Sides]

# What a point is worth for each window through it, by the number of stones that the window lacks.
_OWN_WORTH = {2: 14, 3: 14, 4: 4}
_ENEMY_WORTH = {2: 45, 3: 6, 4: 1}
_MOST_STONES = 50
_MOVES_WEIGHED = 8
_NOISE_PERCENT = 60
"""The most that chance adds to a point's worth."""


def sparring(rng: Random, rule: str = "freestyle", size: int = 15) -> Iterator[Position]:
    """Each position of one game, until it is long or the player to move could make five."""
    rules = Omok(size, rule)
    first = Point(rules.center.row + _below(3, rng) - 1, rules.center.col + _below(3, rng) - 1)
    board = Board(rules, (first,))
    sides = Sides.of(board)
    while not lacking(sides.ours, 1) and len(board.placed) <= _MOST_STONES:
        yield board, sides
        point = next(points_in(lacking(sides.theirs, 1)), 0) or _likely_point(board, sides, rng)
        if not board.allows(point_of(point, rules.size)):
            return
        board, sides = after(board, sides, point)


def _likely_point(board: Board, sides: Sides, rng: Random) -> int:
    worth: dict[int, int] = {}
    for windows, worths in zip(sides, (_OWN_WORTH, _ENEMY_WORTH), strict=True):
        for window in windows:
            if value := worths.get(window.bit_count()):
                for index in _indices(window):
                    worth[index] = worth.get(index, 0) + value
    liked = sorted(sorted(worth), key=worth.__getitem__)[-_MOVES_WEIGHED:]
    allowed = [index for index in liked if board.allows(point_of(1 << index, board.rules.size))]
    return 1 << max(
        allowed or liked, key=lambda index: worth[index] * (100 + _below(_NOISE_PERCENT, rng))
    )


@cache
def _indices(window: int) -> tuple[int, ...]:
    return tuple(point.bit_length() - 1 for point in points_in(window))


def _below(limit: int, rng: Random) -> int:
    # Python promises that `random` never changes, and promises nothing of `randrange`.
    return int(rng.random() * limit)
