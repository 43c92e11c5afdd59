"""What must hold of every daily puzzle."""

from itertools import product

from core.games.omok.puzzles.forced_wins import Prover, Sides
from core.games.omok.threats import threats
from core.workers.thinking import Control


def check(puzzle):
    """The line is legal, and the solver makes five with the very move that the goal names."""
    match, moves = puzzle.match, int(puzzle.goal.removeprefix("win in "))
    assert match.outcome is None
    assert puzzle.line[0] == puzzle.solutions[0]
    assert len(puzzle.line) == 2 * moves - 1
    for move in puzzle.line:
        match = match.play(move)
    assert match.outcome.winner == puzzle.match.position.turn
    assert max(len(str(puzzle.hint)), len(str(puzzle.explanation))) <= 110


def check_against_every_reply(puzzle):
    """The proof skips replies that it holds to be harmless. Here they are played all the same."""
    moves, prover = int(puzzle.goal.removeprefix("win in ")), Prover(10**7, Control())
    for solution in puzzle.solutions:
        board = puzzle.match.play(solution).position
        fives = [gap for threat in threats(board) if threat.is_four for gap in threat.gaps]
        for reply in fives or filter(board.allows, board.rules.points()):
            after = board.play(reply)
            assert not after.five
            assert prover.wins(Sides.of(after), moves - 1), (solution, reply)


def shape_of(board):
    """The same for positions that differ only by a turn, a mirror or a shift."""
    shapes = []
    for down, across, swap in product((1, -1), repeat=3):
        stones = {(r * down, c * across)[::swap]: color for (r, c), color in board.stones.items()}
        top, left = map(min, zip(*stones, strict=True))
        shapes.append(tuple(sorted((r - top, c - left, color) for (r, c), color in stones.items())))
    return min(shapes)
