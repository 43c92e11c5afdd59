"""Finds the nodes of each game in SGF text, in one pass and with no recursion.

Real files lack semicolons and hold stray characters: both are tolerated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from core.model.game import BadRecord
from core.model.match import MAX_MOVES
from core.model.tree import check_size

MOVES = ("B", "W")

_GAME_START = re.compile(r"\(\s*+(?:;|[A-Za-z]{1,2}\[)")
# Only a game's first node has these, so they show where one starts after another was cut short.
_ROOT = re.compile(r"\(\s*+;\s*+(?:GM|FF|SZ|CA|AP)\s*+\[[^\[\]\\]{0,80}\]", re.IGNORECASE)
_SYNTAX_FOLLOWS = r"[\s;()]*+(?:[A-Z]*+\s*+\[|[A-Za-z]++\[)|\)++[ \t]*+\n|[^\]]*+\Z"
# A "]" inside a value should have a backslash, but often lacks it, as in C[Ada [3k]: a pity].
_TOKEN = re.compile(
    rf"""
    ([A-Za-z]++)
    | \[( (?>(?:
        [^\[\]\\]++ | \\.
        | \[ [^\[\]\\]*+ \] (?!{_SYNTAX_FOLLOWS})   # A pair of brackets, with more text after it.
        | \[
        | \] (?!\s*+[;()]) (?=[^\[\]]*+\])          # The next bracket closes too.
    )*) )\]?
    | ([();])
    | (\])
    """,
    re.DOTALL | re.VERBOSE,
)
_LOOSE_MOVE = re.compile(r"\b[BW]\[[a-z]{2}\]", re.IGNORECASE)


@dataclass(slots=True)
class RawNode:
    depth: int
    move: tuple[str, str] | None = None
    """B or W, and its value."""
    properties: dict[str, list[str]] = field(default_factory=dict)
    """Its properties other than the move."""
    fault: str = ""
    has_stray_text: bool = False
    """Whether a "]" that closes nothing follows it, so that some text was outside any value."""


def games(text: str) -> Iterator[list[RawNode] | BadRecord]:
    """Each game's nodes in preorder, without the empty ones."""
    cuts = [0, *(root.start() for root in _ROOT.finditer(text)), len(text)]
    for start, end in pairwise(cuts):
        part = text[start:end]
        game = _GAME_START.search(part)
        if _LOOSE_MOVE.search(part, 0, game.start() if game else len(part)):
            yield BadRecord('There are moves before the "(;" that starts a game.')
        while game:
            try:
                nodes, closed_at = _tree(part, game.start())
            except BadRecord as fault:
                yield fault
                break
            game = _GAME_START.search(part, closed_at)
            if _LOOSE_MOVE.search(part, closed_at, game.start() if game else len(part)):
                yield BadRecord('There are moves after the ")" that ends the game.')
            else:
                yield nodes


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[RawNode] = []
        self.forks: list[int] = []
        self._depth = -1
        self._node: RawNode | None = None

    def mark(self, mark: str) -> None:
        self._node = None
        if mark == "(":
            self.forks.append(self._depth)
        elif mark == ")":
            self._depth = self.forks.pop()

    def add(self, name: str, value: str) -> None:
        if not name:
            self.fail("A value has no name.")
        elif name in MOVES:
            self._open(for_move=True).move = name, value
        else:
            self._open(for_move=False).properties.setdefault(name, []).append(value)

    def fail(self, fault: str) -> None:
        self._open(for_move=True).fault = fault

    def _open(self, *, for_move: bool) -> RawNode:
        if self._node is None or (for_move and (self._node.move or self._node.fault)):
            if self._depth > 100 * MAX_MOVES:  # Some nodes are no moves, but never this many.
                check_size(0, self._depth)
            self._depth += 1
            self._node = RawNode(self._depth)
            self.nodes.append(self._node)
        return self._node


def _tree(text: str, start: int) -> tuple[list[RawNode], int]:
    """The nodes of the game that opens at `start`, and where that game ends."""
    tree = _Builder()
    name, last_mark, move_is_due = "", "", False
    for token in _TOKEN.finditer(text, start):
        word, value, mark, stray = token.groups()
        if move_is_due and value is None:
            tree.fail('The move has no "[" and point.')
        if word:
            name = _plain_name(word)
        elif mark:
            name = ""
            tree.mark(mark)
            if not tree.forks:
                return tree.nodes, token.end()
        elif stray:
            if tree.nodes:
                tree.nodes[-1].has_stray_text = True
        else:
            tree.add(name, _unescaped(value))
        move_is_due, last_mark = last_mark == ";" and name in MOVES, mark
    moves = sum(1 for node in main_line(tree.nodes) if node.move)
    raise BadRecord('The game is cut short: a "]" or ")" is missing.', moves)


def main_line(nodes: list[RawNode]) -> list[RawNode]:
    return [node for index, node in enumerate(nodes) if node.depth == index]


@lru_cache(maxsize=256)
def _plain_name(name: str) -> str:
    """Old files pad names with small letters, as in `SiZe`; some newer ones are all small."""
    capitals = "".join(filter(str.isupper, name))
    return capitals if len(name) > 2 and capitals else name.upper()


def _unescaped(value: str) -> str:
    return re.sub(r"\\\n|\\(.)", r"\1", value) if "\\" in value else value


def escaped(value: str) -> str:
    return re.sub(r"([\[\]\\])", r"\\\1", value)
