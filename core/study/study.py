"""A record's tree of variations, and a place in it. Immutable, so undo is keeping the old one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple, Self

from core.model.game import Position, Refusal, Rules
from core.model.match import Match, fault_of
from core.model.record import Record, TableState, new_seed
from core.model.remark import Words, say
from core.model.text import prose, single_line
from core.model.tree import Node, Route, check_size

MAX_LABEL = 40


class Transposition(NamedTuple):
    """Another place in the tree with the position on the board, and what the tree says there."""

    route: Route
    symmetry: int
    """The game's number for the turn or mirroring that lays that position on this one, or 0."""
    moves: list[str]
    """These and the labels are as they lie on this board."""
    labels: dict[str, str]
    comment: str


@dataclass(frozen=True, eq=False)
class Study:
    source: Record
    """As it was opened. It supplies the players, the set-up and the result."""
    tree: Node
    line: Route
    """The line being followed, to its end, so that a step back and forth stays in a variation."""
    match: Match
    """The line, as far as the position on the board."""
    unplayed: int = 0
    """How many more moves lead to the place in the tree. The first of them is illegal."""

    @classmethod
    def of(cls, record: Record) -> Self:
        """At the first place where there is something to read or to choose, or else the end."""
        # A copy is a game of its own, and belongs to no table.
        source, tree = replace(record, id="", table=TableState()), record.tree
        start = cls(source, tree, (), record.match.rewound(record.match.played_from))
        plain = takewhile(_is_plain, (tree, *tree.main_line()))
        return start.at((0,) * len(list(plain)))

    @property
    def record(self) -> Record:
        return self.source.with_tree(self.tree)

    @property
    def position(self) -> Position:
        return self.match.position

    @property
    def depth(self) -> int:
        return len(self.match.moves) - self.match.played_from + self.unplayed

    @property
    def fault(self) -> Words:
        """Why the place in the tree can't be reached on the board, if it can't."""
        if not self.unplayed:
            return ""
        move = self.tree.at(self.route[: self.depth - self.unplayed + 1]).move
        why = fault_of(self.position, move)
        return say("Move {} is illegal. {}", self.match.last_number() + 1, why)

    @property
    def route(self) -> Route:
        return self.line[: self.depth]

    @property
    def node(self) -> Node:
        return self.tree.at(self.route)

    @property
    def last_fork(self) -> int | None:
        """The depth of the latest position, before this one, from which several moves lead."""
        above = self.tree.along(self.route)[:-1]
        return max((depth for depth, node in enumerate(above) if node.children[1:]), default=None)

    # Getting about.

    def at(self, route: Route) -> Self:
        nodes = self.tree.along(route)
        moves, start = [node.move for node in nodes[1:]], self.match.played_from
        shared = _shared_length(moves, self.match.moves[start:])
        match = self.match.rewound(start + shared).as_far_as_legal(moves[shared:])
        stays = self.line and self.line[: len(route)] == route
        line = self.line if stays else route + (0,) * len(nodes[-1].main_line())
        unplayed = start + len(moves) - len(match.moves)
        return replace(self, line=line, match=match, unplayed=unplayed)

    def stepped(self, moves: int) -> Self:
        return self.at(self.line[: max(0, self.depth + moves)])

    def switched(self, step: int) -> Self:
        """To another variation of the last fork, or with none behind, of the next one."""
        nodes = self.tree.along(self.line)
        ahead = (depth for depth, node in enumerate(nodes) if node.children[1:])
        fork = next(ahead, None) if self.last_fork is None else self.last_fork
        if fork is None:
            raise Refusal("There is no variation yet. Step back and play another move.")
        return self.at((*self.line[:fork], (self.line[fork] + step) % len(nodes[fork].children)))

    # Editing.

    def played(self, moves: Sequence[str]) -> Self:
        """All of them or none. A move that the tree doesn't have yet starts a variation."""
        if self.unplayed:
            raise Refusal(say("{} Step back to play on.", self.fault))
        check_size(0, len(self.match.moves) + len(moves))
        match = self.match
        for number, move in enumerate(moves, 1):
            try:
                match = match.replay(move)
            except Refusal as refusal:
                if len(moves) == 1:
                    raise
                words = say("Move {} of these {}: {}", number, len(moves), refusal.words)
                raise Refusal(words) from refusal
        route, node, new = self.route, self.node, list(match.moves[len(self.match.moves) :])
        while new and new[0] in (known := [child.move for child in node.children]):
            step = known.index(new.pop(0))
            route, node = (*route, step), node.children[step]
        if not new:
            return replace(self, match=match).at(route)
        check_size(self.tree.size + len(new), 0)
        grown = replace(node, children=(*node.children, *Node.of_line(new).children))
        line = (*route, len(node.children), *[0] * (len(new) - 1))
        return replace(self, tree=self.tree.replaced(route, grown), line=line, match=match)

    def entered(self, moves: Sequence[str]) -> Self:
        """Like `played`, but a line that repeats the game from its start is played from there."""
        try:
            return self.played(moves)
        except Refusal:
            if len(moves) < 2 or not self.depth or moves[0] != self.tree.at(self.line[:1]).move:
                raise
        return self.at(()).played(moves)

    def promoted(self) -> Self:
        tree, route = self.tree.promoted(self.route)
        if tree is self.tree:
            raise Refusal("This is the main line already.")
        return replace(self, tree=tree, line=route + self.line[self.depth :])

    def pruned(self) -> Self:
        """Without the latest move and all that follows it."""
        if not self.depth:
            raise Refusal("This is the start. Step to the move that you want to delete.")
        return replace(self, tree=self.tree.without(self.route), line=()).at(self.route[:-1])

    def commented(self, text: str) -> Self:
        if (comment := prose(text).strip()) == self.node.comment:
            return self
        return replace(self, tree=self.tree.commented(self.route, comment))

    def labelled(self, point: str, text: str) -> Self:
        """No text takes the label away."""
        if len(text) > MAX_LABEL:
            raise Refusal(f"A label can have at most {MAX_LABEL} characters.")
        node = self.node
        labels = {
            at: label for at, label in {**node.labels, point: single_line(text)}.items() if label
        }
        if labels == node.labels:
            return self
        return replace(self, tree=self.tree.replaced(self.route, replace(node, labels=labels)))


def unnamed(match: Match) -> Record:
    """A record for a position that nobody played."""
    return Record(match, match.rules.seats)


def empty_board(rules: Rules) -> Record:
    return unnamed(Match.start(rules, new_seed()))


def _is_plain(node: Node) -> bool:
    return len(node.children) == 1 and not (node.comment or node.labels)


def _shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = zip(one, other, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
