"""What has been worked out about a code so far, and the claims that add to it."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, Self

from core.games.mastermind.deduction.clues import spelled_out
from core.games.mastermind.pegs import COLORS
from core.games.mastermind.pencil import WHOLE_CODE, Pencil
from core.games.mastermind.reasoning.codeset import CodeSet
from core.games.mastermind.rules import Mastermind
from core.model.text import listed


class Placement(NamedTuple):
    """A color is in a slot, or it isn't."""

    color: int
    slot: int
    there: bool

    def denied(self) -> "Placement":
        return self._replace(there=not self.there)

    def among(self, codes: CodeSet) -> CodeSet:
        placing = codes.placing(self.color, self.slot)
        return placing if self.there else codes - placing


class Count(NamedTuple):
    """The code has at least so many pegs of a color, or at most so many."""

    color: int
    pegs: int
    at_least: bool

    def denied(self) -> "Count":
        return Count(self.color, self.pegs + (-1 if self.at_least else 1), not self.at_least)

    def among(self, codes: CodeSet) -> CodeSet:
        if self.at_least:
            return codes.holding(self.color, self.pegs)
        return codes - codes.holding(self.color, self.pegs + 1)


Claim = Placement | Count


class Grid(NamedTuple):
    slots: tuple[frozenset[int], ...]
    """The colors that each slot may still hold."""
    least: tuple[int, ...]
    """By color: how many pegs the code is known to have."""
    most: tuple[int, ...]

    @classmethod
    def blank(cls, rules: Mastermind) -> Self:
        slots = (frozenset(range(rules.colors)),) * rules.pegs
        return cls(slots, (0,) * rules.colors, (rules.pegs if rules.repeats else 1,) * rules.colors)

    @property
    def colors(self) -> range:
        return range(len(self.least))

    @property
    def doubts(self) -> int:
        """It is 0 once the code is known."""
        return sum(map(len, self.slots)) - len(self.slots) + sum(self.most) - sum(self.least)

    @property
    def is_solved(self) -> bool:
        return all(len(colors) == 1 for colors in self.slots)

    def open_to(self, color: int) -> list[int]:
        return [slot for slot, colors in enumerate(self.slots) if color in colors]

    def filled_by(self, color: int) -> list[int]:
        return [slot for slot, colors in enumerate(self.slots) if colors == {color}]

    def knows(self, claim: Claim) -> bool:
        if isinstance(claim, Placement):
            colors = self.slots[claim.slot]
            return colors == {claim.color} if claim.there else claim.color not in colors
        if claim.at_least:
            return self.least[claim.color] >= claim.pegs
        return self.most[claim.color] <= claim.pegs

    def marked(self, claims: Iterable[Claim]) -> "Grid":
        """A color that is out leaves every slot, and the counts follow the slots."""
        slots, least, most = list(self.slots), list(self.least), list(self.most)
        for claim in claims:
            color = claim.color
            if isinstance(claim, Placement):
                slots[claim.slot] &= {color} if claim.there else slots[claim.slot] - {color}
            elif claim.at_least:
                least[color] = max(least[color], claim.pegs)
            else:
                most[color] = min(most[color], claim.pegs)
        out = {color for color in self.colors if not most[color]}
        slots = [colors - out for colors in slots]
        for color in self.colors:
            least[color] = max(least[color], slots.count(frozenset({color})))
            most[color] = min(most[color], sum(color in colors for colors in slots))
        return Grid(tuple(slots), tuple(least), tuple(most))

    def penciled(self, rules: Mastermind) -> Pencil:
        marks = {(WHOLE_CODE, c): bool(self.most[c]) for c in self.colors if self._is_settled(c)}
        for slot, colors in enumerate(self.slots):
            marks |= {(slot, color): False for color in self.colors if color not in colors}
            marks |= {(slot, color): True for color in colors if len(colors) == 1}
        return Pencil(rules, marks)

    def _is_settled(self, color: int) -> bool:
        return bool(self.least[color]) or not self.most[color]


def pegs_of(color: int, count: int) -> str:
    """As in "one red" and "two reds"."""
    return spelled_out(count, COLORS[color])


def slots_named(slots: Sequence[int], joint: str = "and") -> str:
    plural = "s" if len(slots) > 1 and joint == "and" else ""
    return f"slot{plural} {listed((slot + 1 for slot in slots), joint)}"


def stated(claims: Sequence[Claim], grid: Grid) -> str:
    """As in "the code has red, and there is no blue or green". The grid has them marked."""
    counts = sorted(claim for claim in claims if isinstance(claim, Count))
    places = sorted(claim for claim in claims if isinstance(claim, Placement))
    clauses = []
    exact = {color: n for color, n, _ in counts if 0 < n == grid.least[color] == grid.most[color]}
    inexact = [claim for claim in counts if claim.pegs and claim.color not in exact]
    held = sorted(map(_amount, inexact), key=lambda amount: " " in amount)
    for index, (color, pegs) in enumerate(exact.items()):
        held.append(f"{'' if index else 'exactly '}{pegs_of(color, pegs)}")
    if held:
        clauses.append(f"the code has {listed(held)}")
    if out := [COLORS[claim.color] for claim in counts if not claim.pegs]:
        clauses.append(f"there is no {listed(out, 'or')}")
    for (color, there), alike in groupby(places, lambda place: (place.color, place.there)):
        slots = [place.slot for place in alike]
        where = f"is in {slots_named(slots)}" if there else f"isn't in {slots_named(slots, 'or')}"
        clauses.append(f"{COLORS[color]} {where}")
    *most, last = clauses
    return ", ".join([*most, f"and {last}" if most else last])


def _amount(claim: Count) -> str:
    if claim.at_least and claim.pegs == 1:
        return COLORS[claim.color]
    return f"{'at least' if claim.at_least else 'at most'} {pegs_of(claim.color, claim.pegs)}"
