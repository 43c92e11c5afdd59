"""Turns stones that stand on a board into the moves that a match is given."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from core.games.omok.shapes import Stone
from core.model.game import PASS
from core.model.grid import Point


def dealt(black: Sequence[Point], white: Sequence[Point], to_move: Stone) -> list[str]:
    """In turn, Black first, with a pass where a side has fewer or the other is to move."""
    moves = [str(turn) for turn in chain(*zip_longest(black, white, fillvalue=PASS))]
    if to_move is Stone.BLACK:
        return moves
    return moves[:-1] if moves[-1:] == [PASS] else [*moves, PASS]
