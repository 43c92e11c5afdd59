"""What the commands that read files of games have in common."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.catalog import GAMES
from core.files.reading import FoundGame, Reading, read_games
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


class Warner:
    """Says each game's warnings. All of a tournament's games have times, so that is said once."""

    def __init__(self) -> None:
        self._has_told_of_times = False

    def __call__(self, found: FoundGame) -> None:
        for warning in found.warnings:
            say(warning)
        if found.has_times and not self._has_told_of_times:
            say(f"{found.source}: Thinking times are left out, here and in any later game.")
            self._has_told_of_times = True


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
