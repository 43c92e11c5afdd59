"""The tasks of a game's lessons and collection, for the tests that prove them."""

from random import Random

import pytest

from core.learning.collection import read_collection
from core.learning.lessons import read_lessons


def of_lessons(spec):
    return [
        pytest.param(step.task, id=f"{lesson.name}-{number}")
        for lesson in read_lessons(spec.material)
        for number, step in enumerate(lesson.steps, 1)
    ]


def of_practice(spec, of_each_theme):
    """Spread over each theme's ratings, and disguised as a player would get them."""
    collection, rng, found = read_collection(spec.material), Random(0), []
    for theme in collection.themes:
        puzzles = collection.about(theme)
        for each in puzzles[:: max(1, len(puzzles) // of_each_theme)][:of_each_theme]:
            task = spec.puzzle_maker().disguise(each.task, rng)
            found.append(pytest.param(task, id=f"{theme}-{each.rating}"))
    return found
