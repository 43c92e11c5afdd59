"""How an analysis of a large tree is stored: the packed tree once, and after that only the edits.

The packed tree is a note that nobody owns, so backups and salvage keep it like any other. The
analysis lists its edited nodes, and refers to untouched branches by their spans of that tree.
"""

import base64
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import replace
from weakref import WeakValueDictionary

import msgspec

from core.model.game import BadRecord
from core.model.packed import PackedTree, span_of
from core.model.record import Record
from core.model.tree import Node, assembled
from core.storage import schema
from core.storage.documents import Edited, Edits, RecordJson, Topic, Untouched

_NOBODY = ""
_in_memory: WeakValueDictionary[str, PackedTree] = WeakValueDictionary()
"""By digest. An analysis that the disk wouldn't take can still be opened from these."""


class _Trees(msgspec.Struct):
    """The part of `Edits` that is quick to read."""

    trees: list[str]


def record_with_edits(record: Record) -> RecordJson:
    """The record's main line as usual, and its tree under "edits"."""
    trees: dict[PackedTree, int] = {}
    nodes: list[Edited | Untouched] = []
    moves, last = -1, None
    for depth, node in record.tree.parts():
        moves += 1 + (node.packed_moves or 0)
        if not (span := span_of(node)):
            notes = node.comment, dict(node.labels), dict(node.properties)
            nodes.append(Edited(depth, node.move, *notes))
            last = None
            continue
        tree = trees.setdefault(span.tree, len(trees))
        if last and (last.depth, last.tree, last.end) == (depth, tree, span.start):
            last.end = span.end
        else:
            nodes.append(last := Untouched(depth, tree, span.start, span.end))
    _in_memory.update({tree.digest: tree for tree in trees})
    edits = Edits([tree.digest for tree in trees], nodes, moves)
    return replace(record, annotated=None).to_json() | {"edits": msgspec.to_builtins(edits)}


def compress(tree: Node) -> list[str]:
    """Returns the digests of the packed trees under it. Only the first call takes time."""
    return [span.tree.digest for _, node in tree.parts() if (span := span_of(node))]


def keep(connection: sqlite3.Connection, record: RecordJson) -> None:
    """Write the packed trees of a `record_with_edits`, unless the store has them."""
    for digest in msgspec.convert(record["edits"], _Trees).trees:
        topic = _topic(digest)
        query = "SELECT 1 FROM notes WHERE owner = ? AND topic = ?"
        if not connection.execute(query, (_NOBODY, topic.name)).fetchone():
            text = base64.b64encode(_in_memory[digest].compressed).decode()
            schema.write_note(connection, _NOBODY, topic, text)


def release(connection: sqlite3.Connection, edits: Edits) -> None:
    """After an analysis is erased: erase its packed trees, unless another uses them."""
    users = "SELECT 1 FROM games JOIN listings USING (id) WHERE kind = ? AND instr(document, ?)"
    for digest in edits.trees:
        if not connection.execute(users, ("analysis", digest)).fetchone():
            key = _NOBODY, _topic(digest).name
            connection.execute("DELETE FROM notes WHERE owner = ? AND topic = ?", key)


def edited_tree(edits: Edits, read_note: Callable[[str, Topic[str]], str | None]) -> Node:
    def packed(digest: str) -> PackedTree:
        if tree := _in_memory.get(digest):
            return tree
        if (text := read_note(_NOBODY, _topic(digest))) is None:
            raise BadRecord("The library under this analysis was lost when the store was damaged.")
        return PackedTree.from_compressed(base64.b64decode(text))

    def parts(trees: list[PackedTree]) -> Iterator[tuple[int, Node]]:
        for each in edits.nodes:
            if isinstance(each, Untouched):
                for node in trees[each.tree].siblings(each.start, each.end):
                    yield each.depth, node
            else:
                yield each.depth, Node(each.move, each.comment, each.labels, each.properties)

    return assembled(parts(list(map(packed, edits.trees))), keep_packed=True)


def _topic(digest: str) -> Topic[str]:
    return Topic(f"tree {digest}", str)
