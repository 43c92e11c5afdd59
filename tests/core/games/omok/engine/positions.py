"""Positions for the engine's tests."""

from core.games.omok.rules import Board, Omok
from core.games.omok.spec import OMOK

engine = OMOK.engine.load()


def after(moves, **options):
    rules = Omok(**options)
    board = rules.start(0)
    for move in moves.split():
        board = board.play(board.parse(move))
    return board


def allowed(board):
    return [point for point in board.rules.points() if board.allows(point)]


def scrambled(rng, rule, size, stones):
    """Random stones, leaving nobody a five to make. It may stop a little short."""
    board = Board(Omok(size, rule))
    points = board.rules.points()
    while len(board.placed) < stones:
        rng.shuffle(points)
        options = (board.play(point) for point in points if board.allows(point))
        quiet = next((option for option in options if not fives(option, board.color)), None)
        if quiet is None or quiet.outcome:
            break
        board = quiet
    return board


def fives(board, color):
    shapes = board.shapes(color)
    return [p for p in board.rules.points() if p not in board.stones and shapes.five(p)]
