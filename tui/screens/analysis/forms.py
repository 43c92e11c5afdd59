"""The analysis board's forms: a new board, and a game against the computer from this one."""

from collections.abc import Mapping
from dataclasses import replace

from textual import on
from textual.app import ComposeResult

from core.model.game import Rules
from core.model.match import Match
from core.model.players import LEVELS, Computer, Person
from core.model.record import Record, new_seed
from core.study.study import empty_board
from tui.screens.play.options import FormScreen, GameChoice
from tui.widgets.form import Changed, ChoiceRow, Form, Heading


class NewAnalysisScreen(FormScreen):
    TITLE = "Analyze"
    enter_does = "open the board"

    def __init__(self, rules: Rules) -> None:
        """`rules` are offered first."""
        super().__init__()
        help = "On the board, you can also paste moves or a whole record."
        self.game, self._choice = rules.name, GameChoice(self.session, rules, help)

    def rows(self) -> ComposeResult:
        return Heading("An empty board"), self._choice, *self._choice.option_rows

    def on_mount(self) -> None:
        """The form is as tall for every game, so that its first line stays where it is."""
        most = max(len(each.lines) for each in self._choice.options.values())
        self.query_one(Form).styles.height = 3 + most
        self.call_after_refresh(self.parlour.prepare_analysis)

    @on(Changed)
    def _follow_game(self) -> None:
        self.game = self._choice.value

    async def action_play(self) -> None:
        await self.parlour.go(self.parlour.analysis(empty_board(self._choice.rules())))


class PlayOnScreen(FormScreen):
    enter_does = "start"

    def __init__(self, match: Match, sides: Mapping[int, str]) -> None:
        """`sides` names the seats that a person can take, the usual one first."""
        super().__init__()
        self.game, self._match = match.rules.name, match
        self.name_it("Analyze", self.game.title(), "Play on")
        usual = self.session.preferences.setup(self.game).players
        level = next((each for each in usual if isinstance(each, Computer)), Computer()).level
        seats = list(sides)
        self._seat = ChoiceRow(
            "You play", seats[0], seats, f"{sides[seats[0]]} is to move.", sides.__getitem__
        )
        self._level = ChoiceRow(
            "Computer's level", level, LEVELS, "1 is gentle; 8 is full strength."
        )

    def rows(self) -> ComposeResult:
        return Heading("Play on against the computer"), self._seat, self._level

    async def action_play(self) -> None:
        match = self._match
        if match.rules.start(seed := new_seed()) == match.positions[0]:  # Treats depend on it.
            match = replace(match, seed=seed)
        match = await self.session.engines.playable(match)
        you, computer = Person(self.session.preferences.name), Computer(self._level.value)
        record = Record.begin(match.rules, (computer, you) if self._seat.value else (you, computer))
        place = await self.parlour.sit_down(replace(record, match=match, assisted=True), None)
        # In this form's place, so that Esc leads from the game back to the analysis.
        self.app.call_next(self.app.switch_screen, self.parlour.table(place))
