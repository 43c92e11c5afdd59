"""RenLib's files. A library is a header, then a tree in preorder: a point and flags a node."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum
from io import BytesIO
from itertools import count
from typing import NamedTuple

from core.files.format import Warn
from core.files.text import codec_named, decoded, encoding_of
from core.games.omok.formats.transcript import FlatNode, Transcript, line_of, point_of
from core.games.omok.geometry import is_on_board
from core.model.game import PASS, BadOption, BadRecord
from core.model.grid import Point
from core.model.text import counted, prose, single_line
from core.model.tree import Node, check_size

SIZE = 15
RULE = "renju"

_MAGIC = b"\xffRenLib\xff"
_HEADER = (_MAGIC + b"\x03\x04").ljust(20, b"\xff")
_CENTER = b"\x78"
_OLD_START = re.compile(rb"\x78[\x00\x08\x10\x18]")
_HAS_BOARD_TEXT = 0x0001
_END_OF_TITLE = "\b"
_SWEDISH = str.maketrans("}{|][\\", "åäöÅÄÖ")
"""Old comments are in 7-bit Swedish, which has these letters in place of the brackets."""
_TITLE = "N"
"""The SGF property that marks a comment's first line as RenLib's one-line comment."""
_ENCODING = "CA"
"""The root's property that remembers a library's encoding, to write it back the same."""
_POS_TEXT = re.compile(rb"\s*+(?:[a-z] ?[0-9]{1,2}[\s,;]*+)*+", re.IGNORECASE)
_NEVER_STARTS_TEXT = re.compile(rb"[\x01-\x08\x0e-\x1f]")


class Flag(IntEnum):
    SIBLING_FOLLOWS = 0x80
    NO_CHILD = 0x40
    OLD_COMMENT = 0x20
    MARKED = 0x10
    COMMENT = 0x08
    START = 0x04
    NO_MOVE = 0x02
    MORE_FLAGS = 0x01


_FLAG_PROPERTIES = {Flag.MARKED: "HO", Flag.START: "START"}


class _Entry(NamedTuple):
    depth: int
    move: str
    flags: int = 0
    comment: bytes = b""
    board_text: bytes = b""
    """Shown on this move's point, in the position before it."""

    @property
    def is_only_a_label(self) -> bool:
        return bool(self.depth and self.flags & Flag.NO_MOVE and self.flags & Flag.NO_CHILD)


def is_library(data: bytes, extension: str) -> bool:
    """The oldest files have no header, and start with a move on the center."""
    if extension == "lib" and data.startswith(_CENTER):
        return True
    return data.startswith(_MAGIC) or bool(_OLD_START.match(data))


def read(data: bytes, encoding: str | None) -> Iterator[Transcript | BadRecord]:
    file = BytesIO(data)
    try:
        if data.startswith(_MAGIC):
            _take(file, len(_HEADER))
        entries = list(_entries(file)) if file.tell() < len(data) else []
    except BadRecord as fault:
        yield fault
        return
    warnings: list[str] = []
    texts = {each.board_text for each in entries}
    texts |= {each.comment for each in entries if not each.flags & Flag.OLD_COMMENT}
    # One short text is too little to tell an encoding by, so all are judged together.
    together = b"\n".join(sorted(texts)).replace(_END_OF_TITLE.encode(), b"\n")
    encoding = encoding_of(together, warnings.append, encoding)
    if file.read().rstrip(b"\0\x1a"):
        warnings.append("There are bytes after the library's end, which are left out.")
    steps = _steps(entries, encoding)
    if not (together.isascii() or encoding.startswith("utf")):
        root = steps[0].node
        steps[0] = FlatNode(
            0, replace(root, properties={**root.properties, _ENCODING: (encoding,)})
        )
    yield Transcript(SIZE, steps, warnings=tuple(warnings), usual_rule=RULE)


def _entries(file: BytesIO) -> Iterator[_Entry]:
    depth = 1
    forks: list[int] = []
    for index in count():
        point, flags = _take(file, 2)
        more = int.from_bytes(_take(file, 2)) if flags & Flag.MORE_FLAGS else 0
        if flags & Flag.OLD_COMMENT:
            comment = _old_text(file)
        else:
            comment = _text(file) if flags & Flag.COMMENT else b""
        board_text = _text(file) if more & _HAS_BOARD_TEXT else b""
        if flags & Flag.SIBLING_FOLLOWS:
            forks.append(depth)
        elif not (index or point):
            depth = 0  # Newer files start with a node for the empty board.
        check_size(index, depth)
        move = str(Point(point // 16 + 1, point % 16)) if point else PASS
        yield _Entry(depth, move, flags, comment, board_text)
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


def _old_text(file: BytesIO) -> bytes:
    """Its last letter has the high bit set, and it is padded to an even length."""
    text = bytearray()
    while (pair := _take(file, 2)).isascii():
        text += pair
    text += pair[:1] if pair[0] & 0x80 else pair
    text[-1] &= 0x7F
    return bytes(text)


def _steps(entries: list[_Entry], encoding: str) -> list[FlatNode]:
    if not entries or entries[0].depth:
        entries = [_Entry(0, ""), *entries]
    steps: list[FlatNode] = []
    above: list[tuple[int, dict[str, str]]] = []  # For each depth, its step's index and labels.
    for entry in entries:
        del above[entry.depth :]
        title, comment = _comment(entry, encoding)
        if entry.board_text and entry.move != PASS:
            above[-1][1][entry.move] = single_line(decoded(entry.board_text, encoding))
        if not entry.is_only_a_label:
            flagged = (name for flag, name in _FLAG_PROPERTIES.items() if entry.flags & flag)
            properties: dict[str, tuple[str, ...]] = dict.fromkeys(flagged, ("1",))
            if title:
                properties[_TITLE] = (title,)
            above.append((len(steps), {}))
            move = entry.move if entry.depth else ""
            steps.append(FlatNode(entry.depth, Node(move, comment, above[-1][1], properties)))
        elif comment:
            parent = steps[index := above[-1][0]]
            joined = f"{parent.node.comment}\n{comment}".strip()
            steps[index] = parent._replace(node=replace(parent.node, comment=joined))
    return steps


def _comment(entry: _Entry, encoding: str) -> tuple[str, str]:
    """The one-line comment, and the whole comment that starts with it."""
    if not entry.comment:
        return "", ""
    if entry.flags & Flag.OLD_COMMENT:
        text = decoded(entry.comment, "ascii").translate(_SWEDISH)
    else:
        text = decoded(entry.comment, encoding)
    title, _, rest = (prose(part).strip() for part in text.partition(_END_OF_TITLE))
    return title, f"{title}\n{rest}".strip()


def write(game: Transcript, warn: Warn, encoding: str | None = None) -> bytes:
    """Without an `encoding`, text is in that of the library that it came from, or else UTF-8."""
    if game.size != SIZE:
        raise BadRecord(f"lib can only hold a {SIZE}x{SIZE} board.")
    holds = ("variations", "comments", "labels", _TITLE, *_FLAG_PROPERTIES.values())
    game.warn_of_losses("lib", warn, holds, RULE)
    root = game.tree
    nodes = (step.node for step in game.steps)
    text = "".join(each for node in nodes for each in (node.comment, *node.labels.values()))
    encoding = _encoding_for(text, encoding, root, warn)
    if game.given:
        root = _after_moves(game.given, root)
    parts = [_HEADER]
    waiting = [(root, "", 0)]
    while waiting:
        node, label, flags = waiting.pop()
        moves = {child.move for child in node.children}
        bare = (at for at in node.labels if at not in moves and is_on_board(point_of(at), SIZE))
        following = [(Node(at), int(Flag.NO_MOVE)) for at in bare if node.labels[at]]
        following += [(child, 0) for child in node.children]
        parts.append(_written(node, label, flags if following else flags | Flag.NO_CHILD, encoding))
        for from_last, (child, flags) in enumerate(reversed(following)):
            sibling = Flag.SIBLING_FOLLOWS if from_last else 0
            waiting.append((child, node.labels.get(child.move, ""), flags | sibling))
    return b"".join(parts)


def _encoding_for(text: str, chosen: str | None, root: Node, warn: Warn) -> str:
    if chosen:
        try:
            if b"\0" in f"{text} ".encode(chosen):
                raise BadRecord(f"lib can't hold text in {chosen}, which has zero bytes.")
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise BadRecord(f'{chosen} has no "{letter}". Give another encoding.') from error
        return chosen
    for name in root.properties.get(_ENCODING, ()):
        with suppress(BadOption, BadRecord):
            return _encoding_for(text, codec_named(name), root, warn)
    if not text.isascii():
        warn("Its text is written in UTF-8. For RenLib itself, give convert a --write-encoding.")
    return "utf-8"


def _after_moves(moves: Sequence[str], root: Node) -> Node:
    last = Node(moves[-1], root.comment, root.labels, root.properties, root.children)
    return Node.of_line(moves).replaced((0,) * len(moves), last)


def _written(node: Node, label: str, flags: int, encoding: str) -> bytes:
    point = None if node.move in ("", PASS) else point_of(node.move)
    flags |= sum(flag for flag, name in _FLAG_PROPERTIES.items() if name in node.properties)
    flags |= (Flag.COMMENT if node.comment else 0) | (Flag.MORE_FLAGS if label else 0)
    parts = [bytes([(point.row - 1) * 16 + point.col if point else 0, flags])]
    if label:
        parts.append(_HAS_BOARD_TEXT.to_bytes(2))
    if node.comment:
        parts.append(_padded(_titled_comment(node).replace("\n", "\r\n").encode(encoding)))
    if label:
        parts.append(_padded(label.encode(encoding)))
    return b"".join(parts)


def _titled_comment(node: Node) -> str:
    title = "".join(node.properties.get(_TITLE, ()))
    if node.comment == title:
        return title
    if node.comment.startswith(f"{title}\n"):
        return title + _END_OF_TITLE + node.comment[len(title) + 1 :]
    return _END_OF_TITLE + node.comment


def _padded(data: bytes) -> bytes:
    return data + (b"\0" if len(data) % 2 else b"\0\0")


def is_position(data: bytes, extension: str) -> bool:
    """RenLib's .pos is a count, and then a byte a move: `15 * row + column` from 0.

    It has no header. Text whose first byte happens to give its length would repeat a letter.
    """
    if data and data[0] == len(data) - 1 == len(set(data[1:])):
        return not _POS_TEXT.fullmatch(data)
    return extension == "pos" and bool(_NEVER_STARTS_TEXT.match(data))


def read_position(data: bytes, encoding: str | None) -> Iterator[Transcript | BadRecord]:
    count, points = data[0], data[1:]
    if count != len(points):
        yield BadRecord(f"It says that it has {counted(count, 'move')}, but has {len(points):,}.")
    else:
        moves = ((Point(point // SIZE + 1, point % SIZE + 1), "") for point in points)
        yield Transcript(SIZE, line_of(moves), usual_rule=RULE)
