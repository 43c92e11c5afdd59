"""Reads what a visitor typed after `ssh -t HOST`, with the parser of the local commands.

A flag that isn't listed for visitors is taken out of the parser, and so is unknown here.
"""

import datetime
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated

import typer
from typer.core import TyperCommand, TyperOption
from typer.main import get_command

from core.catalog import GAMES
from core.club.bots.seek import Seek
from core.club.tournaments.desk import read_tournament_name
from core.club.visitor import read_room, require_hostable
from core.learning.requests import DaysPuzzle, SeriesRequest
from core.model.game import BadOption, Rules
from core.model.players import parse_player
from core.model.text import folded, listed, printable, quoted
from tui.club import member_commands, tournament_commands
from tui.club.errand import Errand
from tui.drawing.terminal import Graphics
from tui.flags import learning
from tui.flags.common import Ascii, GraphicsFlag, Json, NewGame, Plain
from tui.flags.games import GAME_COMMANDS
from tui.flags.rules import GameFlags, Options, rules_with, with_game_flags, with_options

LENGTH_LIMIT = 500
NOT_PLAIN = "A game in a room needs the full screen, so leave out --plain."
_FOR_EVERY_GAME = ("--seed", "--ascii", "--graphics", "--plain")
_ARGUMENTS = {
    "top": ["[GAME]"],
    "watch": ["[ROOM|TOURNAMENT]"],
    "analyze": ["GAME", "[its options]"],
    "learn": ["[GAME]"],
    "practice": ["GAME"],
    "puzzle": ["GAME"],
    **{
        f"tournament {act}": ["NAME"] for act in ("join", "leave", "start", "show", "end", "cancel")
    },
    "tournament new": ["NAME", "GAME", "[its options]"],
    "tournament correct": ["NAME", "ROUND", "TAG", "1|0.5|0|none"],
    **member_commands.ARGUMENTS,
}
_HELP_FLAGS = {"--help", "-h"}


@dataclass(frozen=True)
class SshCommand:
    name: str = ""
    """A game, "help" or one of the host's own commands. Empty for the home screen."""
    ascii: bool = False
    graphics: Graphics | None = None
    plain: bool = False
    game: NewGame | None = None
    room: str = ""
    casual: bool = False
    of_game: str = ""
    """The one game that `top` is asked about."""
    as_json: bool = False
    studied: Rules | None = None
    """For `analyze`."""
    request: SeriesRequest | None = None
    """For `learn`, `practice` and `puzzle`."""
    seek: Seek | None = None
    """For `bot`."""
    errand: Errand | None = None
    tournament: str = ""
    """The one to join and play in. Without a terminal, the errand only signs up."""


def _home(ascii: Ascii = False, graphics: GraphicsFlag = None) -> SshCommand:
    return SshCommand("", ascii, graphics)


def _resume(
    ascii: Ascii = False, graphics: GraphicsFlag = None, plain: Plain = False
) -> SshCommand:
    return SshCommand("resume", ascii, graphics, plain)


def _lobby(ascii: Ascii = False, graphics: GraphicsFlag = None) -> SshCommand:
    return SshCommand("lobby", ascii, graphics)


def _top(game: Annotated[str, typer.Argument()] = "", as_json: Json = False) -> SshCommand:
    return SshCommand("top", of_game=game and GAMES.named(folded(game)).name, as_json=as_json)


def _games() -> SshCommand:
    return SshCommand("games")


@with_options
def _analyze(
    options: Options,
    game: Annotated[str, typer.Argument()],
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
) -> SshCommand:
    rules = rules_with(GAMES.named(folded(game)).name, options)
    return SshCommand("analyze", ascii, graphics, studied=rules)


def _join(
    name: Annotated[str, typer.Argument()],
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> SshCommand:
    name = read_tournament_name(name)
    errand = tournament_commands.sign_up(name)
    return SshCommand("tournament", ascii, graphics, plain, errand=errand, tournament=name)


def _watch(
    name: Annotated[str, typer.Argument()] = "", ascii: Ascii = False, graphics: GraphicsFlag = None
) -> SshCommand:
    return SshCommand("watch", ascii, graphics, room=name)


@with_game_flags
def _bot(
    flags: GameFlags,
    tournament: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    room: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    clock: Annotated[str | None, typer.Option(metavar="5+3")] = None,
    casual: Annotated[bool, typer.Option("--casual")] = False,
) -> SshCommand:
    seek = Seek.read(flags.rules(), flags.stated, tournament, room, clock, casual=casual)
    return SshCommand("bot", seek=seek)


def _room_flags(
    room: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    clock: Annotated[str | None, typer.Option(metavar="5+3")] = None,
    casual: Annotated[bool, typer.Option("--casual")] = False,
) -> None:
    """What every game takes here, besides its own flags."""


_OWN_COMMANDS: dict[str, Callable[..., SshCommand | Errand | learning.Asked]] = {
    "resume": _resume,
    "lobby": _lobby,
    "watch": _watch,
    "learn": learning.learn,
    "practice": learning.practice,
    "puzzle": learning.puzzle,
    "analyze": _analyze,
    "top": _top,
    "games": _games,
    "bot": _bot,
    "tournament join": _join,
    **tournament_commands.COMMANDS,
    **member_commands.COMMANDS,
}


def read_command(line: str) -> SshCommand:
    if len(line) > LENGTH_LIMIT:
        raise BadOption(f"A command can have at most {LENGTH_LIMIT} characters.")
    try:
        words = shlex.split(member_commands.with_announcement_quoted(line))
    except ValueError:
        raise BadOption("The command has a quote or a backslash that is never closed.") from None
    words = words[1:] if words[:1] == ["parlour"] else words
    if not words or words[0].startswith(("--ascii", "--graphics")):
        words = ["", *words]
    name = folded(words[0])
    known = dict.fromkeys(each.split()[0] for each in (*GAME_COMMANDS, *_OWN_COMMANDS, "help"))
    if name not in ("", *known, *_HELP_FLAGS):
        raise BadOption(f"There is no command {quoted(words[0])} here. Try {listed(known, 'or')}.")
    if name == "help" or _HELP_FLAGS.intersection([name, *words]):
        return SshCommand("help")
    if acts := [each.split()[1] for each in _OWN_COMMANDS if each.startswith(f"{name} ")]:
        if len(words) < 2 or folded(words[1]) not in acts:
            raise BadOption(f"After {name} comes {listed(acts, 'or')}.")
        name, words = f"{name} {folded(words[1])}", words[1:]
    try:
        return _parsed(name, words[1:])
    except typer.TyperException as error:
        raise BadOption(_explained(name, " ".join(error.format_message().split()))) from None


def _explained(name: str, mistake: str) -> str:
    """The caller's shell drops quotes, and a tag with all that follows it, before we see them."""
    arguments = _ARGUMENTS.get(name, ())
    synopsis = " ".join([name, *arguments])
    if mistake.startswith("Missing argument"):
        hint = f" {member_commands.WITHOUT_HASH}" if "TAG" in arguments else ""
        return f'Something is missing from "{synopsis}".{hint}'
    takes_a_name = "NAME" in arguments or name in ("watch", "bot", *GAME_COMMANDS)
    if mistake.startswith("Got unexpected extra") and takes_a_name:
        mistake += ". Write a name as one word, such as friday-cup."
    return printable(mistake)


def usage() -> list[str]:
    lines = ["With no command, you get the home screen. The commands:"]
    for name in (*GAME_COMMANDS, *_OWN_COMMANDS):
        flags = (
            each for each in _options(_parser(name)) if not f"{each.name}".startswith("option_")
        )
        lines.append("  " + " ".join([name, *_ARGUMENTS.get(name, ()), *map(_synopsis, flags)]))
    return lines


def _synopsis(option: TyperOption) -> str:
    value = option.metavar or ("N" if option.type.name == "int" else "WORD")
    return f"[{option.opts[0]}]" if option.is_flag else f"[{option.opts[0]} {value}]"


def _parser_of(function: Callable[..., object]) -> TyperCommand:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(add_help_option=False)(function)
    parser = get_command(app)
    assert isinstance(parser, TyperCommand)
    return parser


def _options(parser: TyperCommand) -> list[TyperOption]:
    return [each for each in parser.params if isinstance(each, TyperOption)]


@cache
def _parser(name: str) -> TyperCommand:
    if name not in GAME_COMMANDS:
        parser = _parser_of(_OWN_COMMANDS.get(name, _home))
        if name == "puzzle":  # Its JSON has the answer, and the club ranks the day's results.
            parser.params = [each for each in parser.params if each.name != "as_json"]
        return parser
    command = GAME_COMMANDS[name]
    parser, allowed = _parser_of(command.read), {*command.for_visitors.split(), *_FOR_EVERY_GAME}
    offered = [option for option in _options(parser) if option.opts[0] in allowed]
    parser.params = [*offered, *_parser_of(_room_flags).params]
    return parser


def _parsed(name: str, words: list[str]) -> SshCommand:
    parser = _parser(name)
    context = parser.make_context(name, words)
    flags = {option.name: option.opts[0] for option in _options(parser)}
    for parameter, value in context.params.items():
        if value in flags.values():  # As in `--room --swap2`, which would name a room.
            raise BadOption(f"{flags[parameter]} needs a value.")
    of_room = context.params if name in GAME_COMMANDS else {}
    room, clock = of_room.pop("room", None), of_room.pop("clock", None)
    casual = of_room.pop("casual", False)
    asked = parser.invoke(context)
    if isinstance(asked, SshCommand):
        return asked
    if isinstance(asked, Errand):
        return SshCommand(name, errand=asked)
    if isinstance(asked, learning.Asked):
        request, as_json, ascii, graphics, plain = asked
        if isinstance(request, DaysPuzzle):
            _require_not_future(request.date)
        return SshCommand(name, ascii, graphics, plain, as_json=as_json, request=request)
    _require_offered(asked, room, clock)
    room = "" if room is None else read_room(room)
    game = asked.with_clock(clock)
    return SshCommand(name, game.ascii, game.graphics, game.plain, game, room, casual)


def _require_not_future(date: datetime.date) -> None:
    if date > (today := datetime.date.today()):
        raise BadOption(f"It is {today} here, so the daily for {date} isn't out yet.")


def _require_offered(game: NewGame, room: str | None, clock: str | None) -> None:
    if game.daily and (room, clock) != (None, None):
        raise BadOption("--daily is the same for everyone, so leave out --room and --clock.")
    if game.daily:
        _require_not_future(game.daily)
    if room is None:
        for player in game.players:
            if player is not None:
                require_hostable(parse_player(player))
    elif game.plain:
        raise BadOption(NOT_PLAIN)
    elif game != NewGame(game.rules, ascii=game.ascii, graphics=game.graphics):
        raise BadOption("Players, a seed or a secret can't be chosen in a room.")
