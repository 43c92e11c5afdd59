"""`parlour puzzle`: a day's puzzle, on screen, line by line, or as JSON."""

import datetime
import json
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from core.catalog import GAMES
from core.learning.attempt import Attempt, topic_of
from core.learning.coaching import Puzzle
from core.model.game import BadOption, Refusal
from core.model.record import Record
from core.model.text import folded, quoted
from core.storage.database import StoreTrouble
from tui import launch
from tui.catalog import ui_of
from tui.cli.progress import with_progress
from tui.flags.common import Ascii, GraphicsFlag, Json, Plain
from tui.plain.lines import LineReader
from tui.session import Session

if TYPE_CHECKING:
    from tui.app import ParlourApp


def puzzle(
    game: Annotated[str, typer.Argument(help=", ".join(GAMES), autocompletion=lambda: list(GAMES))],
    date: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Today, unless given.")
    ] = None,
    as_json: Json = False,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> None:
    """The daily puzzle. It is the same for everyone, and harder through the week.

    \b
    Examples:
      parlour puzzle omok
      parlour puzzle chomp --date 2026-12-25 --json
    """
    game = GAMES.named(game.lower()).name
    try:
        day = datetime.date.today() if date is None else datetime.date.fromisoformat(date.strip())
    except ValueError:
        raise BadOption(f"{quoted(date or '')} is not a date. Write it as in 2026-12-25.") from None
    if launch.has_screen() and not (as_json or plain):
        launch.run(
            partial(launch.show, opening=partial(_open, game, day)), ascii=ascii, graphics=graphics
        )
        return
    todays = with_progress("Setting the puzzle", partial(GAMES[game].daily, day))
    if as_json:
        print(json.dumps(_to_json(todays, day)))
    else:
        launch.run(partial(_solve_by_line, todays, day))


async def _open(game: str, day: datetime.date, app: "ParlourApp") -> None:
    from tui.screens.puzzles import PuzzlesScreen

    await app.go(PuzzlesScreen(game, day, at_once=True))


def _to_json(todays: Puzzle, day: datetime.date) -> dict[str, object]:
    record = Record(todays.match, ("", "")).to_json()
    told = ui_of(record["game"]).narrator.clues(todays.match.position)
    return {
        "game": record["game"],
        "date": str(day),
        "options": record["options"],
        "moves": told or record["moves"],
        "goal": todays.goal,
        "solutions": todays.solutions,
        "explanation": todays.explanation,
        "line": todays.line,
    }


async def _solve_by_line(todays: Puzzle, day: datetime.date, session: Session) -> None:
    game, store, lines = todays.match.rules.name, session.store, LineReader()
    narrator, position = ui_of(game).narrator, todays.match.position
    view = position.seen_by(position.turn)
    attempt = Attempt(**store.note(session.owner, topic_of(game, day)))
    print(
        f"{game.title()}, {day}: {todays.goal}",
        *narrator.opening(view),
        *narrator.picture(view),
        sep="\n",
    )
    while True:
        print(f"{narrator.prompt(view).capitalize()}, or hint, or give up:", flush=True)
        if (typed := await lines.read()) is None:
            return
        answered = _take_answer(todays, attempt, typed)
        with suppress(StoreTrouble):
            store.keep_note(session.owner, topic_of(game, day), asdict(attempt))
        if answered and todays.turns > 1 and folded(typed) != "give up":
            todays = await session.engines.sequel(todays, typed)
            reply = f"The reply is {todays.match.moves[-1]}. Now {todays.goal}."
            print(reply, *narrator.picture(todays.match.position), sep="\n")
        elif answered:
            print(todays.explanation, attempt.shareable(game, day), sep="\n")
            return


def _take_answer(todays: Puzzle, attempt: Attempt, typed: str) -> bool:
    if folded(typed) == "hint":
        attempt.hints = attempt.hints if attempt.over else 1
        print(todays.hint)
        return False
    if folded(typed) == "give up":
        attempt.gave_up = not attempt.solved
        print(f"The answer is {todays.solutions[0]}.")
        return True
    try:
        right = attempt.answer(todays, typed)
        print("Right." if right else "Not that one. Try again.")
    except Refusal as refusal:
        print(refusal)
        return False
    return right
