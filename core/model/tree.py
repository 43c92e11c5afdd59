"""A tree of variations, with comments. Immutable, so undo is keeping the earlier root.

A tree can be deeper than Python's stack, so nothing here is recursive.

In a record's JSON, a tree is two flat lists beside `moves`, which a simple reader can ignore. Line
0 is `moves`, and line N is the Nth of `variations`. A variation or a note hangs on a `line`,
`after` so many moves from the start of the game.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from msgspec import Struct

from core.model.game import BadRecord, Position, Refusal
from core.model.grid import Point, read_pair
from core.model.match import MAX_MOVES, Match, replayed
from core.model.text import prose, quoted, single_line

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


class VariationJson(Struct):
    line: int = 0
    after: int = 0
    moves: tuple[str, ...] = ()


class NoteJson(Struct):
    line: int = 0
    after: int = 0
    comment: str = ""
    labels: dict[str, str] = {}
    properties: dict[str, list[str]] = {}


def tree_json(root: Node, given: int) -> dict[str, list[dict[str, Any]]]:
    variations: list[dict[str, Any]] = []
    notes = []
    lines_above: list[int] = []
    above = -1
    for depth, node in root.preorder():
        del lines_above[depth:]
        line = lines_above[-1] if depth else 0
        if depth <= above:  # Preorder only steps back to reach a later sibling.
            variations.append({"line": line, "after": given + depth - 1, "moves": []})
            line = len(variations)
        if line:
            variations[line - 1]["moves"].append(node.move)
        if node.has_notes:
            notes.append({"line": line, "after": given + depth, **_note_json(node)})
        lines_above.append(line)
        above = depth
    return {"variations": variations, "notes": notes}


def _note_json(node: Node) -> dict[str, Any]:
    note = {
        "comment": node.comment,
        "labels": dict(node.labels),
        "properties": {name: list(values) for name, values in node.properties.items()},
    }
    return {key: value for key, value in note.items() if value}


class _Address(NamedTuple):
    line: int
    after: int


def read_tree(
    variations: Sequence[VariationJson], notes: Sequence[NoteJson], match: Match
) -> Node | None:
    """The tree around `match`, replayed through the rules; None if the record has none."""
    if not (variations or notes):
        return None
    played = match.moves[match.played_from :]
    lines = [(_Address(0, match.given), played)]
    lines += [(_Address(each.line, each.after), each.moves) for each in variations]
    size = sum(len(moves) for _, moves in lines)
    check_size(size, max(start.after + len(moves) for start, moves in lines))

    root = _Address(0, match.given)
    nodes = {root: Node()}
    children: dict[_Address, list[_Address]] = {root: []}
    for line, (parent, moves) in enumerate(lines):
        _require_known(parent, nodes)
        if line and not children[parent]:
            raise BadRecord(f"Variation {line} starts after the last move of its line.")
        for move in moves:
            child = _Address(line, parent.after + 1)
            nodes[child], children[child] = Node(move), []
            children[parent].append(child)
            parent = child
    for note in notes:
        _require_known(address := _Address(note.line, note.after), nodes)
        nodes[address] = _annotated(nodes[address], note)
    return assembled(_replay(root, match.positions[match.played_from], nodes, children))


def _replay(
    root: _Address,
    start: Position,
    nodes: dict[_Address, Node],
    children: dict[_Address, list[_Address]],
) -> list[tuple[int, Node]]:
    preorder = [(0, nodes[root])]
    waiting = [(child, start) for child in reversed(children[root])]
    while waiting:
        address, before = waiting.pop()
        node = nodes[address]
        try:
            move, position = replayed(before, node.move)
        except Refusal as refusal:
            raise BadRecord(f"In variation {address.line}: {refusal}", address.after) from refusal
        preorder.append((address.after - root.after, replace(node, move=move)))
        waiting += [(child, position) for child in reversed(children[address])]
    return preorder


def _require_known(address: _Address, nodes: dict[_Address, Node]) -> None:
    if address not in nodes:
        raise BadRecord(
            f"A variation or note follows move {address.after} of line {address.line},"
            " which isn't there."
        )


def _annotated(node: Node, note: NoteJson) -> Node:
    labels = {_point(at): single_line(text) for at, text in note.labels.items()}
    properties = {_name(name): tuple(map(prose, each)) for name, each in note.properties.items()}
    return Node(node.move, prose(note.comment), labels, properties)


def _point(text: str) -> str:
    if not (pair := read_pair(text)):
        raise BadRecord(f'A label must be on a point such as "8,8", not {quoted(text)}.')
    return str(Point(*pair))


def _name(text: str) -> str:
    if not re.fullmatch("[A-Za-z]+", text):
        raise BadRecord(f"A property's name must be letters, not {quoted(text)}.")
    return text.upper()
