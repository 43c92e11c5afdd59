from datetime import date, timedelta
from itertools import pairwise

import pytest

from core.coaching.advice import LONGEST
from core.games.mastermind.puzzles.daily import daily
from core.games.mastermind.reasoning.codeset import all_codes
from core.workers.thinking import Control
from tests.core.games.mastermind import brute_force as brute

MONDAY = date(2026, 12, 21)


@pytest.fixture(scope="module")
def year():
    return [daily(MONDAY + timedelta(days), Control()) for days in range(366)]


def test_a_year_of_puzzles_has_one_answer_each_and_no_repeats(year):
    for puzzle in year:
        board = puzzle.match.position
        assert tuple(map(str, all_codes(board.rules).fitting(*board.rows))) == puzzle.solutions
        assert puzzle.match.play(puzzle.solutions[0]).outcome.reason == "broken"
        assert len(str(puzzle.hint)) <= LONGEST
        assert puzzle.solutions[0] not in str(puzzle.hint).split()
        assert ". So " in str(puzzle.explanation)
    assert len({(puzzle.match.rules, puzzle.solutions) for puzzle in year}) == len(year)


def test_brute_force_agrees_with_a_week_and_its_explanations(year):
    for puzzle in year[:7]:
        board = puzzle.match.position
        assert brute.fitting(board.rules, board.rows) == (board.secret,)
        assert str(puzzle.explanation).endswith(f"lead to {board.secret}.")


def test_every_row_is_needed(year):
    for puzzle in year[:28]:
        rules, rows = puzzle.match.rules, puzzle.match.position.rows
        assert all(len(all_codes(rules).fitting(*set(rows) - {row})) > 1 for row in rows)


def test_the_week_gets_harder(year):
    for easier, harder in pairwise(puzzle.match.position for puzzle in year[:7]):
        assert easier.rules.code_count < harder.rules.code_count
        assert len(easier.rows) <= len(harder.rows)


@pytest.mark.parametrize("day", [date.min, date.max])
def test_any_date_has_a_puzzle(day):
    board = daily(day, Control()).match.position
    assert len(all_codes(board.rules).fitting(*board.rows)) == 1


def test_a_date_has_the_same_puzzle_for_everyone(year):
    assert year[4].match.moves == ("ryby", "ybgg", "vvbi", "wovb", "vibr", "yrwg")
