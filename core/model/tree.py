"""A tree of variations, with comments. Immutable, so undo is keeping the earlier root.

A tree can be deeper than Python's stack, so nothing here is recursive. A large one is held in
arrays (see `packed`), and makes its nodes as they are visited, so compare nodes by route, not `is`.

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

MAX_NODES = 20_000_000
LARGE = 20_000
"""A tree that is read with more moves than this is packed."""
MAX_COMMENT = 10_000
UNCHECKED = "UNCHECKED"
"""A root's property: the tree may hold illegal moves, so each is checked when it is reached."""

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
    children: Sequence["Node"] = field(default=(), repr=False)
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

    @property
    def packed_moves(self) -> int | None:
        """How many moves follow, if this node and all of them are in arrays."""
        return None

    def packed_samples(self) -> Iterator["Node"]:
        """For such a node: the different moves and notes that follow it."""
        return iter(())

    def parts(self) -> Iterator[tuple[int, "Node"]]:
        """Like `preorder`, but a packed node stands for its whole branch, so this is quick."""
        waiting = [(0, self)]
        while waiting:
            depth, node = waiting.pop()
            yield depth, node
            if node.packed_moves is None:
                waiting += [(depth + 1, child) for child in reversed(node.children)]

    def samples(self) -> Iterator["Node"]:
        """Nodes that between them have every move and note of the tree, in no order."""
        for _, node in self.parts():
            yield node
            if node.packed_moves:
                yield from node.packed_samples()

    @property
    def size(self) -> int:
        """How many moves follow this node, in all variations."""
        return sum(1 + (node.packed_moves or 0) for _, node in self.parts()) - 1

    @property
    def is_packed(self) -> bool:
        """Whether any part of it is."""
        return any(node.packed_moves is not None for _, node in self.parts())

    def after(self, moves: Sequence[str]) -> "Node":
        """The tree, with these moves played first."""
        if not moves:
            return self
        return Node.of_line(moves).replaced((0,) * len(moves), replace(self, move=moves[-1]))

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


def assembled(preorder: Iterable[tuple[int, Node]], *, keep_packed: bool = False) -> Node:
    """The tree whose `preorder` this is, or with `keep_packed` whose `parts` these are.

    Apart from that, the nodes' own children are ignored.
    """
    waiting: list[tuple[int, Node]] = []
    for depth, node in reversed(list(preorder)):
        if keep_packed and node.packed_moves is not None:
            waiting.append((depth, node))
            continue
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


def tree_json(root: Node, given: int, played: int) -> dict[str, list[dict[str, Any]]]:
    """Line 0 has `played` moves after the given ones. An illegal next one starts a variation."""
    variations: list[dict[str, Any]] = []
    notes = []
    lines_above: list[int] = []
    above = -1
    for depth, node in root.preorder():
        del lines_above[depth:]
        line = lines_above[-1] if depth else 0
        # Preorder only steps back to reach a later sibling.
        if depth <= above or (depth > played and not line):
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
    at_root = (note for note in notes if (note.line, note.after) == root)
    is_checked = not any(UNCHECKED in note.properties for note in at_root)
    nodes = {root: Node()}
    children: dict[_Address, list[_Address]] = {root: []}
    for line, (parent, moves) in enumerate(lines):
        _require_known(parent, nodes)
        if line and is_checked and not children[parent]:
            raise BadRecord(f"Variation {line} starts after the last move of its line.")
        for move in moves:
            child = _Address(line, parent.after + 1)
            nodes[child], children[child] = Node(move), []
            children[parent].append(child)
            parent = child
    for note in notes:
        _require_known(address := _Address(note.line, note.after), nodes)
        nodes[address] = _annotated(nodes[address], note)
    start = match.positions[match.played_from]
    return assembled(_replay(root, start, nodes, children, replayed if is_checked else _only_read))


def _only_read(start: Position, text: str) -> tuple[str, Position]:
    return str(start.parse(text)), start


def _replay(
    root: _Address,
    start: Position,
    nodes: dict[_Address, Node],
    children: dict[_Address, list[_Address]],
    play: Callable[[Position, str], tuple[str, Position]],
) -> list[tuple[int, Node]]:
    preorder = [(0, nodes[root])]
    waiting = [(child, start) for child in reversed(children[root])]
    while waiting:
        address, before = waiting.pop()
        node = nodes[address]
        try:
            move, position = play(before, node.move)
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
