"""What the screens and plain play need from a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from typing_extensions import TypeVar

from core.model.game import Rules
from core.model.record import Record
from core.model.remark import NO_NAMES, Notated, Reader, Seat, Words, spaced
from core.storage.store import Slot
from tui.drawing.boards.view import BoardView, Shown
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look

if TYPE_CHECKING:
    from textual.screen import Screen

    from tui.widgets.board import BoardWidget

RulesT = TypeVar("RulesT", bound=Rules, default=Rules)
Value = TypeVar("Value")


class Narrator(Generic[Shown]):
    """A game in lines of text. The defaults suit a position that can print itself."""

    def opening(self, position: Shown) -> list[Words]:
        """How to play, in a line or two."""
        return []

    def picture(self, position: Shown, reader: Reader) -> list[str]:
        """Shown before a person's turn, and at the end."""
        return str(position).splitlines()

    def told(self, before: Shown, move: str, after: Shown) -> list[Words]:
        return [spaced(Seat(before.turn, verb="play", capital=True), Notated(move))]

    def clues(self, position: Shown) -> list[str]:
        """The moves so far with their answers, where the moves alone don't tell the position."""
        return []

    def afterword(self, position: Shown) -> str:
        """Added to the last line."""
        return ""

    def prompt(self, position: Shown) -> Words:
        return "your move"

    def read(self, position: Shown, typed: str) -> str:
        """What a person typed, in record notation."""
        return typed


@dataclass(eq=False)
class Option(Generic[Value]):
    """One line of the options screen, which changes its `value`."""

    label: str
    value: Value
    values: Sequence[Value]
    help: str = ""


class Options(NamedTuple):
    lines: Sequence[Option[Any]]
    rules: Callable[[], Rules]
    """Those that the lines now make. Raises BadOption if they don't go together."""
    editions: Mapping[str, Mapping[Option[Any], object]] = {}
    """The games that people know by name, and what each sets its lines to."""


@dataclass(frozen=True)
class GameUI(Generic[Shown, RulesT]):
    """Its functions import what they need when called, so the home screen and plain play don't."""

    tagline: str
    rules: tuple[str, ...]
    """Paragraphs, for the help screen."""
    options: Callable[[RulesT], Options]
    """The lines of the options screen, set to these rules."""
    narrator: Narrator[Shown]
    picture: Callable[[int, int, Look], Canvas]
    """For the game's card on the home screen."""
    view: Callable[[Shown], BoardView[Shown]]
    board: "Callable[[Shown], BoardWidget[Any]]"
    analysis: "Callable[[Record, Slot | None, int | None], Screen[None]] | None" = None
    """The analysis board with the game's own `AnalysisParts`, if it has any."""
    solve: Callable[[], Callable[..., None]] | None = None
    """Gives the command `parlour solve GAME`, whose parameters are its flags."""

    def reader(self, position: Shown, letters: bool, names: tuple[str, str] = NO_NAMES) -> Reader:
        """For a game that is told in text. `letters` is the Coordinates setting."""
        view = self.view(position)
        view.letters = letters
        return view.reader(names)
