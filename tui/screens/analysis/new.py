"""Chooses the game and the options for an empty analysis board."""

from textual import on
from textual.app import ComposeResult

from core.catalog import GAMES
from core.model.game import Rules
from core.study.study import empty_board
from tui.screens.play.options import FormScreen, RuleChoices
from tui.widgets.form import Changed, ChoiceRow, Form, Heading
from tui.widgets.text import Paragraph


class NewAnalysisScreen(FormScreen):
    def __init__(self, rules: Rules) -> None:
        """`rules` are offered first."""
        super().__init__()
        self.name_it("Analyze")
        self.game = rules.name
        help = "On the board, you can also paste moves or a whole record."
        self._games = ChoiceRow("Game", self.game, tuple(GAMES), help, str.title)
        self._options = {game: RuleChoices(self.session, game) for game in GAMES}
        self._options[self.game] = RuleChoices(self.session, self.game, rules)

    def body(self) -> ComposeResult:
        with Form():
            yield Heading("An empty board")
            yield self._games
            for options in self._options.values():
                yield from options.lines.values()
        yield Paragraph(id="help")

    def on_mount(self) -> None:
        self.query_one(Form).styles.height = 3 + max(len(o.lines) for o in self._options.values())
        self._show_options()

    @on(Changed)
    def _show_options(self) -> None:
        self.game = self._games.value
        for game, options in self._options.items():
            for line in options.lines.values():
                line.display = game == self.game

    def key_labels(self) -> dict[str, str]:
        return {"play": "open the board"}

    async def action_play(self) -> None:
        record = empty_board(self._options[self.game].rules())
        await self.parlour.go(self.parlour.analysis(record))
