"""Grades a guess against the best one, and says what it overlooked and what its feedback showed."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.coaching.advice import Grade, as_room_allows, fitting
from core.games.mastermind.deduction import reason_for
from core.games.mastermind.deduction.clues import Clue, FactKind, clues, spelled_feedback, statement
from core.games.mastermind.pegs import Code, Row, score
from core.games.mastermind.reasoning.breaker import LAST_CHANCES
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.rules import PegBoard
from core.model.grid import Point
from core.model.remark import SILENCE, Remark, say
from core.model.text import counted
from core.workers.thinking import Control

_GRADES = ((0.15, Grade.GOOD), (0.35, Grade.INACCURACY), (0.75, Grade.MISTAKE))
"""A guess gets the first grade whose bound is above its loss."""
_NOTABLY_MORE = 1.15
_MOST_ROWS_RECALLED = 2
_CODES_KEPT_IN_MIND = 4
_LESSONS = {
    FactKind.ABSENT: "elimination",
    FactKind.PLACED: "placing",
    FactKind.ELSEWHERE: "placing",
}


@dataclass(frozen=True)
class Comparison:
    guess: Code
    best: Code
    loss: float
    """From 0 to 1: guesses added on average, or near the end, the share of the chance to win."""
    proved: bool
    lost_win: bool
    """Whether the best guess made a win certain, and this one doesn't."""
    codes: int
    """How many codes fitted before the guess."""
    parts: tuple[int, ...]
    """How many secrets give each feedback to the guess; in a huge game, of a sample."""
    best_parts: tuple[int, ...]

    @property
    def sampled(self) -> bool:
        return sum(self.parts) < self.codes

    @property
    def grade(self) -> Grade:
        if self.lost_win:
            return Grade.BLUNDER
        if not self.loss:
            return Grade.BEST
        return next((grade for bound, grade in _GRADES if self.loss < bound), Grade.BLUNDER)


def is_findable(board: PegBoard, comparison: Comparison) -> bool:
    """Anyone can check a guess against the rows. Nobody can count how it splits many codes."""
    if not comparison.grade.is_slip or board.contradicted_row(comparison.guess):
        return True
    few = comparison.codes <= _CODES_KEPT_IN_MIND
    return _tries_too_little(board, comparison) or (few and comparison.lost_win)


def lesson(board: PegBoard, comparison: Comparison, control: Control) -> str:
    """The one that teaches what a guess overlooked."""
    if not board.contradicted_row(comparison.guess):
        return "probes" if board.contradicted_row(comparison.best) else "whole-game"
    found = clues(board.rules, board.rows, control, against=comparison.guess)
    if not found or len(found[0].rows) > _MOST_ROWS_RECALLED:
        return "checking"
    return _LESSONS.get(found[0].fact.kind, "checking") if len(found[0].rows) == 1 else "comparing"


def comment(board: PegBoard, comparison: Comparison, left: int | None, control: Control) -> Remark:
    """`left` codes fit after the guess. It is None if the feedback isn't known."""
    if comparison.guess == board.secret:
        if comparison.codes == 1:
            return say("The only code that fitted every row.")
        return say("The right one, out of {:,} codes that fitted every row.", comparison.codes)
    count = _count(comparison.codes, left)
    if comparison.grade.is_slip:
        finding = _fault(board, comparison, control)
    elif board.contradicted_row(comparison.guess):
        finding = say("It couldn't be the code, but it was a good test.")
    elif count:  # It is what makes the guess a good one, so it leads.
        return as_room_allows(count, _news(board, comparison.guess, control))
    else:
        finding = _news(board, comparison.guess, control)
    return as_room_allows(finding, count)


def advice(board: PegBoard, comparison: Comparison) -> Remark:
    best, parts, best_parts = comparison.best, comparison.parts, comparison.best_parts
    if not comparison.grade.is_slip:
        return SILENCE
    if comparison.guess == board.secret:
        return say("{} on average, though this guess paid off.", best)
    if comparison.codes == 1:
        return say("{} was the only code that fitted.", best)
    if board.contradicted_row(comparison.guess) and not board.contradicted_row(best):
        return say("{} fits every row, so it could have been the code.", best)
    if comparison.lost_win:
        return say("{} made a win certain.", best)
    if not comparison.sampled and max(parts) > max(best_parts) * _NOTABLY_MORE:
        most = counted(max(best_parts), "code")
        return say(
            "{} leaves at most {}, where {} could leave {:,}.",
            best,
            most,
            comparison.guess,
            max(parts),
        )
    if board.guesses_left <= LAST_CHANCES:
        return say("{} gave better odds.", best)
    return say("{} saves about {:.1f} guesses on average.", best, comparison.loss)


def _tries_too_little(board: PegBoard, comparison: Comparison) -> bool:
    return not board.rows and len(set(comparison.guess)) == 1


def _count(codes: int, left: int | None) -> str:
    return "" if left in (None, codes) else f"Narrows {codes:,} possible codes to {left:,}."


def _fault(board: PegBoard, comparison: Comparison, control: Control) -> Remark:
    """Why the guess can't be the secret, by the simplest argument that there is."""
    rules, rows, guess = board.rules, board.rows, comparison.guess
    if _tries_too_little(board, comparison):
        return say("Tests only one color.", marks=_whole_row(1, guess))
    if not (number := board.contradicted_row(guess)):
        return _news(board, guess, control)
    for earlier, row in enumerate(rows, 1):
        if row.guess == guess:
            words = say("It repeats guess {}, so it tells nothing new.", earlier)
            return words.marking(_whole_row(earlier, guess))
    found = clues(rules, rows, control, against=guess)
    if found and len(found[0].rows) == 1:
        words = say("It can't be the code. {}", statement(found[0], found, rows))
        return words.marking(_pegs_of(found[0], rows))
    would = spelled_feedback(score(guess, rows[number - 1].guess))
    words = say("If this were the code, guess {} would have scored {}.", number, would)
    return words.marking(_whole_row(number, guess))


def _news(board: PegBoard, guess: Code, control: Control) -> Remark:
    """The easiest thing that the feedback newly shows."""
    if board.secret is None:
        return SILENCE
    rows = (*board.rows, Row(guess, score(board.secret, guess)))
    before = all_codes(board.rules).fitting(*board.rows)
    found = [clue for clue in clues(board.rules, rows, control) if clue.fact.exceptions(before)]
    if not found or len(found[0].rows) > _MOST_ROWS_RECALLED:
        return SILENCE
    clue = found[0]
    if len(clue.rows) == 1:
        return say("{}", statement(clue, found, rows), marks=_pegs_of(clue, rows))
    reason = reason_for(clue, board.rules, rows, control)
    return fitting(reason.marking(_pegs_of(clue, rows)), SILENCE) if reason else SILENCE


def _pegs_of(clue: Clue, rows: Sequence[Row]) -> tuple[Point, ...]:
    """In the rows that it cites: the pegs of its color, or else the whole row."""
    points: list[Point] = []
    for number in clue.rows:
        guess = rows[number - 1].guess
        row = _whole_row(number, guess)
        own = [peg for peg in row if guess[peg.col - 1] == clue.fact.color]
        points += own if own and clue.fact.kind is not FactKind.ABSENT else row
    return tuple(points)


def _whole_row(number: int, guess: Code) -> tuple[Point, ...]:
    return tuple(Point(number, slot) for slot in range(1, len(guess) + 1))
