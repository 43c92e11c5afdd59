"""A finished review as `parlour review` prints it."""

from collections.abc import Iterator
from typing import Any

from core.coaching.advice import Verdict
from core.coaching.review import Review
from core.model.record import Record
from tui.words import announce
from tui.words.review import (
    FORGIVEN,
    HOPELESS,
    better,
    grade_of,
    is_hopeless,
    name_of,
    why_it_mattered,
)


def report(record: Record, review: Review) -> dict[str, Any]:
    return {
        "game": record.match.rules.name,
        "players": record.players,
        "summary": {
            "accuracy": [review.accuracy(seat) for seat in (0, 1)],
            "key_moves": [review.number(index) for index in review.key_moves()],
        },
        "moves": [
            _fields(verdict) | {"number": review.number(index), "player": review.mover(index)}
            for index, verdict in review.judged().items()
        ],
    }


def _fields(verdict: Verdict) -> dict[str, Any]:
    fields = {
        "move": verdict.move,
        "verdict": verdict.verdict,
        "best": verdict.best,
        "proved": verdict.proved,
        "findable": verdict.findable,
        "comment": f"{verdict.comment} {verdict.advice}".strip(),
        "standing": verdict.standing,
        "line": verdict.line,
        "skill": verdict.skill,
        "luck": verdict.luck,
    }
    return {name: value for name, value in fields.items() if value is not None}


def in_words(record: Record, review: Review) -> str:
    lines = [*_summary(record, review), ""]
    for index, verdict in review.judged().items():
        grade = grade_of(verdict)
        grade = f"{grade}, proved" if verdict.proved and grade == verdict.verdict else grade
        words = f"{verdict.comment} {better(verdict, verdict.best)}".strip()
        number = name_of(review, index).split()[-1]
        lines.append(f"{number:>3}. {verdict.move:9}{grade:20}{words}".rstrip())
    verdicts = review.judged().values()
    notes = {
        FORGIVEN: not all(verdict.findable for verdict in verdicts),
        HOPELESS: any(map(is_hopeless, verdicts)),
    }
    if needed := [note for note, applies in notes.items() if applies]:
        lines += ["", *needed]
    return "\n".join(lines)


def _summary(record: Record, review: Review) -> Iterator[str]:
    match, names = record.match, announce.names_of(record.seated_players)
    yield f"{match.rules.name.title()}: {' v '.join(record.players)}"
    if outcome := match.outcome:
        yield f"{announce.headline(outcome, names)}: {announce.reason(outcome, names)}."
    accuracies = zip(names, map(review.accuracy, (0, 1)), strict=True)
    if shown := [f"{name} {share}%" for name, share in accuracies if share is not None]:
        yield f"Accuracy: {', '.join(shown)}"
    deciding = review.deciding_move()
    for index in sorted(review.key_moves(), key=lambda index: index != deciding):
        role = "Decided by" if index == deciding else "Also costly:"
        played = f"{names[review.mover(index)]}, {review.judged()[index].move}"
        yield f"{role} {name_of(review, index)} ({played}). {why_it_mattered(review, index)}"
