"""What the commands that read files of games have in common."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.catalog import GAMES
from core.files.reading import Reading, read_games
from core.files.text import STDIN
from core.games.omok.shapes import RULE_SETS
from core.model.game import Refusal
from core.model.record import Record, player_name
from core.model.text import counted, printable

FILE_HELP = "JSON, SGF, psq, pos, lib, rec or numbered moves; - reads standard input."

File = Annotated[Path, typer.Argument(metavar="FILE", readable=False, help=FILE_HELP)]
Size = Annotated[int, typer.Option(help="The board's size, for pos and numbered moves.")]
Rule = Annotated[
    str | None,
    typer.Option(
        help="For a file that states none: freestyle, exact, korean or renju.",
        autocompletion=lambda: [*RULE_SETS],
    ),
]


def say(message: str) -> None:
    print(f"parlour: {printable(message)}", file=sys.stderr)


def read_file(file: Path, size: int | None, rule: str | None, encoding: str | None) -> Reading:
    """All the games, with what was wrong said on stderr."""
    reading = read_games(file, GAMES.formats(size, rule), encoding)
    for remark in (*reading.warnings, *reading.errors):
        say(remark)
    return reading


def chosen(records: list[Record], number: int | None, file: Path) -> list[Record]:
    """What `--game` asks for: that one of the readable games, or else all."""
    if number and number > len(records):
        raise Refusal(f"{file} has {counted(len(records), 'readable game')}, not {number}.")
    return records[number - 1 : number] if number else records


def titled(record: Record, file: Path) -> Record:
    """A game without names goes by its file's."""
    if record.title or record.players != record.match.rules.seats or file == STDIN:
        return record
    return replace(record, title=player_name(file.name))
