"""Puts clues into words that fit a narrow panel."""

from collections.abc import Sequence

from core.games.mastermind.coach.clues import MOST_ROWS_CITED, Clue, Fact, Kind
from core.games.mastermind.pegs import COLORS, Feedback, Row
from core.model.text import listed

LONGEST = 110
_MOST_COLORS_NAMED = 3
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def joined(first: str, *others: str) -> str:
    """The first sentence, and those of the others that there is room for."""
    for sentence in filter(None, others):
        if len(first) + 1 + len(sentence) <= LONGEST:
            first += " " + sentence
    return first


def guesses(numbers: Sequence[int]) -> str:
    return f"guess {numbers[0]}" if len(numbers) == 1 else f"guesses {listed(numbers)}"


def marks(feedback: Feedback) -> str:
    return f"{feedback.exact} exact, {feedback.misplaced} misplaced"


def question(clue: Clue, rows: Sequence[Row]) -> str:
    """Points at the clue's rows, and shows how to go about the deduction."""
    fact, color = clue.fact, COLORS[clue.fact.color]
    if len(clue.rows) == 1:
        about = f"slot {fact.number + 1}" if fact.kind is Kind.PLACED else color
        return f"Look again at {guesses(clue.rows)}. What does it say about {about}?"
    cited = guesses(clue.rows) if len(clue.rows) <= MOST_ROWS_CITED else "all your guesses"
    match fact.kind:
        case Kind.PLACED:
            return f"Try each color in slot {fact.number + 1}. Which one agrees with {cited}?"
        case Kind.EXACTLY:
            return f"How many pegs are {color}? Only one number agrees with {cited}."
        case Kind.ABSENT:
            what_if = f"the code had {color}"
        case Kind.AT_LEAST if fact.number == 1:
            what_if = f"the code had no {color}"
        case Kind.AT_LEAST:
            what_if = f"fewer than {NUMBERS[fact.number]} pegs were {color}"
        case Kind.ELSEWHERE:
            what_if = f"slot {fact.number + 1} were {color}"
    return f"Suppose {what_if}. Could {cited} have scored as they did?"


def statement(clue: Clue, others: Sequence[Clue], rows: Sequence[Row]) -> str:
    """The clue, with those of `others` that the same rows give in the same words."""
    kind = clue.fact.kind
    alike = [c.fact for c in others if c != clue and (c.fact.kind, c.rows) == (kind, clue.rows)]
    conclusion = _conclusion(clue.fact, alike)
    if len(clue.rows) > MOST_ROWS_CITED:
        return f"All {len(clue.rows)} guesses together show that {conclusion}."
    if len(clue.rows) > 1:
        return f"{guesses(clue.rows).capitalize()} show that {conclusion}."
    guess, feedback = rows[clue.rows[0] - 1]
    if kind is Kind.ELSEWHERE and not feedback.exact:
        cause = "has no exact peg"
    elif kind in (Kind.PLACED, Kind.ELSEWHERE):
        cause = f"scored {marks(feedback)}"
    elif sum(feedback) == len(guess):
        cause, conclusion = f"matched all {len(guess)} pegs", "only their order is wrong"
    elif sum(feedback):
        cause = f"matched {sum(feedback)} of its {len(guess)} pegs"
    else:
        cause = "scored nothing"
        if kind is Kind.ABSENT and len(alike) >= _MOST_COLORS_NAMED:
            conclusion = "none of its colors is in the code"
    return f"Guess {clue.rows[0]} {cause}, so {conclusion}."


def _conclusion(fact: Fact, alike: list[Fact]) -> str:
    color, number = COLORS[fact.color], fact.number
    colors = [each.color for each in (fact, *alike) if each.number == number]
    names = [COLORS[each] for each in sorted(colors[:_MOST_COLORS_NAMED])]
    match fact.kind:
        case Kind.ABSENT:
            return f"there is no {listed(names, 'or')}"
        case Kind.PLACED:
            return f"slot {number + 1} is {color}"
        case Kind.EXACTLY:
            return f"exactly {NUMBERS[number]} {'peg is' if number == 1 else 'pegs are'} {color}"
        case Kind.AT_LEAST if number == 1:
            return f"the code has {listed(names)}"
        case Kind.AT_LEAST:
            return f"at least {NUMBERS[number]} pegs are {color}"
    slots = sorted(each.number + 1 for each in (fact, *alike) if each.color == fact.color)
    return f"{color} is not in slot {listed(slots, 'or')}"
