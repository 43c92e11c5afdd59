"""The lobby's live parts: its lists, and the board of the chosen table."""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast

from textual.actions import SkipAction
from textual.content import Content

from core.catalog import GAMES
from core.club.room import Room
from tui.drawing.boards.view import BoardView
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look
from tui.session import Session
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.lists import Menu
from tui.widgets.painted import Painted

Item = TypeVar("Item")


class LobbyList(Menu, Generic[Item]):
    """Its cursor stays on the same item as others come and go. The screen takes it off the ends."""

    BINDINGS = [bind("up", "cursor_up", "choose", shown=ARROWS)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.border_title = title
        self.items: list[Item] = []

    @property
    def chosen(self) -> Item | None:
        at = self.highlighted
        return self.items[at] if at is not None and at < len(self.items) else None

    def show_items(self, rows: Mapping[Item, Content], if_none: Content | None = None) -> bool:
        """Returns whether the chosen item is still there."""
        chosen, self.items = self.chosen, list(rows)
        at = next((n for n, item in enumerate(self.items) if item is chosen), None)
        self.show([*rows.values()] or [if_none or Content()], (at or 0) if rows else None)
        return at is not None

    def action_cursor_up(self) -> None:
        if not self.highlighted:
            raise SkipAction
        self.highlighted -= 1

    def action_cursor_down(self) -> None:
        if self.highlighted is None or self.highlighted + 1 >= len(self.items):
            raise SkipAction
        self.highlighted += 1


class Preview(Painted):
    """Only what a watcher may see, even of the visitor's own table."""

    def __init__(self, session: Session) -> None:
        super().__init__(self._paint)
        self._session = session
        self._room: Room | None = None

    def show(self, room: Room | None) -> None:
        self._room = room
        self.redraw()

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        if self._room is None:
            return self._session.ui(list(GAMES)[-1]).picture(width, height, look)
        seen = self._room.snapshot(frozenset())
        view_of, position = self._session.ui(seen.rules.name).view, cast(Hashable, seen.position)
        return _board(view_of, position, width, height, look)


@lru_cache(16)
def _board(
    view_of: Callable[[Any], BoardView[Any]],
    position: Hashable,
    width: int,
    height: int,
    look: Look,
) -> Canvas:
    """Everyone in the lobby shares the painting."""
    view = view_of(position)
    view.steerable = view.my_turn = False
    return view.paint(width, height, look)
