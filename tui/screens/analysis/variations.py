"""The tree of variations, on the panel."""

from collections.abc import Callable

from core.model.match import MAX_MOVES
from core.model.tree import Route
from core.study.study import Study
from tui.drawing.prose import wrapped
from tui.screens.analysis.outline import Outline
from tui.widgets.bindings import bind
from tui.widgets.lists import Menu
from tui.widgets.text import styled

_WHILE_EMPTY = "Play both sides, or paste a game. Another move starts a variation."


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

    def __init__(self, name: Callable[[int, str], str]) -> None:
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
