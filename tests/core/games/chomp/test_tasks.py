import pytest

from core.games.chomp.reasoning.shapes import shape_of
from core.games.chomp.spec import CHOMP
from core.learning.collection import read_collection
from core.workers.thinking import Control
from tests.core.games.chomp import brute
from tests.support import tasks

LESSONS = tasks.of_lessons(CHOMP)


@pytest.fixture(scope="module")
def winning(engine):
    tablebase = engine.tablebase.build(engine.tablebase.Box(8, 8), Control())

    def bites(cookie):
        left = {bite: shape_of(cookie.lengths_after(bite)) for bite in cookie.cells()[1:]}
        return {str(bite) for bite in left if tablebase.is_p_position(left[bite])}

    return bites


@pytest.mark.parametrize("task", LESSONS + tasks.of_practice(CHOMP, 3))
def test_a_task_has_one_right_bite_and_every_other_is_refuted(task, winning):
    puzzle = CHOMP.pose(task, Control())
    cookie, (solution,) = puzzle.match.position, puzzle.solutions
    if task.aim == "bite":
        assert set(puzzle.marks) == {*cookie.cells()} - {
            *puzzle.match.play(solution).position.cells()
        }
        return
    assert winning(cookie) == {solution}
    for bite in map(str, cookie.cells()[1 :: 1 + len(cookie.cells()) // 12]):
        if bite != solution:
            match, refutation = puzzle.match, CHOMP.refute(puzzle, bite, Control())
            for turn, move in enumerate(refutation.line):
                assert move in winning(match.position) or turn % 2 == 0
                match = match.play(move)
            assert refutation.line[0] == bite
            assert f"bites {refutation.line[1]}" in str(refutation.reason)


@pytest.mark.parametrize("task", [each for each in LESSONS if each.values[0].aim == "finish"])
def test_playing_a_win_out_leaves_the_poison_to_the_opponent(task):
    puzzle = CHOMP.pose(task, Control())
    while puzzle.turns > 1:
        puzzle = CHOMP.sequel(puzzle, puzzle.solutions[-1], Control())
        assert set(puzzle.solutions) == set(map(str, brute.winning_bites(puzzle.match.position)))
    assert sum(puzzle.match.play(puzzle.solutions[0]).position.lengths) == 1


def test_every_stored_puzzle_has_exactly_one_winning_bite(winning):
    for each in read_collection(CHOMP.material):
        assert len(winning(CHOMP.match_of(each.task).position)) == 1
