"""A tree of variations, with comments. Immutable, so undo is keeping the earlier root.

A tree can be deeper than Python's stack, so nothing here is recursive.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from core.model.game import BadRecord, Refusal
from core.model.match import MAX_MOVES

MAX_NODES = 200_000
MAX_COMMENT = 10_000

Route = tuple[int, ...]
"""The way from the root to a node: which child to take at each step."""


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    move: str = ""
    """In record notation. A root has none: it stands for the position that was set up."""
    comment: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Text to show on the board, by the point in record notation."""
    properties: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What else a file said here, by its SGF name. It is only kept to be written back."""
    children: tuple["Node", ...] = field(default=(), repr=False)
    """The main line's move comes first."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._outline() == other._outline()

    def _outline(self) -> list[object]:
        return [(at, n.move, n.comment, n.labels, n.properties) for at, n in self.preorder()]

    @classmethod
    def of_line(cls, moves: Iterable[str]) -> "Node":
        return assembled(enumerate(map(cls, ("", *moves))))

    @property
    def has_notes(self) -> bool:
        return bool(self.comment or self.labels or self.properties)

    @property
    def is_bare_line(self) -> bool:
        """Whether a list of moves would say all that this tree does."""
        return not any(node.has_notes or node.children[1:] for _, node in self.preorder())

    def preorder(self) -> Iterator[tuple[int, "Node"]]:
        """Every node with its depth: this one, then each child with all that follows it."""
        waiting = [(0, self)]
        while waiting:
            depth, node = waiting.pop()
            yield depth, node
            waiting += [(depth + 1, child) for child in reversed(node.children)]

    def main_line(self) -> list["Node"]:
        """The nodes after this one, taking the first child each time."""
        line = [self]
        while line[-1].children:
            line.append(line[-1].children[0])
        return line[1:]

    def along(self, route: Route) -> list["Node"]:
        """This node, and then one for each step."""
        nodes = [self]
        for step in route:
            nodes.append(nodes[-1].children[step])
        return nodes

    def at(self, route: Route) -> "Node":
        return self.along(route)[-1]

    def played(self, route: Route, move: str) -> tuple["Node", Route]:
        """The tree with `move` after `route`, unless it is there already, and the way to it."""
        known = [child.move for child in self.at(route).children]
        if move in known:
            return self, (*route, known.index(move))
        check_size(sum(1 for _ in self.preorder()), len(route) + 1)
        grown = self._with_children(route, lambda children: (*children, Node(move)))
        return grown, (*route, len(known))

    def promoted(self, route: Route) -> tuple["Node", Route]:
        """The line goes first at the last fork where it doesn't, and so has a new route."""
        forks = [depth for depth, step in enumerate(route) if step]
        if not forks:
            return self, route
        before, step, after = route[: forks[-1]], route[forks[-1]], route[forks[-1] + 1 :]
        tree = self._with_children(before, lambda old: (old[step], *old[:step], *old[step + 1 :]))
        return tree, (*before, 0, *after)

    def without(self, route: Route) -> "Node":
        """The tree less a move and all that follows it."""
        step = route[-1]
        return self._with_children(route[:-1], lambda old: (*old[:step], *old[step + 1 :]))

    def commented(self, route: Route, comment: str) -> "Node":
        if len(comment) > MAX_COMMENT:
            raise Refusal(f"A comment can have at most {MAX_COMMENT:,} characters.")
        return self.replaced(route, replace(self.at(route), comment=comment))

    def replaced(self, route: Route, node: "Node") -> "Node":
        for parent, step in reversed(list(zip(self.along(route), route, strict=False))):
            children = (*parent.children[:step], node, *parent.children[step + 1 :])
            node = replace(parent, children=children)
        return node

    def _with_children(
        self, route: Route, change: Callable[[Sequence["Node"]], tuple["Node", ...]]
    ) -> "Node":
        node = self.at(route)
        return self.replaced(route, replace(node, children=change(node.children)))


def assembled(preorder: Iterable[tuple[int, Node]]) -> Node:
    """The tree whose `preorder` this is. The nodes' own children are ignored."""
    waiting: list[tuple[int, Node]] = []
    for depth, node in reversed(list(preorder)):
        children = []
        while waiting and waiting[-1][0] > depth:
            children.append(waiting.pop()[1])
        whole = Node(node.move, node.comment, node.labels, node.properties, tuple(children))
        waiting.append((depth, whole))
    return waiting[0][1]


def check_size(moves: int, depth: int) -> None:
    if moves > MAX_NODES:
        raise BadRecord(f"A game can have at most {MAX_NODES:,} moves in all its variations.")
    if depth > MAX_MOVES:
        raise BadRecord(f"A game can have at most {MAX_MOVES:,} moves.")
