"""An opening book: a tree in which a position is found by any order of moves, in any mirror image.

Every node has the eight Zobrist keys of its position, and is known by the least of them.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from core.games.omok import zobrist
from core.games.omok.geometry import turned_move
from core.games.omok.opening_rules import is_choice
from core.games.omok.rules import Board
from core.model.grid import read_pair
from core.model.packed import Numbers, PackedTree, span_of
from core.model.tree import Node, Route
from core.study.study import Study, Transposition

MOST_TRANSPOSITIONS = 16


class KeyedLevel(NamedTuple):
    places: Numbers
    parents: Numbers
    keys: Numbers
    """For each place, the key of its position's image under each symmetry."""


def keyed_levels(tree: PackedTree, start: Board) -> Iterator[KeyedLevel]:
    names, moves = _numbered_moves(tree)
    takes_a_turn = np.array([bool(name) and not is_choice(name) for name in names])
    changes = np.zeros((len(names), 2, 8), np.uint64)
    for number in np.flatnonzero(takes_a_turn):
        changes[number] = zobrist.changes(names[number], start.rules.size)
    keys, colors = np.array([zobrist.keys_of(start)], np.uint64), np.array([start.color], np.uint8)
    for places, parents in tree.levels():
        played, colors = moves[places], colors[parents]
        keys = keys.take(parents, axis=0)
        keys ^= changes.reshape(-1, 8).take(played.astype(np.intp) * 2 + colors, axis=0)
        colors ^= takes_a_turn[played]
        yield KeyedLevel(places, parents, keys)


def on_taken_points(tree: PackedTree) -> Numbers:
    """The places of the moves that repeat a point of their own line."""
    names, moves = _numbered_moves(tree)
    is_stone = np.array([read_pair(name) is not None for name in names])[moves]
    is_stone[tree.bare_labels] = False
    # A line's stones are a bit for each of the names.
    stones, taken = np.zeros((1, len(names) // 64 + 1), np.uint64), [np.empty(0, np.intp)]
    for places, parents in tree.levels():
        stones, played = stones.take(parents, axis=0), moves[places]
        words = np.arange(len(places)) * stones.shape[1] + played // 64
        bits = is_stone[places].astype(np.uint64) << (played % 64).astype(np.uint64)
        taken.append(places[stones.ravel()[words] & bits > 0])
        stones.ravel()[words] |= bits
    return np.sort(np.concatenate(taken))


def _numbered_moves(tree: PackedTree) -> tuple[list[str], Numbers]:
    """The different moves, and for each place the index of its own."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    moves = tree.each([numbers[entry.move] for entry in tree.entries])
    return list(numbers), moves


class _Index:
    """The least key of each node that has something to tell: a move, a label or a comment."""

    def __init__(self, tree: PackedTree, start: Board) -> None:
        self._tree = tree
        self._keys = np.zeros(len(tree.depths), np.uint64)
        self._parents = np.zeros(len(tree.depths), np.int32)
        above: Numbers = np.zeros(1, np.intp)
        for places, parents, keys in keyed_levels(tree, start):
            self._keys[places], self._parents[places] = keys.min(axis=1), above[parents]
            above = places
        tells = tree.each([bool(entry.comment) and entry.is_move for entry in tree.entries]) > 0
        tells[self._parents] = True
        self._keys[~tells] = 0

    def lines_to(self, key: int) -> Iterator[list[str]]:
        for place in np.flatnonzero(self._keys == key)[:MOST_TRANSPOSITIONS].tolist():
            line = []
            while place:
                line.append(self._tree.entry_at(place).move)
                place = self._parents[place]
            yield line[::-1]


class Book:
    """Its method blocks, and is for one thread at a time.

    A packed tree is indexed once. After an edit, only the edited nodes are indexed again.
    """

    def __init__(self) -> None:
        self._root: Node | None = None
        self._packed: dict[PackedTree, _Index] = {}
        self._indexes: list[_Index] = []

    def transpositions(self, study: Study) -> list[Transposition]:
        """The other places of the study's tree that have the position on its board."""
        start, board = study.match.positions[study.match.played_from], study.position
        assert isinstance(start, Board) and isinstance(board, Board)
        if study.unplayed:
            return []
        if study.tree is not self._root:
            self._index(study.tree, start)
        key = min(zobrist.keys_of(board))
        lines = (line for index in self._indexes for line in index.lines_to(key))
        # An index may still have a line that was deleted, or one that is illegal.
        routes = {_route_of(study.tree, line) for line in lines} - {study.route}
        others = (study.at(route) for route in sorted(each for each in routes if each))
        return [found for other in others if (found := _seen_on(board, other))]

    def _index(self, root: Node, start: Board) -> None:
        trees = {span.tree for _, node in root.parts() if (span := span_of(node))}
        self._packed = {tree: self._packed.get(tree) or _Index(tree, start) for tree in trees}
        self._indexes = [*self._packed.values(), _Index(PackedTree.of(root, whole=False), start)]
        self._root = root


def _route_of(node: Node, line: list[str]) -> Route | None:
    route = []
    for move in line:
        moves = [child.move for child in node.children]
        if move not in moves:
            return None
        route.append(moves.index(move))
        node = node.children[route[-1]]
    return tuple(route)


def _seen_on(board: Board, other: Study) -> Transposition | None:
    there, node, size = other.position, other.node, board.rules.size
    assert isinstance(there, Board)
    keys, key = zobrist.keys_of(there), zobrist.keys_of(board)[0]
    # In an opening, the same stones come before and after a choice.
    if other.unplayed or key not in keys or (there.duty, there.turn) != (board.duty, board.turn):
        return None
    symmetry = keys.index(key)
    moves = [turned_move(child.move, symmetry, size) for child in node.children]
    labels = {turned_move(point, symmetry, size): text for point, text in node.labels.items()}
    return Transposition(other.route, symmetry, moves, labels, node.comment)
