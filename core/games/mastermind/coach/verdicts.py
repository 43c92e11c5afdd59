"""Grades a guess against the best one, and says what was skill and what was luck."""

from dataclasses import dataclass

from core.games.mastermind.coach.clues import clues
from core.games.mastermind.coach.wording import joined, marks, statement
from core.games.mastermind.pegs import Code, score
from core.games.mastermind.reasoning.breaker import LAST_CHANCES
from core.games.mastermind.rules import PegBoard
from core.learning.coaching import NOTABLE_LUCK, Grade
from core.workers.thinking import Control

_GRADES = ((0.15, Grade.GOOD), (0.35, Grade.INACCURACY), (0.75, Grade.MISTAKE))
"""Each is for a loss below its number."""
_NOTABLY_MORE = 1.15
_MOST_ROWS_RECALLED = 2


@dataclass(frozen=True)
class Comparison:
    guess: Code
    best: Code
    loss: float
    """From 0 to 1: guesses added on average, or near the end, the share of the chance to win."""
    proved: bool
    lost_win: bool
    codes: int
    """How many fitted before the guess."""
    parts: tuple[int, ...]
    """How many secrets give each feedback to the guess; in a huge game, of a sample."""
    best_parts: tuple[int, ...]

    @property
    def sampled(self) -> bool:
        return sum(self.parts) < self.codes


def grade(comparison: Comparison) -> Grade:
    if comparison.lost_win:
        return Grade.BLUNDER
    if not comparison.loss:
        return Grade.BEST
    return next((grade for bound, grade in _GRADES if comparison.loss < bound), Grade.BLUNDER)


def comment(
    board: PegBoard, comparison: Comparison, left: int | None, luck: float | None, control: Control
) -> str:
    """`left` codes fit after the guess. It and `luck` are None if the feedback isn't known."""
    won = comparison.guess == board.secret
    if won and comparison.codes == 1:
        return "The only code that fitted, and you found it."
    result = _result(comparison.codes, left, luck or 0, won)
    can_win = board.contradicted_row(comparison.guess) is None
    if grade(comparison) in (Grade.BEST, Grade.GOOD):
        return joined(_praise(board, comparison, can_win), result)
    if can_win:
        shortfall = _shortfall(board, comparison)
        return joined(result, shortfall) if won else joined(shortfall, result)
    fault = _contradiction(board, comparison.guess, control)
    return joined(fault, _shortfall(board, comparison), result)


def _praise(board: PegBoard, comparison: Comparison, can_win: bool) -> str:
    if board.guesses_left == 1:
        return "It fitted every row, and a last guess can do no more."
    if not can_win:
        return "It couldn't win, but it was a useful probe."
    if comparison.loss:
        return f"Nearly as good as {comparison.best}."
    if max(comparison.parts) == 1 and not comparison.sampled:
        return "It could win, and a miss would leave just one code."
    return "No guess does better." if comparison.proved else "No better guess was found."


def _result(codes: int, left: int | None, luck: float, won: bool) -> str:
    if left is None or left == codes:
        return ""
    if won:
        return f"It hit, a 1 in {codes:,} chance."
    fall = f"{codes:,} codes fell to {left:,}."
    if abs(luck) < NOTABLE_LUCK:
        return fall
    return f"{'Lucky' if luck > 0 else 'Unlucky'}: {fall}"


def _contradiction(board: PegBoard, guess: Code, control: Control) -> str:
    """Why `guess` can't be the secret, by the simplest argument that there is."""
    rules, rows = board.rules, board.rows
    for number, row in enumerate(rows, 1):
        if row.guess == guess:
            return f"It repeats guess {number}, so it tells nothing new."
    found = clues(rules, rows, control, against=guess)
    if found and len(found[0].rows) <= _MOST_ROWS_RECALLED:
        return "It couldn't win. " + statement(found[0], found, rows)
    number = board.contradicted_row(guess) or 0
    would = marks(score(guess, rows[number - 1].guess))
    return f"It can't be the code, or guess {number} would show {would}."


def _shortfall(board: PegBoard, comparison: Comparison) -> str:
    """What the best guess would have done better."""
    best, parts, best_parts = comparison.best, comparison.parts, comparison.best_parts
    if comparison.codes == 1:
        return f"Only {best} fitted."
    if board.guesses_left == 1:
        return f"{best} had a chance."
    if comparison.lost_win:
        return f"{best} made a win certain."
    if not comparison.sampled:
        if max(parts) > max(best_parts) * _NOTABLY_MORE:
            return f"It could leave {max(parts):,} codes; {best} at most {max(best_parts):,}."
        if len(parts) < len(best_parts):
            return f"It splits the codes {len(parts)} ways; {best}, {len(best_parts)}."
    if board.guesses_left <= LAST_CHANCES:
        return f"{best} gave better odds."
    return f"{best} saves about {comparison.loss:.1f} guesses on average."
