"""Words a hint: the deduction that the player most needs, and what the best guess achieves."""

from core.coaching.advice import as_room_allows
from core.games.mastermind.deduction import reason_for
from core.games.mastermind.deduction.clues import (
    NUMBERS,
    Clue,
    FactKind,
    clues,
    question,
    statement,
)
from core.games.mastermind.pegs import COLORS, Code, shape
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.rules import PegBoard
from core.model.remark import Remark, Words, say, spaced
from core.workers.thinking import Control

# The hint is the clue with the lowest penalty: 1 for each row that it cites, plus these.
_PENALTIES = {FactKind.PLACED: -0.5, FactKind.AT_LEAST: 0.2, FactKind.ELSEWHERE: 1.2}
_OLD_NEWS = 3
_PROBE = "Next, a test that can't win."


def explain(
    board: PegBoard, codes: int, guess: Code, worst: int | None, control: Control
) -> tuple[Remark, Remark]:
    """A nudge and a reason. `worst` is the most codes that `guess` can leave, if that is known."""
    if not board.rows:
        return _opening(guess, codes, worst)
    known: Words
    if taught := _most_helpful(board, control):
        nudge, known = question(taught[0]), taught[1]
    else:
        nudge, known = _exploring(board, guess), _last_row(board)
    can_win = board.contradicted_row(guess) is None
    reason = as_room_allows(known, _plan(board, codes, can_win, worst))
    # Unexplained, a guess that goes against the rows looks like a bad hint.
    if not can_win and reason == spaced(known):
        reason = spaced(known, _PROBE)
    return say("{}", nudge), reason


def _most_helpful(board: PegBoard, control: Control) -> tuple[Clue, Words] | None:
    """An easy clue that came with the last row or that the last guess overlooked, and its reason.

    A clue that takes too long to explain is passed over.
    """
    found = clues(board.rules, board.rows, control)
    before = all_codes(board.rules).fitting(*board.rows[:-1])

    def penalty(clue: Clue) -> float:
        heeded = clue.fact.holds_for(board.rows[-1].guess) and not clue.fact.exceptions(before)
        return len(clue.rows) + _PENALTIES.get(clue.fact.kind, 0) + (_OLD_NEWS if heeded else 0)

    for clue in sorted(found, key=penalty):
        if len(clue.rows) == 1:
            return clue, statement(clue, found, board.rows)
        if reason := reason_for(clue, board.rules, board.rows, control):
            return clue, reason
    return None


def _opening(guess: Code, codes: int, worst: int | None) -> tuple[Remark, Remark]:
    copies = shape(guess)
    colors = "one color" if len(copies) == 1 else f"{NUMBERS[len(copies)]} different colors"
    if copies[-2:] == [1, 2]:
        colors += ", one of them twice"
    nudge = say("The first guess is a question. Pick one whose feedback can come out in many ways.")
    cut = f"That cuts {codes:,} codes to {worst:,} or fewer." if worst else ""
    return nudge, as_room_allows(f"Use {colors}.", cut, "Any colors will do.")


def _plan(board: PegBoard, codes: int, can_win: bool, worst: int | None) -> str:
    if codes == 1:
        return "Only one code fits."
    if board.guesses_left == 1:
        return f"Pick one of the {codes:,} codes that fit."
    if worst is None:
        return f"{codes:,} codes fit." if can_win else _PROBE
    if codes == 2 and can_win:
        return "Two codes fit: try either."
    subject = "The right guess" if can_win else "A test that can't win"
    if worst == 1:
        return f"{subject} tells all {codes} codes apart."
    return f"{subject} cuts {codes:,} codes to {worst:,} or fewer."


def _exploring(board: PegBoard, guess: Code) -> str:
    """For when there is nothing to deduce yet: how `guess` differs from what has been tried."""
    tried = {color for row in board.rows for color in row.guess}
    last, number = board.rows[-1].guess, len(board.rows)
    if new := set(guess) - tried:
        untried = board.rules.colors - len(tried)
        if untried == 1:
            return f"Only {COLORS[min(new)]} is still untried. Bring it in, and see what changes."
        some = NUMBERS[len(new)]
        return f"{untried} colors are still untried. Bring in {some}, and see what changes."
    kept = sum(map(int.__eq__, guess, last))
    pegs = _spelled(kept, "peg")
    if kept:
        return f"To learn which pegs of guess {number} scored, leave {pegs} and change the rest."
    return f"To learn which pegs of guess {number} scored, change every slot."


def _last_row(board: PegBoard) -> str:
    exact, misplaced = board.rows[-1].feedback
    if not exact:
        return f"The code differs from guess {len(board.rows)} in every slot."
    pegs = _spelled(exact + misplaced, "right peg")
    return f"Guess {len(board.rows)} has {pegs}, {NUMBERS[exact]} in place."


def _spelled(number: int, thing: str) -> str:
    return f"{NUMBERS[number]} {thing if number == 1 else f'{thing}s'}"
