"""The Mastermind coach, as `core.coaching.advice` describes. It advises the breaker."""

import math
from random import Random
from typing import TYPE_CHECKING

from core.coaching.advice import Grade, Hint, Proof, Verdict
from core.games.mastermind.aids import Insight
from core.games.mastermind.coach.hints import explain
from core.games.mastermind.coach.verdicts import Comparison, advice, comment, is_findable, lesson
from core.games.mastermind.deduction.clues import guesses
from core.games.mastermind.pegs import Code, Row, score, shape
from core.games.mastermind.reasoning.book import (
    MOST_CODES,
    TURN_WORK,
    RatedGuess,
    best_by_book,
    rated_by_book,
)
from core.games.mastermind.reasoning.breaker import LAST_CHANCES
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import MAKER, Challenge, PegBoard, Phase, Word
from core.model.game import Refusal
from core.model.remark import say
from core.workers.thinking import Control, Value

if TYPE_CHECKING:
    from core.games.mastermind.engine.advisor import Advisor

_BEST_WORK = TURN_WORK * 4 // 3
"""Enough to prove the best guess after any first guess of the default game."""
_VARIATION_WORK = TURN_WORK // 30


def insight(view: PegBoard, control: Control) -> Insight:
    codes = _fitting(view)
    return Insight(len(codes), codes.slots())


def hint(view: PegBoard, control: Control) -> Hint:
    if view.turn == MAKER or view.outcome:
        raise Refusal("Hints are for the breaker, while the code is unbroken.")
    codes = _fitting(view)
    if not codes:
        rows = smallest_conflict(all_codes(view.rules), view.rows, control)
        reason = say("No code fits {}. Ask the maker to look again.", guesses(rows))
        return Hint(say("Some feedback must be wrong."), reason, str(Challenge(rows)), proved=True)
    if view.phase is Phase.CHECKING:
        reason = say("Some code fits all the feedback, so there is nothing to challenge.")
        return Hint(say("You are out of guesses."), reason, Word.CONCEDE.value, proved=True)
    advisor = _advisor(view, codes, control)
    best = _best(view, advisor)
    worst = max(advisor.space.parts(best.guess).values()) if advisor.space.every_secret else None
    return Hint(
        *explain(view, len(codes), best.guess, worst, control), str(best.guess), best.proved
    )


def judge(
    position: PegBoard, move: str, control: Control, hindsight: Proof | None = None
) -> Verdict:
    """Skill is judged on what the breaker could know; only luck and the line use the secret."""
    guess, codes = position.rules.read_code(move), _fitting(position)
    if not codes:
        words = say("No code fitted the feedback by now, so no guess was better than another.")
        return Verdict(move, Grade.BEST, move, True, words, standing=-1.0, cost=None, line=(move,))
    advisor = _advisor(position, codes, control)
    comparison = _compare(position, advisor, guess, len(codes))
    left = luck = None
    if position.secret:
        left = len(codes.fitting(Row(guess, score(position.secret, guess))))
        luck = math.log2(len(codes) / left) - _bits_expected(comparison.parts)
    return Verdict(
        move=move,
        verdict=comparison.grade,
        best=str(comparison.best),
        proved=comparison.proved,
        comment=comment(position, comparison, left, control),
        standing=_standing(position.play(guess), left or len(codes)),
        cost=round(comparison.loss, 3),
        lesson=lesson(position, comparison, control),
        line=_principal_variation(position, comparison.best, control),
        skill=round(1 - comparison.loss, 3),
        luck=None if luck is None else round(luck, 3) + 0.0,  # Never a negative zero.
        advice=advice(position, comparison),
        findable=is_findable(position, comparison),
        proof=Proof(Value.WIN, (str(comparison.best),)) if len(codes) == 1 else None,
    )


def _fitting(board: PegBoard) -> CodeSet:
    return all_codes(board.rules).fitting(*board.rows)


def _advisor(board: PegBoard, codes: CodeSet, control: Control) -> "Advisor":
    # Importing the engine compiles it, which the screens and the puzzles must not wait for.
    from core.games.mastermind.engine.advisor import Advisor

    return Advisor(board.rules, board.rows, codes, Random(0), control)


def _best(board: PegBoard, advisor: "Advisor", work: int = _BEST_WORK) -> RatedGuess:
    if board.guesses_left <= LAST_CHANCES:
        guess, proved = advisor.likeliest_to_win(board.guesses_left)
        return RatedGuess(guess, math.nan, proved)
    best = best_by_book(board.rules, board.rows) or advisor.quickest(work)
    if best.proved and board.contradicted_row(best.guess):
        # A guess that can win is easier to understand, if it is as good.
        fitting = advisor.cost_of(advisor.greedy(advisor.space.secrets).guess, work // 10)
        if fitting.proved and fitting.total == best.total:
            return fitting
    return best


def _compare(board: PegBoard, advisor: "Advisor", guess: Code, codes: int) -> Comparison:
    space, best = advisor.space, _best(board, advisor)
    parts, best_parts = (tuple(space.parts(code).values()) for code in (guess, best.guess))
    proved, lost_win = best.proved, False
    if board.guesses_left > LAST_CHANCES:
        same = guess == best.guess or (not board.rows and shape(guess) == shape(best.guess))
        stored = rated_by_book(board.rules, board.rows, guess)
        played = best if same else stored or advisor.cost_of(guess)
        loss = (played.total - best.total) / space.size
        proved = proved and (played.proved or loss == 0)
    else:
        hits, best_hits = (0 if board.contradicted_row(code) else 1 for code in (guess, best.guess))
        # In how many of the secrets each guess leads to a win.
        wins, most = (hits, 1) if board.guesses_left == 1 else (len(parts), len(best_parts))
        loss = 1 - wins / most if wins != most else (best_hits - hits) / codes
        lost_win = wins < most == codes
    return Comparison(
        guess=guess,
        best=best.guess if loss > 0 else guess,
        loss=min(max(loss, 0.0), 1.0),
        proved=proved,
        lost_win=lost_win,
        codes=codes,
        parts=parts,
        best_parts=best_parts,
    )


def _bits_expected(parts: tuple[int, ...]) -> float:
    return sum(size * math.log2(sum(parts) / size) for size in parts) / sum(parts)


def _standing(board: PegBoard, codes: int) -> float:
    """The share of the secret that is known, less the share of the guesses that is spent."""
    if board.outcome:
        return -1.0 if board.outcome.winner == MAKER else 1.0
    known = 1 - math.log(codes) / math.log(board.rules.code_count)
    spent = len(board.rows) + (0 if board.unmarked is None else 1)
    return round(known - spent / board.rules.guesses, 3)


def _principal_variation(board: PegBoard, guess: Code, control: Control) -> tuple[str, ...]:
    """`guess`, and then good guesses until the game ends, where the secret and size allow."""
    variation = [guess]
    while board.secret and board.rules.code_count <= MOST_CODES and not control.stopped:
        board = board.play(variation[-1])
        if board.outcome:
            break
        advisor = _advisor(board, _fitting(board), control)
        variation.append(_best(board, advisor, _VARIATION_WORK).guess)
    return tuple(map(str, variation))
