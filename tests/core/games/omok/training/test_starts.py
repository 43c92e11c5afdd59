from functools import partial
from random import Random

import pytest

from core.games.omok.engine.setup import point_of
from core.games.omok.engine.weights import shipped
from core.games.omok.geometry import distance
from core.games.omok.rules import Board, Omok
from core.games.omok.training.selfplay import play_game, sparring_partner
from core.games.omok.training.starts import branching_from, by_opening_rule, fair_start, scattered


def drawn(start, size, rule, count=20):
    searcher, rng = sparring_partner(size, rule, shipped(rule)), Random(0)
    return [fair_start(searcher, rng, start) for _ in range(count)]


@pytest.mark.parametrize("start", [scattered, by_opening_rule])
@pytest.mark.parametrize(("size", "rule"), [(7, "renju"), (15, "exact"), (20, "freestyle")])
def test_starts_are_varied_and_can_be_played(start, size, rule):
    starts = drawn(start, size, rule)
    assert len(set(map(tuple, starts))) > 15
    for cells in starts:
        board = Board(Omok(size, rule))
        for cell in cells:
            board = board.play(board.parse(str(point_of(cell, size))))
        assert cells and not board.outcome


def test_renju_starts_with_one_of_its_openings_and_five_stones():
    center = Omok().center
    for cells in drawn(by_opening_rule, 15, "renju"):
        reach = [distance(point_of(cell, 15), center) for cell in cells]
        assert len(reach) == 5 and reach[:2] == [0, 1] and reach[2] <= 2


def test_gomoku_starts_with_three_stones_or_after_two_more():
    assert set(map(len, drawn(by_opening_rule, 15, "exact"))) == {3, 5}


def test_a_middle_game_leaves_an_earlier_game_part_way():
    searcher = sparring_partner(15, "exact", shipped("exact"))
    game = play_game(searcher, searcher, fair_start(searcher, Random(1), scattered), 300).cells
    starts = drawn(partial(branching_from, game), 15, "exact")
    assert all(cells[: len(game) // 4] == game[: len(game) // 4] for cells in starts)
    assert any(cells != game[: len(cells)] for cells in starts)
