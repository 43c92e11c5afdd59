"""Keeps finished reviews in the store, so that a game is judged once."""

import re
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from core.coaching.advice import Verdict
from core.coaching.review import Review
from core.model.grid import Point
from core.model.record import Record, options_json
from core.model.remark import BoardColumn, BoardRow, Mention, Notated, Remark, chained
from core.storage.database import StoreTrouble
from core.storage.documents import Topic, review_topic
from core.storage.store import Store

_PLACE = re.compile(r"\b\d\d?,\d\d?\b|(?:row|column) \d+")
"""A point, a row or a column in a sentence, but not a count such as 1,296."""


class StoredReview(Struct, tag_field="edition", tag=3):
    """Raise the edition when a coach's grades or words change, and games are judged again."""

    verdicts: dict[int, Verdict | None]


class _ReviewInEnglish(Struct, tag_field="edition", tag=2):
    """The edition that is migrated: its sentences are finished text, and `points` has the marks."""

    verdicts: dict[int, dict[str, Any] | None]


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
        match msgspec.convert(stored, StoredReview | _ReviewInEnglish, str_keys=True):
            case StoredReview(verdicts):
                review.verdicts = verdicts
            case _ReviewInEnglish(old):
                origin = options_json(review.match.rules).get("origin", 1)
                review.verdicts = {
                    at: _migrated(each, origin) if each else None for at, each in old.items()
                }
    return review


def _migrated(old: dict[str, Any], origin: int) -> Verdict:
    """`origin` is the number that its sentences give to the first row and column."""
    comment, advice = (_read_back(old[key], old["best"], origin) for key in ("comment", "advice"))
    marks = (Point(*point) for point in old["points"])
    return msgspec.convert(old | {"comment": comment.marking(marks), "advice": advice}, Verdict)


def _read_back(sentence: str, best: str, origin: int) -> Remark:
    """Turn its points, rows and columns back into values, and a code at its start."""

    def value(text: str) -> Mention:
        if text == best and text.isalpha():
            return Notated(text)
        if not _PLACE.fullmatch(text):
            return text
        row, *col = (int(number) + 1 - origin for number in re.findall(r"\d+", text))
        if col:
            return Point(row, col[0])
        return BoardRow(row) if text.startswith("row") else BoardColumn(row)

    return chained(map(value, re.split(rf"({_PLACE.pattern}|^[a-z]+)", sentence)))
