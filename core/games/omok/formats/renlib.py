"""RenLib's libraries: a header, and then a tree in preorder. Here, what its nodes mean."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from core.files.format import Warn
from core.files.text import codec_named, decoded, encoding_of
from core.games.omok.book import on_taken_points
from core.games.omok.formats.renlib_files import CENTER, MAGIC, RULE, SIZE
from core.games.omok.formats.renlib_nodes import (
    HAS_BOARD_TEXT,
    OLD_TEXT,
    TEXT,
    Flag,
    read_nodes,
    written_nodes,
)
from core.games.omok.formats.transcript import Transcript, point_of
from core.games.omok.geometry import is_on_board
from core.model.game import PASS, BadOption, BadRecord
from core.model.grid import Point
from core.model.packed import Entry, PackedTree
from core.model.text import counted, prose, single_line
from core.model.tree import LARGE, UNCHECKED, Node, check_size

_HEADER = (MAGIC + b"\x03\x04").ljust(20, b"\xff")
_END_OF_TITLE = "\b"
_SWEDISH = str.maketrans("}{|][\\", "åäöÅÄÖ")
"""Old comments are in 7-bit Swedish, which has these letters in place of the brackets."""
_TITLE = "N"
"""The SGF property that marks a comment's first line as RenLib's one-line comment."""
_ENCODING = "CA"
"""The root's property that remembers a library's encoding, to write it back the same."""
_FLAG_PROPERTIES = {Flag.MARKED: "HO", Flag.START: "START"}
_TEXT, _OLD_TEXT = (re.compile(each, re.DOTALL) for each in (TEXT, OLD_TEXT))
_NO_ROOT = b"\0\0"


class _Fields(NamedTuple):
    """A node, taken apart."""

    point: int
    flags: int
    comment: bytes
    board_text: bytes


def read(data: bytes, encoding: str | None) -> Iterator[Transcript | BadRecord]:
    warnings: list[str] = []
    try:
        tree = _tree(data, encoding, warnings.append)
    except BadRecord as fault:
        yield fault
        return
    # A smaller library is replayed, which finds every kind of illegal move.
    if len(tree.depths) > LARGE and (taken := len(on_taken_points(tree))):
        warnings.append(f"It has {counted(taken, 'move')} on taken points, kept and marked.")
    yield Transcript.of_library(SIZE, tree.root, RULE, warnings)


def _tree(data: bytes, encoding: str | None, warn: Warn) -> PackedTree:
    header = data[: len(_HEADER)] if data.startswith(MAGIC) else b""
    if len(data) == len(header) == len(_HEADER):
        return PackedTree.of(Node())
    spellings, kinds, depths, end = read_nodes(data, len(header))
    # Newer files start with a node for the empty board.
    has_root = not (data[len(header)] or data[len(header) + 1] & Flag.SIBLING_FOLLOWS)
    root = spellings[kinds[0]] if has_root else b""
    if not has_root:
        kinds, depths = np.insert(kinds, 0, 0), np.insert(depths + 1, 0, 0)
        check_size(len(kinds) - 1, int(depths.max()))
    fields = list(map(_fields, spellings))
    texts = {each.board_text for each in fields}
    texts |= {each.comment for each in fields if not each.flags & Flag.OLD_COMMENT}
    # One short text is too little to tell an encoding by, so all are judged together.
    together = b"\n".join(sorted(texts)).replace(_END_OF_TITLE.encode(), b"\n")
    encoding = encoding_of(together, warn, encoding)
    if data[end:].rstrip(b"\0\x1a"):
        warn("There are bytes after the library's end, which are left out.")

    entries = [_entry(*each, encoding) for each in zip(fields, spellings, strict=True)]
    first = _entry(_fields(root or _NO_ROOT), b"", encoding)
    properties = dict(first.properties)
    if not (together.isascii() or encoding.startswith("utf")):
        properties[_ENCODING] = (encoding,)
    if len(kinds) > LARGE:
        properties[UNCHECKED] = ("1",)
    entries.append(Entry("", "", first.comment, tuple(properties.items()), spelling=header + root))
    kinds[0] = len(entries) - 1
    return PackedTree(entries, depths, kinds)


def _fields(node: bytes) -> _Fields:
    point, flags = node[:2]
    at = 4 if flags & Flag.MORE_FLAGS else 2
    has_board_text = int.from_bytes(node[2:at]) & HAS_BOARD_TEXT
    comment = b""
    if flags & Flag.OLD_COMMENT and (found := _OLD_TEXT.match(node, at)):
        text, at = found[0] if found[0][-2] < 0x80 else found[0][:-1], found.end()
        comment = text[:-1] + bytes([text[-1] & 0x7F])
    elif flags & Flag.COMMENT and (found := _TEXT.match(node, at)):
        comment, at = found[0].partition(b"\0")[0], found.end()
    return _Fields(point, flags, comment, node[at:].partition(b"\0")[0] if has_board_text else b"")


def _entry(node: _Fields, spelling: bytes, encoding: str) -> Entry:
    move = str(Point(node.point // 16 + 1, node.point % 16)) if node.point else PASS
    label = single_line(decoded(node.board_text, encoding)) if node.point else ""
    title, comment = _comment(node, encoding)
    properties = [(name, ("1",)) for flag, name in _FLAG_PROPERTIES.items() if node.flags & flag]
    if title:
        properties.append((_TITLE, (title,)))
    is_only_a_label = node.flags & Flag.NO_MOVE and node.flags & Flag.NO_CHILD
    return Entry(move, label, comment, tuple(properties), not is_only_a_label, spelling)


def _comment(node: _Fields, encoding: str) -> tuple[str, str]:
    """The one-line comment, and the whole comment that starts with it."""
    if not node.comment:
        return "", ""
    if node.flags & Flag.OLD_COMMENT:
        text = decoded(node.comment, "ascii").translate(_SWEDISH)
    else:
        text = decoded(node.comment, encoding)
    title, _, rest = (prose(part).strip() for part in text.partition(_END_OF_TITLE))
    return title, f"{title}\n{rest}".strip()


def write(game: Transcript, warn: Warn, encoding: str | None = None) -> bytes:
    """Without an `encoding`, text is in that of the library that it came from, or else UTF-8."""
    if game.size != SIZE:
        raise BadRecord(f"lib can only hold a {SIZE}x{SIZE} board.")
    holds = ("variations", "comments", "labels", _TITLE, *_FLAG_PROPERTIES.values())
    game.warn_of_losses("lib", warn, holds, RULE)
    tree = _without_labels_off_the_board(PackedTree.of(game.tree.after(game.given)))
    own = game.tree.properties.get(_ENCODING, ("utf-8",))[0]
    used = tree.entries_in()
    new = [entry for entry in used if not entry.spelling]
    is_as_read = encoding in (None, own) and _fits(_text_of(new), own)
    if is_as_read and len(new) < len(used):
        encoding = own
    else:
        is_as_read, encoding = False, _encoding_for(_text_of(used), encoding, game.tree, warn)

    spelled = {
        entry: entry.spelling if is_as_read and entry.spelling else _written(entry, encoding)
        for entry in used
    }
    root = tree.entry_at(0)
    # A file with no header, or no root, is only understood if it starts with a move on the center.
    starts_as_usual = len(tree.kinds) > 1 and spelled[tree.entry_at(1)][:1] == CENTER
    if is_as_read and root.spelling and starts_as_usual:
        head = root.spelling
    else:
        head = _HEADER + _written(root, encoding, is_leaf=len(tree.kinds) == 1)
    spellings = [spelled.get(each, _NO_ROOT) if each.move else _NO_ROOT for each in tree.entries]
    return head + written_nodes(spellings, tree.kinds, tree.depths)


def _without_labels_off_the_board(tree: PackedTree) -> PackedTree:
    has_room = [
        bool(each.is_move or each.spelling or is_on_board(point_of(each.move), SIZE))
        for each in tree.entries
    ]
    kept = tree.each(has_room) > 0
    return PackedTree(tree.entries, tree.depths[kept], tree.kinds[kept])


def _text_of(entries: Sequence[Entry]) -> str:
    return "".join(entry.comment + entry.label for entry in entries)


def _fits(text: str, encoding: str) -> bool:
    with suppress(LookupError, ValueError):
        text.encode(encoding)
        return True
    return False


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


def _point_number(move: str) -> int:
    if move in ("", PASS):
        return 0
    row, col = point_of(move)
    if not (1 <= row <= 16 and 0 <= col < 16):
        raise BadRecord(f"lib can't hold {move}, which is off the board.")
    return (row - 1) * 16 + col


def _written(entry: Entry, encoding: str, *, is_leaf: bool = False) -> bytes:
    properties = dict(entry.properties)
    flags: int = sum(flag for flag, name in _FLAG_PROPERTIES.items() if name in properties)
    flags |= (Flag.COMMENT if entry.comment else 0) | (Flag.MORE_FLAGS if entry.label else 0)
    flags |= (0 if entry.is_move else Flag.NO_MOVE) | (Flag.NO_CHILD if is_leaf else 0)
    parts = [bytes([_point_number(entry.move), flags])]
    if entry.label:
        parts.append(HAS_BOARD_TEXT.to_bytes(2))
    if entry.comment:
        comment = _titled(entry.comment, "".join(properties.get(_TITLE, ())))
        parts.append(_padded(comment.replace("\n", "\r\n").encode(encoding)))
    if entry.label:
        parts.append(_padded(entry.label.encode(encoding)))
    return b"".join(parts)


def _titled(comment: str, title: str) -> str:
    if comment == title:
        return title
    if comment.startswith(f"{title}\n"):
        return title + _END_OF_TITLE + comment[len(title) + 1 :]
    return _END_OF_TITLE + comment


def _padded(data: bytes) -> bytes:
    return data + (b"\0" if len(data) % 2 else b"\0\0")
