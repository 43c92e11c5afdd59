import math
from random import Random

import pytest

from core.games.omok.puzzles.forced_wins import BruteProofs, FreestyleProofs, Prover, proofs_for
from core.games.omok.puzzles.sparring import sparring
from core.games.omok.rules import Pass
from core.games.omok.spec import OMOK
from core.games.omok.threats import made_by
from core.workers.thinking import Control, Value
from tests.core.games.omok.puzzle_checks import check
from tests.support import tasks

LESSONS = tasks.of_lessons(OMOK)
TASKS = LESSONS + tasks.of_practice(OMOK, 1)
NODES, STEPS = 50_000, 10**7


def aiming(word, among=TASKS):
    return [each for each in among if each.values[0].aim.split()[0] == word]


@pytest.fixture(scope="module")
def engine():
    return OMOK.engine.load()


def legal(board):
    return [point for point in board.rules.points() if board.allows(point)]


def fives(board, color):
    shapes = board.shapes(color)
    return [each for each in board.rules.points() if each not in board.stones and shapes.five(each)]


@pytest.mark.parametrize("task", aiming("win"))
def test_the_engine_proves_each_win_and_it_plays_out_to_five(task, engine):
    puzzle = OMOK.pose(task, Control())
    board, proofs = puzzle.match.position, proofs_for(puzzle.match.position, STEPS, Control())
    assert not proofs.wins(board, puzzle.turns - 1)
    assert set(puzzle.solutions) == set(map(str, proofs.winning_moves(board, puzzle.turns)))
    for move in map(board.parse, puzzle.solutions):
        assert engine.analyse_move(board, move, NODES, Control()).value is Value.WIN
    while puzzle.turns > 1:
        puzzle = OMOK.sequel(puzzle, puzzle.solutions[-1], Control())
        check(puzzle)
    assert puzzle.match.play(puzzle.solutions[0]).outcome.winner == board.turn


@pytest.mark.parametrize("task", aiming("defend"))
def test_each_defense_holds_and_the_engine_beats_the_other_moves(task, engine):
    puzzle = OMOK.pose(task, Control())
    board, proofs = puzzle.match.position, FreestyleProofs(Prover(STEPS, Control()))
    assert proofs.wins(board.replay(Pass.PASS), 3)
    for move in legal(board):
        after = board.play(move)
        loses = any(proofs.wins(after, moves) for moves in range(1, 5))
        assert loses == (str(move) not in puzzle.solutions)
        if not loses or math.dist(move, board.parse(puzzle.solutions[0])) < 2:
            assert loses == (engine.analyse(after, NODES // 10, Control()).value is Value.WIN)


@pytest.mark.parametrize("task", aiming("four") + aiming("three"))
def test_a_shape_can_be_made_in_just_the_ways_given(task):
    board = OMOK.match_of(task).position
    ways = [p for p in legal(board) if task.aim in (each.kind for each in made_by(board, p))]
    assert task.solutions == tuple(map(str, ways))


@pytest.mark.parametrize("task", aiming("opening"))
def test_the_coach_finds_fault_with_just_the_wrong_opening_moves(task, engine):
    puzzle = OMOK.pose(task, Control())
    board = puzzle.match.position
    moves = list(map(str, board.opening_moves()))
    assert set(task.solutions) <= set(moves)
    assert OMOK.hint(board, Control()).move in task.solutions
    for move in [each for each in moves if each not in task.solutions][:2]:
        assert OMOK.judge(board, move, Control()).is_slip
        assert OMOK.refute(puzzle, move, Control()).line == (move,)


@pytest.mark.parametrize("task", [each for each in TASKS if each not in aiming("opening")])
def test_a_wrong_move_is_answered_with_a_line_that_does_what_is_said(task):
    puzzle = OMOK.pose(task, Control())
    board = puzzle.match.position
    wrong = [point for point in legal(board) if str(point) not in puzzle.solutions]
    wrong.sort(key=lambda point: (not made_by(board, point), math.dist(point, board.placed[-1])))
    for move in map(str, (*wrong[:3], wrong[-1])):
        match, refutation = puzzle.match, OMOK.refute(puzzle, move, Control())
        for each in refutation.line:
            match = match.play(each)
        end, reason = match.position, str(refutation.reason)
        assert refutation.line[0] == move
        assert all(reply in reason for reply in refutation.line[1:2])
        assert bool(end.five) == ("and makes five" in reason)
        if "two ways to make five" in reason:
            assert len(fives(end, board.color.other)) > 1 and not fives(end, board.color)
        elif puzzle.turns > 1 and not end.five and "forbidden" not in reason:
            assert not proofs_for(end, STEPS, Control()).wins(end, puzzle.turns - 1)


def test_trying_every_reply_finds_the_same_wins_as_the_relevance_zones():
    wins = 0
    for game in range(3):
        for board, _ in list(sparring(Random(game)))[-6:]:
            zones, brute = FreestyleProofs(Prover(STEPS, Control())), BruteProofs(STEPS, Control())
            if not zones.wins(board, 2):
                found = set(zones.winning_moves(board, 3))
                assert found == set(brute.winning_moves(board, 3))
                wins += len(found)
    assert wins
