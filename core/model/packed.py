"""A large tree, in two arrays. Its `Node`s are made only as they are visited.

Both arrays have a place for each move, in preorder. One gives its depth, and the other its entry:
the move with its notes. A million moves share a few hundred entries.

    h8 ── i9 ── j10         depths   0     1   2   3    2
     └─── h9                entries  root  h8  i9  j10  h9

So a move and all that follows it is one span of the arrays. An edit makes ordinary nodes along its
own line, and every other branch stays a span.
"""

import hashlib
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import count, pairwise, starmap
from typing import NamedTuple, Self, overload

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from core.model.tree import Node, Route

Numbers = NDArray[np.integer]

_NODES_KEPT = 20_000


class Entry(Struct, frozen=True, array_like=True, gc=False):
    move: str = ""
    label: str = ""
    """Shown on this move's point, in the position before it."""
    comment: str = ""
    properties: tuple[tuple[str, tuple[str, ...]], ...] = ()
    is_move: bool = True
    """If not, it only holds a label for a point that no move follows."""
    spelling: bytes = b""
    """As the file had it, so that what wasn't changed can be written back the same."""


class _Arrays(Struct, array_like=True):
    entries: list[Entry]
    depths: bytes
    kinds: bytes


class Level(NamedTuple):
    """All the moves at one depth."""

    places: Numbers
    parents: Numbers
    """For each, its parent's index within the level above."""


class PackedTree:
    def __init__(self, entries: list[Entry], depths: Numbers, kinds: Numbers) -> None:
        """`kinds` are indexes of `entries`."""
        self.entries = entries
        self.depths: Numbers = depths.astype("<u2", copy=False)
        self.kinds: Numbers = kinds.astype(_index_type(entries), copy=False)
        self.node = lru_cache(_NODES_KEPT)(self._node)

    @classmethod
    def of(cls, root: Node, *, whole: bool = True) -> Self:
        """Without `whole`, a branch that is packed already is cut off after its first move."""
        parts = list(_labelled_parts(root, whole))
        entries: list[Entry] = []
        offsets: dict[PackedTree, int] = {}
        for _, part, _ in parts:
            if part and part.tree not in offsets:
                offsets[part.tree] = len(entries)
                entries += part.tree.entries
        # A node that was copied for an edit further on gets its old entry back, with its spelling.
        unspelled = {replace(each, spelling=b""): kind for kind, each in enumerate(entries)}
        known = defaultdict(count(len(entries)).__next__, unspelled)
        size = sum(part.end - part.start if part else 1 for _, part, _ in parts)
        depths, kinds, at = np.empty(size, np.uint16), np.empty(size, np.uint32), 0
        for depth, part, entry in parts:
            end = at + (part.end - part.start if part else 1)
            if part:
                own = part.tree.depths[part.start : part.end]
                depths[at:end] = own - own[0] + depth
                kinds[at:end] = part.tree.kinds[part.start : part.end]
                kinds[at:end] += offsets[part.tree]
            if not (part and entry == entries[kinds[at]]):
                depths[at], kinds[at] = depth, known[replace(entry, spelling=b"")]
            at = end
        return cls([*entries, *list(known)[len(unspelled) :]], depths, kinds)

    @property
    def root(self) -> Node:
        return self.node(0, len(self.depths))

    def entry_at(self, place: int) -> Entry:
        return self.entries[int(self.kinds[place])]

    def entries_in(self, start: int = 0, end: int | None = None) -> list[Entry]:
        """Each one once."""
        used = np.zeros(len(self.entries), bool)
        used[self.kinds[start:end]] = True
        return [self.entries[kind] for kind in np.flatnonzero(used).tolist()]

    def each(self, values: Sequence[int]) -> Numbers:
        """From a value for each entry, a value for each place."""
        table = np.array(values, np.min_scalar_type(max(values)))
        return table[self.kinds]

    def levels(self) -> Iterator[Level]:
        """From depth 1 down. Array code takes a level at a time, where other code would recurse."""
        order = np.argsort(self.depths, kind="stable")
        ends = np.cumsum(np.bincount(self.depths))
        for above, places in pairwise(np.split(order, ends[:-1])):
            yield Level(places, np.searchsorted(above, places) - 1)

    def route_to(self, place: int) -> Route:
        """For a place that holds only a label, to the position that shows it."""
        route, start, end = [], 0, len(self.depths)
        while start < place:
            spans = self._below(start, end)[0]
            steps = [step for step, (first, last) in enumerate(spans) if first <= place < last]
            if not steps:
                break
            route += steps
            start, end = spans[steps[0]]
        return tuple(route)

    def place_of(self, route: Route) -> int:
        span = 0, len(self.depths)
        for step in route:
            span = self._below(*span)[0][step]
        return span[0]

    @cached_property
    def bare_labels(self) -> Numbers:
        """The places that hold no move."""
        return np.flatnonzero(self.each([not entry.is_move for entry in self.entries]))

    def _below(self, start: int, end: int) -> tuple[list[tuple[int, int]], list[Entry]]:
        """The spans of a node's children, and their entries together with its other labels."""
        if end == start + 1:
            return [], []
        starts = (self.depths[start:end] == self.depths[start + 1]).nonzero()[0] + start
        entries = [self.entries[kind] for kind in self.kinds[starts].tolist()]
        spans = zip(pairwise([*starts.tolist(), end]), entries, strict=True)
        return [span for span, entry in spans if entry.is_move], entries

    def _node(self, start: int, end: int) -> Node:
        own, (spans, below) = self.entry_at(start), self._below(start, end)
        comments = [own.comment, *(entry.comment for entry in below if not entry.is_move)]
        node = PackedNode(
            own.move,
            "\n".join(filter(None, comments)),
            {entry.move: entry.label for entry in below if entry.label},
            dict(own.properties),
            _Children(self, spans) if spans else (),
        )
        object.__setattr__(node, "span", TreeSpan(self, start, end))
        labels = bisect_left(self.bare_labels, end) - bisect_left(self.bare_labels, start)
        object.__setattr__(node, "packed_moves", end - start - 1 - labels)
        return node

    def siblings(self, start: int, end: int) -> list[Node]:
        """The branches that fill a span."""
        starts = np.flatnonzero(self.depths[start:end] == self.depths[start]) + start
        return list(starmap(self.node, pairwise([*starts.tolist(), end])))

    # Storing it.

    @cached_property
    def compressed(self) -> bytes:
        arrays = _Arrays(self.entries, self.depths.tobytes(), self.kinds.tobytes())
        return zlib.compress(msgspec.msgpack.encode(arrays), level=1)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.compressed).hexdigest()[:24]

    @classmethod
    def from_compressed(cls, data: bytes) -> Self:
        arrays = msgspec.msgpack.decode(zlib.decompress(data), type=_Arrays)
        kinds = np.frombuffer(arrays.kinds, _index_type(arrays.entries))
        tree = cls(arrays.entries, np.frombuffer(arrays.depths, "<u2"), kinds)
        tree.compressed = data
        return tree


class TreeSpan(NamedTuple):
    tree: PackedTree
    start: int
    end: int


@dataclass(frozen=True, eq=False, slots=True)
class PackedNode(Node):
    span: TreeSpan | None = field(default=None, init=False, repr=False)
    """Where it is, with all that follows it. A copy that `replace` makes for an edit has none."""
    packed_moves: int | None = field(default=None, init=False, repr=False)

    def packed_samples(self) -> Iterator[Node]:
        assert self.span
        for entry in self.span.tree.entries_in(self.span.start + 1, self.span.end):
            labels = {entry.move: entry.label} if entry.label else {}
            yield Node(entry.move, entry.comment, labels, dict(entry.properties))


class _Children(Sequence[Node]):
    __slots__ = ("_spans", "_tree")

    def __init__(self, tree: PackedTree, spans: list[tuple[int, int]]) -> None:
        self._tree, self._spans = tree, spans

    def __len__(self) -> int:
        return len(self._spans)

    @overload
    def __getitem__(self, index: int) -> Node: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Node]: ...
    def __getitem__(self, index: int | slice) -> Node | Sequence[Node]:
        if isinstance(index, slice):
            return _Children(self._tree, self._spans[index])
        return self._tree.node(*self._spans[index])


def span_of(node: Node) -> TreeSpan | None:
    return node.span if isinstance(node, PackedNode) else None


def _index_type(entries: list[Entry]) -> str:
    return "<u2" if len(entries) <= 2**16 else "<u4"


def _labelled_parts(root: Node, whole: bool) -> Iterator[tuple[int, TreeSpan | None, Entry]]:
    """The tree's parts as entries, which take their labels from the node above."""
    above: list[Node] = []
    for depth, node in root.parts():
        del above[depth:]
        label = above[-1].labels.get(node.move, "") if above else ""
        above.append(node)
        if span := span_of(node):
            entry = span.tree.entry_at(span.start)
            yield depth, span if whole else None, replace(entry, label=label)
            continue
        yield depth, None, Entry(node.move, label, node.comment, tuple(node.properties.items()))
        moves = {child.move for child in node.children} if node.labels else ()
        for point, text in node.labels.items():
            if text and point not in moves:
                yield depth + 1, None, Entry(point, text, is_move=False)
