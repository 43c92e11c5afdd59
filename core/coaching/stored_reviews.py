"""Keeps finished reviews in the store, so that a game is judged once."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from core.coaching.advice import Grade, Proof, Verdict
from core.coaching.review import Review
from core.model.grid import Point
from core.model.record import Record
from core.storage.database import StoreTrouble
from core.storage.documents import review_topic
from core.storage.store import Store
from core.workers.thinking import Value

EDITION = 2
"""Raise it when a coach's grades or words change: a review of another edition is done again."""


def stored_review(store: Store, owner: str, record: Record) -> Review:
    """It has no verdicts if none was kept."""
    return Review(record.match, stored_verdicts(store, owner, record.to_json()))


def stored_verdicts(store: Store, owner: str, record: dict[str, Any]) -> dict[int, Verdict | None]:
    with suppress(StoreTrouble):
        return verdicts_from(store.note(owner, review_topic(record)))
    return {}


def keep_review(store: Store, owner: str, record: Record, review: Review) -> None:
    with suppress(StoreTrouble):  # It can be worked out again.
        store.keep_note(owner, review_topic(record.to_json()), review_json(review))


def review_json(review: Review) -> dict[str, Any]:
    verdicts = {str(at): each and asdict(each) for at, each in review.verdicts.items()}
    return {"edition": EDITION, "verdicts": verdicts}


def verdicts_from(note: dict[str, Any]) -> dict[int, Verdict | None]:
    if note.get("edition") != EDITION:
        return {}
    return {int(at): each and _read(each) for at, each in note["verdicts"].items()}


def _read(data: dict[str, Any]) -> Verdict:
    proof = data["proof"]
    typed: dict[str, Any] = {
        "verdict": Grade(data["verdict"]),
        "line": tuple(data["line"]),
        "points": tuple(Point(*point) for point in data["points"]),
        "proof": proof and Proof(Value(proof[0]), tuple(proof[1]), proof[2]),
    }
    return Verdict(**(data | typed))
