"""Everything that an Omok board shows, whether it is then drawn in text or as a picture."""

from typing import NamedTuple

from core.games.omok.geometry import symmetries
from core.games.omok.opening_rules import Duty, twins
from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.games.omok.threats import threats
from core.model.grid import Point
from tui.drawing.boards.marks import Mark, Tone
from tui.drawing.boards.window import Window
from tui.drawing.shapes import STAR

ADVICE_LENGTH = 6


class Ghost(NamedTuple):
    """A stone that isn't there yet."""

    stone: Stone
    label: str


class Scene(NamedTuple):
    board: Board
    numbers: bool = False
    aids: bool = False
    advice: tuple[Point, ...] = ()
    """A move to consider, then how play goes on."""
    advised: Stone = Stone.BLACK
    marks: tuple[Mark, ...] = ()
    arrival: float = 1
    is_set_up: bool = False
    symmetry: int = 0
    """How the board is turned or mirrored."""

    def shown(self, point: Point) -> Point:
        """Where in the window a point is drawn."""
        return symmetries(point, self.board.rules.size)[self.symmetry] if self.symmetry else point

    @property
    def latest(self) -> Point | None:
        """The stone that was played last. A position that was only set up has none."""
        return self.board.placed[-1] if self.board.placed and not self.is_set_up else None

    @property
    def lit(self) -> tuple[Point, ...]:
        """A five lights up stone by stone."""
        five = sorted(self.board.five)
        return tuple(five[: round(len(five) * self.arrival)])

    def threats(self) -> dict[Point, Ghost]:
        """The points that would carry a three or a four further."""
        return {
            gap: Ghost(threat.color, "4" if threat.is_four else "3")
            for threat in reversed(threats(self.board) if self.aids else ())
            for gap in threat.gaps
        }

    def square(self) -> tuple[Point, ...]:
        """Where the next stone may go, if the opening doesn't let it go just anywhere."""
        return self.board.opening_points if self.board.square else ()

    def ghosts(self) -> dict[Point, Ghost]:
        """The fifth moves on offer, and how the advice goes on."""
        line = list(enumerate(self.advice[1:ADVICE_LENGTH], 2))
        return dict.fromkeys(self.board.offers, Ghost(Stone.BLACK, "5")) | {
            point: Ghost(self.advised if number % 2 else self.advised.other, str(number))
            for number, point in reversed(line)
            if point not in self.board.stones
        }

    def barred(self) -> set[Point]:
        """The points that are forbidden, or that make the same shape as a fifth move on offer."""
        board = self.board
        offers = board.offers if board.duty is Duty.OFFER else ()
        return set(board.forbidden).union(*(twins(at, board.placed) for at in offers)) - {*offers}

    def all_marks(self) -> list[Mark]:
        advised = [point for point in self.advice[:1] if point not in self.board.stones]
        marks = (*(Mark(point, STAR, Tone.GOOD) for point in advised), *self.marks)
        return list({mark.point: mark for mark in marks}.values())


def star_points(window: Window) -> set[Point]:
    if not window.numbered:
        return set()
    size = window.all_rows
    inset = 4 if size >= 12 else 3
    lines = [inset, size + 1 - inset] if size >= 9 else []
    middle = [size // 2 + 1] if size % 2 else []
    if size >= 17:
        lines += middle
    return {Point(row, col) for row in lines for col in lines} | {Point(n, n) for n in middle}
