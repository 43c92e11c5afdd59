import re

import pytest

from core.catalog import GAMES
from core.learning.lessons import read_lessons
from core.model.remark import Coordinates, Reader
from core.workers.thinking import Control


def steps_of(game):
    return [step for lesson in read_lessons(GAMES[game].teaching) for step in lesson.steps]


def test_a_lesson_speaks_in_the_learners_coordinates():
    first = steps_of("omok")[0]
    puzzle = first.retold(GAMES["omok"].pose(first.task, Control()))
    in_letters = Reader(Coordinates(lettered_rows=15)).text(puzzle.explanation)
    assert str(puzzle.explanation).endswith("called 8,10, for row 8 and column 10.")
    assert in_letters.endswith("called j8, for row 8 and column j.")


@pytest.mark.parametrize("game", ["omok", "chomp"])
def test_no_lesson_names_a_place_outside_braces(game):
    for step in steps_of(game):
        bare = re.sub(r"\{.*?\}", "", f"{step.goal} {step.text} {step.done} {step.hint}")
        assert not re.search(r"\d,\d|([Rr]ow|[Cc]olumn) \d", bare), bare
