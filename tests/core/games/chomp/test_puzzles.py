import datetime
from itertools import pairwise
from statistics import mean

import pytest

from core.games.chomp.puzzles import daily as puzzles
from core.games.chomp.reasoning.knowledge import Knowledge, worked_out
from core.games.chomp.reasoning.scoring import Scoring
from core.games.chomp.reasoning.shapes import shape_of, transposed
from core.workers.thinking import Control
from tests.core.games.chomp import brute

MONDAY = datetime.date(2026, 12, 21)


@pytest.fixture(scope="module")
def year():
    """Every weekday's 53 puzzles, with each day's list of positions worked out only once."""
    scoring = Scoring.of(brute.plain(*[8] * 8))
    knowledge = Knowledge(scoring, worked_out(scoring))
    lists = {day: puzzles.positions_for(day, knowledge) for day in puzzles.WEEK}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(puzzles, "positions_for", lambda day, _: lists[day])
        patch.setattr(puzzles, "analysis_of", lambda _: knowledge)
        return [puzzles.daily(MONDAY + datetime.timedelta(n), Control()) for n in range(53 * 7)]


def test_each_puzzle_of_a_year_has_exactly_its_one_solution(year, engine):
    tablebase = engine.tablebase.build(engine.tablebase.Box(8, 8), Control())
    for puzzle in year:
        cookie = puzzle.match.position
        left = {bite: shape_of(cookie.lengths_after(bite)) for bite in cookie.cells()[1:]}
        assert puzzle.solutions == tuple(
            str(bite) for bite in left if tablebase.is_p_position(left[bite])
        )
        assert puzzle.solutions == puzzle.line[:1]
        assert max(len(str(puzzle.hint)), len(str(puzzle.explanation))) <= 110


def test_a_year_repeats_nothing_even_in_a_mirror(year):
    shapes = [puzzle.match.position.lengths for puzzle in year]
    assert len({min(shape, transposed(shape)) for shape in shapes}) == len(year)


def test_the_week_gets_harder(year):
    def left_to_work_out(puzzle):
        return sum(puzzle.match.play(puzzle.solutions[0]).position.lengths)

    sizes = [mean(sum(each.match.position.lengths) for each in year[day::7]) for day in range(7)]
    left = [mean(map(left_to_work_out, year[day::7])) for day in range(2, 7)]
    assert all(a < b for a, b in (*pairwise(sizes), *pairwise(left)))


@pytest.mark.parametrize(
    ("date", "lengths", "solution"),
    [
        (datetime.date.min, (2, 2, 2, 2, 1, 1, 1, 1), "6,1"),
        (datetime.date(2026, 12, 25), (4, 4, 4, 4, 4, 4, 1, 1), "4,2"),
        (datetime.date.max, (7, 5, 3, 3, 3, 3), "5,2"),
    ],
)
def test_a_date_always_gives_the_same_puzzle(date, lengths, solution):
    puzzle = puzzles.daily(date, Control())
    assert (puzzle.match.position.lengths, puzzle.solutions) == (lengths, (solution,))
    assert list(map(str, brute.winning_bites(puzzle.match.position))) == [solution]
