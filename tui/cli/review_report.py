"""A finished review as `parlour review` prints it."""

from collections.abc import Iterator

from core.coaching.advice import Verdict
from core.coaching.review import Review
from core.model.record import Record
from core.model.remark import Notated, Reader, Seat, Words, say, spaced
from tui.catalog import ui_of
from tui.words import announce
from tui.words.review import (
    FORGIVEN,
    HOPELESS,
    better,
    grade_of,
    is_hopeless,
    name_of,
    number_of,
    why_it_mattered,
)


def report(record: Record, review: Review) -> dict[str, object]:
    reader = ui_of(record.match.rules.name).reader(record.match.position, letters=False)
    return {
        "game": record.match.rules.name,
        "players": record.players,
        "summary": {
            "accuracy": [review.accuracy(seat) for seat in (0, 1)],
            "key_moves": [review.number(index) for index in review.key_moves()],
        },
        "moves": [
            _fields(verdict, reader)
            | {"number": review.number(index), "player": review.mover(index)}
            for index, verdict in review.judged().items()
        ],
    }


def _fields(verdict: Verdict, reader: Reader) -> dict[str, object]:
    fields = {
        "move": verdict.move,
        "verdict": verdict.verdict,
        "best": verdict.best,
        "proved": verdict.proved,
        "findable": verdict.findable,
        "comment": reader.text(spaced(verdict.comment, verdict.advice)),
        "standing": verdict.standing,
        "line": verdict.line,
        "skill": verdict.skill,
        "luck": verdict.luck,
    }
    return {name: value for name, value in fields.items() if value is not None}


def in_words(record: Record, review: Review, letters: bool) -> str:
    names = announce.names_of(record.seated_players)
    reader = ui_of(record.match.rules.name).reader(record.match.position, letters, names)
    lines = [*map(reader.text, _summary(record, review, names)), ""]
    for index, verdict in review.judged().items():
        grade = grade_of(verdict)
        grade = f"{grade}, proved" if verdict.proved and grade == verdict.verdict else grade
        words = reader.text(spaced(verdict.comment, better(verdict)))
        number, move = number_of(review, index), reader.coordinates.move(verdict.move)
        lines.append(f"{number:>3}. {move:9}{grade:20}{words}".rstrip())
    verdicts = review.judged().values()
    notes = {
        FORGIVEN: not all(verdict.findable for verdict in verdicts),
        HOPELESS: any(map(is_hopeless, verdicts)),
    }
    if needed := [note for note, applies in notes.items() if applies]:
        lines += ["", *needed]
    return "\n".join(lines)


def _summary(record: Record, review: Review, names: tuple[str, str]) -> Iterator[Words]:
    match = record.match
    yield f"{match.rules.name.title()}: {' v '.join(record.players)}"
    if outcome := match.outcome:
        yield say("{}.", announce.result(outcome))
    accuracies = zip(names, map(review.accuracy, (0, 1)), strict=True)
    if shown := [f"{name} {share}%" for name, share in accuracies if share is not None]:
        yield f"Accuracy: {', '.join(shown)}"
    deciding = review.deciding_move()
    for index in sorted(review.key_moves(), key=lambda index: index != deciding):
        role = "Decided by" if index == deciding else "Also costly:"
        played = say("({}, {}).", Seat(review.mover(index)), Notated(match.moves[index]))
        yield spaced(role, name_of(review, index), played, why_it_mattered(review, index))
