"""Every round of a tournament, with its boards. A moderator corrects a result here."""

import asyncio
from functools import partial

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content

from core.club.tournaments.tournament import Decided, Encounter, Tournament
from core.model.game import Refusal
from tui.club.screens.hosted import session_of
from tui.club.wall import boards
from tui.club.wall.feed import feed_of
from tui.drawing.boards.view import Size
from tui.drawing.canvas import Canvas, Span
from tui.drawing.theme import Look
from tui.screens.page import Page
from tui.widgets.bindings import bind
from tui.widgets.lists import Menu
from tui.widgets.painted import Painted
from tui.widgets.text import lines, spread, styled

_CORRECTIONS = {
    "1": (1, "first won"),
    "0": (0, "second won"),
    "=": (0.5, "draw"),
    "-": (None, "annul"),
}
_WIDTH_FOR_A_BOARD = 70


class RoundsScreen(Page):
    DEFAULT_CSS = """
    RoundsScreen {
        Menu { width: 36; height: 1fr; margin: 1 1 0 1; text-wrap: nowrap; }
        Painted { width: 1fr; height: 1fr; margin-top: 1; }
        &.-slim Menu { width: 1fr; }
        &.-slim Painted { display: none; }
    }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-slim"), (_WIDTH_FOR_A_BOARD, "-wide")]
    BINDINGS = [
        bind("left", "round(-1)", "round", help="The round before", shown="←→"),
        bind("right", "round(1)", help="The next round"),
        *(
            Binding(key, f"correct({score})", label, tooltip=f"Correct the result: {label}")
            for key, (score, label) in _CORRECTIONS.items()
        ),
    ]

    def __init__(self, tournament: Tournament) -> None:
        super().__init__()
        session = session_of(self)
        self._desk, self._me = session.club.tournaments, session.visitor
        self._feed = feed_of(session.club)
        self._table, self._number = self._feed.crosstable(tournament), len(tournament.rounds)
        self._list, self._board = Menu(), Painted(self._paint)
        self._listed: object = None

    def body(self) -> ComposeResult:
        yield Horizontal(self._list, self._board)

    def on_mount(self) -> None:
        self.redraw()
        self._follow()

    def on_resize(self) -> None:
        self.redraw()

    @work()
    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(self._feed.pause())
            async with self._feed.turn():
                self.redraw()
            await self._feed.read_back([self._chosen])

    @property
    def _encounters(self) -> tuple[Encounter, ...]:
        return self._table.tournament.rounds[self._number - 1]

    @property
    def _chosen(self) -> Encounter:
        return self._encounters[min(self._list.highlighted or 0, len(self._encounters) - 1)]

    def redraw(self) -> None:
        shown = self._table.tournament
        if (now := self._desk.find(shown.name)) and now.made_at == shown.made_at:
            self._table = self._feed.crosstable(now)
        width = self._list.size.width - 1
        if self._listed != (listed := (self._table, self._number, width)):
            self._listed = listed
            self.name_it("Club", shown.name, f"Round {self._number}")
            self.detail(f"of {len(self._table.tournament.rounds)}")
            rows = [self._row(*each, width) for each in enumerate(self._encounters, 1)]
            self._list.show(rows, min(self._list.highlighted or 0, len(rows) - 1))
        self._board.redraw()

    def _row(self, board: int, encounter: Encounter, width: int) -> Content:
        first, *second = map(self._label, encounter.owners)
        how = "" if encounter.decided is Decided.PLAYED else encounter.decided or "playing"
        score = "" if encounter.result is None or not second else encounter.score
        return lines(
            spread(styled(f"{board:3} ", "dim") + first, styled(score, "bold"), width),
            spread(Content("    ") + Content().join(second), styled(how, "dim"), width),
        )

    def _label(self, owner: str) -> Content:
        competitor = self._table.tournament.competitor(owner)
        mark = styled(" bot" if competitor and competitor.is_bot else "", "dim")
        return styled(self._table.names[owner], "bold" if owner == self._me.owner else "") + mark

    @on(Menu.OptionHighlighted)
    def _show_board(self) -> None:
        self._board.redraw()
        self._read_back()

    @work()
    async def _read_back(self) -> None:
        await self._feed.read_back([self._chosen])
        self._board.redraw()

    def _paint(self, width: int, height: int, look: Look) -> Canvas:
        chosen = self._chosen
        for game in self._feed.round(self._table, self._number):
            if game.key == chosen.game_id:
                return boards.tile(game, Size(width, height), look, is_alone=True, is_chosen=False)
        canvas = Canvas(width, height, look.theme.back)
        words = "There is no board to show." if chosen.second else "A bye is worth a point."
        canvas.centered(height // 2, [Span(words, look.theme.muted)])
        return canvas

    def key_labels(self) -> dict[str, str]:
        return {"play": "", "up": "game"}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "correct" or self._me.is_moderator

    def action_round(self, step: int) -> None:
        self._number = min(max(self._number + step, 1), len(self._table.tournament.rounds))
        self.redraw()

    async def action_correct(self, score: float | None) -> None:
        encounter, name = self._chosen, self._table.tournament.name
        if encounter.second is None:
            raise Refusal("A bye has no result to correct.")
        first, second = (self._table.names[owner] for owner in encounter.owners)
        question = {
            1: f"Give {first} the win over {second}?",
            0: f"Give {second} the win over {first}?",
            0.5: f"Make {first} v {second} a draw?",
            None: f"Annul {first} v {second}, so that neither scores?",
        }[score]
        warning = "" if encounter.decided else " That ends their game."
        correct = partial(self._desk.correct, self._me, name, self._number, encounter.first, score)
        await self.ask(question + warning, correct)
