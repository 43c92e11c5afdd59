"""Deductions that a person can follow: a fact about the secret, and the fewest rows that force it.

A fact holds if no code that fits the rows goes against it. So the rows that force it are a smallest
conflict among the codes that do go against it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from core.games.mastermind.pegs import COLORS, Code, Feedback, Row
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import Mastermind
from core.model.text import listed
from core.workers.thinking import Control

MOST_ROWS_CITED = 3
"""A deduction that needs more rows than this is credited to "all the guesses together"."""
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
_MOST_COLORS_NAMED = 3


class FactKind(IntEnum):
    """From the easiest to grasp to the hardest."""

    ABSENT = auto()
    PLACED = auto()
    EXACTLY = auto()
    AT_LEAST = auto()
    ELSEWHERE = auto()


@dataclass(frozen=True)
class Fact:
    kind: FactKind
    color: int
    number: int = 0
    """A slot, from 0, for PLACED and ELSEWHERE. Otherwise a count of pegs."""

    def holds_for(self, code: Code) -> bool:
        match self.kind:
            case FactKind.ABSENT | FactKind.EXACTLY:
                return code.count(self.color) == self.number
            case FactKind.AT_LEAST:
                return code.count(self.color) >= self.number
        return (code[self.number] == self.color) == (self.kind is FactKind.PLACED)

    def exceptions(self, codes: CodeSet) -> CodeSet:
        color, number = self.color, self.number
        match self.kind:
            case FactKind.ABSENT:
                return codes.holding(color)
            case FactKind.EXACTLY:
                return codes - (codes.holding(color, number) - codes.holding(color, number + 1))
            case FactKind.AT_LEAST:
                return codes - codes.holding(color, number)
            case FactKind.PLACED:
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
            yield Fact(FactKind.ABSENT, color)
            continue
        yield from (Fact(FactKind.PLACED, color, slot) for slot in certain)
        least = 0
        while not Fact(FactKind.AT_LEAST, color, least + 1).exceptions(codes):
            least += 1
        if least:
            settled = rules.repeats and not codes.holding(color, least + 1)
            yield Fact(FactKind.EXACTLY if settled else FactKind.AT_LEAST, color, least)
            impossible = (slot for slot in range(rules.pegs) if slot not in possible)
            yield from (Fact(FactKind.ELSEWHERE, color, slot) for slot in impossible)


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


def guesses(numbers: Sequence[int]) -> str:
    return f"guess {numbers[0]}" if len(numbers) == 1 else f"guesses {listed(numbers)}"


def spelled_feedback(feedback: Feedback) -> str:
    return f"{feedback.exact} exact, {feedback.misplaced} misplaced"


def question(clue: Clue) -> str:
    """Points at the clue's rows, and shows how to go about the deduction."""
    fact, color = clue.fact, COLORS[clue.fact.color]
    if len(clue.rows) == 1:
        about = f"slot {fact.number + 1}" if fact.kind is FactKind.PLACED else color
        return f"Look again at {guesses(clue.rows)}. What does it say about {about}?"
    cited = guesses(clue.rows) if len(clue.rows) <= MOST_ROWS_CITED else "all your guesses"
    match fact.kind:
        case FactKind.PLACED:
            return f"Try each color in slot {fact.number + 1}. Which one agrees with {cited}?"
        case FactKind.EXACTLY:
            return f"How many pegs are {color}? Only one number agrees with {cited}."
        case FactKind.ABSENT:
            what_if = f"the code had {color}"
        case FactKind.AT_LEAST if fact.number == 1:
            what_if = f"the code had no {color}"
        case FactKind.AT_LEAST:
            what_if = f"fewer than {NUMBERS[fact.number]} pegs were {color}"
        case FactKind.ELSEWHERE:
            what_if = f"slot {fact.number + 1} were {color}"
    return f"Suppose {what_if}. Could {cited} have scored as they did?"


def statement(clue: Clue, others: Sequence[Clue], rows: Sequence[Row]) -> str:
    """A clue from one row, with those of `others` that the row gives in the same words."""
    kind = clue.fact.kind
    alike = [c.fact for c in others if c != clue and (c.fact.kind, c.rows) == (kind, clue.rows)]
    conclusion = _conclusion(clue.fact, alike)
    (number,) = clue.rows
    guess, feedback = rows[number - 1]
    if kind is FactKind.ELSEWHERE and not feedback.exact:
        cause = "has no exact peg"
    elif kind in (FactKind.PLACED, FactKind.ELSEWHERE):
        cause = f"scored {spelled_feedback(feedback)}"
    elif sum(feedback) == len(guess):
        cause, conclusion = f"matched all {len(guess)} pegs", "only their order is wrong"
    elif sum(feedback):
        cause = f"matched {sum(feedback)} of its {len(guess)} pegs"
    else:
        cause = "scored nothing"
        if kind is FactKind.ABSENT and len(alike) >= _MOST_COLORS_NAMED:
            conclusion = "none of its colors is in the code"
    return f"Guess {number} {cause}, so {conclusion}."


def _conclusion(fact: Fact, alike: list[Fact]) -> str:
    color, number = COLORS[fact.color], fact.number
    colors = [each.color for each in (fact, *alike) if each.number == number]
    names = [COLORS[each] for each in sorted(colors[:_MOST_COLORS_NAMED])]
    match fact.kind:
        case FactKind.ABSENT:
            return f"there is no {listed(names, 'or')}"
        case FactKind.PLACED:
            return f"slot {number + 1} is {color}"
        case FactKind.EXACTLY:
            return f"exactly {NUMBERS[number]} {'peg is' if number == 1 else 'pegs are'} {color}"
        case FactKind.AT_LEAST if number == 1:
            return f"the code has {listed(names)}"
        case FactKind.AT_LEAST:
            return f"at least {NUMBERS[number]} pegs are {color}"
    slots = sorted(each.number + 1 for each in (fact, *alike) if each.color == fact.color)
    return f"{color} is not in slot {listed(slots, 'or')}"


def spelled_out(count: int, noun: str = "peg") -> str:
    """As in "one peg" and "two pegs"."""
    return f"{NUMBERS[count]} {noun}s" if count > 1 else f"{NUMBERS[count]} {noun}"
