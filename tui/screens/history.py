"""Stored games, to filter, carry on, review and delete."""

import time
from functools import partial
from typing import Any

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import DataTable, Tabs

from core.catalog import GAMES
from core.model.game import Refusal
from core.model.players import Computer, seated
from core.storage.store import StoredGame
from tui import announce
from tui.screens.page import Page
from tui.screens.review import ReviewScreen
from tui.widgets.bindings import bind
from tui.widgets.links import Link
from tui.widgets.tabs import GameTabs

_BATCH = 100
_RESULTS = {
    "": "any result",
    "win": "won",
    "loss": "lost",
    "draw": "drawn",
    "unfinished": "unfinished",
}
_COLUMNS = ("When", "Game", "Players", "Moves", "Result")
_FAR = 10**9


class GameList(DataTable[Text], inherit_bindings=False):
    """The screen moves its cursor, since a step may lead to another batch of games."""

    BINDINGS = [bind("play", "select_cursor", "review", help="Review a game, or continue it")]

    def show(self, entries: list[StoredGame], width: int) -> None:
        when, result = (16, 20) if width >= 96 else (10, 14)
        widths = (when, 10, width - when - result - 27, 5, result)
        self.clear(columns=True)
        for label, each in zip(_COLUMNS, widths, strict=True):
            self.add_column(label, width=each)
        if not entries:
            self.add_row(Text(), Text(), Text("No games here yet."))
        for entry in entries:
            self.add_row(*(Text(cell, overflow="ellipsis") for cell in _cells(entry, when)))


def _cells(entry: StoredGame, when_width: int) -> tuple[str, ...]:
    data = entry.data
    players = seated(data["players"][0]), seated(data["players"][1])
    names = [
        f"Computer {player.level}" if isinstance(player, Computer) else name or "nobody"
        for player, name in zip(players, announce.names_of(players), strict=True)
    ]
    result = _RESULTS.get(entry.result) or f"{names[data['winner']]} won"
    return (
        time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.saved_at))[:when_width],
        data["game"].title(),
        " v ".join(names),
        str(len(data["moves"])),
        f"{result}, assisted" if data["assisted"] else result,
    )


class HistoryScreen(Page):
    """Holds one batch at a time, so that it is as quick with 10,000 games as with ten."""

    CSS_PATH = "history.tcss"
    TITLE = "History"
    AUTO_FOCUS = "GameList"
    BINDINGS = [
        bind("up", "step(-1)"),
        bind("down", "step(1)"),
        bind("top", "page(-1)"),
        bind("bottom", "page(1)"),
        bind("first", f"step(-{_FAR})", help="The latest game"),
        bind("last", f"step({_FAR})", help="The oldest game"),
        bind("left", "game(-1)", "game", help="Show another game", shown="←→"),
        bind("right", "game(1)", help="Show another game"),
        Binding("tab", "result", "result", tooltip="Show another result"),
        bind("review"),
        bind("delete", label="delete"),
        Binding("backspace", "delete", tooltip="Delete this game"),  # Many keyboards have no Del.
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = GameList(cursor_type="row")
        self._filter = Link(_RESULTS[""], "result")
        self._filter.can_focus = False
        self._result = ""
        self._entries: list[StoredGame] = []
        self._first = self._total = 0

    def body(self) -> ComposeResult:
        yield Horizontal(GameTabs(["", *GAMES], ""), self._filter, id="filters")
        yield self._list

    async def _read(self, index: int) -> None:
        """Show the batch that holds the game at `index`, and choose that game."""
        store, owner = self.session.store, self.session.owner
        filters: dict[str, Any] = {"game": self.game, "result": self._result}
        self._total = await store.soon(store.count, owner, **filters)
        index = max(0, min(index, self._total - 1))
        self._first = index - index % _BATCH
        self._entries = await store.soon(
            store.entries, owner, **filters, limit=_BATCH, offset=self._first
        )
        self._fill(index - self._first)
        last = self._first + len(self._entries)
        self.detail(f"{self._first + 1:,} to {last:,} of {self._total:,}" if self._entries else "")
        self.refresh_bindings()

    def _fill(self, row: int) -> None:
        self._list.show(self._entries, min(self.app.size.width, 104) - 2)
        self._list.move_cursor(row=row)

    def on_resize(self) -> None:
        self._fill(self._list.cursor_row)

    @on(Tabs.TabActivated)
    async def _show_game(self) -> None:
        self.game = self.query_one(GameTabs).game
        with self.parlour.complaining():
            await self._read(0)

    def action_game(self, step: int) -> None:
        self.query_one(GameTabs).turn(step)

    async def action_result(self) -> None:
        results = list(_RESULTS)
        self._result = results[(results.index(self._result) + 1) % len(results)]
        self._filter.show(_RESULTS[self._result])
        await self._read(0)

    async def action_step(self, rows: int) -> None:
        index = max(0, min(self._first + self._list.cursor_row + rows, self._total - 1))
        if index - self._first in range(len(self._entries)):
            self._list.move_cursor(row=index - self._first)
        else:
            await self._read(index)

    async def action_page(self, pages: int) -> None:
        await self.action_step(pages * self._list.size.height)

    @on(events.MouseScrollDown)
    async def _scroll_into_next_batch(self) -> None:
        if self._first + _BATCH < self._total:
            await self._read(self._first + _BATCH)

    @on(events.MouseScrollUp)
    async def _scroll_into_previous_batch(self) -> None:
        if self._first:
            await self._read(self._first - 1)

    @property
    def _entry(self) -> StoredGame:
        if not self._entries:
            raise Refusal("There is no game here.")
        return self._entries[self._list.cursor_row]

    def key_labels(self) -> dict[str, str]:
        return {"play": "continue"} if self._entries and self._entry.result == "unfinished" else {}

    def on_data_table_row_highlighted(self) -> None:
        self.refresh_bindings()

    async def on_data_table_row_selected(self) -> None:
        with self.parlour.complaining():
            if self._entry.result == "unfinished":
                await self.parlour.resume(self._entry)
            else:
                await self.action_review()

    async def action_review(self) -> None:
        if self._entry.result == "unfinished":
            raise Refusal("The review opens once the game is over.")
        await self.parlour.open(ReviewScreen(self._entry.open()[0], self._entry.seat))

    async def action_delete(self) -> None:
        await self.ask("Delete this game for good?", partial(self._delete, self._entry))

    async def _delete(self, entry: StoredGame) -> None:
        store = self.session.store
        await store.soon(store.delete, self.session.owner, entry.data["id"])
        await self._read(self._first + self._list.cursor_row)
