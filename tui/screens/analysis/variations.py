"""The tree of variations on the panel: the part of it that is near the position on the board.

A tree can hold millions of moves, so only two forks are opened: the last one and the next one.

    1. h8  2. i9  3. j10
    ├ 4. i7  5. g9
    │ ├ 6. g8
    │ └ 6. h7
    └ 4. h10  loses to a four-three
"""

from collections.abc import Callable, Iterator
from itertools import accumulate, chain, islice

from textual.content import Content

from core.model.match import MAX_MOVES, fault_of
from core.model.text import single_line
from core.model.tree import Node, Route
from core.study.study import Study
from tui.drawing.prose import wrapped
from tui.widgets.bindings import bind
from tui.widgets.lists import Menu
from tui.widgets.text import styled

_GAP = "  "
_PREVIEW_MOVES = 5
_UNREADABLE = "\ufffd"
_WHILE_EMPTY = "Play both sides, or paste a game. Another move starts a variation."

NameMove = Callable[[int | None, str], str]
"""Words a move, given its number if it has one."""


class Variations(Menu, inherit_bindings=False):
    """With the focus, it gives the arrow keys to the tree."""

    FOCUS_ON_CLICK = False
    BORDER_TITLE = "Moves"
    BINDINGS = [
        bind("left", "screen.step(-1)", "step", help="Back a move", shown="←→"),
        bind("right", "screen.step(1)", help="On a move"),
        bind("up", "screen.switch(-1)", "variation", help="The variation before", shown="↑↓"),
        bind("down", "screen.switch(1)", help="The next variation"),
        bind("first", f"screen.step(-{MAX_MOVES})", help="Back to the start"),
        bind("last", f"screen.step({MAX_MOVES})", help="On to the end of the line"),
        bind("top", "screen.step(-10)", help="Ten moves back"),
        bind("bottom", "screen.step(10)", help="Ten moves on"),
        bind("delete", "screen.prune", help="Delete this move and all after it"),
    ]

    def __init__(self, name: NameMove) -> None:
        super().__init__()
        self._name_move = name
        self._study: Study | None = None
        self.routes: list[Route] = []
        self.auto_links = False

    def show_study(self, study: Study) -> None:
        self._study = study
        self._lay_out()

    def on_resize(self) -> None:
        self._lay_out()
        self.scroll_to_highlight()

    def _lay_out(self) -> None:
        if self._study and self.size.width:
            outline = Outline(self._study, self.size.width, self._name_move)
            self.routes = outline.routes
            if outline.rows:
                self.show(outline.rows, outline.current_row)
            else:
                rows = wrapped(_WHILE_EMPTY, self.size.width)
                self.show([styled(row, "$text-muted") for row in rows], None)


class Outline:
    def __init__(self, study: Study, width: int, name: NameMove) -> None:
        self._width, self._name, self._here = width, name, study.route
        self._line, self._nodes = study.line, study.tree.along(study.line)
        self.routes: list[Route] = []
        """Where each move that can be clicked leads."""
        self.rows: list[Content] = []
        self.current_row = 0
        start = study.match.played_from
        self._is_numbered = study.match.is_numbered
        counts = (self._is_numbered(node.move) for node in self._nodes[1:])
        self._numbers = list(accumulate(counts, initial=study.match.rewound(start).last_number()))
        """Of the latest numbered move, at each depth of the line."""
        ahead_on_line = (node.move for node in self._nodes[study.depth - study.unplayed + 1 :])
        self._positions = study.match.as_far_as_legal(ahead_on_line).positions[start:]
        ahead = (at for at in range(study.depth, len(self._line)) if self._nodes[at].children[1:])
        forks = [study.last_fork, next(ahead, None)]
        self._open(1, [fork for fork in forks if fork is not None], "", "")

    def _open(self, first: int, forks: list[int], prefix: str, indent: str) -> None:
        """The line from depth `first` to a fork, and then that fork's variations."""
        self._wrap(range(first, 1 + (forks[0] if forks else len(self._line))), prefix, indent)
        if not forks:
            return
        fork, children = forks[0], self._nodes[forks[0]].children
        for step, child in enumerate(children):
            branch, trunk = ("└ ", "  ") if step == len(children) - 1 else ("├ ", "│ ")
            if step == self._line[fork] and fork < len(self._here):
                self._open(fork + 1, forks[1:], indent + branch, indent + trunk)
            else:
                self._preview(child, (*self._line[:fork], step), indent + branch)

    def _wrap(self, depths: range, prefix: str, indent: str) -> None:
        for index, depth in enumerate(depths):
            move = self._move(self._nodes[depth], self._line[:depth], self._numbers[depth])
            if index and self.rows[-1].cell_length + len(_GAP) + move.cell_length <= self._width:
                self.rows[-1] += Content(_GAP) + move
            else:
                self.rows.append(styled(indent if index else prefix, "$text-muted") + move)
            if depth == len(self._here):
                self.current_row = len(self.rows) - 1

    def _preview(self, node: Node, route: Route, prefix: str) -> None:
        """One row: its first move, and then its comment or else its next moves."""
        label = self._nodes[len(route) - 1].labels.get(node.move, "")
        label = "" if _UNREADABLE in label else label
        note = single_line(node.comment[: self._width]) or label
        parts, number = [], self._numbers[len(route) - 1]
        for each in islice(chain([node], _following(node)), 1 if note else _PREVIEW_MOVES):
            number += self._is_numbered(each.move)
            parts.append(self._move(each, route, number))
            route += (0,)
        if note:
            parts.append(styled(note, "$text-muted"))
        row = styled(prefix, "$text-muted") + Content(_GAP).join(parts)
        self.rows.append(row.truncate(self._width, ellipsis=True))

    def _move(self, node: Node, route: Route, number: int) -> Content:
        """A star marks a comment, and a move that has alternatives is underlined."""
        name = self._name(number if self._is_numbered(node.move) else None, node.move)
        move = Content(name + ("*" if node.comment else ""))
        if self._is_illegal(node, route):
            move += styled(" illegal", "$error")
        on_line = route == self._line[: len(route)]
        if route == self._here:
            move = move.stylize("bold reverse $primary")
        elif on_line and self._nodes[len(route) - 1].children[1:]:
            move = move.stylize("underline")
        self.routes.append(route)
        return move.stylize(f"@click=screen.go_to({len(self.routes) - 1})")

    def _is_illegal(self, node: Node, route: Route) -> bool:
        """For a move of the line, or the first of a variation from it."""
        before = len(route) - 1
        if before >= len(self._positions) or route[:-1] != self._line[:before]:
            return False
        is_replayed = route == self._line[: len(route)] and len(route) < len(self._positions)
        return not is_replayed and bool(fault_of(self._positions[before], node.move))


def _following(node: Node) -> Iterator[Node]:
    while node.children:
        yield (node := node.children[0])
