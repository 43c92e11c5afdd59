"""Reads the coach's deductions as a player would, and checks them against every code."""

import re

from core.games.mastermind.deduction.clues import NUMBERS
from core.games.mastermind.pegs import COLORS
from tests.core.games.mastermind.brute_force import fitting

_DEDUCTION = re.compile(
    r"Guess (?P<row>\d+) (?P<cause>[^.]+?)(?:, so (?P<from_one>[^.]+))?\."
    r"|The code (?P<differs>differs) from guess (?P<other>\d+) in every slot"
)


def check_deductions(text, board):
    """Assert that each deduction follows from the rows it cites, and say how many there were."""
    if re.search(r"\. So ", text):  # An argument of several sentences, which has its own test.
        return 1
    deductions = list(_DEDUCTION.finditer(text))
    for found in deductions:
        cited = _digits(found["row"] or found["other"] or "")
        rows = [board.rows[number - 1] for number in cited] or board.rows
        if found["cause"]:
            assert found["cause"] in _descriptions(rows[0]), text
        if claim := found["from_one"] or found["differs"]:
            assert all(_holds(claim, code, rows[0].guess) for code in fitting(board.rules, rows))
    return len(deductions)


def _digits(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def _descriptions(row):
    pegs, (exact, misplaced) = len(row.guess), row.feedback
    matched, in_place = exact + misplaced, NUMBERS[exact]
    return [
        f"scored {exact} exact, {misplaced} misplaced",
        f"matched {matched} of its {pegs} pegs",
        f"has {NUMBERS[matched]} right peg{'s' * (matched != 1)}, {in_place} in place",
        matched == pegs and f"matched all {pegs} pegs",
        not matched and "scored nothing",
        not exact and "has no exact peg",
    ]


def _holds(claim, code, guess):
    words = re.findall("[a-z]+", claim)
    colors = [COLORS.index(word) for word in words if word in COLORS]
    match words:
        case ["there", "is", "no", _, *_]:
            return not set(colors) & set(code)
        case ["differs"]:
            return all(map(int.__ne__, code, guess))
        case ["none", "of", "its", "colors", *_]:
            return not set(guess) & set(code)
        case ["only", "their", "order", "is", "wrong"]:
            return sorted(code) == sorted(guess) and code != guess
        case ["the", "code", "has", _, *_]:
            return set(colors) <= set(code)
        case ["slot", "is", _]:
            return code[_digits(claim)[0] - 1] == colors[0]
        case [_, "is", "not", "in", "slot", *_]:
            return all(code[slot - 1] != colors[0] for slot in _digits(claim))
        case ["exactly", count, *_]:
            return code.count(colors[0]) == NUMBERS.index(count)
        case ["at", "least", count, *_]:
            return code.count(colors[0]) >= NUMBERS.index(count)
    raise AssertionError(f"unreadable: {claim}")
