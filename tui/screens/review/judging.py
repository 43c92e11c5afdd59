"""Has the coach go through a game, for whichever screen shows the result."""

from collections.abc import AsyncIterator

from core.coaching.review import Review
from core.coaching.stored_reviews import keep_review, stored_review
from core.model.game import IllegalMove, UnreadableMove
from core.model.record import Record
from tui.session import Session


async def judge(session: Session, record: Record, review: Review) -> AsyncIterator[None]:
    """Fill `review` in, and yield whenever there is more to show. It can be stopped and resumed."""
    store, game = session.store, record.match.rules.name
    if review.unjudged:
        review.verdicts |= (await store.soon(stored_review, store, session.owner, record)).verdicts
    yield
    for index, before, move, hindsight in review.questions():
        try:
            review.verdicts[index] = await session.engines.judge(game, before, move, hindsight)
        except (IllegalMove, UnreadableMove):  # Feedback or a pass, which takes no skill.
            review.verdicts[index] = None
        if not review.unjudged:
            await store.soon(keep_review, store, session.owner, record, review)
        yield
