"""Textual's lists, steered by the player's own keys."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.reactive import reactive
from textual.widgets import OptionList

from tui.widgets.bindings import bind
from tui.widgets.text import styled

_MOVE_WIDTH = 8


class Menu(OptionList):
    BINDINGS = [
        bind("up", "cursor_up", "choose", shown="↑↓"),
        bind("down", "cursor_down"),
        bind("first"),
        bind("last"),
        bind("top", "page('up')"),
        bind("bottom", "page('down')"),
        bind("play", "select", "open", help="Open what is chosen"),
    ]

    def show(self, prompts: Sequence[Content], highlighted: int | None) -> None:
        """It is drawn again only if a line has changed."""
        shown = [option.prompt for option in self.options]
        if len(shown) != len(prompts) or not all(map(Content.is_same, prompts, shown)):  # type: ignore[arg-type]
            self.set_options(prompts)
        self.highlighted = highlighted

    def action_page(self, direction: str) -> None:
        turn_page(self, direction)


def turn_page(options: OptionList, direction: str) -> None:
    """Textual would crash on a list that is hidden, or not laid out yet."""
    if options.scrollable_content_region:
        turn = options.action_page_up if direction == "up" else options.action_page_down
        turn()  # type: ignore[no-untyped-call]


class ScrollingText(VerticalScroll):
    BINDINGS = [
        bind("up", "scroll_up", "scroll", shown="↑↓"),
        bind("down", "scroll_down"),
        bind("first", "scroll_home"),
        bind("last", "scroll_end"),
        bind("top", "page_up"),
        bind("bottom", "page_down"),
    ]


class MoveList(Menu, can_focus=False):
    """Two moves a line. A line has the number of its first: every move counts, as in a review."""

    BORDER_TITLE = "Moves"

    # It has no scroll bar, so a new line needs no new layout.
    virtual_size = reactive(Size(0, 0))

    def show_moves(self, moves: Mapping[int, Content], current: int, *, gaps: bool) -> None:
        """`moves` are by number, and `current` is too. Without `gaps`, they are renumbered."""
        numbers = list(moves)
        shown = numbers if gaps else range(1, len(moves) + 1)
        cells = [move.truncate(_MOVE_WIDTH, pad=True) for move in moves.values()]
        if (at := bisect_right(numbers, current) - 1) >= 0:
            cells[at] = cells[at].stylize("bold $primary")
        rows = [
            Content.assemble(styled(f"{shown[n]:2}. ", "$text-muted"), *cells[n : n + 2])
            for n in range(0, len(cells), 2)
        ]
        self.display, self.auto_links = bool(rows), False
        self.show(rows, max(at, 0) // 2 if rows else None)

    def on_resize(self) -> None:
        self.scroll_to_highlight()
