"""Steering on the Omok board, and making an opening's choices."""

from dataclasses import replace
from typing import cast

from textual.app import ComposeResult
from textual.containers import Horizontal

from core.games.omok.opening_rules import Choice, Declaration, OpeningRule
from core.table.place import Place
from tui.games.omok import opening_words
from tui.games.omok.view import OmokView
from tui.screens.page import Parlour
from tui.widgets.bindings import bind
from tui.widgets.board import GridBoard
from tui.widgets.links import ActionLink


class _ChoiceLink(ActionLink):
    BINDINGS = [bind("play", "press", "take it", help="Take what is chosen")]


class OpeningChoices(Horizontal):
    DEFAULT_CSS = """
    OpeningChoices {
        height: auto;
        ActionLink { margin-right: 1; }
        &.-counts { layout: grid; grid-size: 6; grid-rows: 1; grid-columns: 5; }
    }
    """
    BINDINGS = [
        bind("left", "turn(-1)", "choose", help="Another choice", shown="←→"),
        bind("up", "turn(-1)", help="Another choice"),
        bind("right", "turn(1)", help="Another choice"),
        bind("down", "turn(1)", help="Another choice"),
    ]

    def __init__(self, rule: OpeningRule) -> None:
        self._links = {
            choice: _ChoiceLink(opening_words.label(choice), f"submit('{choice}')")
            for step in rule.start.steps
            for choice in step.choices
        }
        super().__init__(*self._links.values())

    def offer(self, choices: tuple[Choice | Declaration, ...], advised: tuple[str, ...]) -> None:
        self.set_class(any(isinstance(each, Declaration) for each in choices), "-counts")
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

    _choices: OpeningChoices | None = None

    def join(self, place: Place) -> ComposeResult:
        if (rule := self.view.position.rules.opening_rule) and rule.start.may_swap:
            self._choices = OpeningChoices(rule)
            yield self._choices

    @property
    def cursor_is_free(self) -> bool:
        return not self.view.position.stage  # In an opening, the arrows may be meant for a choice.

    def follow_game(self) -> None:
        if self._choices:
            if self._choices.has_focus_within:
                self.screen.set_focus(self)
            view = self.view
            self._choices.offer(view.position.choices if view.choosing else (), view.advice)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "numbers" or self.view.steerable

    def action_play(self) -> None:
        self.send(self.view.move_at(str(self.view.cursor)))

    async def action_numbers(self) -> None:
        parlour = cast(Parlour, self.app)
        await parlour.choose(replace(parlour.session.preferences, numbers=not self.view.numbers))
