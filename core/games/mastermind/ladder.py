"""How each level breaks a code, in a line; and as the maker, the size of its code and its dare."""

from collections.abc import Sequence

from core.games.mastermind.rating import guesses_dared
from core.games.mastermind.rules import BREAKER, MAKER, Mastermind, PegBoard
from core.model.text import counted
from core.progress.ladder import Ladder

_SIZES = {1: (3, 4), 2: (3, 5), 3: (4, 5), 4: (4, 6), 5: (4, 7), 6: (4, 8), 7: (5, 7), 8: (5, 8)}


def _is_easier(rules: Mastermind, own: Mastermind, seat: int) -> bool:
    """A small code is easy to break. A large one, or few guesses, make it easy to keep."""
    if seat == BREAKER:
        return rules.pegs < own.pegs or rules.colors < own.colors
    return rules.pegs > own.pegs or rules.colors > own.colors or rules.guesses < own.guesses


def _dare(rules: Mastermind, level: int) -> str:
    guesses = counted(guesses_dared(rules, level), "guess", "guesses")
    return f"break the code in {guesses}"


def _misses_dare(rules: Mastermind, level: int, moves: Sequence[str]) -> bool:
    return sum(map(str.isalpha, moves)) > guesses_dared(rules, level)


def _warmer_or_colder(before: PegBoard, after: PegBoard) -> int | None:
    """The breaker's moment is a row with the most pegs yet, and the maker's one with the fewest."""
    if len(after.rows) == len(before.rows) or not before.rows:
        return None
    *earlier, latest = (sum(row.feedback) for row in after.rows)
    return BREAKER if latest > max(earlier) else MAKER if latest < min(earlier) else None


LADDER = Ladder(
    manners={
        1: "Remembers little but the last row.",
        2: "Remembers the last two rows.",
        3: "Remembers colors, but forgets old places.",
        4: "Tries any code that fits every row.",
        5: "Weighs two codes before each guess.",
        6: "Weighs four codes before each guess.",
        7: "Weighs every code that fits.",
        8: "Plays the best guess that it can prove.",
    },
    options={level: {"pegs": pegs, "colors": colors} for level, (pegs, colors) in _SIZES.items()},
    is_easier=_is_easier,
    dare=_dare,
    misses_dare=_misses_dare,
    lessons={
        1: "exact",
        2: "misplaced",
        3: "elimination",
        4: "placing",
        5: "comparing",
        6: "checking",
        7: "probes",
        8: "whole-game",
    },
    highlight=_warmer_or_colder,
)
