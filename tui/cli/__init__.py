"""The `parlour` command."""

import gc
import logging
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from core.model.game import BadOption, Refusal
from core.model.text import printable
from core.system import write_any_text
from tui.cli.commands import COMMANDS
from tui.crash import Crashed, log_path, log_to_file
from tui.flags.common import Ascii, GraphicsFlag, Unconfined

if TYPE_CHECKING:
    from tui.session import Session

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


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

    if not launch.has_screen():
        raise BadOption("The home screen needs a terminal. Name a game, as in: parlour omok")

    async def open_home(session: "Session") -> None:
        session.engines.confines_bots = not unconfined
        await launch.show(session)

    launch.run(open_home, ascii=ascii, graphics=graphics)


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
        command = COMMANDS[name]()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    # A launch makes many objects and no garbage; looking for some took a sixth of its time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    log_to_file()
    write_any_text()
    try:
        status = build(sys.argv[1:])(prog_name="parlour", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except Refusal as refusal:
        _fail(str(refusal), 2 if isinstance(refusal, BadOption) else 1)
    except (typer.Abort, KeyboardInterrupt):
        sys.exit(130)
    except BrokenPipeError:
        os._exit(1)
    except OSError as error:
        _fail(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}", 1)
    except Exception as error:
        if not isinstance(error, Crashed):
            logging.getLogger(__name__).exception("Parlour crashed")
        _fail(f"Parlour crashed. Your games are saved, and the details are in {log_path()}", 1)
    sys.exit(status)


def _fail(message: str, status: int) -> NoReturn:
    print(f"parlour: {printable(' '.join(message.split()))}", file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and report the failure a second time.
        with suppress(OSError):
            sys.stdout.close()
    sys.exit(status)
