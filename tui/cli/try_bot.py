"""`parlour try`: one program on one position, with all that it prints."""

import asyncio
import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated

import typer

from core.catalog import GAMES
from core.files.reading import read_games
from core.model.game import BadOption, Refusal
from core.model.match import Match
from core.model.players import Bot
from core.model.text import counted, folded, quoted
from tui.flags.common import MEMORY, Encoding, Json, Unconfined
from tui.flags.rules import GameFlags, require_seconds, with_game_flags
from tui.terminal.progress import warn

if TYPE_CHECKING:
    from core.arena.trial import Trial


@with_game_flags
def try_bot(
    flags: GameFlags,
    player: Annotated[str, typer.Argument(help="bot:FILE, pbrain:PATH or computer:LEVEL.")],
    file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Take the position from a record.")
    ] = None,
    move: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="After only the first N moves.")
    ] = None,
    moves: Annotated[
        str | None,
        typer.Option(metavar="'M M...'", help="The moves so far. Mastermind's secret comes first."),
    ] = None,
    replay_after: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            help="First ask, quietly, about each of its turns after move N, as the game did.",
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The game's, for a bot that uses random.")
    ] = None,
    time: Annotated[float, typer.Option(metavar="SECONDS", help="The time for a move.")] = 10.0,
    memory: Annotated[int | None, MEMORY] = None,
    hand_in: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="All of this folder is the bot's own, as in mark."),
    ] = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="Stop in pdb, or jdb for Java, with no limits.")
    ] = False,
    encoding: Encoding = None,
    unconfined: Unconfined = False,
    as_json: Json = False,
) -> None:
    """Ask a bot for one move, and see its prints and its traceback.

    \b
    Examples:
      parlour try bot:mine.py --moves '8,8 7,7 8,9'
      parlour try bot:OmokAI.java --from results/games/00003.json --move 12 --debug
      parlour try bot:biter.py --game chomp --rows 4 --cols 7
    """
    from core.arena.entrants import entrant_from
    from core.arena.trial import Trial
    from core.bots.own_files import require_hand_in

    require_seconds("--time", time)
    if debug and as_json:
        raise BadOption("Give --debug or --json, not both.")
    if file and (moves is not None or flags.options.keys() - {"size", "rule"}):
        raise BadOption("--from takes the moves and the game's options from the record.")
    match = _recorded(file, flags, encoding) if file else _typed(moves or "", flags, seed or 0)
    match = _unfinished(match if seed is None else replace(match, seed=seed), move)
    spec = GAMES[match.rules.name]
    entrant = entrant_from(player, spec, match.rules)
    if hand_in:
        if not isinstance(entrant.player, Bot):
            raise BadOption("--hand-in is for a bot:FILE.")
        require_hand_in(hand_in, entrant.player.path)
    trial = Trial(spec, entrant.player, match, replay_after, time, memory, not unconfined, hand_in)
    if not as_json:
        print(trial.diagram, flush=True)
    if not (trial.debug() if debug else _ask(trial, as_json)):
        raise typer.Exit(1)


def _ask(trial: "Trial", as_json: bool) -> bool:
    show = partial(print, file=sys.stderr if as_json else sys.stdout, flush=True)
    answer = asyncio.run(trial.ask(show))
    lost = answer.forfeit
    if as_json:
        forfeit = lost and {"reason": lost.reason, "detail": lost.detail, "trace": lost.trace}
        print(json.dumps({"move": answer.move, "seconds": answer.seconds, "forfeit": forfeit}))
    elif lost:
        print("\n".join(filter(None, (lost.trace, f"{lost.detail}."))), file=sys.stderr)
    else:
        print(f"{trial.player.name} plays {answer.move}, after {answer.seconds:.2f} s.")
    may_be_late = answer.usage.exceeds(0)
    if may_be_late and (lateness := asyncio.run(trial.lateness(answer, *_marking_limit(trial)))):
        warn(lateness)
    return lost is None


def _marking_limit(trial: "Trial") -> tuple[float, str]:
    """The time for a move that `check` would give this bot, and where that comes from."""
    from core.bots.meter import MARKING_SECONDS
    from core.marking.assignment import assignment_near, read_assignment

    if isinstance(trial.player, Bot) and (file := assignment_near(trial.player.path)):
        try:
            assignment = read_assignment(file, GAMES)
            if assignment.time and folded(assignment.game) == trial.spec.name:
                return assignment.time, f"the limit in {file}"
        except Refusal as refusal:
            warn(str(refusal))
    return MARKING_SECONDS, "the usual limit"


def _recorded(file: Path, flags: GameFlags, encoding: str | None) -> Match:

    formats = GAMES.formats(flags.options.get("size"), flags.options.get("rule"))
    reading = read_games(file, formats, encoding)
    if not reading.records:
        raise Refusal(reading.errors[0])
    for warning in reading.warnings[:1]:
        warn(warning)
    if len(reading.records) > 1:
        warn(f"Taking the first of {len(reading.records):,} games.")
    match = reading.records[0].match
    if flags.game and GAMES.named(flags.game.lower()).name != match.rules.name:
        raise Refusal(f"{file} is a game of {match.rules.name.title()}, not {quoted(flags.game)}.")
    return match


def _typed(moves: str, flags: GameFlags, seed: int) -> Match:
    match = Match.start(flags.rules(), seed)
    for number, move in enumerate(moves.split(), 1):
        try:
            match = match.replay(move)
        except Refusal as refusal:
            raise Refusal(f"--moves, move {number}: {refusal}") from refusal
    return match


def _unfinished(match: Match, length: int | None) -> Match:
    """The position to ask about. A forfeit is taken back, and a game played out is refused."""
    played = len(match.moves) - match.setup_length
    if length is not None and length > played:
        raise Refusal(f"The game has {counted(played, 'move')}, so --move can't be {length}.")
    match = match.rewound(match.setup_length + (played if length is None else length))
    if match.outcome:
        raise Refusal(f"The game is over there. Name an earlier position: --move {played - 1}")
    while match.position.in_setup:
        match = match.play(str(match.position.random_move(Random(match.seed))))
    return match
