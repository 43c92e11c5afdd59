"""Stored games, analyses and the library: to search, carry on, review and delete."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Input, Tabs

from core.catalog import GAMES
from core.model.game import Refusal
from core.model.players import seated
from core.model.text import single_line
from core.storage.documents import Kind
from core.storage.search import Filters
from core.storage.store import StoredGame
from tui.screens.history.game_list import BATCH, GameListScreen, GameRow, shown_names
from tui.screens.review.screen import ReviewScreen
from tui.settings.preferences import Setup
from tui.widgets.bindings import bind
from tui.widgets.links import ActionLink
from tui.widgets.tabs import GameTabs
from tui.widgets.text import TextField

_RESULTS = {"win": "won", "loss": "lost", "draw": "drawn", "unfinished": "unfinished"}
_SEARCH_LENGTH = _SUBJECT_LENGTH = 100


_FILTERS = {
    "any result": (None, ""),
    **{label: (None, result) for result, label in _RESULTS.items()},
    "unfinished": (Kind.PLAYED, "unfinished"),
    "analyses": (Kind.ANALYSIS, ""),
    "library": (Kind.IMPORTED, ""),
}


def _row(entry: StoredGame) -> GameRow:
    game = entry.summary
    names = shown_names(*game.players)
    result = _RESULTS.get(entry.result) or f"{names[game.winner or 0]} won"
    if entry.kind is Kind.ANALYSIS:
        result = "analysis"
    elif entry.result == "called-off":
        result = "called off"
    elif entry.kind is Kind.IMPORTED:
        result = "no result" if entry.result == "unfinished" else result
    elif game.assisted:
        result += ", assisted"
    elif entry.result == "win" and _missed_dare(entry):
        result = "missed dare"
    count = game.numbered_moves(GAMES)
    # The column has room for five digits, and a library can have millions of moves.
    moves = str(count) if count < 100_000 else f"{count / 1e6:.1f}M"
    players = game.title or _daily(entry) or _subject(entry) or " v ".join(names)
    return GameRow(entry.date, game.game.title(), players, moves, result)


def _missed_dare(entry: StoredGame) -> bool:
    game = entry.summary
    first, second = map(seated, game.players)
    setup = Setup(GAMES.rules_for(game.game, game.options), (first, second))
    return not game.table.daily and setup.misses_dare(game.moves)


def _daily(entry: StoredGame) -> str:
    date, daily = entry.summary.table.daily, GAMES[entry.summary.game].daily_game
    return f"{daily().title}, {date}" if date and daily else ""


def _subject(entry: StoredGame) -> str:
    """An analysis with no players is listed by its first comment, or else by its options."""
    game = entry.summary
    if entry.kind is not Kind.ANALYSIS or game.players != GAMES[game.game].rules.seats:
        return ""
    comments = (note.comment for note in game.notes if note.comment)
    rules = GAMES.rules_for(game.game, game.options)
    return single_line(next(comments, ", ".join(rules.describe()))[:_SUBJECT_LENGTH])


def _can_continue(entry: StoredGame) -> bool:
    return entry.kind is Kind.PLAYED and entry.result == "unfinished"


def _is_for_study(entry: StoredGame) -> bool:
    """Whether it opens on the analysis board: a review would hide its variations and comments."""
    game = entry.summary
    is_one_game = game.reason and not (game.variations or game.notes)
    return entry.kind is Kind.ANALYSIS or (entry.kind is Kind.IMPORTED and not is_one_game)


class HistoryScreen(GameListScreen):
    TITLE = "History"
    BINDINGS = [
        bind("left", "game(-1)", "game", help="Show another game", shown="←→"),
        bind("right", "game(1)", help="Show another game"),
        Binding("tab", "result", "result", tooltip="Show another result, or the library"),
        bind("type", "search", "search", help="Search by player, date or result"),
        bind("review"),
        bind("delete", label="delete"),
        Binding("backspace", "delete", tooltip="Delete this game"),  # Many keyboards have no Del.
    ]

    def __init__(self) -> None:
        super().__init__()
        self._filter = next(iter(_FILTERS))
        self._filter_link = ActionLink(self._filter, "result")
        self._filter_link.can_focus = False
        self._search = TextField(
            placeholder="Search by player, date or result, as in: ada 2026-05 won",
            max_length=_SEARCH_LENGTH,
        )
        self._entries: list[StoredGame] = []

    def body(self) -> ComposeResult:
        yield Horizontal(GameTabs(["", *GAMES], ""), self._filter_link, id="filters")
        yield self._search
        yield self.table

    @property
    def _filters(self) -> Filters:
        kind, result = _FILTERS[self._filter]
        return {"game": self.game, "text": self._search.value, "kind": kind, "result": result}

    async def count(self) -> int:
        store = self.session.store
        return await store.soon(store.count, self.session.owner, **self._filters)

    async def rows_from(self, first: int) -> list[GameRow]:
        store = self.session.store
        self._entries = await store.soon(
            store.entries, self.session.owner, **self._filters, limit=BATCH, offset=first
        )
        return list(map(_row, self._entries))

    async def on_screen_resume(self) -> None:
        """An analysis may have been saved meanwhile."""
        if self._entries:
            with self.parlour.complaining():
                await self.read(self.index)

    # Filtering.

    @on(Tabs.TabActivated)
    @on(Input.Changed)
    async def _show_what_fits(self) -> None:
        self.game = self.query_one(GameTabs).game
        self.if_empty = "No game fits that." if self._search.value else "No games here yet."
        with self.parlour.complaining():
            await self.read(0)

    def action_game(self, step: int) -> None:
        self.query_one(GameTabs).turn(step)

    async def action_result(self) -> None:
        labels = list(_FILTERS)
        self._filter = labels[(labels.index(self._filter) + 1) % len(labels)]
        self._filter_link.show(self._filter)
        await self.read(0)

    def action_search(self) -> None:
        self.set_focus(self._search)

    def on_input_submitted(self) -> None:
        self.set_focus(self.table)

    async def action_step(self, rows: int) -> None:
        self.set_focus(self.table)
        await super().action_step(rows)

    async def action_back(self) -> None:
        """A search ends first."""
        if self._search.value or self.focused is self._search:
            self._search.clear()
            self.set_focus(self.table)
        else:
            await super().action_back()

    # The chosen game.

    @property
    def _entry(self) -> StoredGame:
        if not self._entries:
            raise Refusal("There is no game here.")
        return self._entries[self.table.cursor_row]

    def key_labels(self) -> dict[str, str]:
        if self.focused is self._search:
            return {"type": ""}
        if self._entries and _is_for_study(self._entry):
            return {"play": "analyze"}
        return {"play": "continue"} if self._entries and _can_continue(self._entry) else {}

    def on_data_table_row_highlighted(self) -> None:
        self.refresh_bindings()

    async def on_data_table_row_selected(self) -> None:
        with self.parlour.complaining():
            if _can_continue(self._entry):
                await self.parlour.resume(self._entry)
            elif _is_for_study(self._entry):
                record, slot = await self.session.store.soon(self._entry.open)
                await self.parlour.open(self.parlour.analysis(record, slot))
            else:
                await self.action_review()

    async def action_review(self) -> None:
        if _can_continue(entry := self._entry):
            raise Refusal("The review opens once the game is over.")
        record, _ = await self.session.store.soon(entry.open)
        await self.parlour.open(ReviewScreen(record, entry.seat))

    async def action_delete(self) -> None:
        await self.ask("Delete this game for good?", partial(self._delete, self._entry))

    async def _delete(self, entry: StoredGame) -> None:
        store = self.session.store
        await store.soon(store.delete, self.session.owner, entry.id)
        await self.read(self.index)
