"""The nodes of a RenLib library, to and from arrays, with no Python object for each.

A node is a point and flags, and then whatever the flags announce. Two of the flags give the tree's
shape: one pushes the depth on a stack, for a sibling that follows, and one pops it, at a leaf.
"""

import re
from collections import defaultdict
from enum import IntEnum
from itertools import count, product
from typing import NamedTuple

import numpy as np

from core.model.game import BadRecord
from core.model.packed import Numbers
from core.model.tree import check_size

HAS_BOARD_TEXT = 0x0001
"""Among the flags that MORE_FLAGS announces."""


class Flag(IntEnum):
    SIBLING_FOLLOWS = 0x80
    NO_CHILD = 0x40
    OLD_COMMENT = 0x20
    MARKED = 0x10
    COMMENT = 0x08
    START = 0x04
    NO_MOVE = 0x02
    MORE_FLAGS = 0x01


_SHAPE = Flag.SIBLING_FOLLOWS | Flag.NO_CHILD
_ANNOUNCING = Flag.OLD_COMMENT | Flag.COMMENT | Flag.MORE_FLAGS
_CHUNK = 2**20
"""Bytes that are read at a time, and so the most that one node can have."""
_BARE_NODES = 2**16
"""A node of two bytes is numbered by its value, and the longer ones are numbered from here."""

TEXT = rb"(?>(?:[^\0][^\0])*).."
"""It ends with a NUL, and is padded to an even length."""
OLD_TEXT = rb"(?>(?:[\0-\x7f][\0-\x7f])*).."
"""Its last letter has the high bit set, and it is padded to an even length."""


def _any_byte(mask: int, wanted: int) -> bytes:
    return b"[%s]" % re.escape(bytes(byte for byte in range(256) if byte & mask == wanted))


def _node_pattern() -> re.Pattern[bytes]:
    """A whole node; or else nothing, and the rest of the bytes are passed over."""
    comments = {0: b"", Flag.COMMENT: TEXT, Flag.OLD_COMMENT: OLD_TEXT}
    comments[Flag.OLD_COMMENT | Flag.COMMENT] = OLD_TEXT
    more = [
        (0, b"", b""),
        (Flag.MORE_FLAGS, b"." + _any_byte(HAS_BOARD_TEXT, HAS_BOARD_TEXT), TEXT),
        (Flag.MORE_FLAGS, b"." + _any_byte(HAS_BOARD_TEXT, 0), b""),
    ]
    forms = (
        _any_byte(_ANNOUNCING, flag | more_flag) + more_flags + comment + board_text
        for (flag, comment), (more_flag, more_flags, board_text) in product(comments.items(), more)
    )
    return re.compile(rb"(.(?:%s))|.+" % b"|".join(forms), re.DOTALL)


_NODE = _node_pattern()


class Nodes(NamedTuple):
    """In preorder."""

    spellings: list[bytes]
    """Each different node, without the flags that give the shape, unless it is no move."""
    kinds: Numbers
    """Indexes of `spellings`."""
    depths: Numbers
    """The first node's is 0."""
    end: int
    """Where the tree ends in the file."""


def read_nodes(data: bytes, start: int) -> Nodes:
    """Raises BadRecord if they are too many, or cut short."""
    numbers: defaultdict[bytes, int] = defaultdict(count(_BARE_NODES).__next__)
    chunks: list[tuple[Numbers, Numbers]] = []
    total = height = 0
    while height >= 0:
        kinds, offsets = _chunk_of_nodes(data, start, numbers)
        flags = np.frombuffer(data, np.uint8)[offsets[:-1] + 1]
        heights = height + np.cumsum(_stack_changes(flags))
        length = int(np.argmax(heights < 0)) + 1 if heights.min() < 0 else len(kinds)
        chunks.append((kinds[:length], flags[:length]))
        start, height, total = int(offsets[length]), heights[length - 1], total + length
        check_size(total - 1, 0)
    kinds, flags = (np.concatenate(each) for each in zip(*chunks, strict=True))
    chunks.clear()
    return Nodes(*_renumbered(kinds, list(numbers)), _depths(flags), start)


def _chunk_of_nodes(
    data: bytes, start: int, numbers: defaultdict[bytes, int]
) -> tuple[Numbers, Numbers]:
    """Each node's number, and where each starts, and where the last ends."""
    words = np.frombuffer(data, ">u2", min(_CHUNK, len(data) - start) // 2, start)
    if len(words) and not (words & int(_ANNOUNCING)).any():
        return words.astype(np.uint32), start + 2 * np.arange(len(words) + 1)
    nodes = list(filter(None, _NODE.findall(data, start, start + _CHUNK)))
    if not nodes:
        is_last = len(data) - start < _CHUNK
        raise BadRecord("The library is cut short." if is_last else "A comment is over 1 MB long.")
    kinds = np.fromiter(map(numbers.__getitem__, nodes), np.uint32, len(nodes))
    return kinds, np.cumsum([start, *map(len, nodes)])


def _renumbered(kinds: Numbers, longer: list[bytes]) -> tuple[list[bytes], Numbers]:
    used = np.zeros(_BARE_NODES + len(longer), bool)
    used[kinds] = True
    numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
    table = np.zeros(len(used), np.uint32)
    for kind in np.flatnonzero(used).tolist():
        node = longer[kind - _BARE_NODES] if kind >= _BARE_NODES else kind.to_bytes(2)
        shape = Flag.SIBLING_FOLLOWS if node[1] & Flag.NO_MOVE else _SHAPE
        table[kind] = numbers[_with_flags(node, node[1] & ~shape)]
    return list(numbers), table[kinds]


def _stack_changes(flags: Numbers) -> Numbers:
    pushes, pops = (_has(flags, flag) for flag in (Flag.SIBLING_FOLLOWS, Flag.NO_CHILD))
    return pushes - pops


def _has(flags: Numbers, flag: Flag) -> Numbers:
    return ((flags & int(flag)) > 0).astype(np.int8)


def _depths(flags: Numbers) -> Numbers:
    """Each node is one deeper than the one before, unless that is a leaf.

    The nodes at one height of the stack, up to a leaf, are one line of moves. After that leaf, the
    depth goes back by the length of the line.
    """
    is_leaf = _has(flags, Flag.NO_CHILD)
    heights = np.cumsum(_stack_changes(flags), dtype=np.int32) + is_leaf
    check_size(0, int(heights.max()))
    by_height = np.argsort(heights.astype(np.uint16), kind="stable")
    del heights
    line_ends = np.flatnonzero(is_leaf[by_height])
    steps = np.ones(len(flags) + 1, np.int32)
    steps[by_height[line_ends] + 1] -= np.diff(line_ends, prepend=-1)
    depths = np.cumsum(steps[:-1], dtype=np.int32) - 1
    check_size(0, int(depths.max()))
    return depths.astype(np.uint16)


def written_nodes(spellings: list[bytes], kinds: Numbers, depths: Numbers) -> bytes:
    """From the second node on. The first is the root, which a file needn't have."""
    is_leaf = np.append(depths[1:] <= depths[:-1], True)
    # The next node at the same depth is a sibling, unless it comes straight after its own parent.
    by_depth = np.argsort(depths, kind="stable")
    has_sibling = np.zeros(len(depths), bool)
    has_sibling[by_depth[:-1]] = is_leaf[by_depth[1:] - 1]
    del by_depth
    shapes = (0, Flag.NO_CHILD, Flag.SIBLING_FOLLOWS, _SHAPE)
    shaped = [_with_flags(node, node[1] & ~_SHAPE | each) for node in spellings for each in shapes]
    numbers = kinds.astype(np.uint32) * 4 + has_sibling * np.uint32(2) + is_leaf
    chunks = (numbers[at : at + _CHUNK // 8].tolist() for at in range(1, len(kinds), _CHUNK // 8))
    return b"".join(b"".join(map(shaped.__getitem__, chunk)) for chunk in chunks)


def _with_flags(node: bytes, flags: int) -> bytes:
    return bytes([node[0], flags]) + node[2:]
