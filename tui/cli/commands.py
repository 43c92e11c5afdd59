"""The table of commands. Each is imported only when it is named, which keeps a launch quick."""

import os
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Annotated

import typer

from core.model.game import BadOption, Refusal
from tui.flags.common import Ascii, GraphicsFlag, Unconfined
from tui.flags.games import GAME_COMMANDS

# Each command's module in this package, and its name there. Help lists them in this order.
_PLACES = {
    "resume": "play:resume",
    "learn": "learn:learn",
    "practice": "learn:practice",
    "puzzle": "learn:puzzle",
    "review": "review:review",
    "analyze": "analyze:analyze",
    "stats": "stored:stats",
    "export": "stored:export",
    "import": "importing:import_games",
    "explore": "explore:explore",
    "convert": "convert:convert",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "solve": "solve:group",
    "omok-server": "classic:server",
    "omok-client": "classic:client",
    "serve": "serve:serve",
    "connect": "connect:connect",
    "try": "try_bot:try_bot",
    "arena": "arena:arena",
    "assignment": "assignment:assignment",
    "check": "check:check",
    "mark": "mark:mark",
    "omok-train": "omok_train:omok_train",
    "bench": "upkeep:bench",
    "doctor": "upkeep:doctor",
}
COMMANDS = [*GAME_COMMANDS, *_PLACES]


def _command(name: str) -> Callable[..., None] | typer.Typer:
    if name in GAME_COMMANDS:
        from tui.cli.play import starting

        return starting(GAME_COMMANDS[name].read)
    command: Callable[..., None] | typer.Typer = resolve_name(f"tui.cli.{_PLACES[name]}")
    return command


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"parlour {version('parlour')}")
        raise typer.Exit


def home(
    context: typer.Context,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    unconfined: Unconfined = False,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Mastermind, Chomp and Omok. With no command, opens the home screen.

    \b
    Examples:
      parlour
      parlour omok --white computer:6
      parlour solve chomp --rows 4 --cols 7
    """
    if context.invoked_subcommand:
        given = {"--ascii": ascii, "--graphics": graphics, "--unconfined": unconfined}
        if flag := next(filter(given.get, given), None):
            raise BadOption(f"Put {flag} after {context.invoked_subcommand}.")
        return
    from tui import launch

    launch.open_home(ascii=ascii, graphics=graphics, unconfined=unconfined)


def build(words: list[str]) -> typer.Typer:
    """The command line, with as many commands as `words` can need."""
    app = typer.Typer(
        name="parlour",
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(home)
    needed = words[:1] if not words or words[0] in COMMANDS else list(COMMANDS)
    for name in COMMANDS if "_PARLOUR_COMPLETE" in os.environ else needed:
        command = _command(name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run(words: list[str]) -> int | None:
    """The exit status of the command that `words` name. Typer's own errors become Refusals."""
    try:
        status: int | None = build(words)(words, prog_name="parlour", standalone_mode=False)
    except typer.TyperException as error:
        message = error.format_message()
        if words[:1] == ["connect"] and "ssh" in words and "--" not in words:
            message = "Put -- before ssh, as in: parlour connect bot:mine.py -- ssh -p 2222 HOST"
        raise (BadOption if error.exit_code == 2 else Refusal)(message) from error
    except typer.Abort:
        raise KeyboardInterrupt from None
    return status
