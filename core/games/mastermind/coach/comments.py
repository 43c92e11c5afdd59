"""Says what a guess overlooked and what its feedback showed, and what the best guess would do."""

from collections.abc import Sequence

from core.coaching.advice import Grade, Remark
from core.games.mastermind.coach.clues import Clue, Kind, clues
from core.games.mastermind.coach.verdicts import Comparison, grade
from core.games.mastermind.coach.wording import joined, marks, statement
from core.games.mastermind.pegs import Code, Row, score
from core.games.mastermind.reasoning.breaker import LAST_CHANCES
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.rules import PegBoard
from core.model.grid import Point
from core.model.text import counted
from core.workers.thinking import Control

_NOTABLY_MORE = 1.15
_MOST_ROWS_RECALLED = 2
_CODES_KEPT_IN_MIND = 4
_LUCKY_BITS = 1.5
"""About a third of the codes that were to be expected."""


def is_findable(board: PegBoard, comparison: Comparison) -> bool:
    """Anyone can check a guess against the rows. Nobody can count how it splits many codes."""
    if not _is_slip(comparison) or board.contradicted_row(comparison.guess):
        return True
    few = comparison.codes <= _CODES_KEPT_IN_MIND
    return _tries_too_little(board, comparison) or (few and comparison.lost_win)


def comment(
    board: PegBoard, comparison: Comparison, left: int | None, luck: float | None, control: Control
) -> Remark:
    """`left` codes fit after the guess. It and `luck` are None if the feedback isn't known."""
    if comparison.guess == board.secret:
        if comparison.codes == 1:
            return Remark("The only code that fitted every row.")
        return Remark(f"The right one, out of {comparison.codes:,} codes that fitted every row.")
    count = _count(comparison.codes, left, luck or 0)
    if _is_slip(comparison):
        text, points = _fault(board, comparison, control)
    elif board.contradicted_row(comparison.guess):
        text, points = "It couldn't be the code, but it was a good test.", ()
    else:
        text, points = _news(board, comparison.guess, control)
    return Remark(joined(text, count) if text else count, points)


def advice(board: PegBoard, comparison: Comparison) -> str:
    best, parts, best_parts = comparison.best, comparison.parts, comparison.best_parts
    if not _is_slip(comparison):
        return ""
    if comparison.guess == board.secret:
        return f"{best} on average, though this guess paid off."
    if comparison.codes == 1:
        return f"{best} was the only code that fitted."
    if board.contradicted_row(comparison.guess) and not board.contradicted_row(best):
        return f"{best} fits every row, so it could have been the code."
    if comparison.lost_win:
        return f"{best} made a win certain."
    if not comparison.sampled and max(parts) > max(best_parts) * _NOTABLY_MORE:
        most = counted(max(best_parts), "code")
        return f"{best} leaves at most {most}. This guess could leave {max(parts):,}."
    if board.guesses_left <= LAST_CHANCES:
        return f"{best} gave better odds."
    return f"{best} saves about {comparison.loss:.1f} guesses on average."


def _is_slip(comparison: Comparison) -> bool:
    return grade(comparison) not in (Grade.BEST, Grade.GOOD)


def _tries_too_little(board: PegBoard, comparison: Comparison) -> bool:
    return not board.rows and len(set(comparison.guess)) == 1


def _count(codes: int, left: int | None, luck: float) -> str:
    if left is None or left == codes:
        return ""
    count = f"Narrows {codes:,} possible codes to {left:,}"
    return f"{count}, with luck." if luck >= _LUCKY_BITS else f"{count}."


def _fault(board: PegBoard, comparison: Comparison, control: Control) -> Remark:
    """Why the guess can't be the secret, by the simplest argument that there is."""
    rules, rows, guess = board.rules, board.rows, comparison.guess
    if _tries_too_little(board, comparison):
        return Remark("Tests only one color.", _whole_row(1, guess))
    if not (number := board.contradicted_row(guess)):
        return _news(board, guess, control)
    for earlier, row in enumerate(rows, 1):
        if row.guess == guess:
            words = f"It repeats guess {earlier}, so it tells nothing new."
            return Remark(words, _whole_row(earlier, guess))
    found = clues(rules, rows, control, against=guess)
    if found and len(found[0].rows) <= _MOST_ROWS_RECALLED:
        words = f"It can't be the code. {statement(found[0], found, rows)}"
        return Remark(words, _pegs_of(found[0], rows))
    would = marks(score(guess, rows[number - 1].guess))
    words = f"If this were the code, guess {number} would have scored {would}."
    return Remark(words, _whole_row(number, guess))


def _news(board: PegBoard, guess: Code, control: Control) -> Remark:
    """The easiest thing that the feedback newly shows."""
    if board.secret is None:
        return Remark()
    rows = (*board.rows, Row(guess, score(board.secret, guess)))
    before = all_codes(board.rules).fitting(*board.rows)
    found = [clue for clue in clues(board.rules, rows, control) if clue.fact.exceptions(before)]
    if not found or len(found[0].rows) > _MOST_ROWS_RECALLED:
        return Remark()
    return Remark(statement(found[0], found, rows), _pegs_of(found[0], rows))


def _pegs_of(clue: Clue, rows: Sequence[Row]) -> tuple[Point, ...]:
    """In the rows that it cites: the pegs of its color, or else the whole row."""
    points: list[Point] = []
    for number in clue.rows:
        guess = rows[number - 1].guess
        row = _whole_row(number, guess)
        own = [peg for peg in row if guess[peg.col - 1] == clue.fact.color]
        points += own if own and clue.fact.kind is not Kind.ABSENT else row
    return tuple(points)


def _whole_row(number: int, guess: Code) -> tuple[Point, ...]:
    return tuple(Point(number, slot) for slot in range(1, len(guess) + 1))
