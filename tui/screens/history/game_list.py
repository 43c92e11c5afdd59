"""A table of games, one a row, which its screen fills with a batch at a time."""

from typing import NamedTuple

from rich.text import Text
from textual import events, on
from textual.widgets import DataTable

from core.model.players import seated
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.words import announce

BATCH = 100
_FAR = 10**9
_SLIM_WIDTH = 58


class GameRow(NamedTuple):
    when: str
    game: str
    players: str
    moves: str
    result: str


def shown_names(first: str, second: str) -> list[str]:
    return [name or "nobody" for name in announce.names_at_table((seated(first), seated(second)))]


class GameList(DataTable[Text], inherit_bindings=False):
    """The screen moves its cursor, since a step may lead to another batch of games."""

    BINDINGS = [bind("play", "select_cursor", "review", help="Open this game")]

    row_height = 1

    def show(self, rows: list[GameRow], width: int, if_empty: str) -> None:
        when, result = (16, 20) if width >= 96 else (10, 14)
        widths = {"when": when, "game": 10, "players": 0, "moves": 5, "result": result}
        self.row_height = 1
        if width < _SLIM_WIDTH:
            self.row_height, widths = 2, {"players": 0, "result": result}
            rows = [_in_two_lines(row, when) for row in rows]
        widths["players"] = width - sum(each + 2 * self.cell_padding for each in widths.values())
        self.clear(columns=True)
        for name, each in widths.items():
            self.add_column(name.title(), width=each)
        for row in rows or [GameRow("", "", if_empty, "", "")]:
            cells = row._replace(when=row.when[:when])._asdict()
            texts = (Text(cells[name], overflow="ellipsis", no_wrap=True) for name in widths)
            self.add_row(*texts, height=self.row_height)


def _in_two_lines(row: GameRow, date_width: int) -> GameRow:
    return row._replace(
        players=f"{row.players}\n  {row.game}", result=f"{row.result}\n  {row.when[:date_width]}"
    )


class GameListScreen(Page):
    """It is as quick with 100,000 games as with ten."""

    CSS_PATH = "game_list.tcss"
    AUTO_FOCUS = "GameList"
    HORIZONTAL_BREAKPOINTS = [(0, "-slim"), (_SLIM_WIDTH, "-wide")]
    BINDINGS = [
        bind("up", "step(-1)"),
        bind("down", "step(1)"),
        bind("top", "page(-1)"),
        bind("bottom", "page(1)"),
        bind("first", f"step(-{_FAR})", help="The top of the list"),
        bind("last", f"step({_FAR})", help="The end of the list"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.table = GameList(cursor_type="row")
        self.if_empty = "No games here yet."
        self._rows: list[GameRow] = []
        self._first = self._total = 0

    async def count(self) -> int:
        raise NotImplementedError

    async def rows_from(self, first: int) -> list[GameRow]:
        """At most BATCH rows, from the game at `first` on."""
        raise NotImplementedError

    @property
    def index(self) -> int:
        """Of the chosen game, among them all."""
        return self._first + self.table.cursor_row

    async def read(self, index: int) -> None:
        """Show the batch that holds the game at `index`, and choose that game."""
        self._total = await self.count()
        index = max(0, min(index, self._total - 1))
        self._first = index - index % BATCH
        self._rows = await self.rows_from(self._first)
        self._fill(index - self._first)
        last = self._first + len(self._rows)
        self.detail(f"{self._first + 1:,} to {last:,} of {self._total:,}" if self._rows else "")
        self.refresh_bindings()

    def _fill(self, row: int) -> None:
        self.table.show(self._rows, min(self.app.size.width, 104) - 2, self.if_empty)
        self.table.move_cursor(row=row)

    def on_resize(self) -> None:
        self._fill(self.table.cursor_row)

    async def action_step(self, rows: int) -> None:
        index = max(0, min(self.index + rows, self._total - 1))
        if index - self._first in range(len(self._rows)):
            self.table.move_cursor(row=index - self._first)
        else:
            await self.read(index)

    async def action_page(self, pages: int) -> None:
        await self.action_step(pages * (self.table.size.height // self.table.row_height))

    @on(events.MouseScrollDown)
    async def _scroll_into_next_batch(self) -> None:
        if self._first + BATCH < self._total:
            await self.read(self._first + BATCH)

    @on(events.MouseScrollUp)
    async def _scroll_into_previous_batch(self) -> None:
        if self._first:
            await self.read(self._first - 1)
