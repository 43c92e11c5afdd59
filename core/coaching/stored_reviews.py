"""Keeps finished reviews in the store, so that a game is judged once."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from core.coaching.advice import Verdict
from core.coaching.review import Review
from core.model.record import Record
from core.storage.database import StoreTrouble
from core.storage.documents import Topic, review_topic
from core.storage.store import Store


class StoredReview(Struct, tag_field="edition", tag=5):
    """Raise the edition when a coach's grades or words change, and games are judged again."""

    verdicts: dict[int, Verdict | None]


def stored_review(store: Store, owner: str, record: Record) -> Review:
    """It has no verdicts if none was kept."""
    review = Review(record.match)
    with suppress(StoreTrouble):
        restore(review, store.read_note(owner, Topic(review_topic(record.to_json()), object)))
    return review


def keep_review(store: Store, owner: str, record: Record, review: Review) -> None:
    topic = Topic(review_topic(record.to_json()), StoredReview)
    with suppress(StoreTrouble):  # It can be worked out again.
        store.write_note(owner, topic, StoredReview(review.verdicts))


def restore(review: Review, stored: object) -> Review:
    """Fill in the verdicts from the JSON of a StoredReview, unless it is of another edition."""
    with suppress(msgspec.ValidationError):
        review.verdicts = msgspec.convert(stored, StoredReview, str_keys=True).verdicts
    return review
