"""Deductions that a person can follow: a fact about the secret, and the fewest rows that force it.

A fact holds if no code that fits the rows goes against it. So the rows that force it are a smallest
conflict among the codes that do go against it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from core.games.mastermind.pegs import Code, Row
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import Mastermind
from core.workers.thinking import Control

MOST_ROWS_CITED = 3
"""Nobody follows an argument from more rows than this, so it is put down to all of them."""


class Kind(IntEnum):
    """From the easiest to grasp to the hardest."""

    ABSENT = auto()
    PLACED = auto()
    EXACTLY = auto()
    AT_LEAST = auto()
    ELSEWHERE = auto()


@dataclass(frozen=True)
class Fact:
    kind: Kind
    color: int
    number: int = 0
    """A slot, from 0, for PLACED and ELSEWHERE. Otherwise a count of pegs."""

    def holds_for(self, code: Code) -> bool:
        match self.kind:
            case Kind.ABSENT | Kind.EXACTLY:
                return code.count(self.color) == self.number
            case Kind.AT_LEAST:
                return code.count(self.color) >= self.number
        return (code[self.number] == self.color) == (self.kind is Kind.PLACED)

    def exceptions(self, codes: CodeSet) -> CodeSet:
        color, number = self.color, self.number
        match self.kind:
            case Kind.ABSENT:
                return codes.holding(color)
            case Kind.EXACTLY:
                return codes - (codes.holding(color, number) - codes.holding(color, number + 1))
            case Kind.AT_LEAST:
                return codes - codes.holding(color, number)
            case Kind.PLACED:
                return codes - codes.placing(color, number)
        return codes.placing(color, number)


@dataclass(frozen=True)
class Clue:
    fact: Fact
    rows: tuple[int, ...]
    """Counted from 1."""


def _facts(rules: Mastermind, codes: CodeSet) -> Iterator[Fact]:
    """What all of `codes` have in common, as far as it is worth saying."""
    slots = codes.slots()
    for color in range(rules.colors):
        possible = [slot for slot, colors in enumerate(slots) if color in colors]
        certain = [slot for slot in possible if len(slots[slot]) == 1]
        if not possible:
            yield Fact(Kind.ABSENT, color)
            continue
        yield from (Fact(Kind.PLACED, color, slot) for slot in certain)
        least = 0
        while not Fact(Kind.AT_LEAST, color, least + 1).exceptions(codes):
            least += 1
        if least:
            settled = rules.repeats and not codes.holding(color, least + 1)
            yield Fact(Kind.EXACTLY if settled else Kind.AT_LEAST, color, least)
            impossible = (slot for slot in range(rules.pegs) if slot not in possible)
            yield from (Fact(Kind.ELSEWHERE, color, slot) for slot in impossible)


def clues(
    rules: Mastermind, rows: Sequence[Row], control: Control, against: Code | None = None
) -> list[Clue]:
    """What the rows show, easiest first; or only that which rules out the code `against`."""
    everything = all_codes(rules)
    found = (
        Clue(fact, smallest_conflict(fact.exceptions(everything), rows, control, MOST_ROWS_CITED))
        for fact in _facts(rules, everything.fitting(*rows))
        if not (against and fact.holds_for(against))
    )
    # The rules alone can force a fact, as when every color has to appear.
    return sorted((c for c in found if c.rows), key=lambda c: (len(c.rows), c.fact.kind))
