"""A tree in a record's JSON: two flat lists beside `moves`, which a simple reader can ignore.

Line 0 is `moves`, and line N is the Nth of `variations`. A variation or a note hangs on a `line`,
`after` so many moves from the start of the game.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import Struct

from core.model.game import BadRecord, Position, Refusal
from core.model.grid import Point, read_pair
from core.model.match import Match, replayed
from core.model.text import prose, quoted, single_line
from core.model.tree import Node, assembled, check_size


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
