from datetime import date, timedelta

import pytest

from core.games.omok.puzzles.daily import daily
from core.games.omok.puzzles.forced_wins import OutOfWork, Prover, Sides
from core.games.omok.puzzles.posing import sequel
from core.workers.thinking import Control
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


def test_every_right_move_is_met_by_a_defense_that_lasts_to_the_final_turn(week):
    for start in week:
        for move in start.solutions:
            puzzle = start
            while puzzle.turns > 1:
                rest = sequel(puzzle, move, Control())
                assert rest.match.moves[:-1] == (*puzzle.match.moves, move)
                assert (rest.turns, rest.goal) == (puzzle.turns - 1, f"win in {puzzle.turns - 1}")
                assert not Prover(10**7, Control()).wins(
                    Sides.of(rest.match.position), rest.turns - 1
                )
                check(rest)
                puzzle, move = rest, rest.solutions[-1]
            assert puzzle.match.play(move).outcome.winner == start.match.position.turn


def test_on_the_last_two_turns_the_solutions_are_all_the_moves_that_win(week):
    def fives(board, color):
        return [p for p in board.rules.points() if board.allows(p) and board.shapes(color).five(p)]

    two = sequel(week[1], week[1].solutions[0], Control())
    board = two.match.position
    after = {p: board.play(p) for p in board.rules.points() if board.allows(p)}
    assert set(two.solutions) == {
        str(p)
        for p, each in after.items()
        if len(fives(each, board.color)) > 1 and not fives(each, board.color.other)
    }
    one = sequel(two, two.solutions[0], Control())
    assert set(one.solutions) == set(map(str, fives(one.match.position, board.color)))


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
