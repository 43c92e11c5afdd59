"""Positions for the engine's tests."""

from contextlib import contextmanager
from functools import cache

from core.games.omok.engine.team import team_at
from core.games.omok.rules import Board, Omok
from core.games.omok.spec import OMOK
from core.workers.thinking import Control

engine = OMOK.engine.load()


def after(moves, **options):
    rules = Omok(**options)
    board = rules.start(0)
    for move in moves.split():
        board = board.play(board.parse(move))
    return board


@contextmanager
def searcher_at(board):
    with team_at(board, Control(), 1) as team:
        yield team.searcher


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


def brute_force(board):
    """1, 0 or -1 for the player to move."""

    @cache
    def value(black, white):
        order = [None] * (len(black) + len(white))
        order[::2], order[1::2] = black, white
        position, best = type(board)(board.rules, tuple(order)), None
        for point in allowed(position):
            if position.play(point).five:
                return 1
            grown = (
                (black | {point}, white) if len(black) == len(white) else (black, white | {point})
            )
            best = max(-value(*grown), -1 if best is None else best)
        return best or 0

    return value(frozenset(board.placed[::2]), frozenset(board.placed[1::2]))
