import numpy as np
import pytest

from core.games.omok.geometry import DIRECTIONS, all_fives, equivalents, fives_through, symmetries
from core.games.omok.rules import Omok
from core.model.grid import Point


@pytest.mark.parametrize(("size", "count"), [(7, 60), (15, 572), (19, 1020)])
def test_a_board_has_the_known_number_of_rows_of_five(size, count):
    assert len(set(all_fives(size))) == len(all_fives(size)) == count


def test_the_rows_through_a_point_are_those_that_hold_it():
    for point in Omok(7).points():
        through = [row for each in DIRECTIONS for row in fives_through(point, each, 7)]
        assert sorted(through) == sorted(row for row in all_fives(7) if point in row)


def test_the_symmetries_are_the_turns_and_mirror_images_of_an_array():
    points, numbers = Omok(8).points(), np.arange(64).reshape(8, 8)
    ours = zip(*(symmetries(point, 8) for point in points), strict=True)
    turned = (np.rot90(side, turns) for side in (numbers, numbers.T) for turns in range(4))
    assert set(ours) == {tuple(points[n] for n in each.ravel()) for each in turned}


def test_moves_are_equivalent_only_while_the_stones_are_symmetric():
    stones, move = [(Point(8, 8), 0), (Point(7, 8), 1), (Point(6, 10), 0)], Point(5, 7)
    assert len(set(equivalents(move, dict(stones[:1]), 15))) == 8
    assert equivalents(move, dict(stones[:2]), 15) == [move, Point(5, 9)]
    assert equivalents(move, dict(stones), 15) == [move]
    assert equivalents(move, {Point(7, 7): 0, Point(7, 9): 1}, 15) == [move]
