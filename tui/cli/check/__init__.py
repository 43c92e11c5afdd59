"""`parlour check`: what `mark` would say of one bot, for its author."""

import json
import secrets
import signal
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from core.system import spare_the_cores, usable_cores
from tui.cli.arena import Jobs
from tui.cli.mark.settings import AssignmentFile, in_words
from tui.flags.common import Json, Unconfined
from tui.flags.rules import GameFlags, with_game_flags
from tui.terminal.progress import say

USUAL_PAGE = Path("parlour-check.html")


@with_game_flags
def check(
    flags: GameFlags,
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help="Your bot's file, its folder, or the zip of it.")
    ],
    assignment: AssignmentFile = None,
    page: Annotated[
        Path, typer.Option(metavar="FILE", readable=False, help="Where to write your page.")
    ] = USUAL_PAGE,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Repeats a check's openings and positions. Else new ones."),
    ] = None,
    jobs: Jobs = None,
    unconfined: Unconfined = False,
    as_json: Json = False,
) -> None:
    """Mark your own bot as your teacher will, on other openings and positions.

    \b
    Examples:
      parlour check bot.py
      parlour check mine.zip --assignment assignment.toml
      parlour check ChompAI.java --game chomp --json
    """
    spare_the_cores()
    from core.arena.files import write_text
    from tui.cli.check.run import checked, located, require_page, scheme_for
    from tui.cli.check.verdict import print_verdict

    path, seed = located(bot), secrets.randbelow(10**6) if seed is None else seed
    require_page(page)
    scheme = scheme_for(path, flags, assignment, seed, confined=not unconfined)
    for line in in_words(scheme):
        say(line)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it tidies up.
    mark, html = checked(scheme, path, jobs or usable_cores())
    if as_json:
        print(json.dumps(msgspec.to_builtins(mark.row(scheme))))
    else:
        print_verdict(mark)
    write_text(page, html)
    say(f"Your page is {page.absolute()}: open it in a browser.")
    if mark.loaded:
        say(f"To be asked the same again after a change, add --seed {seed}.")
    if mark.problem:
        raise typer.Exit(1)
