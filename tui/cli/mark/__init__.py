"""`parlour mark`: a whole class's bots, against the same opponents."""

import json
import os
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from core.catalog import GAMES
from core.system import usable_cores
from tui.cli.arena import Jobs, MoveTime, resumable
from tui.flags.common import MEMORY, Json, Unconfined
from tui.flags.rules import GameFlags, require_seconds, with_game_flags
from tui.terminal.progress import say

USUAL_OPPONENTS = ("computer:1", "computer:2", "computer:3")
USUAL_GAMES, USUAL_CODES = 2, 20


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
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="An opponent; repeat it for more. Else levels 1 to 3."),
    ] = None,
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
    round_robin: Annotated[
        bool, typer.Option("--round-robin", help="The students meet each other as well.")
    ] = False,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=1000,
            help=f"Games with each opponent: {USUAL_GAMES}. In Mastermind, codes: {USUAL_CODES}.",
        ),
    ] = None,
    time: MoveTime = 1.0,
    memory: Annotated[int, MEMORY] = 512,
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
      parlour mark submissions.zip --out marks
      parlour mark class/ --against computer:2 --against bot:model.py --games 10
      parlour mark class/ --game chomp --rows 5 --cols 8 --round-robin --json
    """
    # NumPy's idle threads spin, on cores that the players need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from core.arena.entrants import entrant_from
    from core.arena.pairing import is_solo
    from core.marking.folder import GRADEBOOK, PAGES
    from core.marking.scheme import Scheme
    from core.marking.students import Download
    from tui.cli.mark.run import mark_class, names_decoder, print_marks

    rules = flags.rules()
    spec = GAMES[rules.name]
    require_seconds("--time", time)
    entrants = (entrant_from(each, spec, rules) for each in against or USUAL_OPPONENTS)
    opponents = tuple({each.label: each for each in entrants}.values())
    games = games or (USUAL_CODES if is_solo(rules) else USUAL_GAMES)
    scheme = Scheme(
        spec, rules, opponents, round_robin, games, time, memory, seed or 0, not unconfined
    )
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
