"""Sentences that keep their moves and players as values, until they are worded for a reader.

    say("Allows {} to win at {}.", Seat(1), Point(8, 8))

reads "Allows you to win at h8." on one screen, and "Allows Pip to win at 8,8." on another.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from string import Formatter, ascii_lowercase
from typing import LiteralString

from msgspec import Struct
from msgspec.structs import replace

from core.model.grid import Point, read_pair

YOU = "You"
"""The name of a player who is spoken to, and not spoken of."""
NO_NAMES = ("", "")


class Notated(Struct, frozen=True, tag="move"):
    """A point, a code or any other move, in record notation."""

    move: str


class BoardRow(Struct, frozen=True, tag="row"):
    """Reads "row 7". It is counted as in a Point."""

    row: int


class BoardColumn(Struct, frozen=True, tag="column"):
    """Reads "column 3", or "column c"."""

    col: int


class PointFormat(Struct, frozen=True, tag="format"):
    """How to type a point: "row,col"."""


class Seat(Struct, frozen=True, tag="seat", omit_defaults=True):
    """A player: "you", or a name."""

    index: int
    unnamed: str = "the opponent"
    """For a reader who knows no names, such as a program."""
    verb: str = ""
    """Follows, and agrees: "win" gives "you win" and "Ada wins"."""
    possessive: bool = False
    capital: bool = False


Part = str | Notated | BoardRow | BoardColumn | PointFormat | Seat


class Remark(Struct, frozen=True, omit_defaults=True):
    """Make one with `say`. `str` words it for no one in particular, as JSON has it."""

    parts: tuple[Part, ...] = ()
    marks: tuple[Point, ...] = ()
    """The points that it is about, for the board to ring. In Mastermind, rows and slots."""

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __str__(self) -> str:
        return Reader().text(self)

    def marking(self, points: Iterable[Point]) -> "Remark":
        return replace(self, marks=tuple(points))

    def capitalized(self) -> "Remark":
        """A phrase as the start of a sentence. A move or a name there keeps its own case."""
        match self.parts:
            case (str(text), *rest):
                return replace(self, parts=(text[0].upper() + text[1:], *rest))
            case (Seat() as seat, *rest):
                return replace(self, parts=(replace(seat, capital=True), *rest))
        return self


SILENCE = Remark()

Words = Remark | str
"""A plain string is shown just as it is."""

Mention = Remark | Part | float | tuple[int, ...]
"""What can fill a gap in a template. The tuple is a game's own move, such as a Point or a Code."""


def say(template: LiteralString, *values: Mention, marks: Iterable[Point] = ()) -> Remark:
    """Each `{}` takes the next value. It marks `marks`, or else what the remarks within it mark.

    The template is always our own literal. Anyone else's text goes in as a value.
    """
    pieces: list[Mention] = []
    left = iter(values)
    for text, gap, style, _ in Formatter().parse(template):
        pieces.append(text)
        if gap is not None:
            pieces.append(format(next(left), style) if style else next(left))
    remark = chained(pieces)
    return remark.marking(tuple(marks) or remark.marks)


def chained(values: Iterable[Mention], between: str = "") -> Remark:
    """One after another, without the empty ones."""
    parts: list[Part] = []
    marks: list[Point] = []
    for remark in map(_as_remark, values):
        parts += (between, *remark.parts) if parts and remark else remark.parts
        marks += remark.marks
    return Remark(tuple(_merged(parts)), tuple(marks))


def spaced(*values: Mention) -> Remark:
    """Sentences in a row, or a line of moves."""
    return chained(values, " ")


def series_of(values: Iterable[Mention], last_joint: str = "and") -> Remark:
    """As in "1,1, 2,2 and 4,4"."""
    *most, last = values
    return chained([chained(most, ", "), last], f" {last_joint} ")


def _as_remark(value: Mention) -> Remark:
    match value:
        case Remark():
            return value
        case tuple():
            return Remark((Notated(str(value)),))
        case str() | int() | float():
            return Remark((str(value),) if value != "" else ())
    return Remark((value,))


def _merged(parts: Iterable[Part]) -> Iterator[Part]:
    """Neighboring texts become one, so that remarks that read alike are equal."""
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        if is_text:
            yield "".join(map(str, run))
        else:
            yield from run


class Coordinates(Struct, frozen=True):
    """How a reader writes points."""

    origin: int = 1
    """The number of the first row and column."""
    lettered_rows: int = 0
    """For h8, the size of the board: its rows count from the bottom, and columns are letters."""

    def row(self, row: int) -> str:
        return str(self.lettered_rows + 1 - row if self.lettered_rows else row - 1 + self.origin)

    def column(self, col: int) -> str:
        return ascii_lowercase[col - 1] if self.lettered_rows else str(col - 1 + self.origin)

    def move(self, move: str) -> str:
        if (pair := read_pair(move)) is None:
            word, colon, point = move.partition(":")  # As in offer:7,9.
            return f"{word}:{self.move(point)}" if colon else move
        row, col = pair
        if not self.lettered_rows:
            return f"{self.row(row)},{self.column(col)}"
        # A point that is off the board stays in the numbers that it was given in.
        has_name = 1 <= row <= self.lettered_rows and 1 <= col <= self.lettered_rows
        return f"{self.column(col)}{self.row(row)}" if has_name else move


AS_RECORDED = Coordinates()


class Reader(Struct, frozen=True):
    """Puts remarks into words. Nothing else does."""

    coordinates: Coordinates = AS_RECORDED
    names: tuple[str, str] = NO_NAMES
    """By seat."""

    def text(self, words: Words) -> str:
        return words if isinstance(words, str) else "".join(map(self.word, words.parts))

    def word(self, part: Part) -> str:
        match part:
            case Notated(move):
                return self.coordinates.move(move)
            case BoardRow(row):
                return f"row {self.coordinates.row(row)}"
            case BoardColumn(col):
                return f"column {self.coordinates.column(col)}"
            case PointFormat():
                return "column and row" if self.coordinates.lettered_rows else "row,col"
            case Seat():
                return self._player(part)
        return part

    def _player(self, seat: Seat) -> str:
        name, verb = self.names[seat.index], seat.verb
        if name == YOU:
            name = "your" if seat.possessive else "you"
            return f"{name.title() if seat.capital else name} {verb}".rstrip()
        name = name or (seat.unnamed.capitalize() if seat.capital else seat.unnamed)
        if seat.possessive:
            return f"{name}'s"
        return f"{name} {_third_person(verb)}" if verb else name


def _third_person(verb: str) -> str:
    return "has" if verb == "have" else f"{verb}es" if verb.endswith("s") else f"{verb}s"
