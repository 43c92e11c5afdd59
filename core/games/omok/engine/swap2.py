"""The Swap2 opening: offer a position that favors neither color, or take the better side."""

from random import Random

from core.games.omok.engine.findings import LIKELY_WIN
from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.setup import cell_of
from core.games.omok.rules import Board, Choice
from core.games.omok.shapes import Stone
from core.games.omok.stand_in import scattered_points
from core.model.grid import Point
from core.workers.thinking import Decision

_MOST_NODES = 2_000_000
_TOO_CLOSE_TO_CALL = 15
_FIRST_LOOK = 150


def decide(searcher: Searcher, board: Board, nodes: int, rng: Random) -> Decision:
    nodes = min(nodes, _MOST_NODES)
    if board.choices:
        return _choose(searcher, board, nodes)
    points = scattered_points(board)
    rng.shuffle(points)
    # An offer ends with a black stone, so only that stone has to balance the position.
    if board.color is Stone.BLACK and board.placed:
        points = _fairest(searcher, points, nodes)
    return Decision(str(points[0]), nodes=searcher.nodes)


def _choose(searcher: Searcher, board: Board, nodes: int) -> Decision:
    found = searcher.deepen(nodes)
    for_white = max(-LIKELY_WIN, min(found.score, LIKELY_WIN))
    choice = Choice.WHITE if for_white >= 0 else Choice.BLACK
    if abs(for_white) < _TOO_CLOSE_TO_CALL and Choice.TWO_MORE in board.choices:
        choice = Choice.TWO_MORE
    return Decision(choice.value, score=abs(for_white), depth=found.depth, nodes=searcher.nodes)


def _fairest(searcher: Searcher, points: list[Point], nodes: int) -> list[Point]:
    """Look at every point briefly, then at the fairer half for longer, and so on."""

    def bias(point: Point) -> int:
        searcher.play(cell_of(point, searcher.size))
        score = searcher.deepen(each).score
        searcher.undo()
        return abs(score)

    each = min(_FIRST_LOOK, nodes // len(points))
    while len(points) > 1:
        ranked = sorted(points, key=bias)
        if searcher.stop[0]:
            return ranked if each <= _FIRST_LOOK else points
        points, each = ranked[: len(points) // 2], 3 * each
        if searcher.nodes + each * len(points) > nodes:
            break
    return points
