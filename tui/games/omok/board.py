"""Steering on the Omok board, and choosing a color in Swap2."""

from dataclasses import replace
from typing import cast

from textual.app import ComposeResult
from textual.containers import Horizontal

from core.games.omok.rules import Choice
from core.table.place import Place
from tui.games.omok.view import OmokView
from tui.screens.page import Parlour
from tui.widgets.bindings import bind
from tui.widgets.board import GridBoard
from tui.widgets.links import ActionLink

_LABELS = {Choice.BLACK: "Black", Choice.WHITE: "White", Choice.TWO_MORE: "+2"}


class _ChoiceLink(ActionLink):
    BINDINGS = [bind("play", "press", "take it", help="Take what is chosen")]


class Swap2Choices(Horizontal):
    DEFAULT_CSS = "Swap2Choices { height: 1; ActionLink { margin-right: 1; } }"
    BINDINGS = [
        bind("left", "turn(-1)", "choose", help="Another choice", shown="←→"),
        bind("up", "turn(-1)", help="Another choice"),
        bind("right", "turn(1)", help="Another choice"),
        bind("down", "turn(1)", help="Another choice"),
    ]

    def __init__(self) -> None:
        self._links = {
            choice: _ChoiceLink(label, f"submit('{choice}')") for choice, label in _LABELS.items()
        }
        super().__init__(*self._links.values())

    def offer(self, choices: tuple[Choice, ...], advised: tuple[str, ...]) -> None:
        self.display = bool(choices)
        for choice, link in self._links.items():
            link.display = choice in choices
        if choices:
            first = next((each for each in choices if each in advised), choices[0])
            self.screen.set_focus(self._links[first])

    def action_turn(self, step: int) -> None:
        links = self.displayed_children
        at = next(index for index, link in enumerate(links) if link.has_focus)
        self.screen.set_focus(links[(at + step) % len(links)])


class OmokBoard(GridBoard[OmokView]):
    BINDINGS = [bind("numbers")]

    _choices: Swap2Choices | None = None

    def join(self, place: Place) -> ComposeResult:
        if self.view.position.rules.swap2:
            self._choices = Swap2Choices()
            yield self._choices

    @property
    def cursor_is_free(self) -> bool:
        return self._choices is None  # In Swap2, the arrows may be meant for a choice of color.

    def follow_game(self) -> None:
        if self._choices:
            if self._choices.has_focus_within:
                self.screen.set_focus(self)
            view = self.view
            self._choices.offer(view.position.choices if view.choosing else (), view.advice)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "numbers" or self.view.steerable

    async def action_numbers(self) -> None:
        parlour = cast(Parlour, self.app)
        await parlour.choose(replace(parlour.session.preferences, numbers=not self.view.numbers))
