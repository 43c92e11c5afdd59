"""Sets of codes, exact at every size, in plain Python.

A code is a head and a tail. All the tails of one head are the bits of one big integer, so a
hundred million codes are a thousand integers, and a row narrows them with a thousand ANDs.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, islice, pairwise, product
from random import Random

from core.games.mastermind.pegs import Code, Row
from core.games.mastermind.rules import GUESSES, Mastermind

_MOST_TAILS = 100_000

Tally = tuple[int, ...]
"""Counts conditions for all tails at once: `tally[n]` has the tails that meet at least n."""


def _counting(tally: Tally, condition: int) -> Tally:
    return (tally[0], *(more | (fewer & condition) for fewer, more in pairwise(tally)))


def _exactly(tally: Tally, count: int) -> int:
    return tally[count] ^ tally[count + 1] if 0 <= count < len(tally) - 1 else 0


class _Layout:
    """Which bit stands for which code, at one size of game."""

    def __init__(self, pegs: int, colors: int) -> None:
        self.colors = colors
        self.tail_length = max(n for n in range(pegs + 1) if colors**n <= _MOST_TAILS)
        self.head_length = pegs - self.tail_length
        self.heads = list(product(range(colors), repeat=self.head_length))
        self.all_tails = (1 << colors**self.tail_length) - 1
        self.placed = [
            [self._tails_with(color, slot) for color in range(colors)]
            for slot in range(self.tail_length)
        ]
        self.copies = [self.tally(slot[color] for slot in self.placed) for color in range(colors)]

    def _tails_with(self, color: int, slot: int) -> int:
        run = self.colors ** (self.tail_length - 1 - slot)
        period = "0" * run * (self.colors - 1 - color) + "1" * run + "0" * run * color
        return int(period * self.colors**slot, 2)

    def tally(self, conditions: Iterable[int] = ()) -> Tally:
        tally = (self.all_tails, *[0] * (self.tail_length + 1))
        for condition in conditions:
            tally = _counting(tally, condition)
        return tally

    def at_least(self, copies: int, color: int) -> int:
        return self.copies[color][min(max(copies, 0), self.tail_length + 1)]

    def code(self, block: int, bit: int) -> Code:
        places = reversed(range(self.tail_length))
        return Code((*self.heads[block], *(bit // self.colors**n % self.colors for n in places)))


@lru_cache(maxsize=4)
def _everything(pegs: int, colors: int, repeats: bool) -> "CodeSet":
    layout = _Layout(pegs, colors)
    codes = CodeSet(layout, (layout.all_tails,) * len(layout.heads))
    for color in () if repeats else range(colors):
        codes -= codes.holding(color, 2)
    return codes


@lru_cache(maxsize=GUESSES[-1])
def _scoring(layout: _Layout, guess: Code, exact: int | None, matched: int) -> "CodeSet":
    """The codes that share `matched` pegs with `guess`, `exact` of them in place (None: any)."""
    guess_tail = guess[layout.head_length :]
    in_place = layout.tally(layout.placed[slot][color] for slot, color in enumerate(guess_tail))

    def tails(unmatched: tuple[int, ...], exact_in_head: int) -> int:
        shared = _exactly(sharing(unmatched), matched - len(guess) + len(unmatched))
        return shared if exact is None else shared & _exactly(in_place, exact - exact_in_head)

    def sharing(pegs: tuple[int, ...]) -> Tally:
        if pegs not in tallies:
            last = layout.at_least(pegs.count(pegs[-1]), pegs[-1])
            tallies[pegs] = _counting(sharing(pegs[:-1]), last)
        return tallies[pegs]

    # Many heads need the same tails, and those share one integer.
    tallies: dict[tuple[int, ...], Tally] = {(): layout.tally()}
    shared_tails = cache(tails)
    blocks = tuple(shared_tails(*_left_by(head, guess)) for head in layout.heads)
    tallies.clear()  # The recursion is a cycle, which would keep these until a collection.
    return CodeSet(layout, blocks)


def _left_by(head: tuple[int, ...], guess: Code) -> tuple[tuple[int, ...], int]:
    """The pegs of `guess` that `head` doesn't match, and how many it matches in place."""
    unmatched = sorted(guess)
    for color in head:
        if color in unmatched:
            unmatched.remove(color)
    return tuple(unmatched), sum(map(int.__eq__, head, guess))


@dataclass(frozen=True, eq=False, repr=False)
class CodeSet:
    """Immutable, and ordered as the colors are: `rrr`, `rro`, `rry`..."""

    layout: _Layout
    blocks: tuple[int, ...]

    def __and__(self, other: "CodeSet") -> "CodeSet":
        return CodeSet(self.layout, tuple(map(int.__and__, self.blocks, other.blocks)))

    def __sub__(self, other: "CodeSet") -> "CodeSet":
        return CodeSet(self.layout, tuple(map(int.__xor__, self.blocks, (self & other).blocks)))

    def __bool__(self) -> bool:
        return any(self.blocks)

    def __len__(self) -> int:
        return self._ranks[-1]

    @cached_property
    def _ranks(self) -> list[int]:
        """How many codes come before each block."""
        return list(accumulate(map(int.bit_count, self.blocks), initial=0))

    def __getitem__(self, rank: int) -> Code:
        if not 0 <= rank < len(self):
            raise IndexError(rank)
        block = bisect_right(self._ranks, rank) - 1
        return self.layout.code(block, _nth_bit(self.blocks[block], rank - self._ranks[block]))

    def __iter__(self) -> Iterator[Code]:
        return map(self.__getitem__, range(len(self)))

    def shuffled(self, rng: Random) -> Iterator[Code]:
        """A lazy Fisher-Yates shuffle. It uses only `random()`, which no Python version changes."""
        moved: dict[int, int] = {}
        for last in reversed(range(len(self))):
            pick = int(rng.random() * (last + 1))
            yield self[moved.get(pick, pick)]
            moved[pick] = moved.get(last, last)

    def sample(self, most: int, rng: Random) -> list[Code]:
        return list(islice(self.shuffled(rng), most))

    def fitting(self, *rows: Row) -> "CodeSet":
        codes = self
        for row in rows:
            codes &= codes.allowed_by(row)
        return codes

    def allowed_by(self, row: Row) -> "CodeSet":
        """All the codes of this size that fit `row`, whether they are in this set or not."""
        return _scoring(self.layout, row.guess, row.feedback.exact, sum(row.feedback))

    def fitting_colors(self, row: Row) -> "CodeSet":
        """Those that have the right number of the row's colors, wherever they stand."""
        return self & _scoring(self.layout, row.guess, None, sum(row.feedback))

    def holding(self, color: int, copies: int = 1) -> "CodeSet":
        """Those with at least so many pegs of `color`."""
        layout = self.layout
        tails = (layout.at_least(copies - head.count(color), color) for head in layout.heads)
        return self & CodeSet(layout, tuple(tails))

    def placing(self, color: int, slot: int) -> "CodeSet":
        layout = self.layout
        if slot < layout.head_length:
            tails = [layout.all_tails if head[slot] == color else 0 for head in layout.heads]
        else:
            tails = [layout.placed[slot - layout.head_length][color]] * len(layout.heads)
        return self & CodeSet(layout, tuple(tails))

    def slots(self) -> tuple[frozenset[int], ...]:
        """The colors that each slot has in some code."""
        layout = self.layout
        heads = [head for head, tails in zip(layout.heads, self.blocks, strict=True) if tails]
        any_tail = 0
        for tails in self.blocks:
            any_tail |= tails
        return (
            *(frozenset(head[slot] for head in heads) for slot in range(layout.head_length)),
            *(
                frozenset(color for color, tails in enumerate(slot) if tails & any_tail)
                for slot in layout.placed
            ),
        )


def _nth_bit(bits: int, rank: int) -> int:
    position = 0
    while half := bits.bit_length() // 2:
        low = bits & ((1 << half) - 1)
        if rank < (below := low.bit_count()):
            bits = low
        else:
            bits, rank, position = bits >> half, rank - below, position + half
    return position


def all_codes(rules: Mastermind) -> CodeSet:
    return _everything(rules.pegs, rules.colors, rules.repeats)
