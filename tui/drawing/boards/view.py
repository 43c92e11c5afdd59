"""The base of every game's view: a position as it is shown, with its marks and advice."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from typing_extensions import TypeVar

from core.model.game import Position, Refusal
from core.model.grid import Point
from core.model.remark import NO_NAMES, Coordinates, Reader
from core.model.text import folded
from tui.drawing.boards.marks import Mark, ringed
from tui.drawing.canvas import Canvas, Cell, Line, Span
from tui.drawing.picture import UNDER_PICTURE, Picture, PictureAt, Pixels
from tui.drawing.theme import Look

Shown = TypeVar("Shown", bound=Position, default=Position)

_LARGEST_PICTURE = 2000
"""Pixels a side. It bounds the time and memory that one window can ask for."""


class Size(NamedTuple):
    width: int
    height: int

    def fits(self, width: int, height: int) -> bool:
        return self.width <= width and self.height <= height

    def in_pixels(self, cell: Pixels) -> Pixels:
        return Pixels(self.width * cell.width, self.height * cell.height)


def room_for_picture(width: int, height: int, look: Look) -> Size:
    """As much of that many cells as a picture may take."""
    across, down = look.terminal.cell
    return Size(min(width, _LARGEST_PICTURE // across), min(height, _LARGEST_PICTURE // down))


def centered(board: Canvas, width: int, height: int, look: Look) -> Canvas:
    canvas = Canvas(width, height, look.theme.back)
    canvas.paste(max(0, (width - board.width) // 2), (height - board.height) // 2, board)
    return canvas


def framed(picture: Picture, look: Look) -> Canvas:
    """A canvas that holds `picture` and nothing else."""
    (width, height), cell = picture.size, look.terminal.cell
    canvas = Canvas(width // cell.width, height // cell.height, look.theme.back)
    under: Cell = (UNDER_PICTURE, None, look.theme.back, 0)
    canvas.rows = [[under] * canvas.width for _ in canvas.rows]
    canvas.picture = PictureAt(0, 0, picture)
    return canvas


class BoardView(Generic[Shown]):
    """It paints the position, and holds whatever move is being put together."""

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
        self.letters = False
        """Whether the player prefers h8 to 8,8."""
        self.advice: tuple[str, ...] = ()
        """A move to draw attention to, and how play would go on from it."""
        self.marks: tuple[Mark, ...] = ()
        """Labels and rings, which last until the next position."""
        self.previews: dict[str, tuple[str, ...]] = {}
        """By move, the line to draw when the cursor is steered onto it."""
        self.is_set_up = False
        """Whether the position was set up, so that it has no last move."""
        self.arrival = 1.0
        """Runs from 0 to 1 while the last move is animated."""

    def show(self, position: Shown) -> None:
        self.position = position
        self.insight = None
        self.advice = self.marks = ()

    @property
    def takes_advice(self) -> bool:
        """Whether the next move is one that a coach can help with."""
        return not self.position.in_setup

    @property
    def hides_the_move(self) -> bool:
        """Whether the other player is at this keyboard, and mustn't see what is entered."""
        return self.position.in_setup and self.shared_keyboard

    def warning(self, move: str) -> str:
        """A question to ask first, if `move` is one that people make by accident."""
        return ""

    def point_at(self, move: str) -> None:
        """Put the cursor where a typed move is."""

    def try_again(self, move: str) -> None:
        """A move has been taken back, and the player goes on from where they made it."""
        self.point_at(move)

    def give_reason(self, points: Sequence[Point]) -> None:
        """A hint has told its reason, which names these."""
        self.marks = ringed(points)

    def offer(self, move: str) -> None:
        """Get `move` ready, so that Enter plays it."""
        self.advice = (move,)

    def sizes(self, look: Look) -> Sequence[Size]:
        """The room that each drawing needs, best first. With less than the last, it scrolls."""
        raise NotImplementedError

    def paint(self, width: int, height: int, look: Look) -> Canvas:
        raise NotImplementedError

    def miniature_sizes(self, look: Look) -> Sequence[Size]:
        """The sizes in which it can be shown among other boards, largest first."""
        return self.sizes(look)

    def miniature(self, size: Size, look: Look) -> Canvas:
        """In text, at one of the `miniature_sizes`, with only what a watcher needs."""
        return self.paint(*size, look)

    def click(self, target: object, x: float, y: float) -> str | None:
        """Returns a move once one is complete. The middle of the first cell is 0.5, 0.5."""
        return None

    def read(self, typed: str) -> str:
        """One move as people write it, in record notation. Raises a Refusal."""
        return str(self.position.parse(typed))

    def split(self, typed: str) -> list[str]:
        """The moves in a line of them."""
        return typed.split()

    def read_line(self, typed: str) -> list[str]:
        try:
            return [self.read(typed)]
        except Refusal:
            if len(moves := self.split(folded(typed))) < 2:
                raise
        return list(map(self.read, moves))

    @property
    def coordinates(self) -> Coordinates:
        return Coordinates()

    def reader(self, names: tuple[str, str] = NO_NAMES) -> Reader:
        """Words remarks for the person who is looking at this board."""
        return Reader(self.coordinates, names)

    def label(self, move: str) -> str:
        """A move as people see it."""
        return self.coordinates.move(move)

    def pieces(self, move: str, look: Look) -> Line:
        """A move drawn as its pieces, to stand in a sentence. Without any, its label is used."""
        return []

    def opening_name(self) -> str:
        return ""

    def is_listed(self, move: str) -> bool:
        """Whether a move has a place in the move list, whose two columns take turns."""
        return True

    @property
    def counts_unlisted_moves(self) -> bool:
        """Whether those that are not listed take up numbers while the game is played."""
        return True

    def badge(self, seat: int, look: Look) -> Span:
        """Goes before a player's name."""
        return Span("")

    def tally(self, seat: int) -> str:
        """Goes after a player's name."""
        return ""

    def status(self, width: int, look: Look) -> list[Line]:
        """For the panel: where the cursor is, and the aids."""
        return []
