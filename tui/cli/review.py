"""`parlour review`: the coach's verdicts on the games in a file."""

import json
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from core.catalog import GAMES
from core.coaching.review import Review
from core.coaching.stored_reviews import keep_review, stored_review
from core.model.game import Refusal
from core.model.record import Record
from core.model.text import printable
from core.storage.store import HOME, Store
from core.workers.thinking import Control, Progress
from tui import launch
from tui.cli.files import File, Rule, Size, chosen, read_file
from tui.cli.progress import wait_for_engine, with_progress
from tui.cli.review_report import in_words, report
from tui.cli.starting_point import Encoding
from tui.flags.common import Ascii, GraphicsFlag, Json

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
                    json.dumps(report(record, found))
                    if as_json
                    else in_words(record, found, letters)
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
