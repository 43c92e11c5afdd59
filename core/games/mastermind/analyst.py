"""The codes that fit and the best guesses, for the analysis board. It loads the engine."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

from core.games.mastermind.engine.advisor import Advisor
from core.games.mastermind.engine.scoring import FEEDBACK
from core.games.mastermind.fitting import Fitting, conflict
from core.games.mastermind.pegs import Code, Row
from core.games.mastermind.reasoning.book import TURN_WORK, RatedGuess, best_by_book, rated_by_book
from core.games.mastermind.reasoning.breaker import LAST_CHANCES
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.rules import Challenge, PegBoard, Phase, Word
from core.model.text import counted
from core.study.assessment import CANDIDATES, Assessment, Candidate, Interim
from core.workers.thinking import Control, Limit

_WORK = 2 * TURN_WORK


def assess(board: PegBoard, limit: Limit, control: Control) -> Assessment:
    if board.phase is Phase.CORRECTING:
        return Assessment()
    codes = all_codes(board.rules).fitting(*board.rows)
    if not codes:
        rows, cause = conflict(board, control)
        mend = [] if board.unmarked else [Candidate((str(Challenge(rows)),), "")]
        return Assessment(tuple(mend), cause)
    known = Assessment(
        summary=counted(len(codes), "code fits", "codes fit"), insight=Fitting.of(codes)
    )
    if board.unmarked:
        return replace(
            known, candidates=_answers(board.unmarked, codes), caption="Likeliest feedback:"
        )
    if board.phase is Phase.CHECKING:
        return replace(known, candidates=(Candidate((Word.CONCEDE,), ""),))
    control.report(Interim(assessment=known))
    with control.deadline(limit.seconds):
        for caption, candidates in _guesses(board, codes, control):
            known = replace(known, candidates=candidates, caption=caption)
            control.report(Interim(assessment=known))
    return known


def _answers(guess: Code, codes: CodeSet) -> tuple[Candidate, ...]:
    """The feedback that would leave most codes."""
    possible = (feedback for feedback in FEEDBACK if sum(feedback) <= len(guess))
    left = Counter({each: len(codes.fitting(Row(guess, each))) for each in sorted(possible)})
    return tuple(
        Candidate((str(feedback),), counted(count, "code"))
        for feedback, count in (+left).most_common(CANDIDATES)
    )


def _guesses(
    board: PegBoard, codes: CodeSet, control: Control
) -> Iterator[tuple[str, tuple[Candidate, ...]]]:
    """A caption and the best guess, and then the same with each of its rivals added."""
    rules, rows = board.rules, board.rows
    advisor = Advisor(rules, rows, codes, Random(0), control)
    if board.guesses_left <= LAST_CHANCES:
        guess, proved = advisor.likeliest_to_win(board.guesses_left)
        yield "Best chance:", (Candidate((str(guess),), "", proved),)
        return

    def candidate(rated: RatedGuess) -> Candidate:
        # An estimate serves to rank guesses, but says little about how long the game will take.
        mean = "" if rated.estimated else f"{rated.total / len(codes):.2f}"
        return Candidate((str(rated.guess),), mean, rated.proved)

    best = best_by_book(rules, rows) or advisor.quickest(_WORK)
    caption, found = "Good guesses:" if best.estimated else "Mean guesses to go:", [best]
    yield caption, (candidate(best),)
    for guess in islice(advisor.rivals(best.guess), CANDIDATES - 1):
        found.append(rated_by_book(rules, rows, guess) or advisor.cost_of(guess, _WORK))
        found.sort(key=lambda rated: math.inf if rated.estimated else rated.total)
        yield caption, tuple(map(candidate, found))
