"""Which of an engine's best moves the analysis board lists."""

from collections.abc import Iterable

from core.games.omok.geometry import equivalents, shape_symmetries
from core.games.omok.opening_rules import MOST_FIFTHS, distinct
from core.games.omok.rules import Board
from core.model.grid import Point
from core.study.assessment import CANDIDATES

_MOST_LINES = 12


def is_fifth_move(board: Board) -> bool:
    """Whether Black is to play the move of which Renju's opening rules ask for several."""
    return board.rules.rule == "renju" and len(board.placed) == 4 and not board.passes


def lines_to_search(board: Board) -> int:
    """More than are listed, if some may be mirror images of others."""
    if is_fifth_move(board):
        return MOST_FIFTHS * len(shape_symmetries(board.placed))
    symmetries = len(equivalents(board.rules.center, board.stones, board.rules.size))
    return min(CANDIDATES * symmetries, _MOST_LINES)


def worth_listing(board: Board, ranked: Iterable[Point]) -> list[Point]:
    """Of moves that a symmetric position makes alike, the best stands for all."""
    if is_fifth_move(board):
        return list(distinct(ranked, board.placed))[:MOST_FIFTHS]
    firsts: dict[Point, Point] = {}
    for move in ranked:
        firsts.setdefault(min(equivalents(move, board.stones, board.rules.size)), move)
    return list(firsts.values())[:CANDIDATES]
