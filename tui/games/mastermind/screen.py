"""A game of Mastermind."""

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding

from core.catalog import GAMES
from core.games.mastermind.pencil import Pencil
from core.games.mastermind.rules import MAKER, PegBoard, Word
from core.progress.ladder import OPPONENTS
from core.table.place import Place
from tui.games.mastermind.board import MastermindBoard, Penciled
from tui.games.mastermind.view import MastermindView
from tui.screens.play.game import GameScreen
from tui.settings.preferences import Setup
from tui.widgets.bindings import bind
from tui.widgets.text import Paragraph, lines, styled


class MastermindScreen(GameScreen[MastermindBoard]):
    CSS_PATH = "mastermind.tcss"
    BINDINGS = [
        Binding("m", "keep", "keep it in mind", tooltip="Keep the code in mind, and mark guesses"),
        bind("play", "copy", "copy the result", help="Copy the result"),
    ]

    def __init__(self, place: Place) -> None:
        position = place.snapshot.position
        assert isinstance(position, PegBoard)
        super().__init__(place, MastermindBoard(MastermindView(position)))
        table = place.table.record.table
        self.board.view.pencil = Pencil.read(position.rules, list(table.pencil))
        self._date = str(table.daily or "")
        """Of a day's code."""
        self._result: list[str] = []
        """Of a day's code that is over: its lines to share."""
        if self._date:
            self.name_it(self.game.title(), "Daily code")

    def detail(self, *details: str) -> None:
        """Every day's code has the same size, so the date takes its place."""
        usual = self.snapshot.rules.describe() if self._date else ()
        super().detail(self._date, *(each for each in details if each not in usual))

    def facts(self) -> ComposeResult:
        players, state, *rest = super().facts()
        yield from (players, state, Paragraph(id="result"), *rest, Paragraph(id="dare"))

    def show_position(self) -> None:
        super().show_position()
        self._result = []
        if self._date and self.snapshot.outcome:
            self._conclude()

    @work(exclusive=True, group="result")
    async def _conclude(self) -> None:
        if result := await self.session.conclude(self.place.table.record):
            self.session.share("\n".join(result))
            self._result = result if self.snapshot.outcome else []
            self.redraw()

    def redraw(self) -> None:
        headline, *grid = self._result or [""]
        summary = styled(headline.partition(": ")[2].capitalize(), "bold $secondary")
        self.query_one("#result", Paragraph).show(lines(summary, " ".join(grid)))
        self.query_one("#dare", Paragraph).show(styled(self._dare(), "$text-muted"))
        super().redraw()

    def _dare(self) -> str:
        """What it takes to beat the computer's level, when that only sets the code."""
        snapshot = self.snapshot
        level, ladder = Setup(snapshot.rules, snapshot.players).level, GAMES[self.game].ladder
        can_beat = not (snapshot.outcome or snapshot.assisted or MAKER in snapshot.seats)
        if not (level and ladder.dare and snapshot.seats and can_beat):
            return ""
        return f"{OPPONENTS[level].name} dares you to {ladder.dare(snapshot.rules, level)}."

    def action_copy(self) -> None:
        self.copy("\n".join(self._result))

    @on(Penciled)
    async def _keep_the_marks(self) -> None:
        await self.place.keep_pencil(self.board.view.pencil.written())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "keep":
            return self.board.view.can_keep
        if action == "copy":
            return bool(self._result)
        return super().check_action(action, parameters)

    async def action_keep(self) -> None:
        await self.submit(Word.KEEP)

    def key_labels(self) -> dict[str, str]:
        labels = super().key_labels() | ({"hold": ""} if self.view.position.in_setup else {})
        if self._date and self.snapshot.outcome:  # A day's code has no rematch, and no next level.
            return labels | {"new": "another code", "climb": ""}
        return labels

    def compiling_remark(self) -> str:
        if MAKER not in self.snapshot.seats and self.snapshot.seats:
            return "The coach is compiling, just this once."  # The computer only set the secret.
        return super().compiling_remark()
