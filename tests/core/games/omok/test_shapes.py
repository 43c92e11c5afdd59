"""Renju's forbidden points against the `renju` package, an independent implementation."""

from collections import Counter
from random import Random
from types import SimpleNamespace

from renju.check_forbid import ForbidChecker

from core.games.omok.shapes import Ban
from tests.core.games.omok.diagrams import crowded

FOULS = (None, Ban.DOUBLE_THREE, Ban.DOUBLE_FOUR, Ban.OVERLINE)


def copy_line(line):
    new = type(line)()
    new.x, new.p = line.x, line.p
    return new


def their_bans(board):
    side = range(1, board.rules.size + 1)
    grid = [[board.stones.get((row, col), -1) + 1 for col in side] for row in side]
    checker = ForbidChecker(grid, 0, 0)
    empty = (point for point in board.rules.points() if point not in board.stones)
    fouls = {point: checker.foulr(point.row - 1, point.col - 1, 0) for point in empty}
    return {point: FOULS[foul] for point, foul in fouls.items() if foul}


def test_forbidden_points_agree_on_thousands_of_crowded_positions(monkeypatch):
    # Deep copies take most of the package's time, and it never changes a line that it has copied.
    monkeypatch.setattr("renju.check_forbid.copy", SimpleNamespace(deepcopy=copy_line))
    rng = Random(4)
    seen = Counter()
    for _ in range(2000):
        size = rng.choice((9, 9, 9, 11, 15))
        board = crowded(rng, "renju", size, rng.randint(16, 3 * size + 5))
        assert board.forbidden == their_bans(board), board.placed
        seen.update(board.forbidden.values())
    assert min(seen[ban] for ban in Ban) > 300
