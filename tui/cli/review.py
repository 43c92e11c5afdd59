"""`parlour review`: the coach's verdicts on the games in a file."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.catalog import GAMES
from core.files.reading import read_games
from core.model.game import Refusal
from core.model.record import Record
from core.model.text import counted, printable
from core.workers.thinking import Control, Progress
from tui import launch
from tui.cli.progress import wait_for_engine, with_progress
from tui.flags.common import Ascii, GraphicsFlag, Json

if TYPE_CHECKING:
    from tui.app import ParlourApp


def review(
    file: Annotated[Path, typer.Argument(help="JSON, SGF, psq or pos; - reads standard input.")],
    game: Annotated[int | None, typer.Option(min=1, help="Only the Nth readable game.")] = None,
    size: Annotated[int, typer.Option(min=7, max=20, help="The board's size, for pos.")] = 15,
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
    reading = read_games(file, GAMES.formats(size))
    for remark in (*reading.warnings, *reading.errors):
        print(f"parlour: {printable(remark)}", file=sys.stderr)
    records = reading.records
    if game and game > len(records):
        raise Refusal(f"{file} has {counted(len(records), 'readable game')}, not {game}.")
    chosen = records[game - 1 : game] if game else records
    if chosen and launch.has_screen() and not as_json:
        launch.run(
            partial(launch.show, opening=partial(_open, chosen[0])), ascii=ascii, graphics=graphics
        )
        if len(chosen) > 1:
            print(f"That was game 1 of {len(chosen)}. Use --game to see another.")
    else:
        for record in chosen:
            wait_for_engine(GAMES[record.match.rules.name])
            verdicts = with_progress("Judging", partial(_judge, record))
            report = {"game": record.match.rules.name, "players": record.players, "moves": verdicts}
            print(json.dumps(report) if as_json else _in_words(record, verdicts), flush=True)
    if reading.errors:
        raise typer.Exit(1)


async def _open(record: Record, app: "ParlourApp") -> None:
    from tui.screens.review import ReviewScreen

    await app.go(ReviewScreen(record, None))


def _judge(record: Record, control: Control) -> list[dict[str, Any]]:
    match, verdicts = record.match, []
    spec = GAMES[match.rules.name]
    for index in range(match.played_from, len(match.moves)):
        control.report(Progress("Judging", index / len(match.moves)))
        before = match.positions[index]
        with suppress(Refusal):  # Some moves, such as giving feedback, take no skill.
            verdict = spec.judge(before, match.moves[index], Control())
            fields = {key: value for key, value in asdict(verdict).items() if value is not None}
            verdicts.append(
                fields | {"number": index - match.setup_length + 1, "player": before.turn}
            )
    return verdicts


def _in_words(record: Record, verdicts: list[dict[str, Any]]) -> str:
    lines = [f"{record.match.rules.name.title()}: {' v '.join(record.players)}"]
    for each in verdicts:
        grade = f"{each['verdict']}, proved" if each["proved"] else each["verdict"]
        unnamed = each["verdict"] != "best" and each["best"] not in each["comment"].split()
        better = f" Better: {each['best']}" if unnamed else ""
        lines.append(f"{each['number']:3}. {each['move']:9}{grade:19}{each['comment']}{better}")
    return "\n".join(lines)
