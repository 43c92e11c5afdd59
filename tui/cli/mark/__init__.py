"""`parlour mark`: a whole class's bots, against the same opponents."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from core.system import spare_the_cores, usable_cores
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
            metavar="N", help="For openings, codes and positions. Else a secret one, kept in --out."
        ),
    ] = None,
    gradebook: Annotated[
        Path | None,
        typer.Option(
            metavar="CSV",
            readable=False,
            help="Moodle's grading worksheet or Canvas's gradebook. --out gets it filled in, and"
            " a zip of the pages, to upload.",
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The assignment to fill in, if Canvas has several."),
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
      parlour mark submissions.zip --gradebook grades.csv --column "Omok bot" --out marks
      parlour mark class/ --against computer:2 --against bot:model.py --games 10
      parlour mark class/ --game chomp --rows 5 --cols 8 --round-robin --json
    """
    spare_the_cores()
    from core.marking.folder import GRADEBOOK, PAGES
    from core.marking.students import Download
    from tui.cli.mark.run import mark_class, names_decoder, print_marks
    from tui.cli.mark.similar import tell_similar
    from tui.cli.mark.uploads import opened_gradebook, tell_uploads

    counts = {"games": games, "positions": positions, "memory": memory}
    settings = settings_from(
        flags, assignment, opponents=against, round_robin=round_robin, time=time, **counts
    )
    scheme = scheme_from(settings, None if against else assignment)
    scheme = replace(scheme, seed=seed or 0, confined=not unconfined)
    for line in in_words(scheme) if assignment else ():
        say(line)
    download, jobs = Download(source, bot or (), names_decoder(encoding)), jobs or usable_cores()
    book = opened_gradebook(gradebook, column, encoding, out)
    with resumable(out):
        marks, report = mark_class(
            scheme,
            download,
            out,
            jobs,
            seeded=seed is not None,
            show_rank=show_rank,
            assignment=assignment,
            gradebook=book,
        )
    if as_json:
        results: dict[str, object] = {"students": [each.row(scheme) for each in marks]}
        results |= {"gradebook": report} if report else {}
        print(json.dumps(msgspec.to_builtins(results)))
    else:
        print_marks(scheme, marks)
    tell_similar([each.student for each in marks], out)
    if out:
        say(f"The marks are in {out / GRADEBOOK}, and the pages in {out / PAGES}.")
        tell_uploads(report, out)
    else:
        say("With --out DIR, you get a gradebook and a page for each student.")
