"""Which cookies can be solved, and in how much memory. It needs no engine, so it is quick."""

from math import comb, isqrt
from typing import NamedTuple, Self

from core.games.chomp.reasoning.shapes import Shape, count_within
from core.games.chomp.rules import Chomp
from core.model.game import Refusal
from core.system import free_memory

MEGABYTE = 1_000_000
TABLEBASE_LIMIT = 250 * MEGABYTE
"""The most bytes of tablebases that a game holds, and the largest one that is stored."""
SWEEP_LIMIT = 32_000_000
"""In a game, a shape is swept if at most this many positions can arise from it."""
LONGEST_SIDE = 500
"""The most rows or columns that `solve` takes. Games are smaller."""
WORD_STEPS = 6
"""So many steps of an outline pick one bit of a 64-bit word."""
MOST_STEPS = 32
"""The most steps in the head or the tail of an outline, since each is a 32-bit number."""

_BYTES_PER_LOST = 4
_BYTES_PER_HEAD = 8
_WORKING_BYTES_PER_TAIL = 6
_BYTES_PER_SHARE = 2


class Box(NamedTuple):
    """The size of a tablebase. A cookie turned on its side is the same game, so rows <= cols."""

    rows: int
    cols: int

    @classmethod
    def of(cls, rows: int, cols: int) -> Self:
        return cls(min(rows, cols), max(rows, cols))

    @classmethod
    def around(cls, shape: Shape) -> Self:
        return cls.of(len(shape), shape[0])

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"

    def covers(self, other: "Box") -> bool:
        return other.rows <= self.rows and other.cols <= self.cols

    @property
    def tail_steps(self) -> int:
        """A tablebase splits each position's outline in two. The tails fill at least one word."""
        return max(WORD_STEPS, (self.rows + self.cols + 3) // 2)

    @property
    def head_steps(self) -> int:
        return self.rows + self.cols - self.tail_steps

    @property
    def positions(self) -> int:
        return comb(self.rows + self.cols, self.rows)

    @property
    def expected_lost(self) -> int:
        """Fitted to lie a little above the true counts, for which no formula is known."""
        return self.positions * 9 // isqrt(25 * self.rows**3 * self.cols) + self.cols

    @property
    def expected_bytes(self) -> int:
        return _BYTES_PER_LOST * self.expected_lost + (_BYTES_PER_HEAD << max(self.head_steps, 0))

    @property
    def bytes_to_build(self) -> int:
        return self.expected_bytes + (_WORKING_BYTES_PER_TAIL << self.tail_steps)

    @property
    def can_be_sifted(self) -> bool:
        """Whether 32 bits can hold a tail, and number the P-positions."""
        return self.tail_steps <= MOST_STEPS and self.expected_lost < 1 << 32

    @property
    def fits(self) -> bool:
        return self.expected_bytes <= TABLEBASE_LIMIT


USUAL_BOX = Box.of(Chomp.rows, Chomp.cols)


def bytes_to_sweep(shape: Shape) -> int:
    """A share for each position, and a carry that grows with the ratio of rows to columns."""
    rows, cols = Box.around(shape)
    return _BYTES_PER_SHARE * count_within(shape) * (rows + cols) // cols


def needs_tablebase(shape: Shape) -> bool:
    """Whether a tablebase takes less memory than a sweep. For a thin or hollow shape it doesn't."""
    box = Box.around(shape)
    return box.can_be_sifted and box.bytes_to_build < bytes_to_sweep(shape)


def require_solvable(shape: Shape) -> None:
    needed = Box.around(shape).bytes_to_build if needs_tablebase(shape) else bytes_to_sweep(shape)
    if needed > (free := free_memory()):
        raise Refusal(
            f"A {len(shape)}x{shape[0]} cookie is too large to solve here: it would take "
            f"{_roughly(needed)} of memory, and {_roughly(free)} is free."
        )


def _roughly(size: int) -> str:
    amount = size / MEGABYTE
    for unit in ("MB", "GB", "TB"):
        if amount < 10_000:
            return f"about {amount:,.0f} {unit}"
        amount /= 1000
    return "over 10,000 TB"
