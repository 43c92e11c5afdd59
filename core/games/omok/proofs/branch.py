"""Walks a branch of a book, and lists what it claims."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from operator import xor
from typing import NamedTuple, cast

import numpy as np

from core.games.omok import zobrist
from core.games.omok.book import keyed_levels
from core.games.omok.proofs.book_marks import marked_winner, named_winner
from core.games.omok.proofs.claims import Claim
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.model.grid import Point
from core.model.match import replayed
from core.model.packed import Numbers, PackedTree
from core.model.tree import Node
from core.study.study import Study

_SAMPLE = 2000
"""So many of a branch's moves decide whose win it is taken for."""


class _Place(NamedTuple):
    node: Node
    moves: tuple[str, ...]
    board: Board
    winner: Stone | None = None


class Branch:
    """All that follows a study's place. Making one takes a moment, as it indexes the whole book.

    A position counts as the same in any order of moves and in any mirror image.
    """

    def __init__(self, study: Study) -> None:
        root = _Place(study.node, (), cast(Board, study.position))
        self.size = study.node.size + 1
        self._continued = _continued_keys(study)
        self.winner = named_winner(root.node)
        if study.depth:
            parent = study.tree.at(study.route[:-1])
            self.winner = marked_winner(parent, root.node, root.board.color.other)
        if self.winner is None:
            self.winner = _apparent_winner(root)
        self._root = root._replace(winner=self.winner)

    def claims(self) -> Iterator[Claim | None]:
        """One item for each position that is visited, so that progress can be counted."""
        seen = set[tuple[int, Stone]]()
        for place, following in _walk(self._root):
            _, moves, board, winner = place
            winners = [each.winner for each in following]
            if winner is None or board.stage or (winner in winners and board.color in winners):
                yield None
            elif following:
                is_covered = winner in winners
                absent = self._absent(board, following) if is_covered else None
                yield Claim(moves, board, winner, absent)
            elif (key := _key(board), winner) in seen or self._is_continued([key])[0]:
                yield None
            else:
                seen.add((key, winner))
                yield Claim(moves, board, winner)

    def _absent(self, board: Board, following: list[_Place]) -> tuple[Point, ...]:
        keys, size = zobrist.keys_of(board), board.rules.size
        after = {
            min(map(xor, keys, zobrist.changes(str(point), size)[board.color])): point
            for point in board.rules.points()
            if point not in board.stones
        }
        for place in following:
            after.pop(_key(place.board), None)
        continued = self._is_continued(list(after))
        return tuple(
            at for at, goes_on in zip(after.values(), continued, strict=True) if not goes_on
        )

    def _is_continued(self, keys: list[int]) -> Numbers:
        wanted, known = np.array(keys, np.uint64), self._continued
        return cast(Numbers, known.take(known.searchsorted(wanted), mode="clip") == wanted)


def _walk(root: _Place) -> Iterator[tuple[_Place, list[_Place]]]:
    """Each place in order, with those that follow it. Illegal moves are passed over."""
    waiting = [root]
    while waiting:
        node, moves, board, winner = place = waiting.pop()
        legal = [(child, after) for child in node.children if (after := _after(board, child.move))]
        marks = [marked_winner(node, child, board.color) for child, _ in legal]
        # If the book marks a win for the player to move, it says nothing of their other moves.
        usual = None if board.color in marks else winner
        following = [
            _Place(child, (*moves, child.move), after, usual if mark is None else mark)
            for (child, after), mark in zip(legal, marks, strict=True)
        ]
        yield place, following
        waiting += reversed(following)


def _apparent_winner(root: _Place) -> Stone | None:
    """The one side that the marks favor; or with no marks, the side that is given fewer choices.

    A winner needs one move at each turn. Failing that sign, it is the side that ends most lines.
    """
    sample = list(islice(_walk(root), _SAMPLE))
    if marked := {place.winner for place, _ in sample} - {None}:
        return marked.pop() if len(marked) == 1 else None
    forks = Counter(place.board.color for place, following in sample if following[1:])
    ends = Counter(_last_word(place.board) for place, following in sample if not following)
    return min(Stone, key=lambda side: (forks[side], -ends[side]))


def _last_word(board: Board) -> Stone:
    return board.color if board.foul else board.color.other


def _continued_keys(study: Study) -> Numbers:
    """Of the positions that the book has a move from, sorted."""
    tree, start = PackedTree.of(study.tree), cast(Board, study.at(()).position)
    is_move = tree.each([entry.is_move for entry in tree.entries]) > 0
    above = np.array([_key(start)], np.uint64)
    found = [above]
    for places, parents, keys in keyed_levels(tree, start):
        found.append(above[np.unique(parents[is_move[places]])])
        above = keys.min(axis=1)
    return np.sort(np.concatenate(found))


def _key(board: Board) -> int:
    return min(zobrist.keys_of(board))


def _after(board: Board, move: str) -> Board | None:
    try:
        return cast(Board, replayed(board, move)[1])
    except Refusal:
        return None
