"""The skills that a Chomp bot is marked on. Every winning bite is a right answer."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

from core.bots.syllabus import Skill, SkillPosition, Syllabus
from core.games.chomp.reasoning.knowledge import Knowledge, worked_out
from core.games.chomp.reasoning.scoring import Move, Scoring, State
from core.games.chomp.reasoning.shapes import (
    Shape,
    count_within,
    has_equal_arms,
    is_step,
    shape_of,
    transposed,
)
from core.games.chomp.rules import Chomp, Cookie
from core.model.game import Rules
from core.model.grid import Point
from core.model.match import Match

_TRIES = 2000
_MOST_POSITIONS = 2000
"""That can come from a question. A plain search in Python then takes well under a second."""
_LEAST_BITES_FOR_A_WIN = 5

Cutter = Callable[[int, int, Random], Shape]
"""Cuts a shape from a cookie of so many rows and columns."""


def _ragged(cells: range, rows: int, cols: int, rng: Random) -> Shape:
    """Grows from the poison, a cell at a time."""
    lengths = [0] * rng.randint(min(rows, 2), min(rows, 7))
    for _ in range(rng.choice(cells)):
        room = [row for row, above in enumerate([cols, *lengths[:-1]]) if lengths[row] < above]
        if not room:
            return ()
        lengths[rng.choice(room)] += 1
    return shape_of(lengths)


def _l_shape(rows: int, cols: int, rng: Random) -> Shape:
    return (rng.randint(2, cols), *[1] * rng.randint(1, rows - 1))


def _square(rows: int, cols: int, rng: Random) -> Shape:
    """As wide as it is tall, and perhaps bitten into."""
    side = rng.randint(3, min(rows, cols, 7))
    return (side, *sorted((rng.randint(2, side) for _ in range(side - 1)), reverse=True))


def _two_rows(rows: int, cols: int, rng: Random) -> Shape:
    top = rng.randint(2, cols)
    return top, rng.randint(2, top)


def _questions(cut: Cutter, rules: Chomp, rng: Random) -> Iterator[SkillPosition]:
    plain = _knowledge(replace(rules, treats=False).start(0))
    for _ in range(_TRIES):
        is_turned = rng.random() < 0.5
        shape = cut(rules.cols, rules.rows, rng) if is_turned else cut(rules.rows, rules.cols, rng)
        shape = transposed(shape) if is_turned else shape
        if not shape or count_within(shape) > _MOST_POSITIONS:
            continue
        wins = list(plain.winning(State(shape)))
        if not wins or _could_be_luck(shape, wins):
            continue
        match = Match.start(rules, rng.getrandbits(20), _bites_to(shape, rules, rng))
        cookie = match.position
        assert isinstance(cookie, Cookie)
        right = {str(move.bite) for move in wins}
        # A bot can't see treats, so it is asked only where they make no difference.
        if not rules.treats or right == {
            str(move.bite) for move in _knowledge(cookie).winning(State.of(cookie))
        }:
            yield SkillPosition(match, right.__contains__, str(wins[0].bite), _why(wins[0]))


def _knowledge(cookie: Cookie) -> Knowledge:
    scoring = Scoring.of(cookie)
    return Knowledge(scoring, worked_out(scoring))


def _could_be_luck(shape: Shape, wins: list[Move]) -> bool:
    """Whether many bites win, or the first or last that a loop over the cells would meet."""
    ends = Point(1, 2), Point(2, 1), Point(len(shape), shape[-1])
    is_likely = len(wins) * _LEAST_BITES_FOR_A_WIN > sum(shape)
    return is_likely or any(move.bite in ends for move in wins)


def _bites_to(shape: Shape, rules: Chomp, rng: Random) -> list[str]:
    """None of them eats the cell of another, so they can come in any order."""
    lengths = [*shape, 0][: rules.rows]
    steps = enumerate(zip(lengths, [rules.cols, *lengths], strict=False), 1)
    bites = [str(Point(row, length + 1)) for row, (length, above) in steps if length < above]
    rng.shuffle(bites)
    return bites


def _why(win: Move) -> str:
    left = win.after.shape
    if has_equal_arms(left):
        return f"{win.bite} leaves an L with equal arms. Then you copy each bite on the other arm."
    if is_step(left):
        return (
            f"{win.bite} leaves two rows or columns, and the poison's is one longer."
            " Whatever your opponent bites, you can leave the same again."
        )
    return f"{win.bite} leaves {list(left)}, where you have a winning reply to every bite."


def syllabus(rules: Rules) -> Syllabus:
    assert isinstance(rules, Chomp)
    (short, long), cells = sorted((rules.rows, rules.cols)), rules.rows * rules.cols
    themes: list[tuple[str, str, Cutter, bool]] = [
        ("last-bites", "The last few bites", partial(_ragged, range(5, 10)), cells >= 9),
        ("the-l", "The L", _l_shape, short >= 3 and long >= 4),
        ("square", "The square", _square, short >= 3),
        ("two-rows", "Two rows or columns", _two_rows, long >= 4),
        ("small", "A small cookie", partial(_ragged, range(10, 19)), cells >= 15),
        ("medium", "A medium cookie", partial(_ragged, range(19, 31)), cells >= 24),
        ("large", "A larger cookie", partial(_ragged, range(31, 41)), cells >= 40 and short >= 3),
    ]
    skills = [
        Skill(theme, title, partial(_questions, cut, rules))
        for theme, title, cut, fits in themes
        if fits and short > 1
    ]
    return Syllabus(skills, 8, ("computer:1", "computer:2", "computer:3", "computer:5"), 10)
