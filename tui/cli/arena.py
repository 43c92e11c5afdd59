"""`parlour arena`: a round robin between Omok programs."""

import json
import math
import os
import signal
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.model.game import BadOption, Refusal
from core.model.players import Computer
from core.model.text import counted, quoted
from core.system import usable_cores
from tui.flags.common import Json

if TYPE_CHECKING:
    from core.arena.scoreboard import Scoreboard

USUAL_GAMES, USUAL_SPRT_GAMES = 10, 2000
USUAL_BOUNDS = "-50,50"
_LONGEST_MOVE = 3600
_WIDEST_BOUND = 1000


def arena(
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER PLAYER...",
            help="computer:LEVEL, bot:FILE.py, pbrain:PATH, or a folder of bots.",
        ),
    ],
    games: Annotated[
        int | None,
        typer.Option(
            min=1, help=f"Games for each pair: {USUAL_GAMES}, or {USUAL_SPRT_GAMES} with --sprt."
        ),
    ] = None,
    time: Annotated[float, typer.Option(metavar="SECONDS", help="The time for a move.")] = 1.0,
    rule: Annotated[str, typer.Option(help="freestyle, exact, korean or renju.")] = Omok.rule,
    size: Annotated[int, typer.Option(help="Points along a side.")] = Omok.size,
    openings: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="One a line, as x,y offsets from the center."
        ),
    ] = None,
    random_openings: Annotated[
        bool, typer.Option("--random-openings", help="Start from four random stones.")
    ] = False,
    sprt: Annotated[
        bool, typer.Option("--sprt", help="Stop a two-player match once it is decided.")
    ] = False,
    sprt_bounds: Annotated[
        str | None,
        typer.Option(
            metavar="LOW,HIGH",
            help=f"The first player's Elo leads that --sprt decides between: {USUAL_BOUNDS}.",
        ),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Games at once: one for each core.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the tables and games here, and resume from here."),
    ] = None,
    seed: Annotated[int, typer.Option(help="For the computer and --random-openings.")] = 0,
    as_json: Json = False,
) -> None:
    """Play Omok programs against each other, and rate them.

    \b
    Examples:
      parlour arena bot:mine.py computer:2 --games 20 --random-openings
      parlour arena submissions/ --games 2 --out results
      parlour arena computer:8 pbrain:./pbrain-rival,nodes=10000 --time 0.1 --sprt
    """
    # NumPy's idle threads spin, on cores that the players need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from core.arena.plan import Plan, entrants_from
    from core.arena.ratings import Sprt
    from core.arena.scoreboard import Scoreboard
    from core.games.omok.openings import random_opening, read_openings
    from tui.cli.arena_view import print_report

    rules = Omok(size, rule.lower())
    require_seconds("--time", time)
    if openings and random_openings:
        raise BadOption("Give --openings or --random-openings, not both.")
    test = Sprt(*_bounds(sprt_bounds or USUAL_BOUNDS)) if sprt or sprt_bounds else None
    entrants = entrants_from(players, OMOK, rules)
    if test and len(entrants) != 2:
        raise BadOption(f"--sprt compares two players, not {len(entrants)}.")
    games = games or (USUAL_SPRT_GAMES if test else USUAL_GAMES)
    book = tuple(read_openings(openings, rules)) if openings else ()
    drawn = partial(random_opening, rules) if random_openings else None
    scores = Scoreboard(Plan(entrants, OMOK, rules, games, time, book, drawn, seed), test)
    try:
        _play(scores, jobs or usable_cores(), out)
    except KeyboardInterrupt:
        advice = "Repeat the command to carry on." if out else "With --out, a run can be resumed."
        raise Refusal(f"Stopped after {counted(len(scores.results), 'game')}. {advice}") from None
    finally:
        if scores.results and as_json:
            print(json.dumps(scores.to_json()))
        elif scores.results:
            print_report(scores)


def require_seconds(option: str, seconds: float) -> None:
    if not 0 < seconds <= _LONGEST_MOVE:
        raise BadOption(f"{option} must be above 0 and at most {_LONGEST_MOVE}, not {seconds:g}.")


def _play(scores: "Scoreboard", jobs: int, out: Path | None) -> None:
    from core.arena.folder import ArenaFolder
    from core.arena.run import run
    from tui.cli.arena_view import live_view
    from tui.cli.progress import wait_for_engine

    with ExitStack() as stack:
        stack.callback(
            signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler)
        )
        folder = stack.enter_context(ArenaFolder.opened(out, scores.plan)) if out else None
        if folder:
            for result in folder.results():
                scores.add(result)
            stack.callback(folder.summarize, scores)
        players = [entrant.player for entrant in scores.plan.entrants]
        if any(isinstance(p, Computer) for p in players) and not OMOK.engine.is_compiled():
            wait_for_engine(OMOK)
        run(scores, jobs, folder, stack.enter_context(live_view(scores)))


def _bounds(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        low = high = math.nan
    if not -_WIDEST_BOUND <= low < high <= _WIDEST_BOUND:
        raise BadOption(
            f"--sprt-bounds takes two rising numbers within {_WIDEST_BOUND} Elo of 0,"
            f" as in 0,20, not {quoted(text)}."
        )
    return low, high
