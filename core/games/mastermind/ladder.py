"""How each level breaks a code, in a line, and what it asks of a breaker as the maker."""

from core.games.mastermind.rating import guesses_dared
from core.games.mastermind.rules import Mastermind
from core.model.text import counted
from core.progress.ladder import Ladder


def _dare(rules: Mastermind, level: int) -> str:
    guesses = counted(guesses_dared(rules, level), "guess", "guesses")
    return f"break the code in {guesses}"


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
    dare=_dare,
)
