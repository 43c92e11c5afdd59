"""`parlour mark`: a whole class's bots, against the same opponents."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from core.system import usable_cores
from tui.cli.arena import Jobs, resumable
from tui.cli.mark.settings import (
    Against,
    AssignmentFile,
    GamesEach,
    MarkedTime,
    Positions,
    RoundRobin,
    in_words,
    scheme_from,
    settings_from,
)
from tui.flags.common import MEMORY, Json, Unconfined
from tui.flags.rules import GameFlags, with_game_flags
from tui.terminal.progress import say


@with_game_flags
def mark(
    flags: GameFlags,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER|ZIP",
            readable=False,
            help="As Moodle or Canvas gives it, or with a folder for each student.",
        ),
    ],
    assignment: AssignmentFile = None,
    against: Against = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[STUDENT=]FILE",
            help="The file that is the bot, in every hand-in that has it or in one; repeat it.",
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Of the names in the zip, such as gbk. Else a guess."),
    ] = None,
    round_robin: RoundRobin = None,
    games: GamesEach = None,
    positions: Positions = None,
    time: MarkedTime = None,
    memory: Annotated[int | None, MEMORY] = None,
    jobs: Jobs = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write the gradebook and the pages here, and resume here."
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="For the openings or the codes. Else a secret one, kept in --out."
        ),
    ] = None,
    show_rank: Annotated[
        bool, typer.Option("--show-rank", help="Put each student's rank on their page.")
    ] = False,
    unconfined: Unconfined = False,
    as_json: Json = False,
) -> None:
    """Mark a class's bots, and write each student a page.

    \b
    Examples:
      parlour mark submissions.zip --assignment homework/assignment.toml --out marks
      parlour mark class/ --against computer:2 --against bot:model.py --games 10
      parlour mark class/ --game chomp --rows 5 --cols 8 --round-robin --json
    """
    # NumPy's idle threads spin, on cores that the players need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from core.marking.folder import GRADEBOOK, PAGES
    from core.marking.students import Download
    from tui.cli.mark.run import mark_class, names_decoder, print_marks

    counts = {"games": games, "positions": positions, "memory": memory}
    settings = settings_from(
        flags, assignment, opponents=against, round_robin=round_robin, time=time, **counts
    )
    scheme = scheme_from(settings, None if against else assignment)
    scheme = replace(scheme, seed=seed or 0, confined=not unconfined)
    for line in in_words(scheme) if assignment else ():
        say(line)
    download, jobs = Download(source, bot or (), names_decoder(encoding)), jobs or usable_cores()
    with resumable(out):
        marks = mark_class(
            scheme, download, out, jobs, seeded=seed is not None, show_rank=show_rank
        )
    if as_json:
        print(json.dumps({"students": msgspec.to_builtins([each.row(scheme) for each in marks])}))
    else:
        print_marks(scheme, marks)
    if out:
        say(f"The gradebook is {out / GRADEBOOK}, and the pages are in {out / PAGES}.")
    else:
        say("With --out DIR, you get a gradebook and a page for each student.")
