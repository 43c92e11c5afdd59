"""What the screens and plain play need from a game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from core.model.game import Position
from tui.drawing.canvas import Canvas, Line, Span
from tui.drawing.theme import Look
from tui.keys import Key

Shown = TypeVar("Shown", bound=Position[Any])


class Size(NamedTuple):
    width: int
    height: int

    def fits(self, width: int, height: int) -> bool:
        return self.width <= width and self.height <= height


class Narrator(Generic[Shown]):
    """A game in lines of text. The defaults suit a position that can print itself."""

    def opening(self, position: Shown) -> list[str]:
        """How to play, in a line or two."""
        return []

    def picture(self, position: Shown) -> list[str]:
        """Shown before a person's turn, and at the end."""
        return str(position).splitlines()

    def told(self, name: str, before: Shown, move: str, after: Shown) -> list[str]:
        return [f"{name} plays {move}"]

    def clues(self, position: Shown) -> list[str]:
        """The moves so far with their answers, where the moves alone don't tell the position."""
        return []

    def afterword(self, position: Shown) -> str:
        """Added to the last line."""
        return ""

    def prompt(self, position: Shown) -> str:
        return "your move"

    def read(self, position: Shown, typed: str) -> str:
        """What a person typed, in record notation."""
        return typed


class BoardView(Generic[Shown]):
    """A position on screen, with the cursor and whatever move is being put together.

    `press` and `click` return a move once one is complete, and raise a Refusal to explain
    why a key can't be used.
    """

    lists_moves = True
    """Whether the panel needs a move list, or the board is one already."""

    def __init__(self, position: Shown) -> None:
        self.position = position
        self.steerable = True
        """Whether there is a cursor."""
        self.my_turn = True
        self.shared_keyboard = False
        self.against_computer = False
        self.aids = False
        self.insight: object = None
        """The coach's latest, for the aids."""
        self.numbers = False
        self.advice: tuple[str, ...] = ()
        """A move to draw attention to, and how play would go on from it."""
        self.arrival = 1.0
        """Runs from 0 to 1 while the last move is animated."""

    def show(self, position: Shown) -> None:
        self.position = position
        self.insight = None
        self.advice = ()

    @property
    def takes_advice(self) -> bool:
        """Whether the next move is one that a coach can help with."""
        return not self.position.in_setup

    def offer(self, move: str) -> None:
        """Get `move` ready, so that Enter plays it."""
        self.advice = (move,)

    def sizes(self, look: Look) -> Sequence[Size]:
        """The room that each drawing needs, best first. With less than the last, it scrolls."""
        raise NotImplementedError

    def paint(self, width: int, height: int, look: Look) -> Canvas:
        raise NotImplementedError

    def wants(self, key: Key) -> bool:
        raise NotImplementedError

    def press(self, key: Key) -> str | None:
        raise NotImplementedError

    def click(self, target: object, x: int, y: int) -> str | None:
        return None

    def doubt(self, move: str) -> str:
        """A question to ask before `move` is played, if it may be a slip."""
        return ""

    def label(self, move: str) -> str:
        """A move as people see it."""
        return move

    def is_listed(self, move: str) -> bool:
        """Whether a move has a place in the move list, whose two columns take turns."""
        return True

    def badge(self, seat: int, look: Look) -> Span:
        """Goes before a player's name."""
        return Span("")

    def tally(self, seat: int) -> str:
        """Goes after a player's name."""
        return ""

    def status(self, width: int, look: Look) -> list[Line]:
        """For the panel: where the cursor is, what is being typed, the aids."""
        return []

    def key_hints(self) -> list[tuple[str, str]]:
        """The board's own keys, for the key bar."""
        return []


class Option(NamedTuple):
    """One field of the rules, for the options screen."""

    name: str
    label: str
    values: Sequence[object]
    help: str = ""


@dataclass(frozen=True)
class Face:
    tagline: str
    rules: tuple[str, ...]
    """Paragraphs, for the help screen."""
    keys: tuple[tuple[str, str], ...]
    options: tuple[Option, ...]
    view: Callable[[Any], BoardView[Any]]
    picture: Callable[[int, int, Look], Canvas]
    """For the game's card on the home screen."""
    narrator: Narrator[Any]
