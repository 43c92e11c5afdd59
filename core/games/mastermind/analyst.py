"""The codes that fit and the best guesses, for the analysis board. It loads the engine."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np

from core.games.mastermind.engine.analysis import Analysis
from core.games.mastermind.engine.scoring import estimates, rate
from core.games.mastermind.engine.solver import Solver, is_searchable
from core.games.mastermind.engine.space import SECRETS_SAMPLED, SearchSpace
from core.games.mastermind.fitting import Fitting, conflict
from core.games.mastermind.pegs import Code, Feedback, Row
from core.games.mastermind.reasoning.book import book_guess, rated_by_book
from core.games.mastermind.reasoning.breaker import LAST_CHANCES
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.reasoning.strategy import TURN_WORK, RatedGuess
from core.games.mastermind.rules import Challenge, PegBoard, Phase, Word
from core.model.text import counted
from core.study.assessment import CANDIDATES, Assessment, Candidate, Interim
from core.workers.jit import stop_flag
from core.workers.thinking import Control, Limit

_WORK = 2 * TURN_WORK
_MEANS = "Mean guesses to go:"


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
    counts = range(len(guess) + 1)
    every = [
        Feedback(exact, misplaced)
        for exact in counts
        for misplaced in counts[: len(counts) - exact]
    ]
    left = {feedback: len(codes.fitting(Row(guess, feedback))) for feedback in every}
    likeliest = sorted(filter(left.get, every), key=lambda feedback: -left[feedback])
    return tuple(
        Candidate((str(feedback),), counted(left[feedback], "code"))
        for feedback in likeliest[:CANDIDATES]
    )


def _guesses(
    board: PegBoard, codes: CodeSet, control: Control
) -> Iterator[tuple[str, tuple[Candidate, ...]]]:
    """A caption and the best guess, and then the same with each of its rivals added.

    A guess has a figure only if a strategy for every code that fits was worked out. The estimates
    that rank guesses in larger games say little about how long the game will take.
    """
    analysis = Analysis(board.rules, board.rows, codes, Random(0), control)
    space = analysis.space
    if board.guesses_left <= LAST_CHANCES:
        guess, proved = analysis.likeliest_to_win(board.guesses_left)
        yield "Best chance:", (Candidate((str(guess),), "", proved),)
        return

    def by_book(guess: Code | None) -> RatedGuess | None:
        return rated_by_book(board.rules, board.rows, guess) if guess else None

    def candidate(rated: RatedGuess) -> Candidate:
        return Candidate((str(rated.guess),), f"{rated.total / space.size:.2f}", rated.proved)

    solver = Solver(space, control) if is_searchable(space) else None
    best = by_book(book_guess(board.rules, board.rows))
    if solver and not best:
        solver.allow(_WORK)
        best = solver.best(solver.everyone)
    if not (solver and best):
        first = analysis.greedy(space.guesses).guess
        guesses = (first, *islice(_rivals(space, first, control), CANDIDATES - 1))
        yield "Good guesses:", tuple(Candidate((str(guess),), "") for guess in guesses)
        return
    found = [best]
    yield _MEANS, (candidate(best),)
    for guess in islice(_rivals(space, best.guess, control), CANDIDATES - 1):
        solver.allow(_WORK)
        if rival := by_book(guess) or solver.cost_of(guess):
            found = sorted([*found, rival], key=lambda rated: rated.total)
            yield _MEANS, tuple(map(candidate, found))


def _rivals(space: SearchSpace, best: Code, control: Control) -> Iterator[Code]:
    """Promising guesses, each of which splits the codes in a way of its own."""

    def split(guess: Code) -> tuple[bool, list[int]]:
        parts = space.parts(guess)
        return Feedback(len(guess), 0) in parts, sorted(parts.values())

    sample = np.random.default_rng(0).permutation(space.secrets)[:SECRETS_SAMPLED]
    ratings = rate(sample, space.guesses, estimates(len(sample)), stop_flag(control))
    seen = [split(best)]
    for guess in map(space.code, np.unique(ratings, return_index=True)[1]):
        if control.stopped:
            return
        if split(guess) not in seen and len(space.parts(guess)) > 1:
            seen.append(split(guess))
            yield guess
