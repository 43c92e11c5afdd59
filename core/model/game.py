"""What a game must provide. The shared code knows games through these protocols alone."""

from abc import ABC, abstractmethod
from dataclasses import Field, dataclass
from random import Random
from typing import Any, ClassVar, Generic, Protocol, Self

from typing_extensions import TypeVar

from core.model.grid import Point
from core.model.remark import Remark, Words, say

Move = TypeVar("Move", default=Any)
"""Shared code writes a bare `Position`, and only hands its moves back to it."""

PASS = "pass"
FOUL = "foul"
"""The reason for a loss by a forbidden move."""


class Refusal(Exception):
    """Input that Parlour won't take. The message is for the person who gave it."""

    @property
    def words(self) -> Words:
        """The message, with any moves that it names still to be worded."""
        return self.args[0] if self.args and isinstance(self.args[0], Remark) else str(self)

    @property
    def clause(self) -> str:
        """The message without its full stop, to end another sentence with."""
        return str(self).removesuffix(".")


class BadOption(Refusal):
    """An option outside what the game allows."""


class UnreadableMove(Refusal):
    """Text that isn't a move of this game."""


class IllegalMove(Refusal):
    """A move that the rules don't allow in this position."""


class BadRecord(Refusal):
    """A stored or imported game that can't be read."""

    def __init__(self, cause: str, move: int = 0, text: str = "") -> None:
        super().__init__(cause, move, text)
        self.cause = cause
        self.place = f"move {move}" + (f" ({text})" if text else "") if move else ""

    def __str__(self) -> str:
        return f"At {self.place}: {self.cause}" if self.place else self.cause


@dataclass(frozen=True)
class Outcome:
    winner: int | None
    """A seat, or None for a draw."""
    reason: str
    """A stable word for programs, such as "five" or "resigned"."""
    detail: Words = ""
    """A phrase for people, to follow "NAME wins: "."""


CALLED_OFF = "called-off"
"""The reason when a tournament's game is stopped. It has no winner, but is no draw."""


class Position(Protocol[Move]):
    """One moment of a game, immutable. `str(move)` is a move's notation in records."""

    @property
    def turn(self) -> int:
        """The seat that moves next: 0 or 1."""

    @property
    def outcome(self) -> Outcome | None: ...

    @property
    def in_setup(self) -> bool:
        """Whether the next move is a secret preparation, which the other seat never sees."""

    def parse(self, text: str) -> Move:
        """Read a move in any letter case and spacing, or raise a Refusal."""

    def play(self, move: Move) -> Self:
        """The position after `move`, or raise IllegalMove."""

    def seen_by(self, seat: int | None) -> Self:
        """This position without what `seat` may not know. None is a watcher."""

    def random_move(self, rng: Random) -> Move:
        """Some legal move."""


class Composable(ABC, Generic[Move]):
    """A base for positions whose records can hold more than live play allows.

    In any other game, both the moves that are given and those that are recorded are just played.
    """

    @abstractmethod
    def replay(self, move: Move) -> Self:
        """Like `play`, but it also takes a pass, or a foul that ends the game."""

    @abstractmethod
    def put(self, move: Move, *, last: bool) -> Self:
        """Set a piece up. The position as a whole is judged with the `last` one."""

    @abstractmethod
    def is_numbered(self, move: str) -> bool:
        """Whether a recorded move of this game counts when people say "move 5"."""


class Rules(Protocol):
    """A game's options: a frozen dataclass that raises BadOption when they make no sense."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    name: ClassVar[str]
    seats: ClassVar[tuple[str, str]]
    """What the two seats are called, in the order of a record's players."""

    def start(self, seed: int) -> Position: ...

    def describe(self) -> tuple[str, ...]:
        """The options in a few words each, for a title bar."""


def off_the_board(point: Point | str, corner: Point) -> IllegalMove:
    words = say("{} is off the board, which runs from {} to {}.", point, Point(1, 1), corner)
    return IllegalMove(words)


def require_range(what: str, value: int, allowed: range) -> None:
    if value not in allowed:
        raise BadOption(f"{what} must be from {allowed[0]} to {allowed[-1]}, not {value}.")
