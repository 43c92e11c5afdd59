"""`parlour convert`: games from one format to another."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from core.catalog import GAMES
from core.files.reading import games_in
from core.games.omok.rules import Omok
from core.model.game import BadRecord
from core.model.record import Record


class Target(StrEnum):
    JSON = "json"
    SGF = "sgf"
    PSQ = "psq"
    POS = "pos"


def convert(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", readable=False, help="JSON, SGF, psq or pos; - reads standard input."
        ),
    ],
    to: Annotated[Target, typer.Option(case_sensitive=False, help="The format to print.")],
    size: Annotated[int, typer.Option(help="The board's size, for a pos file.")] = Omok.size,
) -> None:
    """Print a file's games in another format.

    A game that can't be read is named on stderr, and the others are still printed.

    \b
    Examples:
      parlour convert club.sgf --to json
      parlour convert openings.txt --size 20 --to sgf
      parlour export | parlour convert - --to psq
    """
    formats, failed = GAMES.formats(size), False
    write = next(form.write for form in formats if form.name.lower() == to)
    for found in games_in(file, formats):
        for warning in found.warnings:
            _say(warning)
        try:
            if isinstance(found.game, BadRecord):
                raise found.game
            # An SGF file says that it is UTF-8, so the locale mustn't decide.
            sys.stdout.buffer.write(f"{write(found.game)}\n".encode())
        except BadRecord as fault:
            _say(found.error(fault))
            failed = True
        else:
            if to is Target.POS and (loss := _lost_in_pos(found.game, size)):
                _say(f"{found.source}: {loss}")
    sys.stdout.flush()
    if failed:
        raise typer.Exit(1)


def _lost_in_pos(record: Record, size: int) -> str:
    rules = record.match.rules
    if isinstance(rules, Omok) and rules.size != size:
        return f"pos gives no size. Read this game back with --size {rules.size}."
    return ""


def _say(message: str) -> None:
    print(f"parlour: {message}", file=sys.stderr)
