"""The skills that a Mastermind bot is marked on.

Good bots differ: some want few guesses on average, and others few at worst. A position is asked
only if no wrong answer is as good as the best one by either measure.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from core.bots.syllabus import Skill, SkillPosition, Syllabus
from core.games.mastermind.pegs import Code, score
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.rules import Mastermind, PegBoard
from core.model.game import Rules
from core.model.match import Match
from core.model.text import listed

_MOST_GAMES = 3000
_MOST_LEFT = 12
_GUESSES_TRIED = 300
_MOST_LUCKY = 30
"""Of so many random guesses, no more than these may be right."""

Solution = tuple[Callable[[Code], bool], Code, str]
Solver = Callable[[Sequence[Code], Mastermind, Random], Solution | None]
"""Is given the codes that still fit. None unless they are a fair test of the theme."""


def _only_code(left: Sequence[Code], rules: Mastermind, rng: Random) -> Solution | None:
    return left.__contains__, left[0], f"{left[0]} is the only code that fits every row."


def _two_codes(left: Sequence[Code], rules: Mastermind, rng: Random) -> Solution | None:
    why = (
        f"Only {_named(left)} fit every row. Guess either: it may be the secret, and if it"
        " isn't, you know that the other is."
    )
    return left.__contains__, left[0], why


def _sure_in_two(
    left: Sequence[Code], rules: Mastermind, rng: Random, *, by_probe: bool
) -> Solution | None:
    def tells_apart(guess: Code) -> bool:
        return _feedbacks(guess, left) == len(left)

    fitting = list(filter(tells_apart, left))
    if by_probe:
        # A code that fits, and confuses just two others, takes as few guesses on average.
        if any(_feedbacks(code, left) >= len(left) - 1 for code in left):
            return None
    elif not 0 < 3 * len(fitting) <= len(left):
        return None
    lucky = list(filter(tells_apart, (rules.random_code(rng) for _ in range(_GUESSES_TRIED))))
    if len(lucky) > _MOST_LUCKY or not (right := fitting or lucky):
        return None
    why = (
        f"{len(left)} codes fit every row: {_named(left)}. {right[0]} gets different feedback from"
        " each, so the guess after it is sure to be right."
    )
    return tells_apart, right[0], why + (" None of those codes does that." if by_probe else "")


def _feedbacks(guess: Code, left: Sequence[Code]) -> int:
    return len({score(code, guess) for code in left})


def _named(codes: Sequence[Code]) -> str:
    return listed(map(str, codes))


def _questions(
    sizes: range, solve: Solver, rules: Mastermind, rng: Random
) -> Iterator[SkillPosition]:
    """From games in which each guess fits the rows before it. At most one comes from each."""
    for _ in range(_MOST_GAMES):
        codes = all_codes(rules)
        match = Match.start(rules, 0, [str(rules.random_code(rng))])
        while len(codes) >= sizes[0]:
            match = match.play(str(codes[rng.randrange(len(codes))]))
            board = match.position
            assert isinstance(board, PegBoard)
            # On a last guess, any code that fits is as good as another.
            if match.outcome or (sizes[0] > 2 and board.guesses_left < 2):
                break
            codes = codes.fitting(board.rows[-1])
            if len(codes) in sizes and (solution := solve(list(codes), rules, rng)):
                yield _question(match, rules, *solution)
                break


def _question(
    match: Match, rules: Mastermind, is_right: Callable[[Code], bool], answer: Code, why: str
) -> SkillPosition:
    return SkillPosition(match, lambda move: is_right(rules.read_code(move)), str(answer), why)


def syllabus(rules: Rules) -> Syllabus:
    assert isinstance(rules, Mastermind)
    several, is_long = range(4, _MOST_LEFT + 1), rules.code_count >= 16 and rules.guesses >= 4
    # More pegs give so many kinds of feedback that luck alone tells a few codes apart.
    is_rich = is_long and rules.code_count >= 200 and rules.pegs <= 5
    themes: list[tuple[str, str, range, Solver, bool]] = [
        ("only-code", "The only code left", range(1, 2), _only_code, is_long),
        ("two-codes", "A guess that fits", range(2, 3), _two_codes, is_long),
        ("sure-in-two", "Sure in two", several, partial(_sure_in_two, by_probe=False), is_rich),
        ("probe", "A probe that can't win", several, partial(_sure_in_two, by_probe=True), is_rich),
    ]
    skills = [
        Skill(theme, title, partial(_questions, sizes, solve, rules))
        for theme, title, sizes, solve, applies in themes
        if applies
    ]
    return Syllabus(skills, 16, ("computer:1", "computer:2", "computer:3"), 60)
