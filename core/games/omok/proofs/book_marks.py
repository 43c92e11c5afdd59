"""How a book says who wins: by a label on a move's point, or by a comment."""

import re

from core.games.omok.geometry import equivalents
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.model.grid import Point
from core.model.match import replayed
from core.model.tree import Node

# Libraries have `a` on a move that wins and `c` on one that loses. Yixin and Rapfi write W and L.
_WINS = re.compile(r"[aA]|[wW][0-9*]*|必?[胜勝]")
_LOSES = re.compile(r"[cC]|[lL][0-9*]*|必?[败敗]")
_VERDICT = re.compile(
    r"^(?:(?P<black>black|[黑黒흑])|white|[白백]) ?"
    r"(?:wins?|必?[胜勝]ち?|필?승)(?: in \d+)?(?:[.!:。]|$)",
    re.IGNORECASE | re.MULTILINE,
)


def named_winner(node: Node) -> Stone | None:
    """By the node's comment."""
    if verdict := _VERDICT.search(node.comment):
        return Stone.BLACK if verdict["black"] else Stone.WHITE
    return None


def marked_winner(parent: Node, child: Node, mover: Stone) -> Stone | None:
    """Who the book says wins once `mover` has played the child's move, if it says."""
    label = parent.labels.get(child.move, "")
    # With a B beside them, A and C are only letters in a row.
    if label and not (label in "aAcC" and "bB"[label.isupper()] in parent.labels.values()):
        if _WINS.fullmatch(label):
            return mover
        if _LOSES.fullmatch(label):
            return mover.other
    return named_winner(child)


def recommended(board: Board, node: Node) -> dict[str, int]:
    """The moves that the book would play, and their mirror images, each with its child's index.

    Those marked as wins are preferred to unmarked ones, and those to the ones marked as losses.
    """
    ranks = {}
    for index, child in enumerate(node.children):
        try:
            replayed(board, child.move)
        except Refusal:
            continue
        winner = marked_winner(node, child, board.color)
        ranks[index] = 0 if winner is board.color else 1 if winner is None else 2
    moves = {node.children[i].move: i for i, rank in ranks.items() if rank == min(ranks.values())}
    images = {
        str(image): index
        for move, index in moves.items()
        if isinstance(point := board.parse(move), Point)
        for image in equivalents(point, board.stones, board.rules.size)
    }
    return moves | {image: index for image, index in images.items() if image not in moves}
