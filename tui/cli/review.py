"""`parlour review`: the coach's verdicts on the games in a file."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from core.catalog import GAMES
from core.coaching.advice import Verdict
from core.coaching.review import Review
from core.coaching.stored_reviews import keep_review, stored_review
from core.learning.blunders import lesson_for
from core.learning.lessons import read_lessons
from core.model.game import Refusal
from core.model.record import Record
from core.model.remark import Notated, Reader, Seat, Words, say, spaced
from core.model.text import printable
from core.storage.store import HOME, Store
from core.workers.thinking import Control, Progress
from tui import launch
from tui.catalog import ui_of
from tui.cli.files import File, Rule, Size, chosen, read_file
from tui.flags.common import Ascii, Encoding, GraphicsFlag, Json
from tui.settings.preferences import missed_a_dare
from tui.terminal.progress import wait_for_engine, with_progress
from tui.words import announce
from tui.words.review import (
    HOPELESS,
    better,
    fault,
    grade_of,
    is_hopeless,
    name_of,
    number_of,
    why_it_mattered,
)

if TYPE_CHECKING:
    from tui.app import ParlourApp


def review(
    file: File,
    game: Annotated[int | None, typer.Option(min=1, help="Only the Nth readable game.")] = None,
    size: Size = 15,
    rule: Rule = None,
    encoding: Encoding = None,
    as_json: Json = False,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
) -> None:
    """Review a recorded game: on screen, or as a verdict on each move.

    \b
    Examples:
      parlour review club.sgf --game 2
      parlour export | parlour review - --json
    """
    reading = read_file(file, size, rule, encoding)
    records = chosen(reading.records, game, file)
    if records and launch.has_screen() and not as_json:
        opening = partial(_open, printable(file.name), records)
        launch.run(partial(launch.show, opening=opening), ascii=ascii, graphics=graphics)
    else:
        with closing(Store(GAMES)) as store:
            letters = launch.stored_preferences(store).letters
            for record in records:
                if not as_json and record is not records[0]:
                    print()
                found = _reviewed(record, store)
                text = (
                    json.dumps(_as_json(record, found))
                    if as_json
                    else _as_text(record, found, letters)
                )
                print(text, flush=True)
    if reading.errors:
        raise typer.Exit(1)


async def _open(name: str, records: list[Record], app: "ParlourApp") -> None:
    from tui.screens.history.file_games import screen_for
    from tui.screens.review.screen import ReviewScreen

    await app.go(screen_for(name, records, partial(ReviewScreen, seat=None)))


def _reviewed(record: Record, store: Store) -> Review:
    found = stored_review(store, HOME, record)
    found.fell_short = missed_a_dare(record)
    if found.unjudged:
        wait_for_engine(GAMES[record.match.rules.name])
        with_progress("Judging", partial(_judge, found))
        keep_review(store, HOME, record, found)
    return found


def _judge(review: Review, control: Control) -> None:
    spec = GAMES[review.match.rules.name]
    for index, before, move, hindsight in review.questions():
        control.report(Progress("Judging", 1 - review.unjudged / len(review.moves)))
        review.verdicts[index] = None
        with suppress(Refusal):  # Some moves, such as giving feedback, take no skill.
            review.verdicts[index] = spec.judge(before, move, Control(), hindsight)


def _as_json(record: Record, review: Review) -> dict[str, object]:
    reader = ui_of(record.match.rules.name).reader(record.match.position, letters=False)
    deciding = review.deciding_move()
    return {
        "game": record.match.rules.name,
        "players": record.players,
        "summary": {
            "accuracy": [review.accuracy(seat) for seat in (0, 1)],
            "deciding_move": None if deciding is None else review.number(deciding),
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
        "cost": verdict.cost,
        "standing": verdict.standing,
        "line": verdict.line,
        "punishment": verdict.punishment or None,
        "lesson": verdict.lesson or None,
        "skill": verdict.skill,
        "luck": verdict.luck,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _as_text(record: Record, review: Review, letters: bool) -> str:
    names = announce.names_of(record.seated_players)
    reader = ui_of(record.match.rules.name).reader(record.match.position, letters, names)
    lines = [*map(reader.text, _summary(record, review, names)), ""]
    width = max([8, *(len(each.move) for each in review.judged().values())])
    for index, verdict in review.judged().items():
        words = reader.text(spaced(fault(verdict), better(verdict)))
        number = f"{number_of(review, index)}." if review.match.is_numbered(verdict.move) else ""
        move = reader.coordinates.move(verdict.move)
        lines.append(f"{number:>4} {move:{width}} {grade_of(verdict):14}{words}".rstrip())
    if any(map(is_hopeless, review.judged().values())):
        lines += ["", HOPELESS]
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
    costly = "Costly:" if deciding is None else "Also costly:"
    for index in sorted(review.key_moves(), key=lambda index: index != deciding):
        role = "Decided by" if index == deciding else costly
        played = say("({}, {}).", Seat(review.mover(index)), Notated(match.moves[index]))
        yield spaced(role, name_of(review, index), played, why_it_mattered(review, index))
    spec = GAMES[match.rules.name]
    if lesson := lesson_for(spec, review, deciding):
        number = read_lessons(spec.teaching).index(lesson) + 1
        yield f'The lesson "{lesson.title}" teaches this. To take it, run:'
        yield f"  parlour learn {spec.name} --lesson {number}"
