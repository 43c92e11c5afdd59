"""What the library's games played from a position, however they had the board turned.

A position has eight Zobrist keys, one for each symmetry, and is filed under the least. Its move
is filed as seen through that same symmetry.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum
from operator import xor
from typing import NamedTuple

from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.games.omok.zobrist import Images, Keys, images_of, keys_of
from core.model.record import Record
from core.storage.library import IndexedMove, Library

MOST_GAMES = 100


class Ending(IntEnum):
    BLACK_WON = 0
    WHITE_WON = 1
    DRAWN = 2
    OPEN = 3
    """The game has no result, or the move is only in a variation."""


class Continuation(NamedTuple):
    move: str
    black_won: int
    white_won: int
    drawn: int
    open: int

    @property
    def games(self) -> int:
        return self.black_won + self.white_won + self.drawn + self.open


def explore(library: Library, board: Board) -> list[Continuation]:
    """The most played first. Of moves that a symmetric position makes alike, one stands for all."""
    images, keys = images_of(board.rules.size), keys_of(board)
    move_of = {_filed(keys, images[move]): move for move in reversed(images)}
    endings: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for number, ending, games in library.seen_from(min(keys)):
        endings[number][ending] = games
    found = (
        Continuation(move_of[number], *(counts[ending] for ending in Ending))
        for number, counts in endings.items()
    )
    return sorted(found, key=lambda continuation: -continuation.games)


def games_through(library: Library, board: Board) -> list[Record]:
    """Finished games that had this position, each as it had the board turned."""
    endings = Ending.BLACK_WON, Ending.WHITE_WON, Ending.DRAWN
    return library.games_from(min(keys_of(board)), endings, MOST_GAMES)


def indexed_moves(record: Record) -> Iterator[IndexedMove]:
    """Every move that was played, and every one in the variations, once."""
    match = record.match
    start = match.positions[match.played_from]
    assert isinstance(start, Board)
    images, result = images_of(start.rules.size), _ending(record)
    above, seen = [(keys_of(start), start.color)], set()
    for index, (depth, move) in enumerate(_moves(record), 1):
        del above[depth:]
        keys, color = above[-1]
        if move not in images:  # An opening's choice, or a library's move off the board.
            above.append((keys, color))
            continue
        filed = min(keys), _filed(keys, images[move])
        if filed not in seen:
            seen.add(filed)
            yield IndexedMove(*filed, result if depth == index else Ending.OPEN)
        above.append((tuple(map(xor, keys, images[move].keys[color])), color.other))


def _moves(record: Record) -> Iterator[tuple[int, str]]:
    """In preorder, with their depths."""
    if record.annotated is None:
        return enumerate(record.match.moves[record.match.played_from :], 1)
    return ((depth, node.move) for depth, node in record.annotated.preorder() if depth)


def _ending(record: Record) -> Ending:
    outcome, board = record.match.outcome, record.match.position
    assert isinstance(board, Board)
    if outcome is None:
        return Ending.OPEN
    if outcome.winner is None:
        return Ending.DRAWN
    return Ending.BLACK_WON if outcome.winner == board.seat_of(Stone.BLACK) else Ending.WHITE_WON


def _filed(keys: Keys, move: Images) -> int:
    least = min(keys)
    return min(number for key, number in zip(keys, move.numbers, strict=True) if key == least)
