"""The leaderboard, and how everyone did in today's dailies."""

import datetime

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Tabs

from core.catalog import GAMES
from core.club.standings import DailyBoard, Ranked, boards_of
from core.club.visitor import marked
from core.model.text import counted
from tui.club.screens.hosted import session_of
from tui.club.screens.profile import ProfileScreen
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.form import Heading
from tui.widgets.lists import Menu
from tui.widgets.tabs import GameTabs
from tui.widgets.text import Paragraph, lines, spread, styled

_LISTED = 200
_LEGEND = styled("A rating with a ? is still settling.", "$text-muted")


class StandingsScreen(Page):
    TITLE = "Lobby › Standings"
    CSS_PATH = "standings.tcss"
    BINDINGS = [
        bind("left", "game(-1)", "game", help="Show another game", shown="←→"),
        bind("right", "game(1)", help="Show another game"),
        Binding("b", "bots", "bots", tooltip="The bots' leaderboard, or the people's", id="bots"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.game = self.session.preferences.last_game or next(iter(GAMES))
        self._everyone: list[Ranked] = []
        self._shows_bots = False
        self._today: list[DailyBoard] = []

    def body(self) -> ComposeResult:
        with Vertical():
            yield GameTabs(list(GAMES), self.game)
            with Horizontal():
                yield Vertical(Heading("Leaderboard"), Menu(), Paragraph(_LEGEND), id="leaders")
                yield VerticalScroll(Heading("Today"), Paragraph(id="today"), can_focus=False)

    @on(Tabs.TabActivated)
    async def _read(self) -> None:
        store, game = session_of(self).club.store, self.query_one(GameTabs).game
        with self.parlour.complaining():
            self._everyone = await store.soon(store.leaderboard, game)
            self._today = await store.soon(boards_of, store, GAMES[game], datetime.date.today())
            self.game = game
            self.redraw()

    @property
    def _ranked(self) -> list[Ranked]:
        return [each for each in self._everyone if each.is_bot == self._shows_bots][:_LISTED]

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        menu, today = self.query_one(Menu), self.query_one("#today", Paragraph)
        rows = [self._row(rank, each, menu.size.width) for rank, each in enumerate(self._ranked, 1)]
        none = Content("No rated games yet.")
        menu.show(rows or [none], min(menu.highlighted or 0, len(rows) - 1) if rows else None)
        today.show(Content("\n\n").join(map(_board, self._today)))
        self.refresh_bindings()

    def _row(self, rank: int, ranked: Ranked, width: int) -> Content:
        name = styled(
            marked(ranked.name, ranked.is_bot), "bold" if ranked.owner == self.session.owner else ""
        )
        standing = f"{ranked.standing.rating!s:5} {counted(ranked.standing.games, 'game'):>9} "
        who = Content.assemble(f"{rank:3}. ", name, (f" {ranked.tag}", "dim"))
        return spread(who, Content(standing), width - 1)

    def key_labels(self) -> dict[str, str]:
        return {
            "play": "profile" if self._ranked else "",
            "bots": "people" if self._shows_bots else "bots",
        }

    def action_bots(self) -> None:
        self._shows_bots = not self._shows_bots
        heading = "Bots' leaderboard" if self._shows_bots else "Leaderboard"
        self.query_one("#leaders Heading").border_title = heading
        self.redraw()

    def action_game(self, step: int) -> None:
        self.query_one(GameTabs).turn(step)

    async def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        for owner, name, *_ in self._ranked[event.option_index : event.option_index + 1]:
            await self.parlour.open(ProfileScreen(owner, name))


def _board(board: DailyBoard) -> Content:
    results = (Content.assemble(name, (f"  {how}", "$text-muted")) for name, how in board.results)
    nobody = styled("" if board.results else "Nobody yet.", "$text-muted")
    return lines(styled(board.title, "bold"), *results, nobody)
