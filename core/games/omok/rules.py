"""The rules of Omok."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain, cycle, product, starmap, zip_longest
from random import Random
from typing import ClassVar, Self

from core.games.omok.opening_rules import (
    FIFTHS,
    OFFER,
    OPENING_RULES,
    SWAP2,
    Choice,
    Declaration,
    Duty,
    OfferedFifth,
    OpeningRule,
    Stage,
    is_choice,
    twins,
)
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
from core.model.remark import PointFormat, Remark, say, series_of
from core.model.text import folded, listed, quoted

SIZES = range(7, 21)
_POINTS = {str(point): point for point in starmap(Point, product(range(1, SIZES.stop), repeat=2))}
_COLORS = tuple(Stone)
_FIFTHS_OR_OFFER = re.compile(r"(fifths|offer)[\s:]+(.+)")


class Pass(StrEnum):
    """No stone. Records and analysis can have one; live play can't."""

    PASS = PASS


Move = Point | Choice | Declaration | OfferedFifth | Pass


@dataclass(frozen=True)
class Omok:
    name: ClassVar[str] = "omok"
    seats: ClassVar[tuple[str, str]] = ("Black", "White")

    size: int = 15
    rule: str = "freestyle"
    swap2: bool = False
    """How records spell the opening "swap2"."""
    opening: str = ""

    def __post_init__(self) -> None:
        require_range("The size", self.size, SIZES)
        if self.rule not in RULE_SETS:
            raise BadOption(f"The rule must be {listed(RULE_SETS, 'or')}, not {quoted(self.rule)}.")
        if self.opening:
            self._follow_opening()

    def _follow_opening(self) -> None:
        """Set the other options to what the opening means."""
        if (opening := OPENING_RULES.get(self.opening)) is None:
            known = listed(OPENING_RULES, "or")
            raise BadOption(f"The opening must be {known}, not {quoted(self.opening)}.")
        if opening is SWAP2:
            vars(self).update(swap2=True, opening="")
        elif self.swap2:
            raise BadOption(f"A game has one opening rule: Swap2 or {opening.title}, not both.")
        elif opening.is_renju:
            if self.size != Omok.size or self.rule not in (Omok.rule, "renju"):
                raise BadOption(f"{opening.title} is an opening for renju on 15x15.")
            vars(self).update(rule="renju")

    @property
    def opening_name(self) -> str:
        return "swap2" if self.swap2 else self.opening

    @property
    def opening_rule(self) -> OpeningRule | None:
        return OPENING_RULES.get(self.opening_name)

    def start(self, seed: int) -> "Board":
        if (opening := self.opening_rule) is None:
            return Board(self)
        return Board(self, black_seat=0 if opening.holds_colors else None, stage=opening.start)

    def describe(self) -> tuple[str, ...]:
        return tuple(filter(None, (f"{self.size}x{self.size}", self.rule, self.opening_name)))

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
            point = Point(self.size + 1 - int(found[2]), ord(found[1]) - ord("a") + 1)
            if not (1 <= point.row <= self.size and point.col <= self.size):
                # As a Point it would be shown in numbers, which the player never typed.
                raise off_the_board(found[0], Point(self.size, self.size))
            return point
        how = say("Type {}, as in {}.", PointFormat(), Point(2, 5))
        raise UnreadableMove(say("{} is not a point. {}", quoted(text), how))

    def read_choice(self, text: str) -> Choice | Declaration | OfferedFifth | None:
        """A move of the opening that places no stone, if `text` is one."""
        if not self.opening_name:
            return None
        if (word := re.sub(r"[\s_-]+", "-", folded(text))) in tuple(Choice):
            return Choice(word)
        if (found := _FIFTHS_OR_OFFER.fullmatch(folded(text))) is None:
            return None
        if found[1] == "offer":
            return OfferedFifth(self.read_point(found[2]))
        return Declaration(FIFTHS + found[2])


@dataclass(frozen=True)
class Board(Composable[Move]):
    rules: Omok
    placed: tuple[Point, ...] = ()
    """The stones in the order played. Colors take turns, Black first, whoever places them."""
    black_seat: int | None = 0
    """Who holds Black. None while nobody has a color, as at the start of Swap2."""
    stage: Stage | None = None
    """None once the opening rule, if there is one, has run its course."""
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
    def free(self) -> Self:
        """The same stones, to be played on as if there were no opening rule."""
        return replace(self, black_seat=0, stage=None)

    @property
    def duty(self) -> Duty:
        return self.stage.step.duty if self.stage else Duty.PLACE

    @property
    def choices(self) -> tuple[Choice | Declaration, ...]:
        """What the player must choose from, when the opening asks for no point."""
        return self.stage.step.choices if self.stage else ()

    @property
    def offers(self) -> tuple[Point, ...]:
        """The fifth moves on offer."""
        return self.stage.offers if self.stage else ()

    @property
    def offers_due(self) -> int:
        """How many more fifth moves the player is to offer now."""
        return self.stage.fifths - len(self.offers) if self.stage and self.duty is Duty.OFFER else 0

    @cached_property
    def opening_points(self) -> tuple[Point, ...]:
        """The points that the opening lets the player place, offer or keep now."""
        if self.stage is None or self.choices:
            return ()
        if self.duty is Duty.KEEP:
            return self.offers
        step, center = self.stage.step, self.rules.center
        taken = set(self.placed).union(*(twins(at, self.placed) for at in self.offers))
        return tuple(p for p in self.rules.points() if p not in taken and step.allows(p, center))

    def opening_moves(self) -> list[Move]:
        if self.duty is Duty.OFFER:
            return list(map(OfferedFifth, self.opening_points))
        return [*self.choices, *self.opening_points]

    @property
    def turn(self) -> int:
        return self.seat_of(self.stage.step.by if self.stage else self.color)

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
        if (choice := self.rules.read_choice(text)) is not None:
            return choice
        if self.choices:
            raise self._out_of_turn()
        return Pass.PASS if folded(text) == PASS else self.rules.read_point(text)

    def play(self, move: Move) -> Self:
        if isinstance(move, Pass):
            raise IllegalMove("You can't pass in a game. Place a stone.")
        after = self._move(move, may_foul=False)
        # Programs disagree on which fifths are the same, so a record may have twins.
        if isinstance(move, OfferedFifth):
            for twin in twins(move.point, self.placed).intersection(self.offers):
                why = say("{} makes the same shape as {}, which is on offer.", move.point, twin)
                raise IllegalMove(why)
        return after

    def replay(self, move: Move) -> Self:
        return self._move(move, may_foul=self.rules.rule == "renju")

    def run_through(self, moves: Iterable[str]) -> Iterator["Board"]:
        """The boards after recorded moves, for as long as each is a stone that settles nothing.

        It is `replay` without the cost of looking at the whole board anew for each move.
        """
        if self.stage or self.outcome:
            return
        rules, placed, stones = self.rules, self.placed, self._colored()
        sides = [(c, Shapes(stones, rules.size, c, RULE_SETS[rules.rule][c])) for c in Stone]
        turns = cycle(reversed(sides) if self.color else sides)
        for move, (color, shapes) in zip(moves, turns, strict=False):
            point = _POINTS.get(move)
            if not point or max(point) > rules.size or point in stones:
                return
            if shapes.ban(point) or shapes.five(point):
                return
            stones[point], placed = color, (*placed, point)
            shapes.add(point)
            yield Board(rules, placed, self.black_seat, passes=self.passes)

    def put(self, move: Move, *, last: bool) -> Self:
        # An overline is set up by way of a five, so no stone is judged as it arrives.
        if isinstance(move, Point):
            self._require_room(move)
            board = replace(self, placed=(*self.placed, move), stage=self._stage_after(move))
        else:
            board = self.replay(move)
        return replace(board, five=board._only_five()) if last else board

    def is_numbered(self, move: str) -> bool:
        """An opening rule speaks of stones by their numbers. Only Swap2 counts its choices."""
        return not (self.rules.opening and is_choice(move))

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
        if isinstance(move, Choice | Declaration):
            return self._choose(move)
        if isinstance(move, OfferedFifth):
            return self._offer(move)
        if isinstance(move, Pass):
            if self.stage:
                raise IllegalMove("Nobody can pass until the opening is over.")
            return replace(self, passes=(*self.passes, len(self.placed) + len(self.passes)))
        self._require_room(move)
        shapes = self.shapes(self.color)
        if (ban := shapes.ban(move)) and not may_foul:
            raise IllegalMove(
                say("{} is forbidden to {}: it makes {}.", move, self.color.label, ban)
            )
        placed, stage = (*self.placed, move), self._stage_after(move)
        return replace(self, placed=placed, stage=stage, five=shapes.five(move), foul=ban)

    def _stage_after(self, move: Point | Choice | Declaration | OfferedFifth) -> Stage | None:
        return self.stage and self.stage.after(move)

    def _choose(self, choice: Choice | Declaration) -> Self:
        if choice not in self.choices:
            raise self._out_of_turn()
        black_seat = self.black_seat
        if choice is Choice.SWAP:
            black_seat = self.seat_of(Stone.WHITE)
        elif choice in (Choice.BLACK, Choice.WHITE):
            black_seat = self.turn if choice is Choice.BLACK else 1 - self.turn
        return replace(self, black_seat=black_seat, stage=self._stage_after(choice))

    def _offer(self, offer: OfferedFifth) -> Self:
        if self.duty is not Duty.OFFER:
            raise self._out_of_turn()
        self._require_free(offer.point)
        if offer.point in self.offers:
            raise IllegalMove(say("{} is already on offer.", offer.point))
        return replace(self, stage=self._stage_after(offer))

    def _out_of_turn(self, tried: Point | None = None) -> IllegalMove:
        """Says what the player must do instead."""
        if self.duty is Duty.CHOOSE:
            return IllegalMove(f"Choose {listed(self.choices, 'or')} first.")
        if self.duty is Duty.DECLARE:
            counts = f"{self.choices[0]} to {self.choices[-1]}"
            return IllegalMove(f"Declare the number of fifth moves first, from {counts}.")
        if self.duty is Duty.OFFER:
            example = tried if tried in self.opening_points else self.opening_points[0]
            return IllegalMove(say("Offer a fifth move first, as in {}{}.", OFFER, example))
        if self.duty is Duty.KEEP:
            offers = series_of(self.offers)
            return IllegalMove(say("Keep one of the fifth moves on offer: {}.", offers))
        return IllegalMove("Place a stone now.")

    @property
    def square(self) -> Remark:
        """Where the opening wants the next stone. Empty if it may go anywhere."""
        step = self.stage and self.stage.step
        if not step or not (side := step.inside or step.outside):
            return Remark()
        if side == 1:
            return say("on {}", self.rules.center)
        return say("{} the central {}x{}", "inside" if step.inside else "outside", side, side)

    def _require_room(self, point: Point) -> None:
        """For a stone."""
        is_kept = self.duty is Duty.KEEP and point in self.offers
        if self.duty is not Duty.PLACE and not is_kept:
            raise self._out_of_turn(point)
        self._require_free(point)
        if self.stage and not self.stage.step.allows(point, self.rules.center):
            raise IllegalMove(say("Stone {} must go {}.", len(self.placed) + 1, self.square))

    def _require_free(self, point: Point) -> None:
        size = self.rules.size
        if not (1 <= point.row <= size and 1 <= point.col <= size):
            raise off_the_board(point, Point(size, size))
        if point in self.placed:
            raise IllegalMove(say("{} is already taken.", point))

    def seen_by(self, seat: int | None) -> Self:
        return self

    def random_move(self, rng: Random) -> Move:
        if self.stage:
            return rng.choice(self.opening_moves())
        points = self.rules.points()
        rng.shuffle(points)
        return next(filter(self.allows, points))


def dealt(black: Sequence[Point], white: Sequence[Point], to_move: Stone) -> list[str]:
    """In turn, Black first, with a pass where a side has fewer or the other is to move."""
    moves = [str(turn) for turn in chain(*zip_longest(black, white, fillvalue=PASS))]
    if to_move is Stone.BLACK:
        return moves
    return moves[:-1] if moves[-1:] == [PASS] else [*moves, PASS]
