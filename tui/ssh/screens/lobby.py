"""The lobby: its tables, who is here, and the chosen table's board as it is played."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, cast

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll

from core.catalog import GAMES
from core.live.room import Room
from core.model.game import Refusal
from tui.boards.view import BoardView
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look
from tui.ssh.screens import lobby_text
from tui.ssh.screens.hosted import HostedPage
from tui.ssh.screens.new_table import NewTableScreen
from tui.ssh.screens.rename import RenameScreen
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.form import Heading
from tui.widgets.links import Link
from tui.widgets.lists import Menu
from tui.widgets.painted import Painted
from tui.widgets.text import Paragraph


class TableList(Menu):
    def action_cursor_up(self) -> None:
        """Above the first table are the buttons."""
        if self.highlighted:
            self.highlighted -= 1
        else:
            self.screen.focus_next("#new")

    def action_cursor_down(self) -> None:
        self.highlighted = (self.highlighted or 0) + 1


class LobbyScreen(HostedPage):
    TITLE = "Lobby"
    CSS_PATH = "lobby.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (76, "-wide")]
    BINDINGS = [
        bind("down", "tables", "choose", shown=ARROWS),
        bind("left", "button('#new')"),
        bind("right", "button('#name')"),
        Binding("w", "watch", "watch", tooltip="Only watch the chosen table", id="watch"),
        bind("new", label="new table", help="Open a new table"),
        bind("back", label="home", help="The home screen"),
        Binding("tab", "back", tooltip="The home screen"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._tables = TableList()
        self._preview = Painted(self._paint_preview)
        self._rooms: list[Room] = []
        """As they are listed: yours, those with an open seat, then games to watch."""

    def body(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="lists"):
                buttons = (
                    Link("New table", "new", id="new"),
                    Link("Change name", "rename", id="name"),
                )
                yield Horizontal(*buttons)
                yield from (Heading("Tables"), self._tables, Paragraph(id="none"), Heading("Here"))
                yield VerticalScroll(Paragraph(id="people"), can_focus=False)
            yield Vertical(self._preview, Paragraph(id="caption"), id="preview")

    def on_mount(self) -> None:
        self.redraw()
        self.set_focus(self._tables if self._rooms else self.query_one("#new"))
        self._follow()

    def on_resize(self) -> None:
        self.redraw()

    @work()
    async def _follow(self) -> None:
        async for _ in self.news():
            self.redraw()

    @property
    def _room(self) -> Room | None:
        at = self._tables.highlighted
        return self._rooms[at] if at is not None and at < len(self._rooms) else None

    def _way_in(self, room: Room) -> str:
        return lobby_text.way_in(room, self.session.owner)

    def redraw(self) -> None:
        chosen, tables = self._room, self._tables
        rooms = sorted(self.lobby.rooms, key=lambda r: lobby_text.WAYS_IN.index(self._way_in(r)))
        if tables.has_focus and chosen not in rooms:  # Enter mustn't lead to some other table.
            self.set_focus(self.query_one("#new"))
        self._rooms, tables.display = rooms, bool(rooms)
        rows = [lobby_text.table(room, self._way_in(room), tables.size.width - 1) for room in rooms]
        tables.show(rows, rooms.index(chosen) if chosen in rooms else 0 if rooms else None)
        self.query_one("#none", Paragraph).show("" if rooms else "None yet. Open the first one.")
        self.query_one("#people", Paragraph).show(
            lobby_text.people(self.lobby, self.session.visitor)
        )
        self.detail(*self.company())
        self._show_preview()

    @on(TableList.OptionHighlighted)
    def _show_preview(self) -> None:
        self.query_one("#caption", Paragraph).show(lobby_text.caption(self._room))
        self._preview.redraw()
        self.refresh_bindings()

    def _paint_preview(self, width: int, height: int, look: Look) -> Canvas:
        """Only what a watcher may see, even of the visitor's own table."""
        if self._room is None:
            return self.session.ui(list(GAMES)[-1]).picture(width, height, look)
        seen = self._room.snapshot(frozenset())
        view_of, position = self.session.ui(seen.rules.name).view, cast(Hashable, seen.position)
        return _board(view_of, position, width, height, look)

    def key_labels(self) -> dict[str, str]:
        way_in = self._way_in(self._room) if self._room and self._tables.has_focus else "open"
        return {"play": way_in, "up": "", "watch": "watch" if way_in == "join" else ""}

    def action_button(self, selector: str) -> None:
        self.set_focus(self.query_one(selector))

    def action_tables(self) -> None:
        if self._rooms:
            self.set_focus(self._tables)
            self._tables.highlighted = 0

    @on(TableList.OptionSelected)
    @on(events.Click, "#preview Painted")
    async def _join(self) -> None:
        with self.parlour.complaining():
            if self._room:
                await self.parlour.show_table(
                    await self.lobby.join(self.session.visitor, self._room)
                )

    async def action_watch(self) -> None:
        if self._room is None:
            raise Refusal("Choose a table to watch.")
        place = await self.lobby.join(self.session.visitor, self._room, watching=True)
        await self.parlour.show_table(place)

    async def action_new(self) -> None:
        await self.parlour.open(NewTableScreen())

    async def action_rename(self) -> None:
        await self.parlour.open(RenameScreen())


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
