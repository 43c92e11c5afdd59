"""`parlour assignment`: what a teacher hands out."""

import json
from pathlib import Path
from typing import Annotated

import typer

from core.system import join_command
from tui.cli.mark.settings import (
    Against,
    GamesEach,
    MarkedTime,
    Positions,
    RoundRobin,
    in_words,
    scheme_from,
    settings_from,
)
from tui.flags.common import MEMORY, Json
from tui.flags.rules import GameFlags, with_game_flags
from tui.terminal.progress import say


@with_game_flags
def assignment(
    flags: GameFlags,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", readable=False, help="Where to write the hand-out.")
    ],
    language: Annotated[
        list[str] | None,
        typer.Option(
            metavar="python|java", help="Of the starter: python unless given. Repeat it for both."
        ),
    ] = None,
    against: Against = None,
    round_robin: RoundRobin = None,
    games: GamesEach = None,
    positions: Positions = None,
    time: MarkedTime = None,
    memory: Annotated[int | None, MEMORY] = None,
    as_json: Json = False,
) -> None:
    """Write a hand-out: a starter, instructions, and the settings to mark by.

    \b
    Examples:
      parlour assignment homework
      parlour assignment homework --language java --time 2 --against computer:2
      parlour assignment homework --game chomp --rows 5 --cols 8
    """
    from core.marking.assignment import FILE_NAME
    from tui.cli.assignment.writing import opponents_within, write_handout

    counts = {"games": games, "positions": positions, "memory": memory}
    settings = settings_from(
        flags, None, opponents=against, round_robin=round_robin, time=time, **counts
    )
    scheme = scheme_from(settings, None)
    files = write_handout(folder, scheme, language or ())
    if as_json:
        print(json.dumps({"files": list(map(str, files))}))
    else:
        print(*files, sep="\n")
    for line in in_words(scheme):
        say(line)
    for path in opponents_within(folder, scheme):
        say(f"Students will see the opponent {path}. To keep it secret, move it out of {folder}.")
    file = folder / FILE_NAME
    say(f"To change the settings, edit {file}.")
    say(f"Give your students the folder {folder}, and Parlour itself. To mark what they hand in:")
    say(f"  parlour mark class.zip --assignment {join_command([str(file)])} --out marks")
