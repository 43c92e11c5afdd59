"""`parlour arena`: a round robin between programs."""

import json
import math
import secrets
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from core.catalog import GAMES
from core.games.omok.rules import Omok
from core.model.game import BadOption, Refusal, Rules
from core.model.match import Opening
from core.model.players import Bot
from core.model.text import counted, listed, quoted
from core.system import spare_the_cores, usable_cores
from tui.cli.scheduler import Scheduler
from tui.flags.common import Encoding, Json, Unconfined
from tui.flags.rules import GameFlags, require_seconds, with_game_flags
from tui.terminal.progress import warn

USUAL_GAMES, USUAL_SPRT_GAMES, USUAL_CODES = 10, 2000, 50
USUAL_BOUNDS = "-50,50"
_WIDEST_BOUND = 1000

MoveTime = Annotated[float, typer.Option(metavar="SECONDS", help="The time for a move.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=256, help="Games at once: one for each core.")
]


@with_game_flags
def arena(
    flags: GameFlags,
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER PLAYER...",
            help="computer:LEVEL, bot:FILE, pbrain:PATH, or a folder of bots.",
        ),
    ],
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            help=f"Games for each pair: {USUAL_GAMES}, or {USUAL_SPRT_GAMES} with --sprt."
            f" In Mastermind, codes for each player: {USUAL_CODES}.",
        ),
    ] = None,
    time: MoveTime = 1.0,
    openings: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="One a line, as x,y offsets from the center."
        ),
    ] = None,
    encoding: Encoding = None,
    random_openings: Annotated[
        bool, typer.Option("--random-openings", help="Start from a few random moves.")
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
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the tables and games here, and resume from here."),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            help="For openings, codes, the computer and bots: 0. A folder's codes get a secret one."
        ),
    ] = None,
    unconfined: Unconfined = False,
    as_json: Json = False,
) -> None:
    """Play programs against each other, and rate them.

    \b
    Examples:
      parlour arena bot:mine.py computer:2 --games 20 --random-openings
      parlour arena submissions/ --games 2 --out results
      parlour arena computer:8 pbrain:./pbrain-rival,nodes=10000 --time 0.1 --sprt
      parlour arena --game mastermind bot:mine.py computer:8 --games 100
    """
    spare_the_cores()
    from core.arena.entrants import entrants_from, folder_named
    from core.arena.folder import earlier_run
    from core.arena.pairing import is_solo
    from core.arena.plan import ArenaPlan
    from core.arena.ratings import Sprt
    from core.arena.scoreboard import Scoreboard, SoloScoreboard
    from core.bots import confinement
    from tui.cli.arena_run import play, print_report

    rules = flags.rules()
    require_seconds("--time", time)
    if openings and random_openings:
        raise BadOption("Give --openings or --random-openings, not both.")
    test = Sprt(*_bounds(sprt_bounds or USUAL_BOUNDS)) if sprt or sprt_bounds else None
    if test and is_solo(rules):
        raise BadOption(f"--sprt is for games between two players, which {rules.name} is not.")
    spec, earlier = GAMES[rules.name], out and earlier_run(out)
    entrants, newcomers = entrants_from(players, spec, rules, earlier.players if earlier else ())
    if newcomers:
        names = listed(each.label for each in newcomers)
        warn(f"Left out, as new since the run in {out} began: {names}.")
    has_folder = any(map(folder_named, players))
    if seed is None and has_folder and is_solo(rules):
        # With a seed that they know, the bots' authors could work the codes out at home.
        seed = earlier.seed if earlier else secrets.randbits(63)
    if test and len(entrants) != 2:
        raise BadOption(f"--sprt compares two players, not {len(entrants)}.")
    games = games or (USUAL_CODES if is_solo(rules) else USUAL_SPRT_GAMES if test else USUAL_GAMES)
    book = _book(openings, rules, encoding) if openings else ()
    plan = ArenaPlan(tuple(entrants), spec, rules, games, time, book, random_openings, seed or 0)
    scores = SoloScoreboard(plan) if is_solo(rules) else Scoreboard(plan, test)
    has_bots = any(isinstance(each.player, Bot) for each in entrants)
    if has_bots and not unconfined and not scheduler:  # A worker checks for itself.
        if has_folder:
            confinement.require_confinement()
        elif warning := confinement.warning():
            warn(warning)
    try:
        with resumable(out, lambda: f"Stopped after {counted(len(scores.games), 'game')}."):
            play(scores, jobs or usable_cores(), scheduler, out, confined=not unconfined)
    finally:
        if scores.games and as_json:
            print(json.dumps(msgspec.to_builtins(scores.report())))
        elif scores.games:
            print_report(scores)


@contextmanager
def resumable(out: Path | None, stopped: Callable[[], str] = lambda: "Stopped.") -> Iterator[None]:
    """Ctrl+C and SIGTERM both let the run tidy up, and then say how to carry on."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        advice = "Repeat the command to carry on." if out else "With --out, a run can be resumed."
        raise Refusal(f"{stopped()} {advice}") from None
    finally:
        signal.signal(signal.SIGTERM, before)


def _book(path: Path, rules: Rules, encoding: str | None) -> tuple[Opening, ...]:
    from core.games.omok.openings import read_openings

    if not isinstance(rules, Omok):
        raise BadOption("--openings is for Omok. Try --random-openings.")
    return tuple(read_openings(path, rules, encoding))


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
