"""The opening rules that tournaments use to take away Black's advantage.

Each is a list of steps. Stones always alternate, Black first, whoever places them, and a swap
exchanges the players' colors. Squares are centered on the middle of the board.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from msgspec import Struct

from core.games.omok.geometry import distance, shape_symmetries
from core.games.omok.shapes import Stone
from core.model.grid import Point

BLACK, WHITE = Stone
FIFTHS, OFFER = "fifths:", "offer:"
MOST_FIFTHS = 12


class Choice(StrEnum):
    BLACK = "black"
    WHITE = "white"
    TWO_MORE = "two-more"
    SWAP = "swap"
    STAY = "stay"
    TEN = "ten"


class Declaration(str):
    """How many fifth moves Black is to offer, as in `fifths:3`."""

    @property
    def fifths(self) -> int:
        return int(self.removeprefix(FIFTHS))


class OfferedFifth(Struct, frozen=True):
    point: Point

    def __str__(self) -> str:
        return f"{OFFER}{self.point}"


def is_choice(move: str) -> bool:
    """Whether a recorded move is a step of an opening that places no stone."""
    return move in tuple(Choice) or move.startswith((FIFTHS, OFFER))


class Duty(Enum):
    PLACE = auto()
    CHOOSE = auto()
    DECLARE = auto()
    OFFER = auto()
    KEEP = auto()


class OpeningStep(NamedTuple):
    duty: Duty
    by: Stone
    """The step is for whoever holds this color now. The first player starts with Black."""
    inside: int = 0
    outside: int = 0
    """The sides of the squares that a stone must be inside and outside of, or 0."""
    choices: tuple[Choice | Declaration, ...] = ()
    detour: "tuple[OpeningStep, ...]" = ()
    """What follows `ten` or `two-more`, in place of the other steps."""

    def allows(self, point: Point, center: Point) -> bool:
        side = 2 * distance(point, center) + 1
        return self.outside < side <= (self.inside or side)


class Stage(NamedTuple):
    """How far an opening has come."""

    steps: tuple[OpeningStep, ...]
    """Those that are left, of which there is at least one."""
    fifths: int = 0
    """How many are to be offered, once that is known."""
    offers: tuple[Point, ...] = ()

    @property
    def step(self) -> OpeningStep:
        return self.steps[0]

    @property
    def may_swap(self) -> bool:
        """Whether the colors can still change hands."""
        return any(step.duty is Duty.CHOOSE for step in self.steps)

    def after(self, move: Point | Choice | Declaration | OfferedFifth) -> "Stage | None":
        """None once the opening is over."""
        steps, fifths, offers = self.steps[1:], self.fifths, self.offers
        if isinstance(move, OfferedFifth):
            offers += (move.point,)
            if len(offers) < fifths:
                steps = self.steps
        elif isinstance(move, Declaration):
            fifths = move.fifths
        elif move in (Choice.TEN, Choice.TWO_MORE):
            steps = self.step.detour
        return Stage(steps, fifths, offers) if steps else None


class OpeningRule(NamedTuple):
    title: str
    start: Stage
    is_renju: bool = True
    """Whether it means Renju on 15x15. The others go with any rule set and size."""
    holds_colors: bool = True
    """Whether the players have colors from the start, if only until a swap."""


def _place(by: Stone, inside: int = 0, outside: int = 0) -> OpeningStep:
    return OpeningStep(Duty.PLACE, by, inside, outside)


def _swap(by: Stone) -> OpeningStep:
    return OpeningStep(Duty.CHOOSE, by, choices=(Choice.STAY, Choice.SWAP))


def _take_a_color(by: Stone) -> OpeningStep:
    return OpeningStep(Duty.CHOOSE, by, choices=(Choice.BLACK, Choice.WHITE))


def _declare(by: Stone, most: int) -> OpeningStep:
    counts = tuple(Declaration(f"{FIFTHS}{count}") for count in range(1, most + 1))
    return OpeningStep(Duty.DECLARE, by, choices=counts)


def _or_else(step: OpeningStep, choice: Choice, *detour: OpeningStep) -> OpeningStep:
    return step._replace(choices=(*step.choices, choice), detour=detour)


_THREE_STONES = _place(BLACK, inside=1), _place(BLACK, inside=3), _place(BLACK, inside=5)
_FIFTH_MOVE = OpeningStep(Duty.OFFER, BLACK), OpeningStep(Duty.KEEP, WHITE)

_SWAP2 = (
    *[_place(BLACK)] * 3,
    _or_else(_take_a_color(WHITE), Choice.TWO_MORE, *[_place(WHITE)] * 2, _take_a_color(BLACK)),
)
_PRO = _place(BLACK, inside=1), _place(WHITE), _place(BLACK, outside=5)
_RIF = *_THREE_STONES, _swap(WHITE), _place(WHITE), *_FIFTH_MOVE
_YAMAGUCHI = *_THREE_STONES, _declare(BLACK, MOST_FIFTHS), _swap(WHITE), _place(WHITE), *_FIFTH_MOVE
_SOOSYRV = (
    *(*_THREE_STONES, _swap(WHITE)),
    *(_place(WHITE), _declare(WHITE, 8), _swap(BLACK)),
    *_FIFTH_MOVE,
)
_TARAGUCHI = (
    *(_place(BLACK, inside=1), _swap(WHITE)),
    *(_place(WHITE, inside=3), _swap(BLACK)),
    *(_place(BLACK, inside=5), _swap(WHITE)),
    *(_place(WHITE, inside=7), _or_else(_swap(BLACK), Choice.TEN, *_FIFTH_MOVE)),
    *(_place(BLACK, inside=9), _swap(WHITE)),
)

SWAP2 = OpeningRule("Swap2", Stage(_SWAP2), is_renju=False, holds_colors=False)
OPENING_RULES = {
    "swap2": SWAP2,
    "pro": OpeningRule("Pro", Stage(_PRO), is_renju=False),
    "rif": OpeningRule("RIF", Stage(_RIF, fifths=2)),
    "yamaguchi": OpeningRule("Yamaguchi", Stage(_YAMAGUCHI)),
    "soosyrv-8": OpeningRule("Soosyrv-8", Stage(_SOOSYRV)),
    "taraguchi-10": OpeningRule("Taraguchi-10", Stage(_TARAGUCHI, fifths=10)),
}


def twins(point: Point, placed: Sequence[Point]) -> set[Point]:
    """The points that make the same shape with the stones as `point` does, itself included."""
    return {image(point) for image in shape_symmetries(tuple(placed))}


def distinct(
    points: Iterable[Point], placed: Sequence[Point], taken: Iterable[Point] = ()
) -> Iterator[Point]:
    """The first of each set of twins, but for those of the points already `taken`."""
    seen = {twin for point in taken for twin in twins(point, placed)}
    for point in points:
        if point not in seen:
            seen |= twins(point, placed)
            yield point
