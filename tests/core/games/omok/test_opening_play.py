"""How the computer, its coach and its analyst handle the opening rules."""

import pytest

from core.coaching.advice import Grade
from core.games.omok import stand_in
from core.games.omok.opening_rules import OPENING_RULES, twins
from core.games.omok.spec import OMOK
from core.workers.thinking import Control, Limit
from tests.core.games.omok.engine.positions import after, engine

WEAK_FOURTH = "8,8 stay 7,8 stay 7,9 stay 11,5"
THINKERS = pytest.mark.parametrize(
    ("think", "limit"),
    [(stand_in.think, Limit()), (engine.think, Limit(4)), (engine.think, Limit(nodes=100_000))],
    ids=["stand-in", "level-4", "level-8"],
)


def taraguchi(moves):
    return after(moves, opening="taraguchi-10")


def opened(board, think, limit, seed=0):
    while board.stage:
        board = board.play(board.parse(think(board, limit, seed, Control()).move))
    return board


@pytest.mark.parametrize("opening", OPENING_RULES)
@pytest.mark.parametrize("level", [1, 3])
def test_it_plays_each_rule_through(opening, level):
    assert len(opened(after("", opening=opening), engine.think, Limit(level)).placed) in (3, 5)


def test_a_seed_repeats_an_opening_and_another_varies_it():
    first, again, other = (opened(taraguchi(""), engine.think, Limit(3), n) for n in (1, 1, 2))
    assert first == again != other


def test_it_moves_even_if_time_is_up():
    control = Control()
    control.cancel()
    board = after("8,8 7,8", opening="yamaguchi")
    assert board.play(board.parse(engine.think(board, Limit(), 0, control).move)).choices


@THINKERS
@pytest.mark.parametrize(
    ("opening", "moves", "best"),
    [
        ("taraguchi-10", f"{WEAK_FOURTH} stay 9,9", "swap"),
        ("taraguchi-10", "8,8 stay 7,8 stay 10,6 stay 7,9 stay 4,4", "stay"),
        ("rif", "8,8 7,8 7,9 stay 11,5 offer:9,9 offer:1,1", "1,1"),
        ("soosyrv-8", "8,8 7,8 7,9 stay 1,1 fifths:1", "stay"),
    ],
)
def test_it_takes_the_better_side_and_keeps_the_worst_fifth(think, limit, opening, moves, best):
    assert think(after(moves, opening=opening), limit, 0, Control()).move == best


@THINKERS
def test_it_declares_the_most_fifths_when_black_has_plenty(think, limit):
    board = after("8,8 7,8 7,9 stay 1,1", opening="soosyrv-8")
    assert think(board, limit, 0, Control()).move in ("fifths:7", "fifths:8")


def test_its_fifth_stone_is_even_where_the_strongest_would_win():
    board = taraguchi(f"{WEAK_FOURTH} stay")
    laid = board.play(board.parse(engine.think(board, Limit(nodes=500_000), 0, Control()).move))
    assert abs(engine.analyse(laid.free, 50_000, Control()).score) < 300
    assert engine.analyse(board.free, 50_000, Control()).score > 1000


def test_all_ten_of_its_offers_are_good():
    board = opened(taraguchi(f"{WEAK_FOURTH} ten"), engine.think, Limit(7))
    assert engine.analyse(board, 50_000, Control()).score < -500


def test_the_coach_blames_a_strong_stone_before_a_swap():
    board = taraguchi(f"{WEAK_FOURTH} stay")
    verdict = OMOK.judge(board, "9,9", Control())
    assert verdict.verdict in (Grade.MISTAKE, Grade.BLUNDER)
    assert "Black looks better" in str(verdict.comment)
    assert verdict.best != str(engine.analyse(board.free, 20_000, Control()).move)


def test_the_coach_takes_any_of_the_ten_best_offers():
    board = taraguchi(f"{WEAK_FOURTH} ten")
    assert not OMOK.judge(board, "offer:7,7", Control()).is_slip
    assert OMOK.judge(board, "offer:1,1", Control()).is_slip


@pytest.mark.parametrize(
    "board", [after("h8 h9 h7 stay h6", opening="rif"), after("h8 h9 h7 h6", rule="renju")]
)
def test_analysis_ranks_twelve_fifths_of_different_shapes(board):
    found = OMOK.assess(board, Limit(nodes=30_000), Control())
    points = [board.rules.read_point(each.move.removeprefix("offer:")) for each in found.candidates]
    assert len({min(twins(point, board.placed)) for point in points}) == len(points) == 12
    assert all(board.play(board.parse(each.move)) for each in found.candidates)
