"""The lobby's parts: its lists, what their rows say, and the board of the chosen table."""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast

from textual.actions import SkipAction
from textual.content import Content

from core.catalog import GAMES
from core.club.room import Room
from core.club.visitor import Visitor
from core.model.remark import Reader
from core.table.snapshot import Presence, Snapshot
from tui.drawing.boards.view import BoardView
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look
from tui.session import Session
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.lists import Menu
from tui.widgets.painted import Painted
from tui.widgets.text import lines, spread, styled
from tui.words import announce

Item = TypeVar("Item")

WAYS_IN = ("accept", "your move", "return", "join", "watch")
"""What Enter would do at a table, in the order in which the tables are listed."""


class LobbyList(Menu, Generic[Item]):
    """Its cursor stays on one item as others come and go. Keys past an end go to the screen."""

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
    view_of: Callable[[Any], BoardView],
    position: Hashable,
    width: int,
    height: int,
    look: Look,
) -> Canvas:
    """Cached, so that a board is painted once for everyone in the lobby."""
    view = view_of(position)
    view.steerable = view.my_turn = False
    return view.paint(width, height, look)


def way_in(room: Room, visitor: Visitor) -> str:
    if visitor.owner in room.slot.owners:
        return "your move" if room.owner_to_move == visitor.owner else "return"
    if not room.would_seat(visitor):
        return "watch"
    return "accept" if room.challenged and visitor.muted.isdisjoint(room.slot.owners) else "join"


def table_row(room: Room, way: str, width: int) -> Content:
    rules, names = room.match.rules, [name for name in announce.names_of(room.players) if name]
    who = (
        " v ".join(names)
        if len(names) > 1
        else f"{names[0]} {'challenges you' if way == 'accept' else 'is waiting'}"
    )
    _, clock, rated = room.terms
    stakes = "rated" if rated else ""
    about = filter(None, (rules.name.title(), str(clock or ""), stakes, *rules.describe()))
    return lines(
        spread(styled(f" {who}", "bold"), Content(way), width),
        spread(Content(" " + " · ".join(about)), Content(_progress(room)), width),
    )


def _progress(room: Room) -> str:
    match = room.match
    if room.vacant_seat is not None:
        return ""
    return "over" if match.outcome else f"move {len(match.moves) - match.setup_length + 1}"


def person_row(visitor: Visitor, me: Visitor, width: int) -> Content:
    notes = (
        "you" if visitor is me else "",
        "guest" if visitor.is_guest else "",
        "muted" if visitor.owner in me.muted else "",
        visitor.doing,
    )
    mark = " ○ " if visitor.doing else " ● "
    who = Content.assemble(mark, (visitor.name, "bold"), (f" {visitor.tag}", "dim"))
    return spread(who, Content(", ".join(filter(None, notes))), width)


def caption(room: Room | None) -> Content:
    if room is None:
        example = styled(f"-t {list(GAMES)[-1]} --room tea", "bold $primary")
        return lines(
            "Open a table and wait for company,", "or with a friend, add this to ssh:", example
        )
    seen = room.snapshot(frozenset())
    watching = f" · {seen.watchers} watching" if seen.watchers else ""
    name = Content.assemble(
        ("Room ", "$text-muted"), (room.name, "bold"), (watching, "$text-muted")
    )
    return lines(name, _state(seen))


def _state(snapshot: Snapshot) -> str:
    names = announce.names_of(snapshot.players)
    if snapshot.outcome:
        return Reader(names=names).text(announce.headline(snapshot.outcome))
    if Presence.VACANT in snapshot.presence:
        return f"Open seat: {snapshot.rules.seats[snapshot.presence.index(Presence.VACANT)]}"
    if Presence.AWAY in snapshot.presence:
        return f"{names[snapshot.presence.index(Presence.AWAY)]} is away"
    return f"{names[snapshot.position.turn]} to move"
