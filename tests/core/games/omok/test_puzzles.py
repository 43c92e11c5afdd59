from datetime import date, timedelta

import pytest

from core.ai.thinking import Control
from core.games.omok.forced_wins import OutOfWork
from core.games.omok.puzzles import daily
from tests.core.games.omok.puzzle_checks import check, check_against_every_reply, shape_of

MONDAY = date(2026, 12, 21)


@pytest.fixture(scope="module")
def week():
    return [daily(MONDAY + timedelta(days), Control()) for days in range(7)]


def test_a_week_of_puzzles_is_valid_and_grows_harder(week):
    assert [puzzle.goal for puzzle in week] == [f"win in {moves}" for moves in "2334455"]
    assert len({shape_of(puzzle.match.position) for puzzle in week}) == 7
    for puzzle in week:
        check(puzzle)
        check_against_every_reply(puzzle)


def test_a_dates_puzzle_never_changes(week):
    pinned = [
        (30, "6,6"),
        (26, "5,12"),
        (20, "9,8"),
        (42, "5,7", "7,5"),
        (20, "6,9", "7,9", "9,9"),
        (40, "12,3", "12,7"),
        (28, "6,4", "6,6", "7,5", "9,4"),
    ]
    assert [(len(puzzle.match.moves), *puzzle.solutions) for puzzle in week] == pinned


@pytest.mark.parametrize("day", [date.min, date.max, pytest.param(date(2027, 4, 6), id="wordy")])
def test_dates_at_the_extremes_have_a_valid_puzzle(day):
    check(daily(day, Control()))


def test_it_stops_when_cancelled():
    control = Control()
    control.cancel()
    with pytest.raises(OutOfWork):
        daily(MONDAY, control)
