"""RenLib's libraries: a header, then a tree in preorder, as a point and flags for each node."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from io import BytesIO
from itertools import count
from typing import NamedTuple

from core.files.format import Warn
from core.files.text import decoded
from core.games.omok.formats.transcript import Step, Transcript, point_of
from core.model.game import PASS, BadRecord
from core.model.grid import Point
from core.model.text import prose, single_line
from core.model.tree import Node, assembled, check_size

SIZE = 15

_MAGIC = b"\xffRenLib\xff"
_HEADER = (_MAGIC + b"\x03\x04").ljust(20, b"\xff")
_CENTER = b"\x78"
_OLD_START = re.compile(rb"\x78[\x00\x08\x10\x18]")
_HAS_BOARD_TEXT = 0x0001
_END_OF_TITLE = "\b"
_HOTSPOT = "HO"
"""SGF's name for a move that is marked as worth a look."""


class Flag(IntEnum):
    SIBLING_FOLLOWS = 0x80
    NO_CHILD = 0x40
    OLD_COMMENT = 0x20
    MARKED = 0x10
    COMMENT = 0x08
    NO_MOVE = 0x02
    MORE_FLAGS = 0x01


class _Entry(NamedTuple):
    depth: int
    move: str
    marked: bool
    comment: bytes
    board_text: bytes
    """Shown on this move's point, in the position before it."""


def fits(data: bytes, extension: str) -> bool:
    """The oldest files have no header, and start with a move on the center."""
    if extension == "lib" and data.startswith(_CENTER):
        return True
    return data.startswith(_MAGIC) or bool(_OLD_START.match(data))


def read(data: bytes) -> Iterator[Transcript | BadRecord]:
    file = BytesIO(data)
    try:
        if data.startswith(_MAGIC):
            _take(file, len(_HEADER))
        entries = list(_entries(file)) if file.tell() < len(data) else []
    except BadRecord as fault:
        yield fault
        return
    extra = file.read().rstrip(b"\0\x1a")
    warnings = ("There are bytes after the library's end, which are left out.",) if extra else ()
    yield Transcript(SIZE, _steps(entries), warnings=warnings)


def _entries(file: BytesIO) -> Iterator[_Entry]:
    depth = 1
    forks: list[int] = []
    for index in count():
        point, flags = _take(file, 2)
        more = int.from_bytes(_take(file, 2)) if flags & Flag.MORE_FLAGS else 0
        comment = _text(file) if flags & (Flag.COMMENT | Flag.OLD_COMMENT) else b""
        board_text = _text(file) if more & _HAS_BOARD_TEXT else b""
        has_move = point and not flags & Flag.NO_MOVE
        if flags & Flag.SIBLING_FOLLOWS:
            forks.append(depth)
        elif not (index or has_move):
            depth = 0  # Newer files start with a node for the empty board.
        check_size(index, depth)
        move = str(Point(point // 16 + 1, point % 16)) if has_move else PASS
        yield _Entry(depth, move, bool(flags & Flag.MARKED), comment, board_text)
        if flags & Flag.NO_CHILD and not forks:
            return
        depth = forks.pop() if flags & Flag.NO_CHILD else depth + 1


def _take(file: BytesIO, length: int) -> bytes:
    if len(data := file.read(length)) < length:
        raise BadRecord("The library is cut short.")
    return data


def _text(file: BytesIO) -> bytes:
    """It ends with a NUL, and is padded to an even length."""
    text = bytearray()
    while 0 not in (pair := _take(file, 2)):
        text += pair
    return bytes(text + pair[: pair.index(0)])


def _steps(entries: list[_Entry]) -> list[Step]:
    if not entries or entries[0].depth:
        entries = [_Entry(0, "", False, b"", b""), *entries]
    texts = _decoded_together({text for e in entries for text in (e.comment, e.board_text)})
    steps: list[Step] = []
    labels_above: list[dict[str, str]] = []
    for depth, move, marked, comment, board_text in entries:
        labels_above[depth:] = [{}]
        if board_text and move != PASS:
            labels_above[depth - 1][move] = single_line(texts[board_text])
        words = prose(texts[comment].replace(_END_OF_TITLE, "\n")).strip() if comment else ""
        properties = {_HOTSPOT: ("1",)} if marked else {}
        steps.append(Step(depth, Node(move if depth else "", words, labels_above[-1], properties)))
    return steps


def _decoded_together(texts: set[bytes]) -> dict[bytes, str]:
    """A library doesn't name its encoding, and one short text is too little to tell it by."""
    ordered = sorted(texts)
    joined = decoded(b"\x1f".join(text.replace(b"\x1f", b"") for text in ordered))
    return dict.fromkeys(ordered, "") | dict(zip(ordered, joined.split("\x1f"), strict=False))


def write(game: Transcript, warn: Warn) -> bytes:
    if game.size != SIZE:
        raise BadRecord(f"lib can only hold a {SIZE}x{SIZE} board.")
    root = assembled((step.depth, step.node) for step in game.steps)
    if game.given:
        warn("lib can't set stones up, so they become the first moves.")
        root = _after_moves(game.given, root)
    nodes = (node for _, node in root.preorder())
    if any(node.labels.keys() - {child.move for child in node.children} for node in nodes):
        warn("lib can only label a move that it holds, so the other labels are left out.")
    parts = [_HEADER]
    waiting = [(root, "", False)]
    while waiting:
        node, label, has_sibling = waiting.pop()
        parts.append(_written(node, label, has_sibling))
        for from_last, child in enumerate(reversed(node.children)):
            waiting.append((child, node.labels.get(child.move, ""), from_last > 0))
    return b"".join(parts)


def _after_moves(moves: Sequence[str], root: Node) -> Node:
    last = Node(moves[-1], root.comment, root.labels, root.properties, root.children)
    return Node.of_line(moves).replaced((0,) * len(moves), last)


def _written(node: Node, label: str, has_sibling: bool) -> bytes:
    point = None if node.move in ("", PASS) else point_of(node.move)
    applies = {
        Flag.SIBLING_FOLLOWS: has_sibling,
        Flag.NO_CHILD: not node.children,
        Flag.MARKED: _HOTSPOT in node.properties,
        Flag.COMMENT: node.comment,
        Flag.MORE_FLAGS: label,
    }
    flags = sum(flag for flag, is_set in applies.items() if is_set)
    parts = [bytes([(point.row - 1) * 16 + point.col if point else 0, flags])]
    if label:
        parts.append(_HAS_BOARD_TEXT.to_bytes(2))
    if node.comment:
        parts.append(_padded(_END_OF_TITLE + node.comment.replace("\n", "\r\n")))
    if label:
        parts.append(_padded(label))
    return b"".join(parts)


def _padded(text: str) -> bytes:
    data = text.encode()
    return data + (b"\0" if len(data) % 2 else b"\0\0")
