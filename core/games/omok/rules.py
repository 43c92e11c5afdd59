"""The rules of Omok, with the Swap2 opening."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain, cycle, product, starmap, zip_longest
from random import Random
from typing import ClassVar, Self

from core.games.omok.shapes import RULE_SETS, Ban, Shapes, Stone
from core.model.game import (
    FOUL,
    PASS,
    BadOption,
    Composable,
    IllegalMove,
    Outcome,
    UnreadableMove,
    off_the_board,
    require_range,
)
from core.model.grid import Point, read_pair
from core.model.remark import PointFormat, say
from core.model.text import folded, listed, quoted

SIZES = range(7, 21)
_POINTS = {str(point): point for point in starmap(Point, product(range(1, SIZES.stop), repeat=2))}
_COLORS = tuple(Stone)
_SWAP2_FIRST_OFFER, _SWAP2_SECOND_OFFER = 3, 5


class Choice(StrEnum):
    """A player's answer to a Swap2 offer."""

    BLACK = "black"
    WHITE = "white"
    TWO_MORE = "two-more"


class Pass(StrEnum):
    """No stone. Records and analysis can have one; live play can't."""

    PASS = PASS


Move = Point | Choice | Pass


@dataclass(frozen=True)
class Omok:
    name: ClassVar[str] = "omok"
    seats: ClassVar[tuple[str, str]] = ("Black", "White")

    size: int = 15
    rule: str = "freestyle"
    swap2: bool = False

    def __post_init__(self) -> None:
        require_range("The size", self.size, SIZES)
        if self.rule not in RULE_SETS:
            raise BadOption(f"The rule must be {listed(RULE_SETS, 'or')}, not {quoted(self.rule)}.")

    def start(self, seed: int) -> "Board":
        return Board(self, black_seat=None if self.swap2 else 0)

    def describe(self) -> tuple[str, ...]:
        return (f"{self.size}x{self.size}", self.rule, *(["swap2"] if self.swap2 else []))

    @property
    def center(self) -> Point:
        return Point(self.size // 2 + 1, self.size // 2 + 1)

    def points(self) -> list[Point]:
        side = range(1, self.size + 1)
        return [Point(row, col) for row in side for col in side]

    def read_point(self, text: str) -> Point:
        """`2,5`, or `h8` with the column as a letter and rows counted from the bottom."""
        if pair := read_pair(text):
            return Point(*pair)
        if found := re.fullmatch(r"([a-z])\s*([0-9]{1,2})", folded(text)):
            return Point(self.size + 1 - int(found[2]), ord(found[1]) - ord("a") + 1)
        how = say("Type {}, as in {}.", PointFormat(), Point(2, 5))
        raise UnreadableMove(say("{} is not a point. {}", quoted(text), how))


@dataclass(frozen=True)
class Board(Composable[Move]):
    rules: Omok
    placed: tuple[Point, ...] = ()
    """The stones in the order played. Colors take turns, Black first, in Swap2 too."""
    black_seat: int | None = 0
    """None until Swap2 has settled who plays which color."""
    two_more: bool = False
    five: tuple[Point, ...] = ()
    passes: tuple[int, ...] = ()
    """The turns, counted from 0, that placed no stone."""
    foul: Ban | None = None
    """Why the last stone was forbidden, in a Renju record that ends that way."""

    @property
    def in_setup(self) -> bool:
        return False

    @property
    def color(self) -> Stone:
        """The color of the next stone."""
        return _COLORS[(len(self.placed) + len(self.passes)) % 2]

    @cached_property
    def stones(self) -> dict[Point, Stone]:
        return self._colored()

    def stones_of(self, color: Stone) -> tuple[Point, ...]:
        return tuple(turn for turn in self.turns[color::2] if isinstance(turn, Point))

    @property
    def turns(self) -> tuple[Point | Pass, ...]:
        """The stones and passes in order: Black's are at the even places."""
        turns: list[Point | Pass] = list(self.placed)
        for index in self.passes:
            turns.insert(index, Pass.PASS)
        return tuple(turns)

    def _colored(self) -> dict[Point, Stone]:
        if not self.passes:
            return dict(zip(self.placed, cycle(_COLORS)))
        colored = zip(self.turns, cycle(_COLORS))
        return {turn: color for turn, color in colored if isinstance(turn, Point)}

    @property
    def choices(self) -> tuple[Choice, ...]:
        """What Swap2 asks the player to choose from, when a stone can't be played."""
        if self.black_seat is not None:
            return ()
        if self.two_more:
            return (Choice.BLACK, Choice.WHITE) if len(self.placed) == _SWAP2_SECOND_OFFER else ()
        return tuple(Choice) if len(self.placed) == _SWAP2_FIRST_OFFER else ()

    @property
    def turn(self) -> int:
        if self.black_seat is not None:
            return self.seat_of(self.color)
        return int(_SWAP2_FIRST_OFFER <= len(self.placed) < _SWAP2_SECOND_OFFER)

    def seat_of(self, color: Stone) -> int:
        return color ^ (self.black_seat or 0)

    @cached_property
    def outcome(self) -> Outcome | None:
        if self.five:
            length = "five" if len(self.five) == 5 else str(len(self.five))
            winner = self.seat_of(self.stones[self.five[0]])
            return Outcome(winner, "five", say("{} in a row", length))
        if self.foul:
            detail = say("{} is forbidden to Black: it makes {}", self.placed[-1], self.foul)
            return Outcome(self.seat_of(Stone.WHITE), FOUL, detail)
        if len(self.placed) == self.rules.size**2:
            return Outcome(None, "full", say("the board is full"))
        if self.has_bans and self._is_blocked():
            detail = say("every point left is forbidden to {}", self.color.label)
            return Outcome(None, "blocked", detail)
        return None

    def _is_blocked(self) -> bool:
        shapes, side = self.shapes(self.color), range(1, self.rules.size + 1)
        return all(shapes.ban(Point(*at)) for at in product(side, side) if at not in self.placed)

    def shapes(self, color: Stone) -> Shapes:
        # A match keeps every board it went through, so playing a move must cache nothing on one.
        restrictions = RULE_SETS[self.rules.rule][color]
        return Shapes(self._colored(), self.rules.size, color, restrictions)

    @cached_property
    def _own_shapes(self) -> Shapes:
        return self.shapes(self.color)

    @property
    def has_bans(self) -> bool:
        return bool(RULE_SETS[self.rules.rule][self.color].bans)

    def allows(self, point: Point) -> bool:
        return point not in self.stones and self._own_shapes.ban(point) is None

    @cached_property
    def forbidden(self) -> dict[Point, Ban]:
        """The empty points that the next stone may not take, and why."""
        if not self.has_bans or self.five or self.foul:
            return {}
        shapes = self.shapes(self.color)
        empty = (point for point in self.rules.points() if point not in self.stones)
        return {point: ban for point in empty if (ban := shapes.ban(point))}

    def parse(self, text: str) -> Move:
        if text in _POINTS and not self.choices:  # As every record has them.
            return _POINTS[text]
        word = re.sub(r"[\s_-]+", "-", folded(text))
        if self.rules.swap2 and word in tuple(Choice):
            return Choice(word)
        if self.choices:
            raise self._must_choose()
        return Pass.PASS if word == PASS else self.rules.read_point(text)

    def play(self, move: Move) -> Self:
        if isinstance(move, Pass):
            raise IllegalMove("You can't pass in a game. Place a stone.")
        return self._move(move, may_foul=False)

    def replay(self, move: Move) -> Self:
        return self._move(move, may_foul=self.rules.rule == "renju")

    def put(self, move: Move, *, last: bool) -> Self:
        # An overline is set up by way of a five, so no stone is judged as it arrives.
        if isinstance(move, Point):
            self._require_free(move)
            board = replace(self, placed=(*self.placed, move))
        else:
            board = self.replay(move)
        return replace(board, five=board._only_five()) if last else board

    def _only_five(self) -> tuple[Point, ...]:
        black, white = (
            max(map(self.shapes(color).five, self.stones_of(color)), default=()) for color in Stone
        )
        if black and white:
            raise IllegalMove("Black and White can't both have five in a row.")
        return black or white

    def _move(self, move: Move, *, may_foul: bool) -> Self:
        if self.five or self.foul:
            raise IllegalMove("The game is over.")
        if isinstance(move, Choice):
            return self._choose(move)
        if isinstance(move, Pass):
            if self.black_seat is None:
                raise IllegalMove("Nobody can pass until Swap2 has settled the colors.")
            return replace(self, passes=(*self.passes, len(self.placed) + len(self.passes)))
        self._require_free(move)
        shapes = self.shapes(self.color)
        if (ban := shapes.ban(move)) and not may_foul:
            raise IllegalMove(
                say("{} is forbidden to {}: it makes {}.", move, self.color.label, ban)
            )
        return replace(self, placed=(*self.placed, move), five=shapes.five(move), foul=ban)

    def _choose(self, choice: Choice) -> Self:
        if choice not in self.choices:
            raise self._must_choose() if self.choices else IllegalMove("Place a stone now.")
        if choice is Choice.TWO_MORE:
            return replace(self, two_more=True)
        return replace(self, black_seat=self.turn if choice is Choice.BLACK else 1 - self.turn)

    def _must_choose(self) -> IllegalMove:
        return IllegalMove(f"Choose {listed(self.choices, 'or')} first.")

    def _require_free(self, point: Point) -> None:
        size = self.rules.size
        if self.choices:
            raise self._must_choose()
        if not (1 <= point.row <= size and 1 <= point.col <= size):
            raise off_the_board(point, Point(size, size))
        if point in self.placed:
            raise IllegalMove(say("{} is already taken.", point))

    def seen_by(self, seat: int | None) -> Self:
        return self

    def random_move(self, rng: Random) -> Move:
        if self.choices:
            return rng.choice(self.choices)
        points = self.rules.points()
        rng.shuffle(points)
        return next(filter(self.allows, points))


def dealt(black: Sequence[Point], white: Sequence[Point], to_move: Stone) -> list[str]:
    """In turn, Black first, with a pass where a side has fewer or the other is to move."""
    moves = [str(turn) for turn in chain(*zip_longest(black, white, fillvalue=PASS))]
    if to_move is Stone.BLACK:
        return moves
    return moves[:-1] if moves[-1:] == [PASS] else [*moves, PASS]
