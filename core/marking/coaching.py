"""Picks the game that a student has most to learn from, and has the coach go through it."""

from contextlib import suppress
from functools import partial

from core.arena.referee import Referee
from core.coaching.advice import Grade
from core.coaching.review import Review
from core.marking.ledger import Ledger
from core.marking.marks import Mark, Played
from core.marking.scheme import Scheme
from core.model.game import Refusal
from core.workers.pool import EngineFailure

LEAST_MOVES, MOST_MOVES = 8, 40
MOST_UNPROVED = 6
"""These take a full search each. A position that is proved won or lost takes little."""


def lesson_game(scheme: Scheme, mark: Mark) -> Played | None:
    """The first loss, which is to the earliest opponent, or the code that took longest."""
    moved = [each for each in mark.played if len(each.game.moves) > (0 if scheme.is_solo else 1)]
    if scheme.is_solo:
        return max(moved, key=lambda each: (not each.fault, len(each.game.moves)), default=None)
    lost = (each for each in moved if not each.points)
    return min(lost, key=lambda each: each.fault is not None, default=None)


async def reviewed(scheme: Scheme, ledger: Ledger, played: Played, referee: Referee) -> Review:
    review = ledger.review(played.game)
    if review.verdicts:
        return review
    for index, before, move, hindsight in review.questions():
        review.verdicts[index] = None
        with suppress(Refusal, EngineFailure):  # The marks stand without a comment.
            job = partial(scheme.spec.judge, before, move, hindsight=hindsight)
            review.verdicts[index] = await referee.consult(job)
        if not scheme.is_solo and _has_enough(review, played.seat):
            break
    ledger.keep_review(played.game, review)
    return review


def _has_enough(review: Review, seat: int) -> bool:
    """The coach goes back from the end, to the move that lost and a slip to learn from."""
    if sum(each.proof is None for each in review.judged().values()) >= MOST_UNPROVED:
        return True
    has_blunder = any(each.verdict is Grade.BLUNDER for each in review.judged(seat).values())
    has_lesson = has_blunder and review.findable_slips(seat)
    return len(review.verdicts) >= (LEAST_MOVES if has_lesson else MOST_MOVES)
