import re
from random import Random

import pytest

from core.games.mastermind.pegs import score
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.spec import MASTERMIND
from core.learning.collection import read_collection
from core.learning.lessons import read_lessons
from core.workers.thinking import Control
from tests.core.games.mastermind import brute_force as brute
from tests.support import tasks


def meets(aim, board, guess, fitting):
    match aim.split():
        case ["score", feedback]:
            return str(score(board.secret, guess)) == feedback
        case ["probe"]:
            return len({score(code, guess) for code in fitting}) == len(fitting)
    return guess in fitting


@pytest.mark.parametrize("task", tasks.of_lessons(MASTERMIND) + tasks.of_practice(MASTERMIND, 3))
def test_the_solutions_are_those_that_brute_force_finds(task):
    puzzle = MASTERMIND.pose(task, Control())
    board = puzzle.match.position
    fitting = brute.fitting(board.rules, board.rows)
    right = [
        each for each in brute.every_code(board.rules) if meets(task.aim, board, each, fitting)
    ]
    assert right and task.line in ((), puzzle.solutions[:1])
    assert sorted(puzzle.solutions) == sorted(map(str, right))
    assert (puzzle.view.secret is None) == (not task.aim.startswith("score"))
    if task.aim == "probe":
        assert not set(right) & set(fitting)
        assert board.guesses_left >= 2


@pytest.mark.parametrize("task", tasks.of_lessons(MASTERMIND) + tasks.of_practice(MASTERMIND, 2))
def test_what_a_refutation_says_is_true(task):
    puzzle, rng = MASTERMIND.pose(task, Control()), Random(0)
    board = puzzle.match.position
    for guess in (board.rules.random_code(rng) for _ in range(10)):
        if str(guess) in puzzle.solutions:
            continue
        refutation = MASTERMIND.refute(puzzle, str(guess), Control())
        said = [
            tuple(map(int, each))
            for each in re.findall(r"(\d) exact, (\d)", str(refutation.reason))
        ]
        if task.aim == "fit":
            row = board.rows[int(re.search(r"guess (\d+)", str(refutation.reason))[1]) - 1]
            assert said == [score(guess, row.guess), row.feedback] and said[0] != said[1]
            assert {board.rows[mark.row - 1] for mark in refutation.reason.marks} == {row}
        elif task.aim == "probe":
            codes = map(board.rules.read_code, str(refutation.reason).split()[0:3:2])
            assert [score(code, guess) for code in codes] == said * 2
        else:
            assert said == [score(board.secret, guess)]
        assert bool(refutation.line) == puzzle.face_up, "Playing it would give feedback away."


def test_a_lesson_that_says_to_break_the_code_has_one_answer():
    for lesson in read_lessons(MASTERMIND.material):
        for step in lesson.steps:
            if step.goal == "Break the code":
                assert MASTERMIND.pose(step.task, Control()).solutions == step.task.moves[:1]


def test_every_stored_code_is_the_only_one_that_fits():
    for each in read_collection(MASTERMIND.material):
        if each.task.aim == "fit":
            board = MASTERMIND.match_of(each.task).position
            assert list(all_codes(board.rules).fitting(*board.rows)) == [board.secret]
