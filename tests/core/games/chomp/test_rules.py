from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.chomp.rules import POISON, Chomp, Cookie, Treat, scatter
from core.model.game import BadOption, IllegalMove, UnreadableMove
from core.model.grid import Point
from core.model.match import Match
from core.model.remark import Coordinates, Reader


def test_a_bite_takes_its_cell_and_all_below_and_to_the_right():
    assert Match.start(Chomp(4, 5), moves=["3,4", "2,5", "4,1"]).position.lengths == (5, 4, 3, 0)


def test_whoever_eats_the_poison_loses():
    assert Match.start(Chomp(2, 2), moves=["2,2"]).outcome is None
    assert Match.start(Chomp(2, 2), moves=["1,1"]).outcome.winner == 1
    assert Match.start(Chomp(2, 2), moves=["2,2", "1,1"]).outcome.winner == 0


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("two,five", UnreadableMove, "not two whole numbers"),
        ("2.5,1", UnreadableMove, "not two whole numbers"),
        ("1,2,3", UnreadableMove, "not two whole numbers"),
        ("-1,2", IllegalMove, "off the board, which runs from 1,1 to 10,20"),
        ("11,1", IllegalMove, "off the board"),
        ("8,12", IllegalMove, "already eaten"),
    ],
)
def test_each_refusal_has_its_own_message(text, error, message):
    with pytest.raises(error, match=message):
        Match.start(Chomp(), moves=["7,11"]).play(text)


def test_origin_zero_changes_what_people_see_and_type_but_not_the_record():
    rules = Chomp(origin=0)
    assert rules.read("(0, 0)") == POISON
    assert Match.start(rules, moves=["7,11"]).position.last_bite == Point(7, 11)
    with pytest.raises(IllegalMove) as raised:
        rules.start(0).play(rules.read("10,0"))
    refusal = Reader(Coordinates(origin=0)).text(raised.value.words)
    assert refusal == "10,0 is off the board, which runs from 0,0 to 9,19."


@pytest.mark.parametrize("options", [{"rows": 0}, {"cols": 31}, {"origin": 2}])
def test_options_out_of_range_are_refused(options):
    with pytest.raises(BadOption):
        Chomp(**options)


@given(st.integers(2, 30), st.integers(2, 30), st.integers())
def test_treats_cover_a_fifth_of_the_cookie_and_sum_to_zero(rows, cols, seed):
    first, *others = scatter(rows, cols, seed)
    assert first == (POISON, Treat.POISON)
    assert sum(treat.value for _, treat in others) == 0
    assert len(dict(others)) == max(3, round(rows * cols / 5))
    assert all(cell != POISON and Chomp(rows, cols).start(0).has(cell) for cell, _ in others)


def test_the_seed_decides_the_treats():
    assert scatter(10, 20, 1) == scatter(10, 20, 1) != scatter(10, 20, 2)
    assert len(Counter(treat for _, treat in scatter(10, 20, 1))) == len(Treat)


def test_a_bite_scores_all_that_it_removes_and_the_higher_score_wins():
    treats = {(1, 1): Treat.POISON, (1, 3): Treat.FLUFF, (2, 2): Treat.CHIP, (2, 3): Treat.CURRANT}
    scattered = tuple((Point(*cell), treat) for cell, treat in treats.items())
    cookie = Cookie(Chomp(2, 3, treats=True), (3, 3), scattered).play(Point(2, 2))
    assert cookie.scores == (4, 0)
    assert cookie.play(POISON).scores == (4, -12)
    assert cookie.play(POISON).outcome.winner == 0


@pytest.mark.parametrize(("score", "winner"), [(9, 1), (10, 1), (11, 0)])
def test_on_a_tie_whoever_ate_the_poison_loses(score, winner):
    cookie = Cookie(Chomp(1, 1, treats=True), (1,), ((POISON, Treat.POISON),), scores=(score, 0))
    assert cookie.play(POISON).outcome.winner == winner
