"""`parlour connect`: a program on this machine plays at someone's club."""

import asyncio
import json
import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from core.bots.commands import find_command, require_file
from core.bots.retry import flag_of
from core.catalog import GAMES
from core.model.game import BadOption, Rules
from core.model.match import Match
from core.model.players import Bot, Brain, Forfeit, Person, parse_player
from core.model.text import printable, quoted
from core.system import on_request_to_stop
from core.table.clock import TimeControl
from tui.flags.common import Json, Unconfined
from tui.flags.rules import GameFlags, require_seconds, with_game_flags
from tui.terminal.progress import say

if TYPE_CHECKING:
    from core.club.bots.caller import Caller
    from core.club.bots.contestant import Contestant
    from core.club.bots.lines import End, Start

_RESULTS = {1: "Won", 0: "Lost", 0.5: "Drew"}
_INTERRUPTED = 130


@with_game_flags
def connect(
    flags: GameFlags,
    player: Annotated[str, typer.Argument(help="bot:FILE, pbrain:PATH or computer:LEVEL.")],
    command: Annotated[
        list[str] | None,
        typer.Argument(metavar="-- ssh HOST", help="The command that reaches the host."),
    ] = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="NAME", help="Join it, and leave when it is over.")
    ] = None,
    room: Annotated[
        str | None, typer.Option(metavar="NAME", help="Play one game there, and leave.")
    ] = None,
    clock: Annotated[
        str | None, typer.Option(metavar="5+3", help="The room's clock, if the bot opens it.")
    ] = None,
    casual: Annotated[bool, typer.Option("--casual", help="Leave the room unrated.")] = False,
    time: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The most that an engine thinks about a move."),
    ] = None,
    unconfined: Unconfined = False,
    as_json: Json = False,
) -> None:
    """Seat a bot or an engine at a hosted parlour. It runs here, and only its moves are sent.

    With no tournament or room it waits for challenges, and takes those with the game's options
    that you give. A bot needs an SSH key of its own, and marks it as a bot's:
    make one with "ssh-keygen -t ed25519 -f botkey".

    \b
    Examples:
      parlour connect bot:mine.py -- ssh -i botkey -o IdentitiesOnly=yes -p 2222 mybot@HOST
      parlour connect bot:OmokAI.java --tournament final -- ssh -i botkey -p 2222 HOST
      parlour connect computer:6 --game chomp --room tea --clock 3+2 -- ssh -i botkey -p 2222 HOST
    """
    from core.club.bots.caller import Caller
    from core.club.bots.contestant import Contestant
    from core.club.bots.seek import Seek

    program = parse_player(player)
    if isinstance(program, Person):
        raise BadOption(
            f"{quoted(player)} is not a program. Name one as computer:LEVEL, bot:FILE or"
            " pbrain:PATH."
        )
    if isinstance(program, Bot):
        require_file(program.path, "bot")
    elif isinstance(program, Brain):
        find_command(program.command)
    if not command:
        raise BadOption("End with the command that reaches the host, as in: -- ssh -p 2222 HOST")
    if time is not None:
        require_seconds("--time", time)
    seek = Seek.read(flags.rules(), flags.stated, tournament, room, clock, casual=casual)
    rules = None if seek.stated is None else seek.terms.rules
    game = rules.name if rules else ""
    words = ["bot", *_game_words(game, flags), *(["--casual"] if casual else [])]
    for flag, value in {"--tournament": tournament, "--room": room, "--clock": clock}.items():
        words += [] if value is None else [f"{flag}={value}"]

    audience = _Commentary(as_json=as_json)
    contestant = Contestant(program, GAMES, say, confined=not unconfined)
    words = [*command, *map(shlex.quote, words)]
    caller = Caller(words, contestant, audience, game=game, seconds=time)
    say(f"Starting {program.name}...")
    try:
        say(asyncio.run(_play(caller, contestant, rules)))
    except Forfeit as fault:
        audience.failed(fault, None)
        raise typer.Exit(1) from None
    except asyncio.CancelledError:
        raise typer.Exit(_INTERRUPTED) from None
    finally:
        audience.sum_up()


def _game_words(game: str, flags: GameFlags) -> list[str]:
    words = ["--game", game] if game else []
    for option, value in flags.options.items():
        is_switch = isinstance(value, bool)
        words += [flag_of(option, not value)] if is_switch else [f"--{option}", str(value)]
    return words


async def _play(caller: "Caller", contestant: "Contestant", rules: Rules | None) -> str:
    task = asyncio.current_task()
    assert task
    on_request_to_stop(task.cancel)
    try:
        if rules:  # A program that can't start never troubles the host.
            await contestant.get_ready(rules)
        return await caller.run()
    finally:
        await contestant.close()


class _Commentary:
    """What happens goes to stderr, and each game's result to stdout."""

    def __init__(self, *, as_json: bool) -> None:
        self._as_json = as_json
        self._scores: list[float] = []
        self._fault: Forfeit | None = None

    def remark(self, text: str) -> None:
        say(text)

    def began(self, game: "Start", rules: Rules) -> None:
        clock = TimeControl(game.clock[0] / 60, round(game.clock[1])) if game.clock else "no clock"
        about = ", ".join((*rules.describe(), str(clock), "rated" if game.rated else "casual"))
        seat = rules.seats[game.seat]
        say(f"{rules.name.title()} ({about}) in room {game.room}: {seat} against {game.opponent}.")

    def failed(self, fault: Forfeit, match: Match | None) -> None:
        self._fault = fault
        for line in (*(fault.evidence if match else fault.trace).splitlines(), f"{fault}."):
            say(line)

    def ended(self, game: "Start", end: "End") -> None:
        fault, self._fault = self._fault, None
        self._scores += [] if end.score is None else [end.score]
        if not self._as_json:
            # A first round, or a game that hardly began, has no score.
            verb = "Played" if end.score is None else _RESULTS.get(end.score, "Played")
            line = f"{verb} against {game.opponent}: {end.text}"
            print(printable(line), flush=True)
            return
        result = {
            "id": game.id,
            "game": game.game,
            "room": game.room,
            "seat": game.seat,
            "opponent": game.opponent,
            "result": end.result,
            "reason": end.reason,
            "text": end.text,
            "score": end.score,
            "forfeit": fault
            and {"reason": fault.reason, "detail": str(fault), "trace": fault.trace},
        }
        print(json.dumps(result), flush=True)

    def sum_up(self) -> None:
        if len(self._scores) > 1:
            won, drawn, lost = map(self._scores.count, (1, 0.5, 0))
            say(f"In all: {won} won, {drawn} drawn, {lost} lost.")
