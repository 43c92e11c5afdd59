from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.games.mastermind.pegs import Feedback, Row, score
from core.games.mastermind.reasoning import codeset
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import Mastermind
from core.workers.thinking import Control
from tests.core.games.mastermind import brute_force as brute


@pytest.fixture(params=[20, codeset._MOST_TAILS], ids=["many blocks", "one block"])
def any_layout(request, monkeypatch):
    """Short tails give a small game the many blocks of a large one."""
    monkeypatch.setattr(codeset, "_MOST_TAILS", request.param)
    codeset._everything.cache_clear()
    yield
    codeset._everything.cache_clear()


@given(brute.boards(800))
def test_the_codes_that_fit_are_those_found_one_by_one(any_layout, board):
    codes = all_codes(board.rules).fitting(*board.rows)
    expected = brute.fitting(board.rules, board.rows)
    assert tuple(codes) == expected
    assert sorted(codes.shuffled(Random(0))) == list(expected)
    assert codes.slots() == tuple(map(frozenset, zip(*expected, strict=True)))
    assert list(codes.holding(1, 2)) == [code for code in expected if code.count(1) >= 2]
    for slot in (0, board.rules.pegs - 1):
        assert list(codes - codes.placing(1, slot)) == [c for c in expected if c[slot] != 1]


@given(brute.boards(800, rows=st.just(2)))
def test_a_row_can_be_read_for_its_colors_alone(any_layout, board):
    for row in board.rows:
        codes = brute.every_code(board.rules)
        expected = [code for code in codes if sum(score(code, row.guess)) == sum(row.feedback)]
        assert list(all_codes(board.rules).fitting_colors(row)) == expected


def test_the_largest_game_is_counted_exactly():
    rules = Mastermind(8, 10)
    codes = all_codes(rules)
    assert len(codes) == 10**8
    assert len(codes.fitting(*brute.read_rows(rules, "rrrrrrrr:2,0"))) == 28 * 9**6
    derangements = codes.fitting(*brute.read_rows(rules, "roygbivw:0,8"))
    assert len(derangements) == 14833
    guess = rules.read_code("roygbivw")
    assert {score(code, guess) for code in derangements.sample(50, Random(0))} == {(0, 8)}
    assert len(all_codes(Mastermind(8, 10, repeats=False))) == 1814400


@settings(max_examples=40)
@given(st.sampled_from(brute.sizes(400)[4:]), st.integers(), st.integers(1, 7))
def test_no_conflict_is_smaller_than_the_one_named(any_layout, rules, seed, count):
    if rules.code_count < 6:
        return
    rows = brute.lying_rows(rules, Random(seed), count)
    named = smallest_conflict(all_codes(rules), rows, Control())
    assert not brute.fitting(rules, [rows[number - 1] for number in named])
    assert len(named) == brute.smallest_conflict_size(rules, rows)


def test_a_small_late_conflict_is_preferred_to_a_larger_early_one():
    rules = Mastermind()
    rows = brute.read_rows(rules, "rrrr:2,0 oooo:2,0 yyyy:1,0 gggg:0,0 gggg:1,0")
    assert smallest_conflict(all_codes(rules), rows, Control()) == (4, 5)


def test_one_slip_is_found_among_twenty_rows_of_the_largest_game():
    rules, rng = Mastermind(8, 10, 20), Random(3)
    secret = rules.random_code(rng)
    rows = [Row(guess, score(secret, guess)) for guess in map(rules.random_code, [rng] * 20)]
    rows[11] = Row(rows[11].guess, Feedback(rows[11].feedback.exact + 1, 2))
    named = smallest_conflict(all_codes(rules), rows, Control())
    assert 12 in named
    assert not all_codes(rules).fitting(*(rows[number - 1] for number in named))
