"""Starts a game against the computer from a position of the analysis board."""

from collections.abc import Mapping
from dataclasses import replace

from textual.app import ComposeResult

from core.model.match import Match
from core.model.players import LEVELS, Computer, Person
from core.model.record import Record, new_seed
from tui.screens.play.options import FormScreen
from tui.widgets.form import ChoiceRow, Form, Heading
from tui.widgets.text import Paragraph


class PlayOnScreen(FormScreen):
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

    def body(self) -> ComposeResult:
        yield Form(Heading("Play on against the computer"), self._seat, self._level)
        yield Paragraph(id="help")

    def key_labels(self) -> dict[str, str]:
        return {"play": "start"}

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
